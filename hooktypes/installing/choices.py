"""The flags of one `install`, which the next one finds in the entries' marks and keeps."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hooktypes.hosts.classic.entries import BACKGROUND, PROJECT, mark_of, run_command
from hooktypes.installing.shell_words import shell_text
from hooktypes.loading import LoadError

# What format 1 started when it was given no `--command`.
_INSTALLED_PROGRAM = re.compile(r"(.*)[/\\](bin|Scripts)[/\\](hooktypes|python.* -m hooktypes)")


@dataclass(frozen=True)
class Choices:
    # The shell text that starts hooktypes. None stands for the launcher.
    start: str | None = None
    # The server's address, for HTTP entries.
    url: str | None = None
    # The flags of `hooktypes run`.
    flags: Mapping[str, str | None] = field(default_factory=dict)
    # The requirement that installs hooktypes, if the user named one.
    source: str | None = None

    @property
    def options(self) -> dict[str, object]:
        try:
            return dict(json.loads(self.flags.get("--options") or "{}"))
        except (ValueError, TypeError):
            raise LoadError("an entry's --options is no JSON object", fix="give it again") from None

    def over(self, earlier: Choices) -> Choices:
        """These choices, with the earlier ones wherever none was made."""
        way = self if self.start or self.url else earlier
        flags = {**earlier.flags, **self.flags}
        return Choices(way.start, way.url, flags, self.source or earlier.source)

    def as_marked(self) -> dict[str, Any]:
        """The choices as an entry's mark holds them. An HTTP entry's URL is its own key."""
        chosen = {"start": self.start, "flags": dict(self.flags), "source": self.source}
        return {key: value for key, value in chosen.items() if value}


def start_of(words: list[str]) -> str:
    """The shell text for `--command`, which must not depend on where the model has gone."""
    return f"cd {shell_text([PROJECT])} && {shell_text(words)}"


def choices_in(entry: Mapping[str, Any]) -> Choices:
    """The choices that an entry of any format holds."""
    mark = mark_of(entry)
    if entry.get("type") == "http":
        return Choices(url=str(entry.get("url")))
    if mark.get("format") in (1, 2):
        return _migrated(entry)
    return Choices(mark.get("start"), None, mark.get("flags", {}), mark.get("source"))


def _migrated(entry: Mapping[str, Any]) -> Choices:
    """Formats 1 and 2 kept the choices in the command alone."""
    mark, command = mark_of(entry), run_command(entry)
    if command is None:
        return Choices()
    flags = {flag: value for flag, value in command.flags.items() if flag != BACKGROUND}
    if _is_default(command.start):
        return Choices(None, None, flags, mark.get("source"))
    text, found, _ = str(entry["command"]).partition(f" run {shell_text([command.file])}")
    return Choices(text if found else start_of(command.start), None, flags, mark.get("source"))


def _is_default(start: list[str]) -> bool:
    if len(start) == 2 and start[0] == "sh":
        return Path(start[1]).parent.stem == "hooktypes"
    program = _INSTALLED_PROGRAM.fullmatch(re.sub(r"(?i)\.exe\b", "", " ".join(start)))
    if program is None or (len(start) > 1 and start[1] != "-m"):
        return start == ["hooktypes"]
    # Another environment that is still there may have been chosen with `--command`.
    folder = program[1]
    is_gone = os.path.isabs(folder) and not os.path.exists(folder)
    return folder.startswith(PROJECT) or folder == sys.prefix or is_gone
