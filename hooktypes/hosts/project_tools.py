"""Puts the project's own tools on the PATH of its hooks, as activating its environment would."""

from __future__ import annotations

import os

from hooktypes.checkouts import folders_from

_SCRIPTS = "Scripts" if os.name == "nt" else "bin"
# PATH as it came. Our own questions go to the git that is on this one, and never to a project's.
_OUTER_PATH = "HOOKTYPES_OUTER_PATH"
# The tool folders of each dispatch in progress, newest last.
_in_use: list[list[str]] = []


class ProjectTools:
    """A context in which PATH starts with the tools of a session's root, then of the module's."""

    def __init__(self, root: str, module_folder: str | None) -> None:
        starts = filter(None, (root, os.environ.get("CLAUDE_PROJECT_DIR"), module_folder))
        self._folders = list(dict.fromkeys(one for start in starts for one in _tools_from(start)))

    def __enter__(self) -> None:
        if self._folders:
            if not _in_use:
                os.environ[_OUTER_PATH] = os.environ.get("PATH", os.defpath)
            _in_use.append(self._folders)
            _set_path()

    def __exit__(self, *error: object) -> None:
        if self._folders:
            _in_use.remove(self._folders)
            _set_path()


def _set_path() -> None:
    """The process may be a user's own program, which gets its PATH back after the last dispatch."""
    if _in_use:
        os.environ["PATH"] = os.pathsep.join([*_in_use[-1], os.environ[_OUTER_PATH]])
    else:
        os.environ["PATH"] = os.environ.pop(_OUTER_PATH)


def _tools_from(start: str) -> list[str]:
    """The tool folders at `start`, and above it as far as the root of its repository."""
    above = list(folders_from(os.path.abspath(start)))
    # A worktree's `.git` is a file, so one inside the project also gets the main checkout's tools.
    top = next((at for at, each in enumerate(above) if os.path.isdir(f"{each}/.git")), 0)
    environments = (os.environ.get("UV_PROJECT_ENVIRONMENT"), ".venv", "venv")
    names = [(name, _SCRIPTS) for name in environments if name] + [("node_modules", ".bin")]
    folders = (os.path.join(folder, *name) for folder in above[: top + 1] for name in names)
    return list(filter(os.path.isdir, folders))
