"""The classic wire protocol, inwards: from the bytes of a payload to an event."""

from __future__ import annotations

import json

from hooktypes.events.calls import flat_call
from hooktypes.events.classes import make_event
from hooktypes.events.refusals import PRE_TOOL_USE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from hooktypes.catalog import Catalog
    from hooktypes.events.classes import Event
    from hooktypes.events.frozen import JsonObject

MAX_BYTES = 128 * 1024 * 1024
MAX_NESTING = 200
_WHAT_GUARDS_JUDGE = ("tool_name", "tool_input", "command", "file_path", "prompt")
_TOO_DEEP = f"the input nests deeper than the limit of {MAX_NESTING} levels"


class PayloadError(ValueError):
    """The input is not a hook event. The text is one line."""


def parse_payload(raw: bytes) -> JsonObject:
    """The payload that the bytes hold. Raises PayloadError if they hold none."""
    if len(raw) > MAX_BYTES:
        raise PayloadError(f"the input is larger than the limit of {MAX_BYTES >> 20} MiB")
    try:
        payload = json.loads(raw, parse_constant=_refuse_constant)
    except RecursionError:
        raise PayloadError(_TOO_DEEP) from None
    except ValueError as error:
        raise PayloadError(f"the input is not JSON: {error}; send one hook event") from None
    level = [payload]
    for _ in range(MAX_NESTING + 1):
        level = [each for each in level if type(each) is dict or type(each) is list]
        if not level:
            return checked_payload(payload)
        level = [part for each in level for part in (each.values() if type(each) is dict else each)]
    raise PayloadError(_TOO_DEEP)


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is no JSON value")


def checked_payload(payload: Any) -> JsonObject:
    """`payload`, if it has what every hook event has. Raises PayloadError otherwise."""
    if not isinstance(payload, dict) or not isinstance(payload.get("hook_event_name"), str):
        raise PayloadError("the input is not a hook event: it needs a string hook_event_name")
    is_call = isinstance(payload.get("tool_name"), str) and isinstance(
        payload.get("tool_input"), dict
    )
    if payload["hook_event_name"] == "PreToolUse" and not is_call:
        raise PayloadError("a PreToolUse event needs a string tool_name and an object tool_input")
    return payload


def looks_foreign(payload: JsonObject) -> bool:
    """Tells another agent's event from one that is only newer than the catalogue.

    Other agents name theirs `BeforeTool`, `beforeShellExecution` or `pre_run_command`. And an
    unknown event that carries a call or a prompt is one that a guard was meant to judge.
    """
    name = payload["hook_event_name"]
    is_named_otherwise = not name[:1].isupper() or name.startswith(("Before", "After"))
    return is_named_otherwise or not payload.keys().isdisjoint(_WHAT_GUARDS_JUDGE)


def event_of(catalog: Catalog, payload: JsonObject) -> Event:
    """The payload in the shape that a mod sees, which differs only for PreToolUse."""
    name = "classic." + payload["hook_event_name"]
    return (flat_call if name == PRE_TOOL_USE else make_event)(catalog, name, payload)
