"""Answers that the classic protocol has and a mod has not, so the declarations leave them out."""

from __future__ import annotations

from hooktypes.catalog.classic import classic_event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hooktypes.schemas.schema import Schema

_TEXT: Schema = {"type": "string"}
_TRUE: Schema = {"const": True}
_SCHEMAS: dict[type, Schema] = {
    str: _TEXT,
    bool: {"type": "boolean"},
    list: {"type": "array", "items": _TEXT},
    dict: {"type": "object", "additionalProperties": {}},
    object: {},
}

ON_EVERY_EVENT: dict[str, Schema] = {
    "preventContinuation": _TRUE,
    "stopReason": _TEXT,
    "systemMessage": _TEXT,
    "suppressOutput": {"type": "boolean"},
    "terminalSequence": _TEXT,
}
# On PreToolUse, `allow` holds its reason as `ask` and `deny` do, or else True.
ALLOW: Schema = {"anyOf": [_TRUE, _TEXT]}
DEFER: Schema = _TRUE


def own_answers(event: str) -> dict[str, Schema]:
    """The schema of each output key in the event's row."""
    return {
        key: {"enum": list(shape)} if isinstance(shape, tuple) else _SCHEMAS[shape]
        for key, shape in classic_event(event).output.items()
    }
