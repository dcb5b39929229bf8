"""`next.to` and `next.is_`, and finding the way again after a rewrite."""

from __future__ import annotations

import copy
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Any

from hooktypes.chain.hook import TIERS
from hooktypes.chain.plan import Step, linked
from hooktypes.chain.selection import Clause, clauses
from hooktypes.events.classes import Event
from hooktypes.matching.errors import MatcherError
from hooktypes.matching.pattern import Negation

if TYPE_CHECKING:
    from hooktypes.chain.link import Link, Run
    from hooktypes.chain.plan import Route
    from hooktypes.chain.registration import Registration


def rerouted(link: Link, e: Event, tier: str | None) -> tuple[Run, Route]:
    run = link._run
    if tier is not None:
        run = copy.copy(run)
        run.skips = _skips(link, tier) | (run.skips or {})
    steps = []
    step, rest = run.plan.route(e._data)
    while rest is not None:
        if step.order > link._step.order:
            by = (run.skips or {}).get(step.plugin.tier)
            steps.append(_bypassed(step, by, run.plan.chunk is not None) if by else step)
        step, rest = rest
    return run, linked(steps)


def _skips(link: Link, tier: str) -> dict[str, str]:
    own = link._step.plugin
    if own.tier not in ("prepend", "append"):
        raise PermissionError(f"only prepend and append hooks may skip tiers; this is {own.tier}")
    lower = TIERS[TIERS.index(own.tier) + 1 :]
    if tier not in lower:
        raise ValueError(f"next.to from {own.tier} takes one of {', '.join(lower)}; got {tier!r}")
    # Naming `user` is how a prepend hook passes its own peers.
    passed = ("prepend",) if tier == "user" else lower[: lower.index(tier)]
    return dict.fromkeys(passed, own.name)


def _bypassed(step: Step, by: str, streams: bool) -> Step:
    stand_in = copy.copy(step)
    stand_in.function, stand_in.bypassed_by = _forward_stream if streams else _forward, by
    return stand_in


def _forward(api: object, e: Event, next: Any) -> object:
    return next(e)


async def _forward_stream(api: object, e: Event, next: Any) -> AsyncIterator[object]:
    async for chunk in next(e):
        yield chunk


def asked_clauses(hook: Registration, pattern: object) -> list[Clause]:
    """Reads the pattern given to `next.is_`, which must select some event of the hook's."""
    asked = clauses(hook._catalog, pattern)
    own = [name for clause in hook._clauses for name in clause.names()]
    for each in asked:
        is_broad = isinstance(each.pattern, Negation) or each.pattern.text == "*"
        if not is_broad and not any(map(each.pattern.selects, own)):
            heard = ", ".join(dict.fromkeys(repr(one.pattern.text) for one in hook._clauses))
            message = f"next.is_ asks for {each.pattern.text!r}, but this hook hears only {heard}"
            raise MatcherError("outside-pattern", message)
    return asked


def selects(link: Link, e: Any, pattern: object) -> bool:
    hook = link._step.registration
    if hook is None or not isinstance(e, Event):
        raise TypeError("the event goes first: write next.is_(e, pattern)")
    if pattern not in hook._asked:
        hook._asked[pattern] = asked_clauses(hook, pattern)
    name = link.event
    return any(
        (each.pattern.text == "*" or each.pattern.selects(name)) and each.holds(e)
        for each in hook._asked[pattern]
    )
