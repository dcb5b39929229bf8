"""Runs the short forms, which only give their own answer and never call `next` themselves."""

from __future__ import annotations

from hooktypes.chain.api import Api
from hooktypes.chain.result_checks import checked, salvaged
from hooktypes.events.calls import replaced, replacing_with
from hooktypes.events.frozen import data_of
from hooktypes.events.refusals import can_refuse_after_next, verdict_of
from hooktypes.events.returned import ResultError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Awaitable, Callable

    from hooktypes.chain.link import Link
    from hooktypes.events.classes import Event
    from hooktypes.events.results import Result

    Beneath = Callable[[Event], Awaitable[Result]]


async def run_short_form(link: Link, next: Beneath) -> Result:
    if link.judges_skill:
        from hooktypes.chain.rejudging import objection_to_skill

        objection = await objection_to_skill(link)
        return await (merged_with_beneath(link, objection, next) if objection else next(link.e))
    answer = await _own_answer(link)
    if answer is None:
        return await next(link.e)
    own = checked(link, answer)
    if link.is_unsure and link.hook.form == "guard":
        if verdict_of(data_of(own)) == "allow":
            # A call that could not be judged is never approved.
            return await next(link.e)
        from hooktypes.chain.reasons import with_doubt

        own = checked(link, with_doubt(link, data_of(own)))
    if link.hook.form == "background" and verdict_of(data_of(own)):
        raise TypeError("a background hook cannot decide, since nothing waits for it; use .guard")
    return await merged_with_beneath(link, own, next)


def _reason(link: Link) -> str:
    if link.hook.form == "allow" or (link.hook.reason and not link.is_unsure):
        return link.hook.reason
    from hooktypes.chain.reasons import found_reason

    return found_reason(link)


async def _own_answer(link: Link) -> object:
    function, monitor = link.hook.run, link.dispatch.monitor
    if function is None:
        return link.hook.rule_answer(link.dispatch.plan.name, _reason(link))
    arguments = (Api(link), link.e) if link.hook.takes_api else (link.e,)
    answer = monitor.call(function, *arguments) if monitor else function(*arguments)
    while hasattr(type(answer), "__await__"):
        answer = await answer  # type: ignore[misc]
    return answer


async def merged_with_beneath(link: Link, own: Result, next: Beneath) -> Result:
    """Lets the hooks beneath answer too, unless that would set off an action that is refused."""
    if verdict_of(data_of(own)) == "deny":
        if not can_refuse_after_next(link.dispatch.plan.name):
            return own
        link.dispatch.is_refused = True
    # Rewrites compose: the hooks beneath get this one's, and the result carries the last.
    e = replaced(link.e, own)
    link.passed = None if e is link.e else e
    beneath = await next(e)
    if e is not link.e:
        own = replacing_with(own, replaced(link.downstream.reached() or e, beneath))
    if not data_of(beneath):
        return own
    # Most often only one hook has something to say, and this code is never loaded.
    from hooktypes.events.merging import merged

    try:
        return merged(link.e, own, beneath)
    except ResultError as error:
        return salvaged(link, error)
