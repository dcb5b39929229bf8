"""Regexes in a matcher that fit none of the values that their field can hold."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from hooktypes.chain.selection import members
from hooktypes.matching import nodes
from hooktypes.matching.suggest import nearest
from hooktypes.narrowing.schema import branches, field, through_lists

if TYPE_CHECKING:
    from hooktypes.catalog import Catalog
    from hooktypes.chain.selection import Clause
    from hooktypes.matching.nodes import Node
    from hooktypes.narrowing.schema import Lookup, Schema


def _source(regex: Any) -> str:
    return str(regex.pattern if isinstance(regex, re.Pattern) else regex.source)


def may_name_mcp_tool(node: Node) -> bool:
    """An MCP tool may be called anything after `mcp__`, so only an anchor can rule it out."""
    for kind, value in nodes.leaves(node):
        if kind == nodes.TEXT and value.startswith("mcp__"):
            return True
        if kind == nodes.REGEX:
            source = _source(value)
            anchored = r"(\(\?[a-z]+\))?(\^|\\A)\(?(\?:)?(?!(?i:m|mc|mcp)\b|(?i:mcp)_)\w"
            outside = re.sub(r"\([^()]*\)", "", source)
            parts = source.split("|") if "|" in outside else [source]
            if "mcp" in source.lower() or not all(re.match(anchored, part) for part in parts):
                return True
    return False


def dead_regexes(catalog: Catalog, clause: Clause) -> Iterator[tuple[str, str]]:
    """A message and a fix for each."""
    if nodes.REGEX in _kinds(clause.node) and not (clause.owner and clause.owner._is_mcp):
        yield from _within(list(members(catalog, clause)), clause.node, catalog.lookup, "")


def _kinds(node: Node) -> Iterator[str]:
    for kind, value in nodes.leaves(node):
        yield kind
        for _, inner in value if kind == nodes.OBJECT else ():
            yield from _kinds(inner)


def _within(
    objects: list[Schema], node: Node, lookup: Lookup, path: str
) -> Iterator[tuple[str, str]]:
    for key, wanted in node[1]:
        options = [one for each in objects for one in branches(field(each, key), lookup)]
        options = through_lists(options, lookup)
        for leaf in wanted[1] if wanted[0] == nodes.ANY_OF else [wanted]:
            if leaf[0] == nodes.OBJECT:
                yield from _within(options, leaf, lookup, f"{path}{key}.")
            elif leaf[0] == nodes.REGEX:
                yield from _fitting_nothing(options, leaf, path + key)


def _fitting_nothing(options: list[Schema], leaf: Node, key: str) -> Iterator[tuple[str, str]]:
    values = [one["const"] for one in options if "const" in one]
    others = [one for one in options if "const" not in one]
    is_tool = key in ("tool", "tool_name") and all("pattern" in one for one in others)
    if not values or (others and not is_tool) or any(nodes.test(leaf, one) for one in values):
        return
    source = _source(leaf[1])
    word, names = re.sub(r"\\.|\W", "", source), [one for one in values if isinstance(one, str)]
    guess = nearest(word, names)
    is_miscased = guess is not None and guess.casefold() == word.casefold()
    if others and may_name_mcp_tool(leaf) and not is_miscased:
        return
    fix = f"did you mean {guess!r}? Otherwise" if guess else "correct it, or"
    yield (
        f"the regex /{source}/ fits no {'tool' if is_tool else f'value of {key}'}",
        f"{fix} wrap it in Unchecked(...) if the value is newer than the catalogue",
    )
