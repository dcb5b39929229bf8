"""The mistakes in a registered hook that neither a type checker nor registration can see."""

from __future__ import annotations

import inspect
import re
import typing
from collections.abc import Iterator
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from beartype.door import is_subhint
from beartype.roar import BeartypeException

from hooktypes.analysis.call_sites import call_sites, may_refuse, refuses_on_failure
from hooktypes.analysis.usage import entry_points, scope_of
from hooktypes.chain.registration import TIERS
from hooktypes.chain.selection import Clause, members
from hooktypes.chain.steering import asked_clauses
from hooktypes.checking import codes
from hooktypes.checking.places import finding, from_text
from hooktypes.checking.regexes import dead_regexes, may_name_mcp_tool
from hooktypes.events.classes import event_class
from hooktypes.events.refusals import refusal
from hooktypes.events.unions import KeptMembers
from hooktypes.matching import nodes
from hooktypes.matching.errors import MatcherError
from hooktypes.matching.matcher import joined
from hooktypes.narrowing.narrow import narrow_member
from hooktypes.settings.events import EVENTS_IGNORING_ON_FAILURE

if TYPE_CHECKING:
    from hooktypes.chain.registration import Registration
    from hooktypes.events.classes import Event
    from hooktypes.settings.findings import Finding


def mistakes_in(hook: Registration) -> Iterator[Finding]:
    for clause in hook._clauses:
        for message, fix in dead_regexes(hook._catalog, clause):
            yield finding(hook._place, codes.DEAD_REGEX, message, fix)
        yield from _dead_alternatives(hook, clause)
    for function in entry_points([hook]):
        yield from _narrow_annotation(hook, function)
    yield from _wrong_steering(hook)
    yield from _failing_open(hook)


def _dead_alternatives(hook: Registration, clause: Clause) -> Iterator[Finding]:
    """Each could match alone, as registration has seen, but perhaps not beside the other keys."""
    catalog, fields = hook._catalog, dict(clause.node[1])
    for key, (kind, options) in fields.items():
        for option in options if kind == nodes.ANY_OF else ():
            tree = nodes.OBJECT, tuple({**fields, key: option}.items())
            candidates = members(catalog, Clause(clause.pattern, tree, clause.owner))
            if not any(narrow_member(member, tree, catalog.lookup) for member in candidates):
                others = ", ".join(repr(other) for other in fields if other != key)
                message = f"{key}={nodes.unparse(option)!r} can never match together with {others}"
                fix = "take it out of the list, or give it a registration of its own"
                yield finding(hook._place, codes.DEAD_ALTERNATIVE, message, fix)


def _let_through(hook: Registration, clause: Clause) -> Iterator[type[Event]]:
    owner, matcher = clause.owner, joined(((None, clause.node),))
    if owner is not None and (owner._tag or owner._is_mcp):
        yield owner
        return
    for cls in KeptMembers(clause.pattern, matcher, hook._catalog):
        wanted = dict(clause.node[1]).get(cls._tag_key)
        # Narrowing leaves a regex's field as declared, but a tag can simply be tested.
        if wanted and cls._tag and not nodes.test(wanted, cls._tag):
            continue
        if wanted and cls._is_mcp and not may_name_mcp_tool(wanted):
            continue
        yield cls
    unknown = {*clause.names()} - {*hook._catalog.event_names}
    yield from (event_class(hook._catalog, name) for name in unknown)


def _annotation_of_e(function: Any) -> Any:
    try:
        written = list(inspect.signature(function).parameters.values())[1].annotation
        inner = inspect.unwrap(getattr(function, "func", function))
        scope = scope_of(inner) if inspect.isfunction(inner) else getattr(inner, "__globals__", {})
        holder = SimpleNamespace(__annotations__={"e": written})
        return (
            Any if written is inspect.Parameter.empty else typing.get_type_hints(holder, scope)["e"]
        )
    except (NameError, AttributeError, TypeError, SyntaxError, IndexError):
        return Any  # Such as a name that is imported for type checking only.


def _narrow_annotation(hook: Registration, function: object) -> Iterator[Finding]:
    annotation = _annotation_of_e(function)
    if annotation is Any or isinstance(annotation, typing.TypeVar):
        return
    classes = dict.fromkeys(cls for clause in hook._clauses for cls in _let_through(hook, clause))
    try:
        missed = [cls for cls in classes if not is_subhint(cls, annotation)]
    except BeartypeException:
        return
    if missed:
        written = re.sub(r"[\w.]*\.", "", getattr(annotation, "__name__", None) or str(annotation))
        shown = [_short_name(cls) for cls in missed[:4]]
        more = f" and {len(missed) - 4} others" * (len(missed) > 4)
        message = f"e is annotated as {written}, but {', '.join(shown)}{more} can arrive too"
        fix = "widen the annotation, or narrow the matcher"
        yield finding(hook._place, codes.NARROW_ANNOTATION, message, fix)


def _short_name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__name__}".removeprefix("hooktypes.events.")


def _wrong_steering(hook: Registration) -> Iterator[Finding]:
    for site in call_sites(entry_points([hook])):
        target = site.arguments[1] if len(site.arguments) == 2 else None
        if site.on_next == "is_" and target is not None:
            try:
                asked_clauses(hook, target)
            except MatcherError as error:
                fix = "ask for one of the hook's own events, or widen its pattern"
                yield from_text(site.place, codes.OUTSIDE_PATTERN, error.message, fix)
        elif site.on_next == "to" and isinstance(target, str) and target not in TIERS[1:]:
            message = f"next.to goes only to a lower tier, and {target!r} is none"
            yield finding(site.place, codes.BAD_TIER, message, f"use one of {', '.join(TIERS[1:])}")


def _failing_open(hook: Registration) -> Iterator[Finding]:
    names = (name for clause in hook._clauses for name in clause.names())
    # To block a Stop is to go on, which is no safer.
    gates = (
        name for name in names if name.removeprefix("classic.") not in EVENTS_IGNORING_ON_FAILURE
    )
    can_refuse = any(refusal(hook._catalog, name, "") for name in gates)
    if can_refuse and may_refuse(hook.hook) and not refuses_on_failure(hook):
        message = f"the guard {hook._name} lets the event through when it fails"
        fix = (
            "make its catch handler refuse" if hook._handler else "call .refuse_on_failure() on it"
        )
        yield finding(hook._place, codes.FAILS_OPEN, message, fix, "warning")
