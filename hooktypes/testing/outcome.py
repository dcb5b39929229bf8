"""What one dispatch came to, and the account of it that a failed test prints."""

from __future__ import annotations

from dataclasses import dataclass
from types import GenericAlias
from typing import TYPE_CHECKING, Any

from hooktypes.matching.errors import brief
from hooktypes.matching.matcher import joined

if TYPE_CHECKING:
    from hooktypes.chain.chain import Chain
    from hooktypes.chain.facts import Failure, TraceEntry
    from hooktypes.chain.link import Link
    from hooktypes.chain.plan import Step
    from hooktypes.chain.registration import Registration
    from hooktypes.events.classes import Event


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

    __class_getitem__ = classmethod(GenericAlias)  # type: ignore[var-annotated]

    def __repr__(self) -> str:
        return f"Outcome({self.result!r})"


def account_of(chain: Chain, top: Link, failures: list[Failure]) -> str:
    links = []
    link = top._below
    while link is not None:
        links.append(link)
        link = link._below
    lines = [f"{top.event} {brief(top._received._data, 200)}", "trace:"]
    for entry in top.trace:
        what = entry.reason or ("" if entry.returned is None else brief(entry.returned._data, 200))
        lines.append(
            f"  {entry.index} {entry.plugin} ({entry.tier}) {entry.outcome} {what}".rstrip()
        )
    lines.append("hooks:")
    for hook in (hook for plugin in chain._plugins for hook in plugin.hooks):
        lines.append(f"  {hook._name} ({hook._place}): {_why(hook, top, links)}")
    return "\n".join([*lines, *(f"failure: {failure}" for failure in failures)])


def _why(hook: Registration, top: Link, links: list[Link]) -> str:
    step = next((step for step in top._run.plan.steps if step.registration is hook), None)
    if step is None:
        heard = ", ".join(dict.fromkeys(clause.pattern.text for clause in hook._clauses))
        return f"did not match: it hooks {heard}"
    if any(link._step.registration is hook for link in links):
        return "matched"
    # The event that got as far as this hook is the one that the next link beneath it received.
    beneath = [
        link for link in links if link._step.order > step.order or not link._step.registration
    ]
    e: Event = (beneath[0] if beneath else links[-1] if links else top)._received
    if not beneath and _would_match(step, e):
        return "matched, but was not reached: a hook above it answered"
    return f"did not match: {joined(tuple((c.owner, c.node) for c in step.clauses)).explain(e)}"


def _would_match(step: Step, e: Event) -> bool:
    return step.test is None or step.test(e)
