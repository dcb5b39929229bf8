"""The classic wire protocol: a payload in, an answer out."""

from __future__ import annotations

import json

from hooktypes.events.classes import SHADOWED, changed_keys, make_event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from hooktypes.catalog import Catalog
    from hooktypes.events.classes import Event

MAX_BYTES = 128 * 1024 * 1024
MAX_NESTING = 200
PRE_TOOL_USE = "classic.PreToolUse"
# The keys of a flat tool call that are not the tool's arguments.
_RESERVED = ("tool", "tool_use_id", SHADOWED)
_TOO_DEEP = f"the input nests deeper than the limit of {MAX_NESTING} levels"


class PayloadError(ValueError):
    """The input is not a hook event. The text is one line."""


def parse_payload(raw: bytes) -> dict[str, Any]:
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


def checked_payload(payload: Any) -> dict[str, Any]:
    if not isinstance(payload, dict) or not isinstance(payload.get("hook_event_name"), str):
        raise PayloadError("the input is not a hook event: it needs a string hook_event_name")
    is_call = isinstance(payload.get("tool_name"), str) and isinstance(
        payload.get("tool_input"), dict
    )
    if payload["hook_event_name"] == "PreToolUse" and not is_call:
        raise PayloadError("a PreToolUse event needs a string tool_name and an object tool_input")
    return payload


def event_of(catalog: Catalog, payload: dict[str, Any]) -> Event:
    """The payload in the shape that a mod sees, which differs only for PreToolUse."""
    name = "classic." + payload["hook_event_name"]
    if name != PRE_TOOL_USE:
        return make_event(catalog, name, payload)
    arguments = payload["tool_input"]
    flat = {"tool": payload["tool_name"]}
    if "tool_use_id" in payload:
        flat["tool_use_id"] = payload["tool_use_id"]
    flat.update((key, value) for key, value in arguments.items() if key not in _RESERVED)
    if shadowed := {key: arguments[key] for key in _RESERVED if key in arguments}:
        flat[SHADOWED] = shadowed
    moved = ("tool_name", "tool_input", "tool_use_id")
    return make_event(catalog, name, flat, {k: v for k, v in payload.items() if k not in moved})


def tool_arguments(e: Event) -> dict[str, Any]:
    own = {key: value for key, value in e._data.items() if key not in _RESERVED}
    return {**own, **e._data.get(SHADOWED, {})}


def answer_of(e: Event, result: dict[str, Any], reached: Event | None) -> dict[str, Any]:
    """The wire's spelling of a result. `reached` is the event as the core saw it, if it did."""
    answer: dict[str, Any] = {}
    own = dict(result)
    if context := own.pop("additionalContext", None):
        own["additionalContext"] = context if isinstance(context, str) else "\n".join(context)
    if e._pattern == PRE_TOOL_USE:
        for verdict in ("allow", "ask", "deny"):
            if verdict in own:
                own["permissionDecision"] = verdict
                if (reason := own.pop(verdict)) is not True:
                    own["permissionDecisionReason"] = reason
        if reached is not None and "deny" not in result and changed_keys(e._data, reached._data):
            own.setdefault("updatedInput", tool_arguments(reached))
    if "block" in own and e._pattern == "classic.PermissionRequest":
        # The engine reads no block here, and a guard's refusal must not be lost.
        own["decision"] = {"behavior": "deny", "message": own.pop("block")}
    if "block" in own:
        answer |= {"decision": "block", "reason": own.pop("block")}
    if own.pop("preventContinuation", None):
        answer["continue"] = False
    if "stopReason" in own:
        answer["stopReason"] = own.pop("stopReason")
    if own:
        answer["hookSpecificOutput"] = {"hookEventName": e._pattern.removeprefix("classic."), **own}
    return answer
