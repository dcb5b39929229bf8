"""One tool call as each of the events that carry it, and what a result replaces in an event."""

from __future__ import annotations

from hooktypes.events.arguments import RESERVED, SHADOWED
from hooktypes.events.classes import info_of, make_event, name_of, with_data
from hooktypes.events.frozen import data_of, differ, view_of
from hooktypes.matching.values import envelope_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hooktypes.catalog import Catalog
    from hooktypes.events.classes import Event
    from hooktypes.events.frozen import JsonObject
    from hooktypes.events.results import Result

# Each field of a result that replaces a part of a classic event, and that part's field.
_REPLACED = {
    "updatedInput": "tool_input",
    "updatedToolOutput": "tool_response",
    "updatedMCPToolOutput": "tool_response",
    "displayContent": "delta",
}
_OF_THE_CALL = ("tool_name", "tool_input", "tool_use_id")


def flat_call(catalog: Catalog, name: str, payload: JsonObject) -> Event:
    """A classic payload as an event, such as PreToolUse, whose arguments lie beside `tool`."""
    call = {"tool": payload["tool_name"]}
    if "tool_use_id" in payload:
        call["tool_use_id"] = payload["tool_use_id"]
    envelope = {key: value for key, value in payload.items() if key not in _OF_THE_CALL}
    return make_event(catalog, name, call | _flat(payload["tool_input"]), envelope)


def _flat(arguments: JsonObject) -> JsonObject:
    flat = {key: value for key, value in arguments.items() if key not in RESERVED}
    shadowed = {key: arguments[key] for key in RESERVED if key in arguments}
    return flat | {SHADOWED: shadowed} if shadowed else flat


def same_call(e: Event, name: str) -> Event:
    """The call that `e` carries, as the event `name`: its own, or one with flat arguments."""
    catalog, data = info_of(e).catalog, data_of(e)
    if name == name_of(e):
        return e
    if catalog.call_tag(name_of(e)) == "tool":
        return make_event(catalog, name, data, envelope_of(e))
    return flat_call(catalog, name, data)


def replaced(e: Event, result: Result) -> Event:
    """The event with the input, output or text that a result gives it; `e` itself if the same."""
    fields, data = _replacing(data_of(result)), data_of(e)
    key = next((key for key in _REPLACED if key in fields), None)
    if key is None or not name_of(e).startswith("classic."):
        return e
    if info_of(e).tag_key == "tool":
        own = {key: data[key] for key in ("tool", "tool_use_id") if key in data}
        new = own | _flat({k: v for k, v in fields[key].items() if k not in own or v != own[k]})
    else:
        new = data | {_REPLACED[key]: fields[key]}
    return with_data(e, new) if differ(new, data) else e


def replacing_with(result: Result, final: Event) -> Result:
    """The result, with each replacement that it holds taken from `final`."""
    from hooktypes.events.tool_shapes import tool_value

    data, parts = data_of(result), data_of(final) | {"tool_input": tool_value(final, "input")}
    fields = _replacing(data)
    fields = fields | {key: parts[part] for key, part in _REPLACED.items() if key in fields}
    return view_of(final.Result, data | {"decision": fields} if "decision" in data else fields)


def _replacing(result: JsonObject) -> JsonObject:
    """PermissionRequest holds its `updatedInput` inside `decision`."""
    decision = result.get("decision")
    return decision if isinstance(decision, dict) else result
