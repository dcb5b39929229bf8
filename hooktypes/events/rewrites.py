"""Checks the event that a hook gives to `next`."""

from __future__ import annotations

from collections.abc import Mapping

from hooktypes.events.arguments import SHADOWED
from hooktypes.events.classes import Event, info_of, name_of, with_data
from hooktypes.events.frozen import changed_keys, data_of, thaw
from hooktypes.events.results import Result
from hooktypes.matching.values import Unchecked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hooktypes.catalog import Catalog

_PINNED = {
    "tool": ("tool", "tool_use_id", "agentId", SHADOWED),
    "tool_name": ("tool_name", "tool_use_id"),
}


def pinned_keys(catalog: Catalog, event: str) -> tuple[str, ...]:
    """The keys that no rewrite may change, or later guards would judge another call."""
    return _PINNED.get(catalog.call_tag(event) or "", ())


def rewritten(old: Event, value: object) -> Event:
    """`value` as the event that takes the place of `old`. Raises TypeError if it cannot."""
    if value is old:
        return old
    info, before = info_of(old), data_of(old)
    if isinstance(value, Event) and name_of(value) == info.pattern:
        data, new_keys = data_of(value), []
    elif isinstance(value, Mapping) and not isinstance(value, Event | Result):
        data = thaw(value)
        new_keys = [k for k in data if k not in before and not isinstance(value[k], Unchecked)]
    else:
        raise TypeError(f"next takes a {info.pattern} event, not a {type(value).__name__}")
    for key in pinned_keys(info.catalog, info.pattern):
        if key in before and key not in data:
            data = {**data, key: before[key]}
        if data.get(key) != before.get(key):
            raise TypeError(f"a rewrite cannot change {key!r}")
    event = with_data(old, data)
    for key in new_keys:
        info_of(event).check_key(key)
    # What the hook left alone is the engine's business, even where it fits no schema.
    info_of(event).check(data, changed_keys(before, data) if type(event) is type(old) else data)
    return event
