import pytest

from tests.wheel import install
from typetests.checkers import CHECKERS

# What the package's signatures and the samples import.
BORROWED = (
    *("regress", "typing_extensions", "pathspec", "tree_sitter", "tree_sitter_bash"),
    *("claude_agent_sdk", "pytest", "_pytest"),
)


@pytest.fixture(scope="session")
def python(tmp_path_factory):
    """The Python of an environment that has the built wheel."""
    return install(tmp_path_factory.mktemp("wheel"), borrowed=BORROWED)


@pytest.fixture(params=CHECKERS)
def checker(request):
    return request.param
