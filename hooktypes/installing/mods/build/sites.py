"""A hook's clauses as the engine's `on` calls: they let all through that Python would take.

The engine would run a hook once for each call that matches, so no two may match one event.
"""

from collections.abc import Collection

from hooktypes.catalog import Catalog
from hooktypes.chain.clauses import Clause
from hooktypes.installing.mods.build.survey import UNSERVED
from hooktypes.matching import nodes
from hooktypes.matching.errors import MatcherError
from hooktypes.matching.parsing import parse

# The `quick_length` of a regex with two repeats.
_CUBIC_QUICK_LENGTH = 100


def sites_of(
    catalog: Catalog, clauses: list[Clause], varying: Collection[str], used: Collection[str] = ()
) -> list[tuple[str, nodes.Object]]:
    """Each pattern with a matcher that the engine can test. Python tests whatever it cannot.

    A glob that other hooks have `used` is spelt out as its events.
    """
    heard = {clause.pattern.text: clause.names() for clause in clauses}
    overlap = sum(map(len, heard.values())) > len({n for names in heard.values() for n in names})
    by_pattern: dict[str, list[nodes.Object]] = {}
    # An MCP tool's structured response is JSON text to the engine, and an object to Python.
    decoded = ["tool_response"] if catalog.entry("mcp") else []
    for clause in clauses:
        costly = [key for key, node in clause.written.fields.items() if _may_be_slow(node)]
        matcher = clause.written.without(*varying, *decoded, *costly).for_engine()
        text = clause.pattern.text
        names = [name for name in clause.names() if name not in UNSERVED]
        for pattern in names if overlap or text in used else [text]:
            by_pattern.setdefault(pattern, []).append(matcher)
    return [
        (pattern, matcher)
        for pattern, options in by_pattern.items()
        for matcher in _disjoint(options, catalog.tool_tag(pattern))
    ]


def _may_be_slow(node: nodes.Node) -> bool:
    """The engine searches under no budget, so Python keeps a regex with several repeats."""
    regexes = (each for each in nodes.walk(node) if isinstance(each, nodes.Regex))
    return any(regex.quick_length <= _CUBIC_QUICK_LENGTH for regex in regexes)


def _disjoint(options: list[nodes.Object], tool_key: str | None) -> list[nodes.Object]:
    keys = {key for option in options for key in option.fields}
    differing = [key for key in keys if len({option.fields.get(key) for option in options}) > 1]
    tools = [option.pinned_texts(tool_key or "") for option in options]
    if len(differing) < 2 or None in tools or tool_key is None:
        return [_covering(options)]
    # No rewrite can change the tool, so matchers for different tools never meet.
    by_tool: dict[str, list[nodes.Object]] = {}
    for option, names in zip(options, tools, strict=True):
        for name in names or ():
            by_tool.setdefault(name, []).append(option.with_field(tool_key, nodes.Text(name)))
    return [_covering(each) for each in by_tool.values()]


def _covering(options: list[nodes.Object]) -> nodes.Object:
    """One matcher for several: exact if they differ in one key, and otherwise wider."""
    shared = [key for key in options[0].fields if all(key in option.fields for option in options)]
    merged = {key: nodes.any_of(option.fields[key] for option in options) for key in shared}
    while merged:
        try:
            parse(nodes.Object(merged).written())
            break
        except MatcherError:  # Together they pass the engine's limit of size.
            merged.popitem()
    return nodes.Object(merged)
