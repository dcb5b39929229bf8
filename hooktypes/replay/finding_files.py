"""Finds the transcripts that Claude Code keeps."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from hooktypes.replay.lines import read_lines
from hooktypes.sessions import transcripts_folder_name

_LINES_SEARCHED_FOR_A_FOLDER = 200


def transcripts_folder(project: Path, user_folder: Path) -> Path:
    """The engine names it after the folder in which the session began."""
    return user_folder / "projects" / transcripts_folder_name(str(project))


def project_transcripts(project: Path, user_folder: Path) -> list[Path]:
    """The transcripts of the sessions that began in `project`, or in a folder inside it."""
    own = transcripts_folder(project, user_folder)
    files = files_in(sorted(own.parent.glob(f"{own.name}*")))
    # The names of `app/v2` and `app-v2` are the same, so only the content tells them apart.
    return [file for file in files if _belongs_to(project, file, file.is_relative_to(own))]


def files_in(paths: Iterable[Path]) -> list[Path]:
    """Each file once. From a folder come its sessions, oldest first, each with its subagents."""
    found = (file for path in paths for file in (_sessions_in(path) if path.is_dir() else [path]))
    return list({os.path.realpath(file): file for file in found}.values())


def _sessions_in(folder: Path) -> Iterator[Path]:
    sessions = filter(Path.is_file, sorted(folder.glob("*.jsonl")))
    for session in sorted(sessions, key=os.path.getmtime):
        yield session
        yield from sorted(session.with_suffix("").rglob("*.jsonl"))
    # `files_in` drops those that have come already.
    yield from filter(Path.is_file, sorted(folder.rglob("*.jsonl")))


def _belongs_to(project: Path, file: Path, is_in_own_folder: bool) -> bool:
    for _, row in islice(read_lines(file, Counter()), _LINES_SEARCHED_FOR_A_FOLDER):
        if isinstance(cwd := row.get("cwd"), str):
            is_namesake = transcripts_folder_name(cwd) == transcripts_folder_name(str(project))
            return Path(cwd).is_relative_to(project) or (is_in_own_folder and not is_namesake)
    return is_in_own_folder
