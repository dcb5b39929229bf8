"""Finds a session's root: the folder where it began, or the worktree that it has entered.

No payload names it, and only a command hook is given CLAUDE_PROJECT_DIR. But the engine keeps the
transcript in a folder that is named after the root, with a hyphen for each character that is no
letter or digit.
"""

from __future__ import annotations

import os
from contextvars import ContextVar
from functools import lru_cache
from itertools import islice

from hooktypes.checkouts import folders_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# Under a server, the project's root for the call in progress, if its entry gave one.
ENTRYS_PROJECT: ContextVar[str | None] = ContextVar("ENTRYS_PROJECT", default=None)

_LONGEST_FOLDER_NAME = 200
# A session begins at its root, so the start of its transcript is enough.
_LINES_READ = 200
_WORKTREES = os.path.join(os.sep + ".claude", "worktrees")


def transcripts_folder_name(path: str) -> str:
    """The name, or for a very long path its start."""
    return "".join(map(_spelt, path))[:_LONGEST_FOLDER_NAME]


def _spelt(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    # JavaScript counts a character above U+FFFF twice.
    return "--" if character > "\uffff" else "-"


def session_root(working: str | None, transcript: str | None = None) -> str:
    """The root of the checkout that the model works in. Its `cd` does not move it."""
    given = os.environ.get("CLAUDE_PROJECT_DIR")
    working = os.path.abspath((working or given or ".").replace("\0", ""))
    name = os.path.basename(os.path.dirname(transcript or ""))[:_LONGEST_FOLDER_NAME]
    above = list(folders_from(working))
    # Past the longest name, a folder and those inside it are spelt alike.
    named = [folder for folder in above if transcripts_folder_name(folder) == name][-1:]
    # A subagent may have a worktree of its own, while the transcript stays where it was.
    found = next((each for each in above if each in named or _is_worktree(each)), None)
    if found is None and given and transcripts_folder_name(given) == name:
        return given
    return found or _folder_named(name, transcript or "") or given or working


def starting_folder(working: str, transcript: str) -> str:
    """What CLAUDE_PROJECT_DIR would hold, which stays the same when a worktree is entered."""
    root = session_root(working, transcript)
    return os.path.dirname(root).removesuffix(_WORKTREES) if _is_worktree(root) else root


def _is_worktree(folder: str) -> bool:
    return os.path.dirname(folder).endswith(_WORKTREES)


@lru_cache
def _folder_named(name: str, transcript: str) -> str | None:
    """The model has left the root. The disk shows which folder has that name, if only one does."""
    on_disk = list(_spelling(os.path.abspath(os.sep), name))
    if len(on_disk) == 1:
        return on_disk[0]
    recorded = (each for each in _recorded(transcript) if transcripts_folder_name(each) == name)
    return next(recorded, None)


def _spelling(folder: str, name: str) -> Iterator[str]:
    """Each folder inside `folder` that has this name."""
    try:
        paths = [entry.path for entry in os.scandir(folder) if entry.is_dir()]
    except OSError:
        return
    for path in paths:
        spelt = transcripts_folder_name(path)
        if spelt == name:
            yield path
        elif name.startswith(f"{spelt}-"):
            yield from _spelling(path, name)


def _recorded(transcript: str) -> Iterator[str]:
    """The working folder at each of the first lines of a transcript."""
    import json

    try:
        with open(transcript if os.path.isfile(transcript) else os.devnull, "rb") as file:
            lines = islice(file, _LINES_READ)
            yield from (str(json.loads(line).get("cwd")) for line in lines if b'"cwd"' in line)
    except (OSError, ValueError, AttributeError):
        return
