"""What stands for a hook that has failed. Every host follows this one policy.

The hook's catch handler answers if it can. Otherwise a guard refuses the event, and any other hook
is skipped. A mod must refuse even when its Python is gone, so the refusal is plain data, which
`hooktypes build` writes out for `failures.js`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

from hooktypes.catalog.classic import classic_event
from hooktypes.chain.invoke import invoke
from hooktypes.chain.link import HookFailed
from hooktypes.chain.short_forms import merged_with_beneath
from hooktypes.events.frozen import data_of
from hooktypes.events.refusals import can_refuse_after_next, refusal
from hooktypes.events.results import core_result

if TYPE_CHECKING:
    from hooktypes.chain.hook import Hook
    from hooktypes.chain.link import Link
    from hooktypes.events.results import Result


class RefusalRule(TypedDict):
    """How, and when, a guard that has failed refuses one event."""

    result: dict[str, object]
    # False where the hook's call of `next` has already set a real action off.
    evenAfterNext: bool
    # Whether the hooks beneath still run. A short form skips nobody, even when it has failed.
    asksBeneath: bool
    # A field of the event. While it is true, there is no refusal.
    unless: str | None


def refusal_rule(hook: Hook, event: str, reason: str | None = None) -> RefusalRule | None:
    """None if a failure never refuses the event. With no `reason`, its place holds None."""
    row, result = classic_event(event), refusal(hook.catalog, event, reason)
    # Where a refusal makes the model go on, a broken guard would never let it finish. So it
    # refuses once if the event marks its repeats, and otherwise not at all.
    if result is None or (row.refusal_prolongs and not row.marks_repeats):
        return None
    return {
        "result": result,
        "evenAfterNext": can_refuse_after_next(event),
        "asksBeneath": can_refuse_after_next(event) and hook.form != "chain",
        "unless": "stop_hook_active" if row.marks_repeats else None,
    }


def refusal_reason(hook: Hook, summary: str) -> str:
    """What the model reads when a guard has failed. `summary` is that of its `HookFailed`."""
    return hook.refusal_reason or f"{hook.plugin.name}: {hook.name} failed: {summary}"


async def handler_answer(handler: Link) -> Result | None:
    """Runs the catch handler, if the hook has one. None if that gives no answer."""
    if handler.hook.catch is None:
        return None
    try:
        answer = await invoke(handler)
    except HookFailed:
        return None
    finally:
        handler.settle()
    if answer is None or handler.hook.form == "chain" or handler.results:
        return answer
    return await _with_beneath(handler, answer)


async def refusal_answer(handler: Link, summary: str) -> Result | None:
    """The refusal that stands for a failed guard, or None if the event must go on."""
    hook, e = handler.hook, handler.e
    rule = refusal_rule(hook, handler.dispatch.plan.name, refusal_reason(hook, summary))
    if not hook.refuses_on_failure or rule is None:
        return None
    if (handler.called_next or handler.results) and not rule["evenAfterNext"]:
        return None
    if rule["unless"] and data_of(e).get(rule["unless"]):
        return None
    answer: Result = core_result(e.Result, rule["result"])
    return await _with_beneath(handler, answer) if rule["asksBeneath"] else answer


async def _with_beneath(handler: Link, answer: Result) -> Result:
    return await merged_with_beneath(
        handler, answer, lambda e: handler.downstream.call(handler.above, e, None)
    )
