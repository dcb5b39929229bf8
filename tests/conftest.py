import pytest
from hypothesis import HealthCheck, settings

from tests.workspace import Workspace

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=300,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def work(tmp_path):
    return Workspace(tmp_path)
