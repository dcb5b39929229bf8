"""Mistakes in a hook's matcher, or in its annotation of `e`, that registration lets through."""

from collections.abc import Iterator

from hooktypes.analysis.hooks.scan import scan
from hooktypes.chain.clauses import Clause
from hooktypes.chain.dead_matchers import members
from hooktypes.chain.hook import Hook
from hooktypes.checking.rules.examples import (
    module,
)
from hooktypes.checking.rules.modules.delivery import delivered, listed, short_name
from hooktypes.checking.rules.modules.regexes import dead_regexes
from hooktypes.checking.rules.registry import Rule, check
from hooktypes.matching import nodes
from hooktypes.matching.matcher import event_classes
from hooktypes.matching.narrow import narrow_member
from hooktypes.settings.findings import Finding


class DeadRegex(Rule, code="HT110"):
    """A regex fits no tool, or no value that its field can hold."""

    wrong = module('on(PreToolUse.where(tool=RegExp("^web"))).deny("no network")')
    right = module('on(PreToolUse.where(tool=RegExp("^Web"))).deny("no network")')


class DeadAlternative(Rule, code="HT111"):
    """One alternative in a list can never match together with the other keys."""

    wrong = module('on(PreToolUse.where(tool=["Edit", "Write"], content="")).deny("empty file")')
    right = module('on(Write.where(content="")).deny("empty file")')


@check(Hook)
def _dead_parts(hook: Hook) -> Iterator[Finding]:
    for clause in hook.clauses:
        for message, fix in dead_regexes(hook.catalog, clause):
            yield DeadRegex(message, fix).at_place(hook.place)
        yield from _dead_alternatives(hook, clause)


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
                yield DeadAlternative(message, fix).at_place(hook.place)


class NarrowAnnotation(Rule, code="HT112"):
    """The annotation of `e` does not cover all that the matcher lets through."""

    wrong = module("@on(Edit | Write).observe", "def log(e: Edit):", "    print(e.file_path)")
    right = module("@on(Edit).observe", "def log(e: Edit):", "    print(e.file_path)")


@check(Hook)
def _narrow_annotations(hook: Hook) -> Iterator[Finding]:
    for classes in map(event_classes, scan(hook).event_annotations):
        missed = [short_name(cls) for cls in delivered(hook) if not issubclass(cls, classes)]
        if classes and missed:
            written = " | ".join(cls.__name__ for cls in classes)
            message = f"e is annotated as {written}, but {listed(missed)} can arrive too"
            fix = "widen the annotation, or narrow the matcher"
            yield NarrowAnnotation(message, fix).at_place(hook.place)
