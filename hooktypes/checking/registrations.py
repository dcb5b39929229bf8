"""Mistakes in a hook's matcher, or in its annotation of `e`, that registration lets through."""

from collections.abc import Iterator

from hooktypes.analysis.hooks.scan import scan
from hooktypes.chain.clauses import Clause
from hooktypes.chain.dead_matchers import members
from hooktypes.chain.hook import Hook
from hooktypes.checking import codes
from hooktypes.checking.delivery import delivered, event_classes, listed, short_name
from hooktypes.checking.places import finding
from hooktypes.checking.regexes import dead_regexes
from hooktypes.matching import nodes
from hooktypes.matching.narrow import narrow_member
from hooktypes.settings.findings import Finding


def registration_faults(hook: Hook) -> Iterator[Finding]:
    for clause in hook.clauses:
        for message, fix in dead_regexes(hook.catalog, clause):
            yield finding(hook.place, codes.DEAD_REGEX, message, fix)
        yield from _dead_alternatives(hook, clause)
    for annotation in scan(hook).event_annotations:
        yield from _narrow_annotation(hook, annotation)


def _dead_alternatives(hook: Hook, clause: Clause) -> Iterator[Finding]:
    """Each could match alone, as registration has seen, but perhaps not beside the other keys."""
    catalog, fields = hook.catalog, clause.node.fields
    # A condition such as `Runs` lists its tools itself, and the user wrote none of them.
    implied = catalog.tool_tag(clause.pattern.text) if clause.node.conditions else None
    for key, wanted in fields.items():
        for option in wanted.items if isinstance(wanted, nodes.AnyOf) and key != implied else ():
            tree = clause.node.with_field(key, option)
            candidates = members(catalog, Clause(clause.pattern, tree, clause.owner))
            if not any(narrow_member(member, tree, catalog.lookup) for member in candidates):
                others = ", ".join(repr(other) for other in fields if other != key)
                message = f"{key}={option.written()!r} can never match together with {others}"
                fix = "take it out of the list, or give it a registration of its own"
                yield finding(hook.place, codes.DEAD_ALTERNATIVE, message, fix)


def _narrow_annotation(hook: Hook, annotation: object) -> Iterator[Finding]:
    classes = event_classes(annotation)
    missed = [short_name(cls) for cls in delivered(hook) if not issubclass(cls, classes)]
    if classes and missed:
        written = " | ".join(cls.__name__ for cls in classes)
        message = f"e is annotated as {written}, but {listed(missed)} can arrive too"
        fix = "widen the annotation, or narrow the matcher"
        yield finding(hook.place, codes.NARROW_ANNOTATION, message, fix)
