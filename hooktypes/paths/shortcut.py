"""Tells, without the shell reader or pathspec, that a call cannot reach a covered path.

A call reaches such a path in one of three ways: its text spells a piece of a pattern, it starts
from a folder that does, or it passes a symbolic link. False only means that it must be judged.
"""

import os

from hooktypes.paths.patterns import Folders, PathPattern
from hooktypes.shell.shortcut import has_glob, plain_text

_MOST_ENTRIES = 2000
# These act on a whole folder, which may hold a covered path without spelling any of it.
_TAKE_FOLDERS = ("rm", "mv", "cp", "ln", "install", "rsync", "trash", "rimraf", "unlink", "git")


def path_is_unrelated(patterns: list[PathPattern], path: str, folders: Folders) -> bool:
    if "\0" in path or not path.isascii() or path.startswith("~") or ".." in path:
        return False
    path = os.path.join(folders.working, path)
    return not _has_clue(patterns, path) and not _passes_link(path)


def text_is_unrelated(patterns: list[PathPattern], text: str, folders: Folders) -> bool:
    plain = plain_text(text)
    if plain is None or has_glob(plain) or ".." in plain or _has_clue(patterns, plain):
        return False
    if any(each.base for each in patterns) and any(name in plain for name in _TAKE_FOLDERS):
        return False
    # `cd` alone goes home.
    starts = [folders.working, folders.home] if "cd" in plain else [folders.working]
    if any(_has_clue(patterns, start) or _passes_link(start) for start in starts):
        return False
    return not _names_link(plain, [*starts, os.sep] if "/" in plain else starts)


def _has_clue(patterns: list[PathPattern], text: str) -> bool:
    text = text.lower()
    return any(clue in text for each in patterns if not each.excepts for clue in each.clues)


def _passes_link(path: str) -> bool:
    return os.path.realpath(path) != os.path.normpath(path)


def _names_link(plain: str, folders: list[str]) -> bool:
    """Whether the text has the name of a link in `folders`, or in a subfolder that it names."""
    seen = 0
    for folder in folders:
        prefix = "/" if folder == os.sep else ""
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    seen += 1
                    named = prefix + entry.name.lower() in plain
                    if seen > _MOST_ENTRIES or (named and entry.is_symlink()):
                        return True
                    if named and entry.is_dir():
                        folders.append(entry.path)
        except FileNotFoundError:
            pass
        except (OSError, ValueError):
            return True
    return False
