"""Turns what a function returned into the event's result, and says what a failed guard answers."""

from __future__ import annotations

from hooktypes.events.frozen import data_of
from hooktypes.events.refusals import can_refuse_after_next, refusal
from hooktypes.events.results import core_result
from hooktypes.events.returned import ResultError, hook_result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hooktypes.chain.link import Link
    from hooktypes.chain.values import HookFailure
    from hooktypes.events.results import Result


def checked(link: Link, answer: object) -> Result:
    """Checks an answer against the event's result type and against what the host can deliver."""
    is_from_next = any(answer is result for result in link.results)
    if link.dispatch.plan.name == "ui.render" and link.dispatch.keep_tree and not is_from_next:
        return link.dispatch.keep_tree(link, answer)
    try:
        beneath = link.results[-1] if link.results else None
        result: Result = answer if is_from_next else hook_result(link.e, answer, beneath)  # type: ignore[assignment]
        if link.dispatch.check_result is not None and (link.passed is not None or not is_from_next):
            link.dispatch.check_result(link.e, result, link.passed)
    except ResultError as error:
        # A catch handler has the last word on a failure.
        if link.hook.catch is not None and link.failure is None:
            raise
        return salvaged(link, error)
    return result


def salvaged(link: Link, error: ResultError) -> Result:
    """Reports a wrong result and returns its sound part, so that a typo loses no refusal."""
    if error.kept is None:
        raise error
    from hooktypes.chain.failures import describe, report

    report(link, describe(error), error)
    return error.kept


def refusal_on_failure(link: Link, failure: HookFailure, called_next: bool) -> Result | None:
    """The refusal that stands for a failed guard, or None if the event must go on."""
    hook, name = link.hook, link.dispatch.plan.name
    if not hook.refuses_on_failure or (called_next and not can_refuse_after_next(name)):
        return None
    # Refusing these makes the model go on, so a broken guard would never let the turn end.
    is_idle = name == "classic.TeammateIdle" and hook.form != "chain"
    if is_idle or data_of(link.e).get("stop_hook_active") is True:
        return None
    why = f"{hook.plugin.name}: {hook.name} failed: {failure.message or 'timed out'}"
    why += f" (at {link.failed_at})" if hook.form != "chain" and link.failed_at else ""
    data = refusal(hook.catalog, name, hook.refusal_reason or why)
    return None if data is None else core_result(link.e.Result, data)
