"""A tool's own arguments, in an event that holds them beside `tool`."""

from __future__ import annotations

from hooktypes.matching.values import data_of, pattern_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from hooktypes.events.frozen import JsonObject
    from hooktypes.matching.values import JsonView

# Where a tool argument goes when its name is one of the event's own.
SHADOWED = "$shadowed"
# The keys of a flat tool call that are not the tool's arguments.
RESERVED = ("tool", "tool_use_id", SHADOWED)


def tool_arguments(e: JsonView) -> JsonObject:
    """The tool's own arguments in a flat PreToolUse event."""
    data = data_of(e)
    return {**{k: v for k, v in data.items() if k not in RESERVED}, **data.get(SHADOWED, {})}


def with_plain_input(fields: Mapping[str, Any]) -> Mapping[str, Any]:
    """A result's fields, in which an event given as `updatedInput` stands for its arguments."""
    if not pattern_of(type(fields.get("updatedInput"))):
        return fields
    e = fields["updatedInput"]
    return {**fields, "updatedInput": tool_arguments(e) if "tool" in e else e.get("tool_input")}
