import pytest

from hooktypes.settings.loading import load_project


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project").mkdir()
    return tmp_path / "project"


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def settings(project):
    return project / ".claude" / "settings.json"


@pytest.fixture
def load(project, home, tmp_path):
    return lambda **options: load_project(
        project, home=home, managed=tmp_path / "managed-settings.json", **options
    )
