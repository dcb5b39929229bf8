"""What each host can hand to the engine. Anything else is a failure of the hook that asked.

A classic event cannot really be changed. A rewrite through `next` takes effect only where the
answer has a field for the new value, and is then sent in that field. Most hooks rewrite nothing,
so the modules that check rewrites are imported where they are used.
"""

from __future__ import annotations

import re

from hooktypes.catalog.classic import classic_event
from hooktypes.events.arguments import tool_arguments
from hooktypes.events.classes import info_of, name_of
from hooktypes.events.frozen import changed_keys, data_of, view_of
from hooktypes.events.refusals import PERMISSION_REQUEST, PRE_TOOL_USE, verdict_of
from hooktypes.events.results import Result
from hooktypes.events.returned import REPLACED_PARTS, SHAPE_FIXES, ResultError, refusal_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hooktypes.events.classes import Event
    from hooktypes.events.frozen import JsonObject

# The engine gives the model this much of one context, and only a preview of a longer one.
MAX_CONTEXT = 10_000

# A bell, or a title or notification sequence. The engine drops anything else.
_TERMINAL_SEQUENCE = r"(\x07|\x1b\](0;|1;|2;|99;|777;|9;(4;|(?!\d)))[^\x07\x1b]*(\x07|\x1b\\))*"


def check_rewrite(e: Event, passed: Event) -> None:
    """Raises ResultError if the engine cannot be told that `e` has become `passed`."""
    event = name_of(e)
    if not event.startswith("classic."):
        _check_fixed_fields(e, passed)
    elif event != PRE_TOOL_USE:
        _check_carried_fields(e, passed)


def _check_fixed_fields(e: Event, passed: Event) -> None:
    from hooktypes.events.fixed_fields import is_fixed

    event, new = name_of(e), data_of(passed)
    if not info_of(e).catalog.is_the_engines:
        return
    # The engine puts back a fixed field that was left out.
    for key in changed_keys(data_of(e), new):
        if key in new and is_fixed(event, key):
            is_call = event in ("tool.check", "tool.judge", "tool.run")
            fix = "rewrite the call on tool.call" if is_call else "give it to next as it came"
            raise ResultError(f"the engine cannot take a changed {key!r} on {event}", fix)


def _check_carried_fields(e: Event, passed: Event) -> None:
    from hooktypes.events.tool_shapes import shape_fault

    event = name_of(e)
    carriers, new = classic_event(event).rewrites, data_of(passed)
    for key in changed_keys(data_of(e), new):
        if key not in carriers or (key not in new and key != "content"):
            cause = f"the engine cannot take a changed {key!r} on {event.removeprefix('classic.')}"
            if event == "classic.UserPromptSubmit" and key == "prompt":
                raise ResultError(cause, "return Block(...), or rewrite prompt.submit in a mod")
            raise ResultError(cause, "give next the event as it came")
        part = REPLACED_PARTS.get(carriers[key])
        if part and (fault := shape_fault(e, part, key, new[key])):
            raise ResultError(fault, SHAPE_FIXES[part])


def check_classic_result(e: Event, result: Result, passed: Event | None = None) -> None:
    """Raises ResultError if a command, HTTP or SDK hook cannot send `result`.

    `passed` is the event that the hook last gave to `next`.
    """
    _check_permission_rewrite(e, result, passed)
    sequence = data_of(result).get("terminalSequence")
    if sequence and not is_allowed_sequence(sequence):
        cause = f"the engine will not write the terminalSequence {sequence[:40]!r}"
        fix = "use only BEL and the OSC codes 0, 1, 2, 9, 99 and 777"
        raise ResultError(cause, fix, _without(e, result, ["terminalSequence"]))


def is_allowed_sequence(sequence: str) -> bool:
    """Whether the engine will write this `terminalSequence`."""
    return re.fullmatch(_TERMINAL_SEQUENCE, sequence) is not None


