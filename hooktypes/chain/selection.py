"""What a registration hears: patterns, each with a matcher, checked against the catalogue."""

from __future__ import annotations

from hooktypes.matching import nodes
from hooktypes.matching.errors import MatcherError
from hooktypes.matching.matcher import alternatives_of, trees_of
from hooktypes.matching.pattern import Pattern
from hooktypes.narrowing.narrow import EVERY_PLUGIN, narrow_member
from hooktypes.narrowing.schema import is_open

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from hooktypes.catalog import Catalog
    from hooktypes.events.classes import Event
    from hooktypes.matching.nodes import Node, Path
    from hooktypes.narrowing.schema import Schema

ANYTHING: Node = (nodes.OBJECT, ())


class Clause:
    """One pattern with one matcher. `owner` is the class that it was written with, if any."""

    def __init__(self, pattern: Pattern, written: Node, owner: type[Event] | None) -> None:
        self.pattern = pattern
        self.written = self.node = written
        self.owner = owner
        if EVERY_PLUGIN in written[1] and pattern.text.startswith("ui."):
            self.node = (nodes.OBJECT, tuple(pair for pair in written[1] if pair != EVERY_PLUGIN))

    def holds(self, e: Event) -> bool:
        if self.owner is not None and self.owner._is_mcp and not isinstance(e, self.owner):
            return False
        return nodes.test(self.node, e._data)

    def names(self) -> list[str]:
        """The events that it selects."""
        pattern = self.pattern
        return [pattern.text] if type(pattern) is Pattern else sorted(pattern.selected)


def clauses(catalog: Catalog, pattern: Any, matcher: Any = None) -> list[Clause]:
    """Reads the first arguments of `on`."""
    trees = [ANYTHING] if matcher is None else trees_of(matcher)
    alternatives = alternatives_of(pattern)
    if alternatives is None:
        if not isinstance(pattern, Pattern):
            pattern = Pattern(pattern, catalog.event_names)
        return [Clause(pattern, tree, None) for tree in trees]
    if any(owner is None for owner, _ in alternatives):
        raise MatcherError("bad-pattern", "a Matcher names no event; write on(event, matcher)")
    return [
        Clause(Pattern(owner._pattern, catalog.event_names), _both(node, tree), owner)
        for owner, node in alternatives
        for tree in trees
    ]


def _both(first: Node, second: Node) -> Node:
    fields = dict(first[1])
    for key, node in second[1]:
        if fields.setdefault(key, node) != node:
            raise MatcherError("impossible-value", "the class already pins this key", [key])
    return nodes.OBJECT, tuple(fields.items())


def members(catalog: Catalog, clause: Clause, pinned: bool = True) -> Iterator[Schema]:
    """The variants that a clause is judged against; with `pinned`, only the tools it names."""
    owner = clause.owner
    if owner is not None and (owner._tag or owner._is_mcp):
        yield from owner._members
        return
    for name in clause.names():
        tag = catalog.tool_tag(name)
        tools = nodes.pinned_texts(clause.node, tag) if tag and pinned else None
        yield from catalog.members(name, tools)


def refuse_if_dead(catalog: Catalog, clause: Clause) -> None:
    """Raises MatcherError for a clause, or an any-of alternative in it, that can never match."""
    if not clause.node[1]:
        return
    for tree in (clause.node, *_each_alternative(clause.node, ())):
        candidates = members(catalog, Clause(clause.pattern, tree, clause.owner))
        kept = next((m for m in candidates if narrow_member(m, tree, catalog.lookup)), None)
        if kept is None:
            from hooktypes.narrowing.diagnose import never_matches

            raise never_matches(list(members(catalog, clause, False)), tree, catalog.lookup)
        if tree is clause.node and is_open(kept) and "tool" in kept.get("properties", ()):
            _refuse_near_miss(catalog, clause)


def _each_alternative(node: Node, path: Path) -> Iterator[Node]:
    """For each alternative of each any-of, the matcher that is only the way down to it."""
    kind, payload = node
    if kind == nodes.OBJECT:
        for key, inner in payload:
            for lone in _each_alternative(inner, (*path, key)):
                yield nodes.OBJECT, ((key, lone),)
    elif kind == nodes.ANY_OF:
        if not payload:
            raise MatcherError("empty-any-of", "an empty list matches nothing; name a value", path)
        for at, one in enumerate(payload):
            yield one
            yield from _each_alternative(one, (*path, at))


def _refuse_near_miss(catalog: Catalog, clause: Clause) -> None:
    """Only an MCP tool is left, though none was named: a key close to a real one is a typo."""
    if "tool" in dict(clause.node[1]):
        return
    from difflib import get_close_matches

    from hooktypes.narrowing.diagnose import declared_keys

    known = declared_keys(list(members(catalog, clause)))
    for key, wanted in clause.node[1]:
        close = get_close_matches(key, known, n=1, cutoff=0.75)
        if close and key not in known and wanted[0] != nodes.UNCHECKED:
            message = (
                f"no built-in tool has the key {key!r}. Did you mean {close[0]!r}? "
                "If an MCP tool has it, name that tool, or wrap the value in Unchecked(...)."
            )
            raise MatcherError("impossible-key", message, [key])
