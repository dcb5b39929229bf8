"""The classic wire protocol, outwards: a result as the JSON that the engine reads."""

from __future__ import annotations

from hooktypes.events.classes import name_of
from hooktypes.events.delivery import context_text, delivered
from hooktypes.events.refusals import PRE_TOOL_USE, STRONGEST_FIRST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hooktypes.events.classes import Event
    from hooktypes.events.frozen import JsonObject

_TOP_LEVEL = ("stopReason", "systemMessage", "suppressOutput", "terminalSequence")


def answer_of(e: Event, result: JsonObject, reached: Event | None) -> JsonObject:
    """The answer to `e`. `reached` is the last event that was given to any `next`."""
    own = dict(delivered(e, result, reached))
    answer = {key: own.pop(key) for key in _TOP_LEVEL if key in own}
    if own.pop("preventContinuation", None):
        answer["continue"] = False
    if "block" in own:
        answer |= {"decision": "block", "reason": own.pop("block")}
    if contexts := own.pop("additionalContext", None):
        own["additionalContext"] = context_text(contexts)
    if name_of(e) == PRE_TOOL_USE:
        for verdict in (verdict for verdict in reversed(STRONGEST_FIRST) if verdict in own):
            own["permissionDecision"] = verdict
            if (reason := own.pop(verdict)) is not True:
                own["permissionDecisionReason"] = reason
    if own:
        answer["hookSpecificOutput"] = {"hookEventName": name_of(e).removeprefix("classic."), **own}
    return answer
