"""Guards that would let an event through: when they fail, or because another hook skips them."""

from collections.abc import Iterator

from hooktypes.analysis.hooks.scan import scan
from hooktypes.catalog.classic import classic_event
from hooktypes.chain.clauses import Clause
from hooktypes.chain.hook import Hook, Plugin
from hooktypes.chain.places import split_place
from hooktypes.checking.rules.examples import module, module_entry
from hooktypes.checking.rules.modules.delivery import let_through
from hooktypes.checking.rules.registry import Rule, check
from hooktypes.events.classes import Event
from hooktypes.events.refusals import can_refuse
from hooktypes.matching import nodes
from hooktypes.settings.findings import Finding


class FailsOpen(Rule, code="HT120", severity="warning"):
    """A guard lets the event through when it fails.

    A hook that runs after the fact, such as a formatter on PostToolUse, is no guard.
    """

    wrong = module('on(Write, lambda api, e, next: next(e) if e.content else Deny("empty file"))')
    right = module('on(Write).guard(lambda e: None if e.content else Deny("empty file"))')


class GuardNotAwaited(Rule, code="HT123"):
    """The engine does not wait for a guard: its entry is `async`, or it is `.background`."""

    wrong = module('on(Runs("git push")).deny("no pushes")') | module_entry(async_=True)
    right = module_entry(onFailure="block")


@check(Hook)
def _failing_open(hook: Hook) -> Iterator[Finding]:
    found = scan(hook)
    if found.refuses != "yes" or found.fails_closed:
        return
    if hook.form == "background":
        message = f"nothing waits for the background hook {hook.name}, so it refuses nothing"
        yield GuardNotAwaited(message, "register it with .guard").at_place(hook.place)
    elif any(can_refuse(hook.catalog, name) and _is_gate(name) for name in hook.event_names):
        message = f"the guard {hook.name} lets the event through when it fails"
        fix = "call .refuse_on_failure() on it, or write it as @on(...).guard"
        if hook.catch_handler:
            fix = "make its catch handler refuse"
        elif hook.form == "observe":
            fix = "register it with .guard in place of .observe"
        yield FailsOpen(message, fix).at_place(hook.place)


def _is_gate(event: str) -> bool:
    """To block a Stop is to go on, which is no safer."""
    row = classic_event(event)
    return not (row.is_after_the_fact or row.refusal_prolongs)


class GuardSkipped(Rule, code="HT122", severity="warning"):
    """A hook returns `Allow()` without calling `next`, so a guard beneath it never sees the call.

    Nothing skips a short form.
    """

    wrong = module(
        "on(Bash, lambda api, e, next: Allow())",
        'on(Runs("git push"), lambda api, e, next: Deny("no pushes")).refuse_on_failure()',
    )
    right = module(
        'on(RunsOnly("git status", "git diff")).allow()', 'on(Runs("git push")).deny("no pushes")'
    )


@check(Plugin)
def _skipped_guards(plugin: Plugin) -> Iterator[Finding]:
    allowing: dict[type[Event], list[tuple[Hook, Clause]]] = {}
    for hook in plugin.hooks:
        # The short forms merge their answers, so they neither skip a hook nor are skipped.
        if hook.form != "chain":
            continue
        found = scan(hook)
        if found.refuses == "yes":
            yield from _skipped(hook, allowing)
        if found.allows == "yes" and not found.examines_result:
            for clause in hook.clauses:
                for cls in let_through(hook.catalog, clause):
                    allowing.setdefault(cls, []).append((hook, clause))


def _skipped(
    guard: Hook, allowing: dict[type[Event], list[tuple[Hook, Clause]]]
) -> Iterator[Finding]:
    overlapping = (
        above
        for clause in guard.clauses
        for cls in let_through(guard.catalog, clause)
        for above, other in allowing.get(cls, ())
        if above.function is not guard.function and not _are_disjoint(clause.node, other.node)
    )
    if above := next(overlapping, None):
        file, line = split_place(above.place)
        is_near = file == split_place(guard.place)[0]
        where = f"line {line}" if is_near else above.place
        message = f"the guard {guard.name} is skipped when {above.name} ({where}) allows the call"
        fix = "write it as @on(...).guard, which nothing skips, or register it first"
        yield GuardSkipped(message, fix).at_place(guard.place)


def _are_disjoint(first: nodes.Node, second: nodes.Node) -> bool:
    """Whether no value matches both. That is known only where one of them lists its values."""
    if isinstance(first, nodes.Object) and isinstance(second, nodes.Object):
        shared = first.fields.keys() & second.fields.keys()
        return any(_are_disjoint(first.fields[key], second.fields[key]) for key in shared)
    return any(
        all(
            isinstance(option, nodes.Scalar) and not other.test(option.value, option.value)
            for option in listing.options()
        )
        for listing, other in ((first, second), (second, first))
    )
