"""What one dispatch came to, and the account of it that a failed test prints."""

from __future__ import annotations

from dataclasses import dataclass
from types import GenericAlias
from typing import TYPE_CHECKING, Any, ClassVar

from hooktypes.chain.clauses import why_missed
from hooktypes.events.frozen import data_of
from hooktypes.events.refusals import reason_of, verdict_of
from hooktypes.matching.errors import brief

if TYPE_CHECKING:
    from hooktypes.chain.chain import Chain
    from hooktypes.chain.hook import Hook
    from hooktypes.chain.values import Failure, TraceEntry
    from hooktypes.chain.walk import Walk


@dataclass(frozen=True, repr=False, slots=True, match_args=False)
class Outcome:
    """`reached` is the event as the core last saw it, and `calls` each use of `api`."""

    result: Any
    reached: Any
    trace: tuple[TraceEntry, ...]
    chunks: tuple[Any, ...]
    calls: tuple[tuple[str, tuple[Any, ...]], ...]
    failures: tuple[Failure, ...]
    account: str

    __class_getitem__: ClassVar[object] = classmethod(GenericAlias)

    @property
    def decision(self) -> str:
        """One of "allow", "ask" and "deny", or "pass" if the hooks left it to the engine."""
        verdict = verdict_of(data_of(self.result))
        return verdict if verdict in ("allow", "ask", "deny") else "pass"

    @property
    def reason(self) -> str | None:
        """The reason that came with the decision."""
        return reason_of(data_of(self.result))

    def __repr__(self) -> str:
        return f"Outcome({self.result!r})"


def account_of(chain: Chain, top: Walk, failures: list[Failure]) -> str:
    """The event, its trace, and why each hook did or did not match."""
    lines = [f"{top.dispatch.plan.name} {brief(data_of(top.e), 200)}", "trace:"]
    for entry in top.trace():
        returned = "" if entry.returned is None else brief(data_of(entry.returned), 200)
        who = f"{entry.index} {entry.plugin} ({entry.tier})"
        lines.append(f"  {who} {entry.outcome} {entry.reason or returned}".rstrip())
    lines.append("hooks:")
    stops = list(top.stops())
    for hook in (hook for plugin in chain.plugins for hook in plugin.hooks):
        lines.append(f"  {hook.name} ({hook.place}): {_why(hook, top, stops)}")
    return "\n".join([*lines, *(f"failure: {failure}" for failure in failures)])


def _why(hook: Hook, top: Walk, stops: list[Walk]) -> str:
    step = next((step for step in top.dispatch.plan.steps if step.hook is hook), None)
    if step is None:
        return f"did not match: {why_missed(hook.clauses, top.e)}"
    if any(step is stop.step or step in stop.bypassed for stop in stops):
        return "matched"
    # The event that got as far as this hook is the one that the next stop beneath it received.
    beneath = [stop for stop in stops if stop.step is None or stop.step.order > step.order]
    miss = why_missed(step.clauses, (beneath or stops[-1:] or [top])[0].e)
    if miss is None:
        return "matched, but was not reached: a hook above it answered"
    return f"did not match: {miss}"
