"""Reads `next.trace` and `next.budget` off the links."""

from __future__ import annotations

from hooktypes.chain.facts import NextBudget, TraceEntry
from hooktypes.chain.link import INFINITY, NOTHING, Link


def trace_beneath(top: Link) -> tuple[TraceEntry, ...]:
    entries = []
    link = top._below
    while link is not None:
        if link._returned is not NOTHING or link._rejection is not None:
            entries.append(_entry(link))
        link = link._below
    return tuple(entries)


def _entry(link: Link) -> TraceEntry:
    by = link._step.bypassed_by
    has_result = not (by or link._is_bare or link._returned is NOTHING)
    return TraceEntry(
        index=link._index,
        plugin=link._step.plugin.name,
        tier=link._step.plugin.tier,
        event=link.event,
        outcome="skipped" if by else link._outcome or "returned",
        reason=by and f"bypassed by {by}",
        ms=0.0 if by else link._used * 1000,
        chunks=link._chunks,
        received=link._received,
        returned=link._returned if has_result else None,
    )


def budget_of(link: Link) -> NextBudget:
    started = link._mark - link._used
    whole = min(link._allowance(), link._run.deadline - started)
    if whole == INFINITY:
        return NextBudget(0, INFINITY)
    return NextBudget(round(max(whole, 0) * 1000, 3), round(max(link._remaining(), 0) * 1000, 3))
