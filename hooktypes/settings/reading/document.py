"""A file's value, with the line of everything in it."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from hooktypes.settings import findings
from hooktypes.settings.findings import Finding, SettingsError

MAX_BYTES = 2 * 1024 * 1024
MAX_DEPTH = 64
CONFLICT_MARKER = re.compile(r"^(<{7}|>{7})", re.MULTILINE)

KeyPath = tuple[str | int, ...]


@dataclass(frozen=True)
class Document:
    file: Path
    value: Mapping[str, object]
    lines: Mapping[KeyPath, int]
    repeated: tuple[KeyPath, ...] = ()  # keys that replace an earlier one of the same name

    def line(self, path: KeyPath) -> int:
        """The line of `path`, or of the nearest thing around it."""
        while path and path not in self.lines:
            path = path[:-1]
        return self.lines.get(path, 1)


def refuse(file: Path, line: int, code: str, message: str, fix: str) -> NoReturn:
    raise SettingsError(Finding(file, line, code, "error", message, fix)) from None


def refuse_depth(file: Path, line: int) -> NoReturn:
    message = f"values are nested more than {MAX_DEPTH} deep, which is the limit"
    refuse(file, line, findings.OVER_LIMIT, message, "flatten them")


def read_bytes(file: Path) -> bytes:
    try:
        if file.exists() and not file.is_file():
            refuse(file, 1, findings.UNREADABLE, "this is not a regular file", "name a file")
        with file.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        message = f"the file cannot be read: {error.strerror}"
        refuse(file, 1, findings.UNREADABLE, message, "check its path and permissions")
    if len(data) > MAX_BYTES:
        message = f"the file is larger than {MAX_BYTES >> 20} MiB, which is the limit"
        refuse(file, 1, findings.OVER_LIMIT, message, "move the bulk of it elsewhere")
    return data


def decode(file: Path, data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        message = f"the file is not UTF-8 (byte 0x{error.object[error.start]:02x})"
        refuse(file, line, findings.UNREADABLE, message, "save it as UTF-8")


def describe(value: object) -> str:
    """A value as a message shows it."""
    if isinstance(value, list):
        return "a list"
    if isinstance(value, dict):
        return "an object"
    return json.dumps(value, default=str, ensure_ascii=False)[:60]
