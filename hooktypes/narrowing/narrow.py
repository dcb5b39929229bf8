"""What a schema becomes once a matcher is known to have matched."""

from __future__ import annotations

from hooktypes.matching import nodes
from hooktypes.narrowing.schema import admits, branches, field, is_unknown, items, union

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hooktypes.matching.nodes import Node
    from hooktypes.narrowing.schema import Lookup, Schema

# A matcher says this to hear every plugin, which tells nothing about the value.
EVERY_PLUGIN = ("plugin", (nodes.TEXT, "*"))


def narrow_member(member: Schema, node: Node, lookup: Lookup, depth: int = 0) -> Schema | None:
    """One branch under an object node; None when it cannot match."""
    if is_unknown(member):
        return member
    if member.get("type") != "object":
        return None
    declared = member.get("properties", {})
    changed = {}
    for key, wanted in node[1]:
        if wanted[0] == nodes.UNCHECKED:
            continue
        narrowed = narrow_value(field(member, key), wanted, lookup, depth)
        if narrowed is None:
            return None
        if key in declared and (key, wanted) != EVERY_PLUGIN:
            changed[key] = narrowed
    return {**member, "properties": {**declared, **changed}} if changed else member


def narrow_value(schema: Schema | bool, node: Node, lookup: Lookup, depth: int) -> Schema | None:
    options = branches(schema, lookup)
    if not options:
        return None
    as_declared = {} if isinstance(schema, bool) else schema
    if depth >= nodes.MAX_DEPTH or any(map(is_unknown, options)) or _is_unchecked(node):
        return as_declared
    found = [
        narrowed
        for leaf in nodes.leaves(node)
        for option in options
        if (narrowed := _narrow_branch(option, leaf, lookup, depth)) is not None
    ]
    return as_declared if found == options else union(found)


def _is_unchecked(node: Node) -> bool:
    kind, payload = node
    return kind == nodes.UNCHECKED or (kind == nodes.ANY_OF and any(map(_is_unchecked, payload)))


def _narrow_branch(branch: Schema, leaf: Node, lookup: Lookup, depth: int) -> Schema | None:
    kind, wanted = leaf
    if isinstance(branch.get("const"), list | dict):
        return branch if nodes.test(leaf, branch["const"]) else None
    if branch.get("type") == "array":
        if narrow_value(items(branch), leaf, lookup, depth + 1) is None:
            return None
        return {**branch, "minItems": max(1, branch.get("minItems", 0))}
    if kind == nodes.REGEX:
        return branch
    if kind == nodes.OBJECT:
        return narrow_member(branch, leaf, lookup, depth + 1)
    if not admits(branch, wanted):
        return None
    return branch if "const" in branch or wanted is None else {"const": wanted}
