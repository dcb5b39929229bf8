"""A hook's clauses as the engine's `on` calls: they let all through that Python would take.

The engine would run a hook once for each call that matches, so no two may match one event.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import TYPE_CHECKING

from hooktypes.matching import nodes
from hooktypes.matching.errors import MatcherError
from hooktypes.matching.regexp import RegExp
from hooktypes.matching.translate import translated

if TYPE_CHECKING:
    from hooktypes.catalog import Catalog
    from hooktypes.chain.selection import Clause
    from hooktypes.matching.nodes import Node

_Fields = dict[str, "Node"]


def sites_of(
    catalog: Catalog, clauses: list[Clause], varying: Collection[str]
) -> list[tuple[str, Node]]:
    """Each pattern with a matcher that the engine can test."""
    heard = {clause.pattern.text: clause.names() for clause in clauses}
    overlap = sum(map(len, heard.values())) > len({n for names in heard.values() for n in names})
    by_pattern: dict[str, list[_Fields]] = {}
    for clause in clauses:
        fields = _fields((nodes.OBJECT, tuple(p for p in clause.written[1] if p[0] not in varying)))
        for pattern in clause.names() if overlap else [clause.pattern.text]:
            by_pattern.setdefault(pattern, []).append(fields)
    return [
        (pattern, (nodes.OBJECT, tuple(fields.items())))
        for pattern, options in by_pattern.items()
        for fields in _disjoint(options, catalog.tool_tag(pattern))
    ]


def _fields(node: Node) -> _Fields:
    return {key: own for key, wanted in node[1] if (own := _for_engine(wanted)) is not None}


def _for_engine(node: Node) -> Node | None:
    """None where the engine cannot test it, which leaves the key to Python."""
    options = []
    for kind, value in nodes.leaves(node):
        if kind == nodes.OBJECT:
            value = tuple(_fields((kind, value)).items())
        elif isinstance(value, re.Pattern) and (value := _as_javascript(value)) is None:
            return None
        options.append((kind, value))
    return _any_of(options)


def _as_javascript(pattern: re.Pattern[str]) -> RegExp | None:
    found = translated(pattern)
    if found is None:
        return None
    try:
        # Where the two languages differ on other text, all such text goes to Python.
        regex = RegExp(found.source + "|[^\\x00-\\x7f]" * (not found.is_exact), "u")
        nodes.parse({"key": regex})
    except MatcherError:
        return None
    return regex


def _any_of(options: list[Node]) -> Node:
    leaves = list(dict.fromkeys(leaf for option in options for leaf in nodes.leaves(option)))
    return leaves[0] if len(leaves) == 1 else (nodes.ANY_OF, tuple(leaves))


def _disjoint(options: list[_Fields], tool_key: str | None) -> list[_Fields]:
    keys = {key for fields in options for key in fields}
    differing = [key for key in keys if len({fields.get(key) for fields in options}) > 1]
    tools = [nodes.pinned_texts((nodes.OBJECT, tuple(f.items())), tool_key or "") for f in options]
    if len(differing) < 2 or None in tools or tool_key is None:
        return [_covering(options)]
    # No rewrite can change the tool, so matchers for different tools never meet.
    by_tool: dict[str, list[_Fields]] = {}
    for fields, names in zip(options, tools, strict=True):
        for name in names or ():
            by_tool.setdefault(name, []).append({**fields, tool_key: (nodes.TEXT, name)})
    return [_covering(each) for each in by_tool.values()]


def _covering(options: list[_Fields]) -> _Fields:
    """One matcher for several: exact if they differ in one key, and otherwise wider."""
    shared = [key for key in options[0] if all(key in fields for fields in options)]
    merged = {key: _any_of([fields[key] for fields in options]) for key in shared}
    while merged:
        try:
            nodes.parse(nodes.unparse((nodes.OBJECT, tuple(merged.items()))))
            break
        except MatcherError:  # Together they pass the engine's limit of size.
            merged.popitem()
    return merged
