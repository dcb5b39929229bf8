"""Finds a project's root, and the hooks modules, plugins and marketplaces under a folder."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from hooktypes.settings.loading import is_marketplace, is_plugin

_SKIPPED = ("node_modules", "site-packages", "__pycache__", "tests", "test", "hooktypes_lib")
# These hold the engine's own records, other checkouts, and what `install` wrote.
_SKIPPED_IN_CLAUDE = ("plugins", "projects", "worktrees", "hooktypes")
_REGISTER = re.compile(rb"^(?:\xef\xbb\xbf)?(?:async +)?def +register\b", re.MULTILINE)
_TOOLKIT = re.compile(rb"(?:from|import) +(?:hooktypes|\.?_hooks)\b|def +register *\( *on\b")
_LARGEST_MODULE = 4 * 1024 * 1024


def holds_configuration(folder: Path) -> bool:
    """Whether it is a project with a `.claude` folder, a plugin or a marketplace."""
    is_candidate = folder.name != ".claude"
    return is_candidate and (
        os.path.isdir(folder / ".claude") or is_plugin(folder) or is_marketplace(folder)
    )


def project_root(start: Path) -> Path:
    """The nearest folder at or above `start` that has configuration or is a repository."""
    # The home folder's `.claude` is the user's own, and makes no project of what lies under it.
    start, home = Path(os.path.abspath(start)), Path.home().resolve()
    folders = [start, *(up for up in start.parents if not home.is_relative_to(up.resolve()))]
    for folder in folders:
        if holds_configuration(folder) or os.path.lexists(folder / ".git"):
            return folder
    for folder in folders:
        if folder.name == ".claude" or os.path.exists(folder / "pyproject.toml"):
            return folder
    return start


def folders_in(top: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each folder that may hold the user's own hooks, with the names of its files."""
    for parent, folders, files in os.walk(top):
        is_claude = os.path.basename(os.path.abspath(parent)) == ".claude"
        folders[:] = sorted(
            name
            for name in folders
            if (name == ".claude" or not name.startswith("."))
            and name not in _SKIPPED
            and not (is_claude and name in _SKIPPED_IN_CLAUDE)
            and not os.path.exists(os.path.join(parent, name, "pyvenv.cfg"))
        )
        yield Path(parent), sorted(files)


def python_text(file: Path) -> bytes:
    """The start of a file, or nothing if it cannot be read."""
    if not os.path.isfile(file) or not os.access(file, os.R_OK):
        return b""
    with file.open("rb") as stream:
        return stream.read(_LARGEST_MODULE).replace(b"\r", b"\n")


def is_hooks_module(file: Path) -> bool:
    """Told from the text, because importing any other script could run it."""
    text = python_text(file) if file.suffix == ".py" else b""
    return bool(_REGISTER.search(text) and _TOOLKIT.search(text))
