"""The catalogue file. It has one JSON entry on each line, and only those in use are parsed."""

from __future__ import annotations

import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

    # From a key, such as "tool/Bash", to its entry or None.
    Reader = Callable[[str], Any]

FORMAT = 1
SHIPPED = os.path.join(os.path.dirname(__file__), "claude-code.json")
# The entries that a classic hook commonly needs lie within this many bytes of the start.
HEAD_BYTES = 128 * 1024
_HEADER = b'{\n"format":%d,\n' % FORMAT
_FOOTER = b'\n"end":true\n}\n'


class CatalogError(ValueError):
    """A catalogue, or something to be added to one, cannot be read."""


def dump(entries: Mapping[str, Any]) -> bytes:
    """The text of a catalogue file."""
    lines = (
        f"{json.dumps(key)}:{json.dumps(entry, separators=(',', ':'))},"
        for key, entry in entries.items()
        if key not in ("format", "end")
    )
    return _HEADER + "\n".join(lines).encode() + _FOOTER


def is_as_dumped(text: bytes) -> bool:
    """Whether the lines can be trusted. An editor or a merge may have moved them."""
    has_ends = text.startswith(_HEADER) and text.endswith(_FOOTER)
    return has_ends and text.count(b"\n") == text.count(b',\n"') + 3


def line_reader(text: bytes) -> Reader:
    """Reads single entries from a text that `dump` wrote."""

    def read(key: str) -> Any:
        opening = b"\n%s:" % json.dumps(key).encode()
        start = text.find(opening)
        if start < 0:
            return None
        return json.loads(text[start + len(opening) : text.index(b"\n", start + 1)].rstrip(b",\r"))

    return read


def shipped_reader() -> Reader:
    """Reads the catalogue that comes with the package. Most hooks need only its head."""

    def read_first(size: int) -> Reader:
        with open(SHIPPED, "rb") as file:
            text = file.read(size)
        return line_reader(text[: text.rindex(b"\n") + 1])

    reader, is_whole = read_first(HEAD_BYTES), False

    def read(key: str) -> Any:
        nonlocal reader, is_whole
        entry = reader(key)
        if entry is None and not is_whole:
            reader = read_first(-1)
            is_whole = True
            return reader(key)
        return entry

    return read


def parse(path: str, text: bytes) -> dict[str, Any]:
    """All the entries of a file, however it is laid out."""
    again = "restore it, or delete it and run `hooktypes catalog` again"
    try:
        entries = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise CatalogError(f"{path}:{getattr(error, 'lineno', 1)}: not JSON; {again}") from None
    if not isinstance(entries, dict) or not isinstance(entries.get("format"), int):
        raise CatalogError(f"{path}: not a hooktypes catalogue; {again}")
    if entries["format"] > FORMAT:
        raise CatalogError(f"{path}: written in format {entries['format']}; upgrade hooktypes")
    return entries
