"""What a hook is registered for: one clause for each pattern and matcher given to `on`."""

from __future__ import annotations

from hooktypes.catalog.pattern import Pattern
from hooktypes.events.classes import info_of, name_of
from hooktypes.events.refusals import PRE_TOOL_USE
from hooktypes.matching import nodes
from hooktypes.matching.alternatives import Alternative
from hooktypes.matching.errors import MatcherError
from hooktypes.matching.matcher import alternatives_of, trees_of
from hooktypes.matching.values import pattern_of
from hooktypes.matching.verdict import LEANS_YES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from hooktypes.catalog import Catalog
    from hooktypes.events.classes import Event
    from hooktypes.matching.explain import Explanation
    from hooktypes.matching.verdict import Degree


class Clause:
    """One pattern with one matcher. `owner` is the class that it was written with, if any.

    `written` is the matcher as the engine is to be told it, and `node` is what events are tested
    with. They differ only in `{"plugin": "*"}`, which on a `ui` event means every plugin.
    """

    def __init__(self, pattern: Pattern, written: nodes.Object, owner: type[Event] | None) -> None:
        self.pattern = pattern
        self.written = self.node = written
        self.owner = owner
        # The class of the open MCP variant leaves out tools that a regex alone would let in.
        self._required_class = owner if owner is not None and info_of(owner).is_mcp else object
        if pattern.text.startswith("ui.") and nodes.EVERY_PLUGIN in written.fields.items():
            self.node = written.without("plugin")

    def test(self, trial: nodes.Trial) -> Degree:
        """Whether the matcher matches the trial's event, which the pattern selects.

        Raises TimeoutError if a regex has no answer by the deadline.
        """
        e = trial.root
        return isinstance(e, self._required_class) and self.node.test_one(e, trial)

    def holds(self, e: Event) -> bool:
        """Answers as `Matcher.matches` does, with no deadline."""
        return self.test(nodes.Trial(e)) >= LEANS_YES

    def names(self) -> list[str]:
        """The events that it selects."""
        pattern = self.pattern
        return [pattern.text] if type(pattern) is Pattern else sorted(pattern.selected)


def explained(
    hook_clauses: Iterable[Clause], e: Event, memo: nodes.Memo | None = None
) -> Explanation | None:
    """Why a hook's matchers do or do not take an event; None if it hooks other events."""
    from hooktypes.matching.explain import explain

    selecting = [clause for clause in hook_clauses if clause.pattern.selects(name_of(e))]
    alternatives = [Alternative(clause.owner, clause.node) for clause in selecting]
    return explain(alternatives, e, memo) if selecting else None


def why_missed(hook_clauses: list[Clause], e: Event) -> str | None:
    """Why none of a hook's clauses takes an event; None if one does, or cannot tell."""
    explanation = explained(hook_clauses, e)
    if explanation is None:
        patterns = ", ".join(dict.fromkeys(clause.pattern.text for clause in hook_clauses))
        return f"it hooks {patterns}, not {name_of(e)}"
    return None if explanation.matched or not explanation.is_certain else explanation.in_brief()


def approving(catalog: Catalog, heard: list[Clause]) -> list[Clause]:
    """The clauses as `.allow()` takes them: each matches only a call that it covers whole."""
    covering = (Clause(each.pattern, each.written.for_approval(), each.owner) for each in heard)
    return [clause for each in covering for clause in _with_tools(catalog, each)]


def clauses(catalog: Catalog, pattern: object, matcher: object = None) -> list[Clause]:
    """Reads the arguments of `on` that come before the hook."""
    if isinstance(pattern, nodes.Condition) and isinstance(matcher, nodes.Condition):
        cause = f"a call would have to match both {pattern!r} and {matcher!r}"
        fix = "for either, join them with |; for both, with &"
        raise MatcherError("bad-call", cause, fix=fix)
    trees = [nodes.Object({})] if matcher is None else trees_of(matcher)
    return [
        clause
        for selected, node, owner in _selections(catalog, pattern)
        for tree in trees
        for clause in _with_tools(catalog, Clause(selected, _both(node, tree), owner))
    ]


def _selections(catalog: Catalog, first: Any) -> Iterator[tuple[Pattern, nodes.Object, Any]]:
    """Each pattern that the first argument of `on` stands for, with its own matcher and class."""
    alternatives = alternatives_of(first)
    if alternatives is None:
        pattern = first if isinstance(first, Pattern) else Pattern(first, catalog.event_names)
        yield pattern, nodes.Object({}), None
    for each in alternatives or ():
        text = pattern_of(each.owner) or (PRE_TOOL_USE if each.node.judges_call else None)
        if text is None:
            fix = "write on(event, matcher)"
            raise MatcherError("bad-pattern", "a Matcher names no event", fix=fix)
        yield Pattern(text, catalog.event_names), each.node, each.owner


def _both(first: nodes.Object, second: nodes.Object) -> nodes.Object:
    if first.is_empty or second.is_empty:
        return second if first.is_empty else first
    from hooktypes.matching.combining import both

    return both(first, second)


def _with_tools(catalog: Catalog, clause: Clause) -> list[Clause]:
    """Pins the tools that a clause's conditions judge, for the route index and for `install`."""
    if not clause.node.judges_call:
        return [clause]
    tags = {name: tag for name in clause.names() if (tag := catalog.call_tag(name))}
    if not tags:
        if others := [name for name in clause.names() if clause.node.judges_other_event(name)]:
            patterns = (Pattern(name, catalog.event_names) for name in others)
            return [Clause(pattern, clause.node, clause.owner) for pattern in patterns]
        cause = (
            f"{Alternative(None, clause.node)!r} judges a tool call, and {clause.pattern} has none"
        )
        fix = f"give it to on() alone, or after an event such as {PRE_TOOL_USE!r} or 'tool.call'"
        raise MatcherError("never-matches", cause, fix=fix)
    return [
        Clause(Pattern(name, catalog.event_names), _pinned(catalog, clause.node, tag), clause.owner)
        for name, tag in tags.items()
    ]


def _pinned(catalog: Catalog, node: nodes.Object, tag: str) -> nodes.Object:
    for condition in node.conditions:
        named = node.pinned_texts(tag)
        if condition.tools is None or (named is None and tag in node.fields):
            continue
        tools = [tool for tool in condition.tools if named is None or tool in named]
        if not tools:
            cause = f"{condition!r} matches no call of {' or '.join(named or ())}"
            fix = f"it judges only {', '.join(condition.tools)}"
            raise MatcherError("impossible-value", cause, [tag], fix=fix)
        # A project's catalogue may be older than one of the tools.
        texts = [
            nodes.Text(tool) if tool in catalog.tool_names else nodes.Exempt(nodes.Text(tool))
            for tool in tools
        ]
        node = node.with_field(tag, texts[0] if len(texts) == 1 else nodes.AnyOf(texts))
    return node
