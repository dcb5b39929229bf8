"""Turns what a function returned into the event's result, or reports what is wrong with it."""

from __future__ import annotations

from hooktypes.events.returned import ResultError, hook_result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hooktypes.chain.link import Link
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
        result = salvaged(link, error)
    # A short form is checked a second time, merged with what lies beneath it.
    if not is_from_next and link.answer is None:
        link.answer = result
    return result


def salvaged(link: Link, error: ResultError) -> Result:
    """Reports a wrong result and returns its sound part, so that a typo loses no refusal."""
    if error.kept is None:
        raise error
    from hooktypes.chain.failures import describe, report

    report(link, describe(error), error)
    return error.kept
