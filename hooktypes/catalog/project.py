"""The catalogue file: how it is written, and how a project's own is read."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from hooktypes.catalog import FORMAT, HEADER, SHIPPED, CatalogError, read_entries

_FOOTER = b'\n"end":true\n}\n'


def dump(entries: Mapping[str, Any]) -> bytes:
    """JSON with one entry on each line."""
    lines = (
        f"{json.dumps(key)}:{json.dumps(entry, separators=(',', ':'))},"
        for key, entry in entries.items()
        if key not in ("format", "end")
    )
    return HEADER + "\n".join(lines).encode() + _FOOTER


def parse(path: str, text: bytes) -> dict[str, Any]:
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


def project_entries(path: str, text: bytes, by_line: Callable[[str], Any]) -> Callable[[str], Any]:
    # Once an editor or a merge has been at the file, its lines cannot be trusted.
    is_as_written = text.startswith(HEADER) and text.endswith(_FOOTER)
    is_as_written = is_as_written and text.count(b"\n") == text.count(b',\n"') + 3
    own = by_line if is_as_written else parse(path, text).get
    # A file with no engine of its own adds its MCP tools to the shipped events.
    base = own if own("engine") else read_entries(SHIPPED)

    def read(key: str) -> Any:
        try:
            if key == "tools":
                return list(dict.fromkeys([*(base("tools") or ()), *(own("mcp") or ())]))
            entry = own(key)
        except ValueError:
            entry = parse(path, text).get(key)
        return base(key) if entry is None else entry

    return read
