"""The types that a handler's JSON must have. One wrong field voids all of it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from hooktypes.catalog.classic import CLASSIC_EVENTS, classic_event
from hooktypes.settings.reading.document import describe

if TYPE_CHECKING:
    from hooktypes.catalog.classic import Shape

_WORDS = {str: "a string", bool: "a boolean", dict: "an object", list: "a list"}

_COMMON: dict[str, Shape] = {
    "continue": bool,
    "suppressOutput": bool,
    "stopReason": str,
    "decision": ("approve", "block"),
    "reason": str,
    "systemMessage": str,
    "terminalSequence": str,
    "hookSpecificOutput": dict,
}
_PERMISSION: dict[str, Shape] = {
    "behavior": ("allow", "deny"),
    "updatedInput": dict,
    "updatedPermissions": list,
    "message": str,
    "interrupt": bool,
}


def shape_fault(event: str, output: Mapping[str, object]) -> str | None:
    """What makes `output` invalid on `event`, or None. Unknown keys are tolerated."""
    specific = output.get("hookSpecificOutput")
    fault = _wrong_field(output, _COMMON)
    if fault or not isinstance(specific, dict):
        return fault
    row = classic_event(event)
    shapes = {**row.output, **row.ignored_output}
    if not shapes:
        return f"{event} takes no hookSpecificOutput"
    if specific.get("hookEventName") != event:
        return f'hookSpecificOutput.hookEventName is not "{event}"'
    fault = _wrong_field(specific, shapes)
    if fault or "decision" not in shapes:
        return fault
    if "behavior" not in specific.get("decision", {}):
        return "hookSpecificOutput.decision.behavior is missing"
    return _wrong_field(specific["decision"], _PERMISSION)


def fits_another_event(output: Mapping[str, object]) -> bool:
    """Whether a faulty `output` would be valid on the event that it names."""
    return any(shape_fault(event, output) is None for event in CLASSIC_EVENTS)


def takes(event: str, key: str) -> bool:
    """Whether `event` reads this key of `hookSpecificOutput`."""
    return key in classic_event(event).output


def _wrong_field(output: Mapping[str, object], shapes: Mapping[str, Shape]) -> str | None:
    for key, shape in shapes.items():
        if key not in output:
            continue
        value = output[key]
        if isinstance(shape, tuple):
            if value not in shape:
                return f'"{key}" is {describe(value)}, not one of {", ".join(shape)}'
        elif not isinstance(value, shape):
            return f'"{key}" is {describe(value)}, not {_WORDS[shape]}'
    return None
