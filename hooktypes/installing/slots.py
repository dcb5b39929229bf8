"""Divides a module's hooks among settings entries, and gives each its matcher and its time."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from hooktypes.catalog.classic import classic_event
from hooktypes.chain.budgets import Budgets
from hooktypes.hosts.classic.needs import EntryRequirement, by_event, tightest_matcher
from hooktypes.matching.translate import escaped
from hooktypes.settings.aliases import ALIASES, all_names
from hooktypes.settings.matchers import matcher_fires

Role = Literal["guard", "other", "background"]

# Room for Python to start, and for the first call in a fresh clone to install packages.
_START_SECONDS = 30
_LONGEST_SECONDS = 24 * 60 * 60


@dataclass(frozen=True)
class Slot:
    """One entry that a module needs. `needs` are the hooks that may run in it."""

    event: str
    role: Role
    matcher: str | None
    needs: list[EntryRequirement]

    def longest_seconds(self, budgets: Budgets) -> float:
        """The longest budget of its hooks."""
        return max(need.budget_ms or budgets.hook_ms for need in self.needs) / 1000

    def timeout(self, budgets: Budgets) -> int | None:
        """Time for every hook and its catch handler, one after another.

        None if no hook has a budget of its own, and the engine's default is long enough.
        """
        hooks = {(need.place, need.hook): need.budget_ms or budgets.hook_ms for need in self.needs}
        seconds = sum(ms + budgets.catch_ms for ms in hooks.values()) / 1000
        if seconds < classic_event(self.event).timeout and not any(n.budget_ms for n in self.needs):
            return None
        return math.ceil(min(seconds + _START_SECONDS, _LONGEST_SECONDS))


def slots_for(needs: Iterable[EntryRequirement]) -> Iterator[Slot]:
    """An event has at most one slot of each role."""
    for event, own in by_event(needs).items():
        waited_for = [need for need in own if not need.is_background]
        guards = [need for need in waited_for if need.fails_closed]
        others = [need for need in waited_for if not need.fails_closed]
        if not guards and others:
            yield Slot(event, "other", tightest_matcher(others), others)
        elif guards:
            guarded = tightest_matcher(guards)
            others = [rest for need in others if (rest := _unguarded(need, guarded))]
            if others:
                yield Slot(event, "other", _matcher_beside(others, guards), others)
            yield Slot(event, "guard", guarded, waited_for)
        if background := [need for need in own if need.is_background]:
            yield Slot(event, "background", tightest_matcher(background), background)


def _unguarded(need: EntryRequirement, guarded: str | None) -> EntryRequirement | None:
    """Drops the tools that the guard entry covers, since that entry runs every hook."""
    names = tuple(name for name in need.names if not matcher_fires(need.event, guarded, name))
    is_left = guarded is not None and (need.is_open or names or need.regexes)
    return replace(need, names=names) if is_left else None


def _matcher_beside(others: list[EntryRequirement], guards: list[EntryRequirement]) -> str | None:
    """The matcher for the other hooks. If it overlapped the guards', they would run twice."""
    event, matcher = others[0].event, tightest_matcher(others)
    if not any(need.is_open or need.regexes for need in others):
        return matcher
    # The engine also tries a regex on a tool's former names.
    renamed = dict.fromkeys(ALIASES.values()) if classic_event(event).carries_call else ()
    guarded = tightest_matcher(guards)
    names = [name for need in guards for name in need.names]
    names += [n for tool in renamed if matcher_fires(event, guarded, tool) for n in all_names(tool)]
    refused = [f"{escaped(name)}$" for name in dict.fromkeys(names)]
    refused += dict.fromkeys(f".*(?:{regex})" for need in guards for regex in need.regexes)
    return f"^(?!{'|'.join(refused)})" + (f".*(?:{matcher})" if matcher else "")
