"""Guards that would let an event through: when they fail, or because another hook skips them."""

from collections.abc import Iterable, Iterator

from hooktypes.analysis.hooks.scan import scan
from hooktypes.chain.clauses import Clause
from hooktypes.chain.hook import Hook
from hooktypes.chain.places import split_place
from hooktypes.checking import codes
from hooktypes.checking.delivery import let_through
from hooktypes.checking.places import finding
from hooktypes.events.classes import Event
from hooktypes.events.refusals import can_refuse
from hooktypes.matching import nodes
from hooktypes.settings.events import EVENTS_AFTER_THE_FACT, EVENTS_IGNORING_ON_FAILURE
from hooktypes.settings.findings import Finding

# To block a Stop is to go on, which is no safer.
_NOT_GATES = {f"classic.{name}" for name in (*EVENTS_AFTER_THE_FACT, *EVENTS_IGNORING_ON_FAILURE)}


def guard_faults(hooks: Iterable[Hook]) -> Iterator[Finding]:
    """`hooks` are in the order in which they run."""
    allowing: dict[type[Event], list[tuple[Hook, Clause]]] = {}
    for hook in hooks:
        yield from _failing_open(hook)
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


def _failing_open(hook: Hook) -> Iterator[Finding]:
    found = scan(hook)
    if found.refuses != "yes" or found.fails_closed:
        return
    if hook.form == "background":
        message = f"nothing waits for the background hook {hook.name}, so it refuses nothing"
        yield finding(hook.place, codes.GUARD_NOT_AWAITED, message, "register it with .guard")
    elif any(
        name not in _NOT_GATES and can_refuse(hook.catalog, name) for name in hook.event_names
    ):
        message = f"the guard {hook.name} lets the event through when it fails"
        fix = "call .refuse_on_failure() on it, or write it as @on(...).guard"
        if hook.catch_handler:
            fix = "make its catch handler refuse"
        elif hook.form == "observe":
            fix = "register it with .guard in place of .observe"
        yield finding(hook.place, codes.FAILS_OPEN, message, fix, "warning")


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
        yield finding(guard.place, codes.GUARD_SKIPPED, message, fix, "warning")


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
