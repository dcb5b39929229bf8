"""Has guards judge a call that the walk itself would never show them.

That is a call which a hook beneath them has rewritten, or the shell command of a skill. Each guard
gets a dispatch of its own, of which only a refusal or a request to ask counts.
"""

from __future__ import annotations

from hooktypes.chain.routing import skill_as_call
from hooktypes.events.calls import replaced, same_call
from hooktypes.events.frozen import data_of, differ
from hooktypes.events.merging import merged
from hooktypes.events.refusals import (
    PERMISSION_REQUEST,
    PRE_TOOL_USE,
    asking,
    can_refuse_after_next,
    reason_of,
    refusal,
    verdict_of,
)
from hooktypes.events.results import core_result
from hooktypes.matching.values import Unchecked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hooktypes.chain.hook import Hook
    from hooktypes.chain.link import Link
    from hooktypes.events.classes import Event
    from hooktypes.events.results import Result

    # A guard, the name of its event, and an event that carries the call for it to judge.
    Case = tuple[Hook, str, Event]

# The events on which a call can be refused or rewritten, in the order in which it meets them.
_CALL_EVENTS = ("tool.call", PRE_TOOL_USE, PERMISSION_REQUEST, "tool.run")


class _LetThrough(BaseException):
    """Ends a guard at the point where it would have set the real action off."""


async def objection_to_action(link: Link, changed: Event) -> Result | None:
    """A guard's refusal of the rewritten call that a hook is about to run through `next`."""
    if link.dispatch.is_second_look:
        return None
    return await _objection(link, list(_cases_of_rewrite(link, changed, is_seen_beneath=True)))


async def with_objection(link: Link, result: Result) -> Result:
    """A classic hook's result, merged with what the guards say to the rewrite that it made."""
    cases: list[Case] = []
    if link.passed is not None:
        cases += _cases_of_rewrite(link, link.passed, is_seen_beneath=True)
    if link.hook.form != "chain" and link.passed is not None:
        # The order of short forms changes no verdict, so these judge the event as it came, too.
        name = link.dispatch.plan.name
        cases += [(hook, name, link.e) for hook in _guards_around(link)[1]]
    elif (final := replaced(link.e, result)) is not link.e:
        from_beneath = replaced(link.e, link.results[-1]) if link.results else link.e
        if differ(data_of(final), data_of(from_beneath)):
            cases += _cases_of_rewrite(link, final, is_seen_beneath=False)
    objection = await _objection(link, cases)
    if objection is None:
        return result
    link.dispatch.objections.append(objection)
    return merged(link.e, objection, result)


def with_lost_objections(e: Event, result: Result, objections: list[Result]) -> Result:
    """A hook above may ignore what `next` gave it, while the rewrite still takes effect."""
    for objection in objections:
        if verdict_of(data_of(result)) not in ("deny", verdict_of(data_of(objection))):
            result = merged(e, objection, result)
    return result


def _guards_around(link: Link) -> tuple[list[Hook], list[Hook]]:
    """The guards of the event above a hook, and those beneath it."""
    hooks = [step.hook for step in link.dispatch.plan.steps]
    at = hooks.index(link.hook)
    above, beneath = (
        [hook for hook in part if hook.refuses_on_failure] for part in (hooks[:at], hooks[at + 1 :])
    )
    return above, beneath


def _cases_of_rewrite(link: Link, changed: Event, is_seen_beneath: bool) -> Iterator[Case]:
    name = link.dispatch.plan.name
    if name not in _CALL_EVENTS:
        return
    for earlier in _CALL_EVENTS[: _CALL_EVENTS.index(name)]:
        # A PermissionRequest cannot be made from the call alone.
        if earlier != PERMISSION_REQUEST:
            steps = link.dispatch.chain.plan(Unchecked(earlier)).steps
            guards = [step.hook for step in steps if step.hook.refuses_on_failure]
            yield from ((hook, earlier, changed) for hook in guards if hook is not link.hook)
    above, beneath = _guards_around(link)
    yield from ((hook, name, changed) for hook in (above if is_seen_beneath else above + beneath))


async def _objection(link: Link, cases: list[Case]) -> Result | None:
    """The strongest objection of these guards, as a result of the link's own event."""
    question = None
    # One event for all the guards, so that they share the reading of its command.
    events = {(name, id(e)): same_call(e, name) for _, name, e in cases}
    for hook, name, e in cases:
        answer, _ = await _judged(link, hook, name, events[name, id(e)])
        if verdict_of(answer) in ("deny", "defer"):
            return _refusal(link, reason_of(answer))
        if verdict_of(answer) == "ask" and question is None:
            question = reason_of(answer) or "a guard asks about this call"
    if question is None:
        return None
    asked = asking(link.hook.catalog, link.dispatch.plan.name, question)
    if asked is None:
        return _refusal(link, f"{question} (the user cannot be asked here)")
    result: Result = core_result(link.e.Result, asked)
    return result


async def objection_to_skill(link: Link) -> Result | None:
    """What a guard of Bash calls says to the shell command of a skill."""
    name = link.hook.shell_event
    assert name is not None
    e = skill_as_call(link.e, name, link.dispatch.memo)
    answer, final = await _judged(link, link.hook, name, e)
    reason = reason_of(answer) or "a guard stops this command"
    if verdict_of(answer) == "deny":
        return _refusal(link, reason)
    if verdict_of(answer) in ("ask", "defer"):
        return _refusal(link, f"{reason} (the user cannot be asked about a skill's command)")
    if link.hook.refuses_on_failure and data_of(final).get("command") != data_of(e).get("command"):
        cause = f"{link.hook.name} would rewrite this command, and a skill's cannot be rewritten"
        return _refusal(link, f"{cause}; run it with the {e['tool']} tool")
    return None


def _refusal(link: Link, reason: str | None) -> Result:
    data = refusal(link.hook.catalog, link.dispatch.plan.name, reason or "a guard stops this call")
    result: Result = core_result(link.e.Result, data)
    return result


async def _judged(link: Link, hook: Hook, name: str, e: Event) -> tuple[dict[str, object], Event]:
    """One guard's answer to an event, and that event as the guard would leave it."""

    def core(_: Event) -> object:
        if can_refuse_after_next(name):
            return {}
        raise _LetThrough

    outer = link.dispatch
    if outer.includes is not None and not outer.includes(hook):
        return {}, e
    top = outer.chain.start(Unchecked(name), e, core, outer.origin, outer.calls)
    dispatch = top.dispatch
    dispatch.report, dispatch.monitor, dispatch.memo = outer.report, outer.monitor, outer.memo
    dispatch.includes, dispatch.is_second_look = lambda other: other is hook, True
    link.watch.pause()
    try:
        result = await top.call(link, e)
    except _LetThrough:
        return {}, top.reached() or e
    finally:
        link.watch.resume()
    return data_of(result), replaced(top.reached() or e, result)
