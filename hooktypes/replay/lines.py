"""Reads a file of JSON lines, and counts those that it has to pass over."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hooktypes.events.frozen import JsonObject

MAX_LINE_BYTES = 32 * 1024 * 1024

# Why a line was passed over. These are the keys of the count, also in the JSON report.
CUT_OFF = "cut_off"
UNKNOWN = "unknown"
TOO_LONG = "too_long"
NEWER_FORMAT = "newer_format"
SHORTENED = "shortened"
NO_RESULT = "no_result"
NO_CALL = "no_call"
UNCLEAR_ERROR = "unclear_error"
SIDE_EFFECT = "side_effect"
UNREADABLE_FILE = "unreadable_files"

Skipped = Counter[str]


def read_lines(
    file: Path, skipped: Skipped, on_read: Callable[[int], object] = lambda size: None
) -> Iterator[tuple[int, JsonObject]]:
    """Each object in the file, with the number of its line. `on_read` is told of the bytes read."""
    try:
        with open(file, "rb") as stream:
            for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_BYTES), b""), 1):
                on_read(len(line))
                if len(line) < MAX_LINE_BYTES:
                    if (row := _parsed(line, skipped)) is not None:
                        yield number, row
                    continue
                skipped[TOO_LONG] += 1
                while line and not line.endswith(b"\n"):
                    on_read(len(line := stream.readline(MAX_LINE_BYTES)))
    except OSError:
        skipped[UNREADABLE_FILE] += 1


def _parsed(line: bytes, skipped: Skipped) -> JsonObject | None:
    if line.isspace():
        return None
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        skipped[CUT_OFF] += 1
        return None
    if isinstance(row, dict):
        return row
    skipped[UNKNOWN] += 1
    return None
