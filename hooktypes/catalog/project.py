"""Reads a project's own catalogue."""

from __future__ import annotations

from hooktypes.catalog.storage import is_as_dumped, line_reader, parse, shipped_reader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hooktypes.catalog.storage import Reader


def project_reader(path: str) -> Reader:
    """A file with no engine of its own adds its MCP tools to the shipped catalogue."""
    with open(path, "rb") as file:
        text = file.read()
    by_line = line_reader(text) if is_as_dumped(text) else parse(path, text).get

    def as_stored(key: str) -> Any:
        try:
            return by_line(key)
        except ValueError:
            return parse(path, text).get(key)

    own: Reader = as_stored
    if own("engine") and not own("additions"):
        own = _upgraded(parse(path, text)).get
    base = own if own("engine") else shipped_reader()

    def read(key: str) -> Any:
        if key == "tools":
            return list(dict.fromkeys([*(base("tools") or ()), *(own("mcp") or ())]))
        entry = own(key)
        return base(key) if entry is None else entry

    return read


def _upgraded(entries: dict[str, Any]) -> dict[str, Any]:
    """An engine that the first release imported, with all that an import now gives."""
    from hooktypes.catalog.additions import with_additions

    shipped = shipped_reader()
    timers = [call for call in ("clock.after", "clock.every") if call not in entries["api"]]
    entries["api"] += timers
    for key in ("def/Timer", *(f"api/{call}" for call in timers)):
        entries.setdefault(key, shipped(key))
    return with_additions(entries)
