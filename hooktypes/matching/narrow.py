"""What a schema becomes once a matcher is known to have matched."""

from __future__ import annotations

from hooktypes.matching import nodes
from hooktypes.matching.errors import MatcherError
from hooktypes.schemas.schema import admits, branches, field, is_unknown, items, union

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hooktypes.matching.nodes import Node, Path
    from hooktypes.schemas.schema import Lookup, Schema


def narrow_member(
    member: Schema, node: nodes.Object, lookup: Lookup, depth: int = 0
) -> Schema | None:
    """What one branch of a union is known to be once `node` has matched; None if it cannot."""
    if is_unknown(member):
        return member
    if member.get("type") != "object":
        return None
    declared = member.get("properties", {})
    if not all(_may_name_tool(declared, each.tools, lookup) for each in node.conditions):
        return None
    changed = {}
    for key, wanted in node.fields.items():
        if isinstance(wanted, nodes.Exempt):
            continue
        narrowed = narrow_value(field(member, key), wanted, lookup, depth)
        if narrowed is None:
            return None
        if key in declared and (key, wanted) != nodes.EVERY_PLUGIN:
            changed[key] = narrowed
    kept: Schema | None = {**member, "properties": {**declared, **changed}} if changed else member
    if not node.conditions:
        return kept
    # Every run checks its matchers here, and few of them are combined.
    from hooktypes.matching.combining import Also, Not

    for condition in node.conditions:
        if kept is not None and isinstance(condition, Not):
            kept = _without(kept, condition.inner, node, lookup)
        elif kept is not None and isinstance(condition, Also):
            kept = narrow_member(kept, condition.inner, lookup, depth)
    return kept


def _without(
    member: Schema, excluded: nodes.Object, matched: nodes.Object, lookup: Lookup
) -> Schema | None:
    """What is left of a member that `matched` matches, and `excluded` does not."""
    if not set(excluded.conditions) <= set(matched.conditions):
        return member
    escapes = {
        key: [
            each for each in branches(field(member, key), lookup) if not _covers(node, each, lookup)
        ]
        for key, node in excluded.fields.items()
        if matched.fields.get(key) != node
    }
    open_keys = [key for key in escapes if escapes[key] or key not in member.get("required", ())]
    if not open_keys:
        return None
    # With one way left to escape the matcher, that key must take it.
    [key, *others] = open_keys
    if others or key not in member.get("properties", ()):
        return member
    return {**member, "properties": {**member["properties"], key: union(escapes[key]) or False}}


def _covers(node: Node, branch: Schema, lookup: Lookup) -> bool:
    """Whether the node surely matches every value of a branch."""
    if "const" in branch or branch.get("type") == "null":
        return node.test(branch.get("const"), None) == 1
    return branch.get("type") == "object" and any(
        isinstance(option, nodes.Object) and not _without(branch, option, nodes.Object({}), lookup)
        for option in node.options()
    )


def _may_name_tool(declared: Schema, tools: tuple[str, ...] | None, lookup: Lookup) -> bool:
    """Whether an object with these fields may be a call of one of `tools`, or of no named tool."""
    tag: Schema | bool = declared.get("tool_name", True)
    options = branches(declared.get("tool", tag), lookup)
    return tools is None or any(admits(option, tool) for option in options for tool in tools)


def narrow_value(schema: Schema | bool, node: Node, lookup: Lookup, depth: int) -> Schema | None:
    """What the schema of one field is known to be once `node` has matched; None if it cannot."""
    options = branches(schema, lookup)
    if not options:
        return None
    as_declared = {} if isinstance(schema, bool) else schema
    if depth >= nodes.MAX_DEPTH or any(map(is_unknown, options)) or _is_unchecked(node):
        return as_declared
    found = [
        narrowed
        for leaf in node.options()
        for option in options
        if (narrowed := narrow_branch(option, leaf, lookup, depth)) is not None
    ]
    return as_declared if found == options else union(found)


def _is_unchecked(node: Node) -> bool:
    if isinstance(node, nodes.AnyOf):
        return any(map(_is_unchecked, node.items))
    return isinstance(node, nodes.Exempt)


def narrow_branch(branch: Schema, leaf: Node, lookup: Lookup, depth: int = -1) -> Schema | None:
    """Narrows a branch of any kind by one option of a node. The whole value is at depth -1."""
    if isinstance(branch.get("const"), list | dict):
        return branch if leaf.test(branch["const"], None) else None
    if branch.get("type") == "array":
        if narrow_value(items(branch), leaf, lookup, depth + 1) is None:
            return None
        return {**branch, "minItems": max(1, branch.get("minItems", 0))}
    if isinstance(leaf, nodes.Leaf):
        return branch if leaf.can_match(branch) else None
    if isinstance(leaf, nodes.Object):
        return narrow_member(branch, leaf, lookup, depth + 1)
    wanted = leaf.written()
    if not admits(branch, wanted):
        return None
    return branch if "const" in branch or wanted is None else {"const": wanted}


def lone_alternatives(node: nodes.Object, path: Path = ()) -> Iterator[nodes.Object]:
    """For each alternative of each any-of, a matcher that holds only the way down to it.

    Raises MatcherError for an any-of that has no alternative.
    """
    for key, inner in node.fields.items():
        for lone in _lone_values(inner, (*path, key)):
            yield nodes.Object({key: lone})


def _lone_values(node: Node, path: Path) -> Iterator[Node]:
    if isinstance(node, nodes.Object):
        yield from lone_alternatives(node, path)
    elif isinstance(node, nodes.AnyOf):
        if not node.items:
            cause = "an empty list matches nothing"
            raise MatcherError("empty-any-of", cause, path, fix="name a value")
        for at, item in enumerate(node.items):
            yield item
            yield from _lone_values(item, (*path, at))
