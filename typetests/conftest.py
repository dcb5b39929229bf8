import pytest

from tests.wheel import install
from typetests.checkers import CHECKERS


@pytest.fixture(scope="session")
def python(tmp_path_factory):
    """The Python of an environment that has the built wheel."""
    borrowed = ("regress", "typing_extensions", "claude_agent_sdk", "pytest", "_pytest", "pathspec")
    return install(tmp_path_factory.mktemp("wheel"), borrowed=borrowed)


@pytest.fixture(params=CHECKERS)
def checker(request):
    return request.param
