import pytest

from tests.guards.scene import Scene
from tests.shell.conftest import project

__all__ = ["project", "scene"]


@pytest.fixture
def scene(tmp_path, monkeypatch):
    made = Scene(tmp_path)
    monkeypatch.setenv("HOME", str(made.home))
    for name in ("CLAUDE_PROJECT_DIR", "CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME", "TMPDIR"):
        monkeypatch.delenv(name, raising=False)
    return made
