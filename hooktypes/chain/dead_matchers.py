"""Refuses a clause that no event in the catalogue can match."""

from __future__ import annotations

from hooktypes.chain.clauses import Clause
from hooktypes.events.classes import info_of
from hooktypes.matching import nodes
from hooktypes.matching.errors import MatcherError
from hooktypes.schemas.schema import is_open

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hooktypes.catalog import Catalog
    from hooktypes.schemas.schema import Schema


def members(catalog: Catalog, clause: Clause, pinned: bool = True) -> Iterator[Schema]:
    """The variants that a clause is judged against; with `pinned`, only the tools it names."""
    owner = info_of(clause.owner) if clause.owner else None
    if owner is not None and (owner.tag or owner.is_mcp):
        yield from owner.members
        return
    for name in clause.names():
        tag = catalog.tool_tag(name)
        tools = clause.node.pinned_texts(tag) if tag and pinned else None
        yield from catalog.members(name, tools)


def refuse_if_dead(catalog: Catalog, clause: Clause) -> None:
    """Raises MatcherError for a clause, or an any-of alternative in it, that can never match."""
    # A class sets its own tag, and a condition such as `Runs` its own tools: neither can be wrong.
    owner = info_of(clause.owner) if clause.owner else None
    if clause.node.judges_call:
        settled = catalog.call_tag(clause.pattern.text)
    else:
        settled = owner.tag_key if owner and owner.tag else None
    inner = [part for condition in clause.node.conditions for part in condition.parts()]
    if not inner and all(key == settled for key in clause.node.fields):
        return
    # A slip under `~` would make the clause match everything, so each part must be able to match.
    for part in inner:
        if isinstance(part, nodes.Object):
            refuse_if_dead(catalog, Clause(clause.pattern, part, None))
    from hooktypes.matching.narrow import lone_alternatives, narrow_member

    for tree in (clause.node, *lone_alternatives(clause.node)):
        candidates = members(catalog, Clause(clause.pattern, tree, clause.owner))
        kept = next((m for m in candidates if narrow_member(m, tree, catalog.lookup)), None)
        if kept is None:
            from hooktypes.matching.diagnose import never_matches

            raise never_matches(list(members(catalog, clause, False)), tree, catalog.lookup)
        if tree is clause.node and is_open(kept) and "tool" in kept.get("properties", ()):
            _refuse_near_miss(catalog, clause)


def _refuse_near_miss(catalog: Catalog, clause: Clause) -> None:
    """Only an MCP tool is left, though none was named: a key close to a real one is a typo."""
    if "tool" in clause.node.fields:
        return
    from hooktypes.matching.diagnose import declared_keys
    from hooktypes.matching.suggest import nearest

    known = declared_keys(list(members(catalog, clause)))
    for key, wanted in clause.node.fields.items():
        if key in known or isinstance(wanted, nodes.Exempt):
            continue
        if close := nearest(key, known, cutoff=0.75):
            fix = (
                f"Did you mean {close!r}? "
                "If an MCP tool has it, name that tool, or wrap the value in Unchecked(...)."
            )
            cause = f"no built-in tool has the key {key!r}"
            raise MatcherError("impossible-key", cause, [key], fix=fix)
