"""What a module's hooks use of the engine, which a mod must spell out for people to read."""

from __future__ import annotations

import inspect
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from hooktypes.analysis.atom_uses import AtomUse
from hooktypes.analysis.call_sites import call_sites
from hooktypes.analysis.usage import api_calls, entry_points, mentions, reachable
from hooktypes.chain.registration import TIERS
from hooktypes.events.classes import envelope_keys
from hooktypes.hosts.classic.wire import PRE_TOOL_USE
from hooktypes.loading import LoadError
from hooktypes.matching.pattern import Pattern
from hooktypes.matching.suggest import hint

if TYPE_CHECKING:
    from hooktypes.chain.registration import Registration

_NO_DRAWING = "a Python mod cannot draw; write this part in TypeScript"
UNSERVED = {
    "ui.render": _NO_DRAWING,
    "ui.resolve": _NO_DRAWING,
    "engine.create": "`$` is not made yet when it runs, so Python cannot be started",
}
# The engine hands a mod no envelope, but these two can be asked of the session.
_ENVELOPE = {"cwd", "session_id"}


@dataclass
class Calls:
    """The calls on `api`. Some take a name that must be a literal, and those are listed too."""

    names: set[str] = field(default_factory=set)
    literals: dict[str, set[tuple[str, ...]]] = field(default_factory=dict)

    def add(self, call: str, *literal: str) -> None:
        self.names.add(call)
        if literal:
            self.literals.setdefault(call, set()).add(literal)


def refuse_unserved_events(hook: Registration) -> None:
    for clause in hook._clauses:
        name = clause.pattern.text
        if type(clause.pattern) is Pattern and name in UNSERVED:
            raise LoadError(f"{hook._place}: a mod cannot serve {name!r}: {UNSERVED[name]}")


def calls_of(hooks: list[Registration], atoms: list[AtomUse]) -> Calls:
    calls, spelt = Calls(), api_calls(hooks)
    known = hooks[0]._catalog.entry("api")
    for call, place in spelt.items():
        if call in UNSERVED:
            raise LoadError(f"{place}: a mod cannot serve api.{call}: {UNSERVED[call]}")
        if "." not in call and any(name.startswith(f"{call}.") for name in known):
            raise LoadError(
                f"{place}: a mod must list its calls; write api.{call}.<method>(...) out"
            )
        if call not in known:
            raise LoadError(f"{place}: api has no {call!r}.{hint(call, known)}")
        if not call.startswith(("env.", "state.")):
            calls.add(call)
    for site in call_sites(entry_points(hooks)):
        if site.ending in spelt and site.ending.startswith(("env.", "state.")):
            first = site.arguments[0] if site.arguments else None
            literal = (
                [first.get(k) for k in ("plugin", "key")] if isinstance(first, dict) else [first]
            )
            if not all(isinstance(part, str) for part in literal):
                raise LoadError(
                    f"{site.place}: a mod must list what api.{site.ending} names; "
                    "write that as a constant, as its first argument"
                )
            calls.add(site.ending, *map(str, literal))
    for use in atoms:
        for call, is_used in (("state.get", use.is_read), ("state.set", use.is_written)):
            if is_used:
                calls.add(call, use.owner, use.atom.key)
    return calls


def tiers_of(function: object) -> list[str]:
    found = set()
    for site in call_sites([function]):
        if site.on_next == "to":
            if site.arguments[1:] not in [(tier,) for tier in TIERS[1:]]:
                tiers = ", ".join(TIERS[1:])
                raise LoadError(
                    f"{site.place}: a mod must list its next.to tiers; "
                    f"write one of {tiers} as a constant"
                )
            found.add(site.arguments[1])
    return sorted(found)


def attributes_read(hook: Registration) -> set[str]:
    functions = reachable(entry_points([hook]))
    return {name for each in functions for mention in mentions(each) for name in mention.names[1:]}


def wants_envelope(hook: Registration) -> bool:
    """Raises LoadError if it reads a part of the envelope that a mod cannot have."""
    if not any(clause.pattern.text == PRE_TOOL_USE for clause in hook._clauses):
        return any(c.pattern.selects(PRE_TOOL_USE) for c in hook._clauses) and _reads_envelope(hook)
    lacking = set(envelope_keys(hook._catalog, PRE_TOOL_USE)) - _ENVELOPE
    lacking -= {key for clause in hook._clauses if clause.owner for key in clause.owner._fields}
    if inspect.isfunction(hook.hook) and {c.pattern.text for c in hook._clauses} == {PRE_TOOL_USE}:
        e = hook.hook.__code__.co_varnames[1]
        for mention in mentions(hook.hook):
            names = [name for name in mention.names if name != "envelope"]
            if names[:1] == [e] and lacking.intersection(names[1:2]):
                raise LoadError(
                    f"{mention.place}: the engine gives a mod no {names[1]} on PreToolUse; "
                    "run this hook with `hooktypes install`"
                )
    return _reads_envelope(hook)


def _reads_envelope(hook: Registration) -> bool:
    return not attributes_read(hook).isdisjoint({*_ENVELOPE, "envelope"})
