"""Answers that the classic protocol has and a mod has not, so the declarations leave them out."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hooktypes.schemas.schema import Schema

_TEXT: Schema = {"type": "string"}
_TEXTS: Schema = {"type": "array", "items": _TEXT}
_TRUE: Schema = {"const": True}
_ELICITATION: dict[str, Schema] = {
    "action": {"enum": ["accept", "decline", "cancel"]},
    "content": {"type": "object", "additionalProperties": {}},
}

ON_EVERY_EVENT: dict[str, Schema] = {
    "preventContinuation": _TRUE,
    "stopReason": _TEXT,
    "systemMessage": _TEXT,
    "suppressOutput": {"type": "boolean"},
    "terminalSequence": _TEXT,
}
ON_ONE_EVENT: dict[str, dict[str, Schema]] = {
    "classic.CwdChanged": {"watchPaths": _TEXTS},
    "classic.FileChanged": {"watchPaths": _TEXTS},
    "classic.Elicitation": _ELICITATION,
    "classic.ElicitationResult": _ELICITATION,
    "classic.PostToolUse": {"classifierContext": _TEXT},
}
# On PreToolUse, `allow` holds its reason as `ask` and `deny` do, or else True.
ALLOW: Schema = {"anyOf": [_TRUE, _TEXT]}
DEFER: Schema = _TRUE
