"""The text of a piece of code, and of the files that it sources or imports.

Each loaded file is numbered on from the last line of the one before. So a single number names a
line in any of them, and the readers need not know which file they are in.
"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

MAX_SCRIPT_BYTES = 500_000
_MAX_FILES = 50


class Part(NamedTuple):
    """`path` is None for the code itself. `offset` is the number of lines before the part."""

    path: str | None
    text: str
    offset: int


class Sources:
    def __init__(self, text: str, script: str | None = None, roots: Sequence[str] = ()) -> None:
        """Only files under `roots` are loaded. Others differ from one machine to the next."""
        self.script, self._roots = script, roots
        self.parts = [Part(None, text, 0)]
        self.lines = text.split("\n")

    def load(self, path: str) -> Part | None:
        path = os.path.normpath(path)
        if known := next((part for part in self.parts if part.path == path), None):
            return known
        is_own = any(Path(path).is_relative_to(root) for root in self._roots)
        if not is_own or len(self.parts) > _MAX_FILES or (content := content_of(path)) is None:
            return None
        self.parts.append(part := Part(path, decoded(content), len(self.lines)))
        self.lines += part.text.split("\n")
        return part

    def part_at(self, line: int) -> Part:
        return next((part for part in reversed(self.parts) if part.offset < line), self.parts[0])


def content_of(path: str) -> bytes | None:
    try:
        if os.path.isfile(path) and os.path.getsize(path) <= MAX_SCRIPT_BYTES:
            return Path(path).read_bytes()
    except OSError:
        pass
    return None


def decoded(content: bytes) -> str:
    return content.decode("utf-8-sig", "replace").replace("\r\n", "\n")
