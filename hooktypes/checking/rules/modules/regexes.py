"""Regexes in a matcher that fit none of the values that their field can hold."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from hooktypes.catalog import Catalog
from hooktypes.chain.clauses import Clause
from hooktypes.chain.dead_matchers import members
from hooktypes.events.classes import info_of
from hooktypes.matching import nodes
from hooktypes.matching.suggest import nearest
from hooktypes.schemas.schema import branches, field, through_lists

if TYPE_CHECKING:
    from hooktypes.schemas.schema import Lookup, Schema

# A regex that is anchored at the start, on a letter that does not begin `mcp__`.
_ANCHORED_ELSEWHERE = re.compile(r"(\(\?[a-z]+\))?(\^|\\A)\(?(\?:)?(?!(?i:m|mc|mcp)\b|(?i:mcp)_)\w")


def may_name_mcp_tool(node: nodes.Node) -> bool:
    """An MCP tool may be called anything after `mcp__`, so only an anchor can rule it out."""
    for option in node.options():
        if isinstance(option, nodes.Text) and option.value.startswith("mcp__"):
            return True
        if isinstance(option, nodes.Regex):
            source = option.source
            parts = source.split("|") if "|" in re.sub(r"\([^()]*\)", "", source) else [source]
            if "mcp" in source.lower() or not all(map(_ANCHORED_ELSEWHERE.match, parts)):
                return True
    return False


def dead_regexes(catalog: Catalog, clause: Clause) -> Iterator[tuple[str, str]]:
    """A message and a fix for each."""
    has_regex = any(isinstance(each, nodes.Regex) for each in nodes.walk(clause.node))
    if has_regex and not (clause.owner and info_of(clause.owner).is_mcp):
        yield from _within(list(members(catalog, clause)), clause.node, catalog.lookup, "")


def _within(
    objects: list[Schema], node: nodes.Object, lookup: Lookup, path: str
) -> Iterator[tuple[str, str]]:
    for key, wanted in node.fields.items():
        options = [one for each in objects for one in branches(field(each, key), lookup)]
        options = through_lists(options, lookup)
        for leaf in wanted.items if isinstance(wanted, nodes.AnyOf) else [wanted]:
            if isinstance(leaf, nodes.Object):
                yield from _within(options, leaf, lookup, f"{path}{key}.")
            elif isinstance(leaf, nodes.Regex):
                yield from _fitting_nothing(options, leaf, path + key)


def _fitting_nothing(
    options: list[Schema], regex: nodes.Regex, key: str
) -> Iterator[tuple[str, str]]:
    values = [one["const"] for one in options if "const" in one]
    others = [one for one in options if "const" not in one]
    is_tool = key in ("tool", "tool_name") and all("pattern" in one for one in others)
    if not values or (others and not is_tool) or any(regex.test(one, one) for one in values):
        return
    word = re.sub(r"\\.|\W", "", regex.source)
    guess = nearest(word, [one for one in values if isinstance(one, str)])
    is_miscased = guess is not None and guess.casefold() == word.casefold()
    if others and may_name_mcp_tool(regex) and not is_miscased:
        return
    fix = f"did you mean {guess!r}? Otherwise" if guess else "correct it, or"
    yield (
        f"the regex /{regex.source}/ fits no {'tool' if is_tool else f'value of {key}'}",
        f"{fix} wrap it in Unchecked(...) if the value is newer than the catalogue",
    )
