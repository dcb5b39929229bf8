"""Runs one function of a user's within its budget. Every host comes through here.

A function that never waits is run to its end on the spot, with no task, no timer and no asyncio.
"""

from __future__ import annotations

from hooktypes.chain.api import Api
from hooktypes.chain.budgets import Expired
from hooktypes.chain.next import Caught, Next
from hooktypes.chain.result_checks import checked
from hooktypes.chain.short_forms import run_short_form
from hooktypes.events.calls import replaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

    from hooktypes.chain.link import Link
    from hooktypes.chain.next import StreamNext
    from hooktypes.events.results import Result

# Hooks nest on Python's call stack, so a long chain moves to a new task every so many.
_HOOKS_PER_STACK = 48


async def invoke(link: Link) -> Result | None:
    """Runs a link's hook, or its catch handler, which may answer None. Raises HookFailed."""
    try:
        answer = await metered(link, call_function, link, (Caught if link.failure else Next)(link))
        if answer is None and link.failure:
            return None
        result = finish(link, answer)
    except BaseException as error:
        raise_failure(link, error)
    if link.dispatch.is_second_look or not link.dispatch.plan.name.startswith("classic."):
        return result
    if link.passed is None and (link.outcome == "passed" or replaced(link.e, result) is link.e):
        return result
    from hooktypes.chain.rejudging import with_objection

    return await with_objection(link, result)


async def invoke_callback(
    link: Link, function: Callable[..., object], *arguments: object
) -> object:
    """Runs a function that a hook left behind, such as a timer's. Raises HookFailed."""
    try:
        return await metered(link, function, *arguments)
    except BaseException as error:
        raise_failure(link, error)


def call_function(link: Link, next: Next | StreamNext) -> object:
    """Calls the hook or the catch handler with the arguments that its form takes."""
    if link.match_error is not None:
        raise link.match_error
    hook = link.hook
    if link.failure is None and (hook.form != "chain" or link.judges_skill):
        assert isinstance(next, Next), "a short form never streams"
        return run_short_form(link, next)
    function = hook.catch if link.failure else hook.run
    return None if function is None else function(Api(link), link.e, next)


async def metered(link: Link, function: Callable[..., Any], *arguments: object) -> object:
    """Calls a function and awaits what it returns. Raises Expired when the budget ends first."""
    # A rule runs none of the user's code.
    monitor = link.dispatch.monitor if link.hook.function or link.failure else None
    if monitor is not None:
        monitor.enter(link)
    try:
        answer = function(*arguments)
        while hasattr(type(answer), "__await__"):
            if link.depth % _HOOKS_PER_STACK == _HOOKS_PER_STACK - 1:
                from hooktypes.chain.stepping import on_fresh_stack

                answer = on_fresh_stack(answer)
            steps = answer.__await__()
            try:
                waited_for = steps.send(None)
            except StopIteration as stop:
                answer = stop.value
            else:
                from hooktypes.chain.timeouts import drive

                answer = await drive(link, steps, waited_for)
    finally:
        if monitor is not None:
            monitor.leave(link)
    # Code that blocked and could not be interrupted has answered too late.
    if link.watch.is_overdue():
        raise Expired
    return answer


def finish(link: Link, answer: object) -> Result:
    """Checks a function's answer, and closes its link."""
    result = checked(link, answer)
    link.watch.pause()
    link.outcome = "passed" if link.results and result is link.results[-1] else "returned"
    return result


def raise_failure(link: Link, error: BaseException) -> NoReturn:
    """Reports an error as the link's failure, unless the dispatch itself was interrupted."""
    if link.is_interrupted:
        raise error
    from hooktypes.chain.failures import fail

    raise fail(link, error) from error
