"""Where a session looks for its settings, which depends on the folder that it starts in.

It reads `.claude/settings.json` in that folder alone. It reads `.claude/settings.local.json` there
and at the root of the repository's main checkout. It takes skills and agents from every folder up
to the root of its own checkout. tests/engine/test_scopes.py compares this with the engine.
"""

import os
from itertools import takewhile
from pathlib import Path

from hooktypes.checkouts import checkout_around, main_checkout
from hooktypes.engine_folders import config_folder
from hooktypes.settings.model import Provenance


def user_folder(home: Path | None = None) -> Path:
    return home / ".claude" if home else Path(config_folder())


def settings_path(scope: str, project: Path, home: Path | None = None) -> Path:
    """The file of the `user`, `project` or `local` scope."""
    return {
        "user": user_folder(home) / "settings.json",
        "project": project / ".claude" / "settings.json",
        "local": project / ".claude" / "settings.local.json",
    }[scope]


def session_folder(folder: Path) -> Path:
    """The folder of the session that is meant by a command typed in `folder`.

    That is the folder itself, unless it is a part of a project's `.claude`.
    """
    for each in _up_to_checkout(folder):
        if each.name == ".claude":
            return each.parent
    return Path(os.path.abspath(folder))


def project_files(start: Path, home: Path) -> list[Provenance]:
    """The project's settings files that a session in `start` reads, lowest precedence first."""
    files = [
        Provenance(settings_path("project", start), "project"),
        Provenance(settings_path("local", start), "local"),
    ]
    if root := repository_root(start, home):
        files.append(Provenance(settings_path("local", root), "local"))
    return files


def repository_root(start: Path, home: Path) -> Path | None:
    """The root of the main checkout, unless that is the home folder or another user's."""
    checkout = checkout_around(os.path.realpath(start))
    if checkout is None:
        return None
    root = Path(main_checkout(checkout))
    is_own = not hasattr(os, "geteuid") or (root.exists() and root.stat().st_uid == os.geteuid())
    return root if is_own and root != home.resolve() else None


def folders_above(start: Path, home: Path) -> list[Path]:
    """Those above `start`, nearest first, up to its checkout's root and short of the home."""
    return list(takewhile(home.resolve().__ne__, _up_to_checkout(start)))[1:]


def files_not_read(start: Path, home: Path) -> list[Provenance]:
    """The settings files around `start` that a user may well expect a session there to read."""
    folders = folders_above(start, home)
    root = repository_root(start, home)
    # A worktree has no copy of a file that is not committed on its branch.
    if root and not any(settings_path("project", each).exists() for each in (start, *folders)):
        folders.append(root)
    read = {origin.file.resolve() for origin in project_files(start, home)}
    found = (origin for folder in folders for origin in project_files(folder, home)[:2])
    return [each for each in found if each.file.exists() and each.file.resolve() not in read]


def _up_to_checkout(start: Path) -> list[Path]:
    start = start.resolve()
    top = checkout_around(str(start)) or start.anchor
    return [folder for folder in (start, *start.parents) if folder.is_relative_to(top)]
