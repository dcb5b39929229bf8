"""Divides a module's hooks among settings entries, and gives each its matcher and its time."""

import math
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from typing import Literal

from hooktypes.catalog.classic import classic_event
from hooktypes.chain.budgets import Budgets
from hooktypes.hosts import http
from hooktypes.hosts.classic.needs import EntryRequirement, by_event, needs_of, tightest_matcher
from hooktypes.hosts.classic.support import unservable
from hooktypes.hosts.command import main as command
from hooktypes.matching.translate import escaped
from hooktypes.requirements.providing import load_with_requirements
from hooktypes.settings.aliases import ALIASES, all_names
from hooktypes.settings.matchers import matcher_fires

Role = Literal["guard", "other", "background", "reminder"]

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
        return max((need.budget_ms or budgets.hook_ms for need in self.needs), default=0) / 1000

    def timeout(self, budgets: Budgets) -> int | None:
        """Time for every hook and its catch handler, one after another.

        None if no hook has a budget of its own, and the engine's default is long enough.
        """
        hooks = {(need.place, need.hook): need.budget_ms or budgets.hook_ms for need in self.needs}
        seconds = sum(ms + budgets.catch_ms for ms in hooks.values()) / 1000
        if seconds < classic_event(self.event).timeout and not any(n.budget_ms for n in self.needs):
            return None
        return math.ceil(min(seconds + _START_SECONDS, _LONGEST_SECONDS))


# It tells the user of the hooks that were added after `install`, and that no entry runs.
REMINDER = Slot("SessionStart", "reminder", None, [])


def needs_in(file: str, options: Mapping[str, object], is_http: bool) -> list[EntryRequirement]:
    """Loads the module. Raises LoadError if the host cannot serve it."""
    with redirect_stdout(sys.stderr):
        loaded = load_with_requirements(file, options=options)
        name, unserved = (http.NAME, http.UNSERVED) if is_http else (command.NAME, ())
        hooks = loaded.vet(unservable(loaded.plugin.hooks, name, unserved)).plugin.hooks
        needs = list(needs_of(hooks, unserved))
    if not is_http:
        return needs
    # A server runs its background hooks by itself, after it has answered.
    return [
        replace(n, is_background=False, budget_ms=None) if n.is_background else n for n in needs
    ]


def slots_for(needs: Iterable[EntryRequirement]) -> Iterator[Slot]:
    """An event has at most one slot of each role."""
    for event, own in by_event(needs).items():
        if waited_for := [need for need in own if not need.is_background]:
            yield from _waited_for_slots(event, waited_for)
        if background := [need for need in own if need.is_background]:
            yield Slot(event, "background", tightest_matcher(background), background)


def _waited_for_slots(event: str, needs: list[EntryRequirement]) -> Iterator[Slot]:
    """Exactly one of them fires for a call of any tool, so that a new rule needs no new entry."""
    takes_all = classic_event(event).carries_call
    guards = [need for need in needs if need.fails_closed]
    if not guards:
        yield Slot(event, "other", None if takes_all else tightest_matcher(needs), needs)
        return
    guarded = tightest_matcher(guards)
    others = [rest for n in needs if not n.fails_closed and (rest := _unguarded(n, guarded))]
    if any(need.is_open or need.regexes for need in others):
        yield Slot(event, "other", _all_but(guards), others)
        yield Slot(event, "guard", guarded, needs)
        return
    if others:
        yield Slot(event, "other", tightest_matcher(others), others)
    if takes_all:
        # The tools that no hook names yet go to the guard's entry, which fails closed.
        guarded = _all_but(others) if others else None
    yield Slot(event, "guard", guarded, needs)


def _unguarded(need: EntryRequirement, guarded: str | None) -> EntryRequirement | None:
    """Drops the tools that the guard entry covers, since that entry runs every hook."""
    names = tuple(name for name in need.names if not matcher_fires(need.event, guarded, name))
    is_left = guarded is not None and (need.is_open or names or need.regexes)
    return replace(need, names=names) if is_left else None


def _all_but(needs: list[EntryRequirement]) -> str:
    """The matcher that fires exactly where the tightest one of these needs does not."""
    event, matcher = needs[0].event, tightest_matcher(needs)
    # The engine also tries a regex on a tool's former names.
    renamed = dict.fromkeys(ALIASES.values()) if classic_event(event).carries_call else ()
    names = [name for need in needs for name in need.names]
    names += [n for tool in renamed if matcher_fires(event, matcher, tool) for n in all_names(tool)]
    refused = [f"{escaped(name)}$" for name in dict.fromkeys(names)]
    refused += dict.fromkeys(f".*(?:{regex})" for need in needs for regex in need.regexes)
    return f"^(?!{'|'.join(refused)})"
