"""What a module's hooks use of the engine, which a mod must spell out for people to read."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field

from hooktypes.analysis.hooks.atom_uses import AtomUse
from hooktypes.analysis.hooks.scan import ScannedCall, scan
from hooktypes.catalog.pattern import Pattern
from hooktypes.chain.hook import TIERS, Hook
from hooktypes.events.classes import envelope_keys, info_of
from hooktypes.events.refusals import PRE_TOOL_USE
from hooktypes.loading import LoadError
from hooktypes.matching.suggest import hint

UNSERVED = {
    "ui.resolve": "it hands out JavaScript functions; the constructors are in hooktypes.ui",
    "engine.create": "`$` is not made yet when it runs, so Python cannot be started",
}
_AT_EXIT = (1_500, "the engine gives the hooks of its exit 1.5 s in all; lower the budget")
_LONGEST_BUDGETS = {
    "ui.render": (
        10_000,
        "the engine ends a drawing after 10 s; "
        "do slow work in a task, and keep its result in an atom",
    ),
    "session.end": _AT_EXIT,
    "classic.SessionEnd": _AT_EXIT,
}
# The engine wants these keys of a call's first argument as literals. With none, it is a string.
_LITERAL_KEYS = {
    "env.get": (),
    "env.set": (),
    "state.get": ("plugin", "key"),
    "state.set": ("plugin", "key"),
    "ui.render": ("plugin", "component"),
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


def refuse_unserved(hook: Hook) -> None:
    """Raises LoadError if the hook needs an event, a time or a variable that a mod is not given."""
    for clause in hook.clauses:
        name = clause.pattern.text
        if type(clause.pattern) is Pattern and name in UNSERVED:
            raise LoadError(f"{hook.place}: a mod cannot serve {name!r}: {UNSERVED[name]}")
        longest_ms, why = _LONGEST_BUDGETS.get(name, (math.inf, ""))
        if (hook.budget_ms or 0) > longest_ms:
            raise LoadError(f"{hook.place}: a mod cannot have this budget on {name!r}: {why}")
    if place := scan(hook).texts.get("CLAUDE_ENV_FILE"):
        raise LoadError(
            f"{place}: the engine gives a mod no CLAUDE_ENV_FILE; "
            "use api.env.set, or run this hook with `hooktypes install`"
        )


def calls_of(hooks: list[Hook], atoms: list[AtomUse]) -> Calls:
    """Raises LoadError for a call that a mod cannot make, or that cannot be listed."""
    calls = Calls()
    for hook in hooks:
        found = scan(hook)
        for place in found.api_lost_at:
            raise LoadError(
                f"{place}: a mod must list its calls, and `api` goes into code that cannot be "
                "read here; write each api.<noun>.<method>(...) out"
            )
        for call in found.api_calls:
            _refuse_unknown(call, hook.catalog.entry("api"))
            calls.add(call.name, *_literals(call))
        for guess in found.api_guesses:
            if guess.name not in UNSERVED and guess.name not in _LITERAL_KEYS:
                calls.add(guess.name)
    for use in atoms:
        for name, is_used in (("state.get", use.is_read), ("state.set", use.is_written)):
            if is_used:
                calls.add(name, use.owner, use.atom.key)
    return calls


def _refuse_unknown(call: ScannedCall, known: Collection[str]) -> None:
    name, place = call.name, call.place
    if name in UNSERVED:
        raise LoadError(f"{place}: a mod cannot serve api.{name}: {UNSERVED[name]}")
    if any(each.startswith(f"{name}.") for each in known):
        raise LoadError(f"{place}: a mod must list its calls; write api.{name}.<method>(...) out")
    if name not in known:
        raise LoadError(f"{place}: api has no {name!r}.{hint(name, known)}")


def _literals(call: ScannedCall) -> list[str]:
    if call.name not in _LITERAL_KEYS:
        return []
    first, keys = call.arguments[0] if call.arguments else None, _LITERAL_KEYS[call.name]
    parts = [first.get(key) for key in keys] if keys and isinstance(first, dict) else [first]
    if len(parts) < len(keys) or not all(isinstance(part, str) for part in parts):
        raise LoadError(
            f"{call.place}: a mod must list what api.{call.name} names; "
            "write that as a constant, as its first argument"
        )
    return list(map(str, parts))


def tiers_named(hook: Hook) -> list[str]:
    """The tiers that the hook, or its catch handler, gives to `next.to`."""
    calls = [call for call in scan(hook).next_calls if call.name == "to"]
    for call in calls:
        if call.arguments[1:] not in [(tier,) for tier in TIERS[1:]]:
            raise LoadError(
                f"{call.place}: a mod must list its next.to tiers; "
                f"write one of {', '.join(TIERS[1:])} as a constant"
            )
    return sorted({str(call.arguments[1]) for call in calls})


def wants_envelope(hook: Hook) -> bool:
    """Raises LoadError if the hook reads a part of the envelope that a mod cannot have."""
    if PRE_TOOL_USE not in hook.event_names:
        return False
    if hook.event_names == [PRE_TOOL_USE]:
        owners = [info_of(clause.owner) for clause in hook.clauses if clause.owner]
        lacking = set(envelope_keys(hook.catalog, PRE_TOOL_USE)) - _ENVELOPE
        lacking -= {key for owner in owners for key in owner.fields}
        for read in scan(hook).event_reads:
            for name in lacking.intersection([n for n in read.names if n != "envelope"][:1]):
                raise LoadError(
                    f"{read.place}: the engine gives a mod no {name} on PreToolUse; "
                    "run this hook with `hooktypes install`"
                )
    # `Touches` and `Writes` read the event's `cwd`.
    if any(clause.node.conditions for clause in hook.clauses):
        return True
    return not scan(hook).attributes.isdisjoint({*_ENVELOPE, "envelope"})