def check_mod_result(e: Event, result: Result, passed: Event | None = None) -> None:
    """Raises ResultError if a mod cannot send `result`. The engine would drop the fields."""
    event = name_of(e)
    if not event.startswith("classic."):
        return
    _check_permission_rewrite(e, result, passed)
    data = delivered(e, data_of(result), passed)
    lost = [key for key in info_of(e).catalog.event(event).get("classicOnly", ()) if key in data]
    words = [*lost, "the reason of an Allow"] if isinstance(data.get("allow"), str) else lost
    if words:
        cause = f"a mod cannot send {' or '.join(words)} on {event.removeprefix('classic.')}"
        fix = "use api.ui.log" if lost == ["systemMessage"] else "leave that out"
        fix += ", or run this hook with `hooktypes install`"
        raise ResultError(cause, fix, _without(e, result, lost))


def _without(e: Event, result: Result, keys: list[str]) -> Result | None:
    """What still stands of a result whose `keys` cannot be sent."""
    data = data_of(result)
    rest = {key: value for key, value in data.items() if key not in keys}
    if verdict_of(data) != verdict_of(rest):
        return refusal_in(e, result)
    if isinstance(rest.get("allow"), str) and "terminalSequence" not in keys:
        rest["allow"] = True
    return view_of(e.Result, rest) if rest else None


def _check_permission_rewrite(e: Event, result: Result, passed: Event | None) -> None:
    # To add the missing Allow ourselves would grant what the user was about to be asked.
    if name_of(e) != PERMISSION_REQUEST or passed is None or verdict_of(data_of(result)):
        return
    if changed_keys(data_of(e), data_of(passed)):
        cause = "on PermissionRequest the engine takes a changed input only with an Allow"
        raise ResultError(cause, "return Allow(updatedInput=...), or rewrite it on PreToolUse")


def delivered(e: Event, result: JsonObject, reached: Event | None) -> JsonObject:
    """A classic result as the engine reads it, with any rewrite in the field that carries it.

    `reached` is the last event that was given to any `next`.
    """
    event = name_of(e)
    carried = {} if reached is None or reached is e else _carried(e, reached)
    if event == PERMISSION_REQUEST:
        return _permission_answer(result, carried)
    is_refused = verdict_of(result) in ("deny", "defer")
    if is_refused and event in (PRE_TOOL_USE, "classic.ElicitationResult"):
        return result
    return result if "updatedMCPToolOutput" in result else carried | result


def _carried(e: Event, reached: Event) -> JsonObject:
    new = data_of(reached)
    changed = changed_keys(data_of(e), new)
    if changed and name_of(e) == PRE_TOOL_USE:
        return {"updatedInput": tool_arguments(reached)}
    if changed and name_of(e) == "classic.ElicitationResult":
        # The engine reads the content only beside an action.
        changed = ["action", "content"]
    carriers = classic_event(name_of(e)).rewrites
    return {carriers[key]: new[key] for key in changed if key in carriers and key in new}


def _permission_answer(result: JsonObject, carried: JsonObject) -> JsonObject:
    answer = dict(result)
    if "block" in answer:
        # The engine reads no block here, and a guard's refusal must not be lost.
        answer["decision"] = {"behavior": "deny", "message": answer.pop("block")}
    elif verdict_of(answer) == "allow":
        answer["decision"] = carried | answer["decision"]
    return answer


def context_text(contexts: str | list[str]) -> str:
    """The one text that the classic protocol has room for."""
    return contexts if isinstance(contexts, str) else "\n".join(contexts)


def context_overflow(answer: Result | str) -> str | None:
    """A warning if a context, or the `additionalContext` of a result, is over the engine's cap."""
    contexts = (
        data_of(answer).get("additionalContext", "") if isinstance(answer, Result) else answer
    )
    # JavaScript counts UTF-16 units.
    length = len(context_text(contexts).encode("utf-16-le", "surrogatepass")) // 2
    if length <= MAX_CONTEXT:
        return None
    return (
        f"additionalContext has {length:,} characters, and the engine's cap is {MAX_CONTEXT:,}: "
        "the model gets only its start and the path of a file with the rest"
    )
