"""Says where a value parts from a matcher."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hooktypes.matching import nodes
from hooktypes.matching.compiler import is_other_event
from hooktypes.matching.errors import brief, spell_path
from hooktypes.matching.values import JsonView

if TYPE_CHECKING:
    from hooktypes.matching.matcher import Alternative
    from hooktypes.matching.nodes import Node, Path


@dataclass(frozen=True)
class Explanation:
    """True when the value matched. Otherwise `path` is where it failed, in words the rest."""

    matched: bool
    path: tuple[str | int, ...] = ()
    wanted: str = ""
    found: str = ""

    def __bool__(self) -> bool:
        return self.matched

    def __str__(self) -> str:
        if self.matched:
            return "matches"
        return f"{spell_path(self.path) or 'the value'}: wanted {self.wanted}, found {self.found}"


def explain(alternatives: tuple[Alternative, ...], value: object) -> Explanation:
    failures = []
    for owner, node in alternatives:
        if nodes.test(node, value):
            if not is_other_event(owner, value):
                return Explanation(True)
            failures.append(Explanation(False, (), owner.__name__, type(value).__name__))
        else:
            failures.append(_failure(node, value, ()))
    deepest = max(failures, key=lambda failure: len(failure.path))
    wanted = dict.fromkeys(each.wanted for each in failures if each.path == deepest.path)
    return Explanation(False, deepest.path, " or ".join(wanted), deepest.found)


def _failure(node: Node, value: object, path: Path) -> Explanation:
    kind, wanted = node
    if kind == nodes.UNCHECKED:
        return _failure(wanted, value, path)
    if isinstance(value, JsonView):
        value = value._data
    if kind == nodes.OBJECT and isinstance(value, Mapping):
        for key, field in wanted:
            if key not in value:
                return Explanation(False, (*path, key), _describe(field), "no such key")
            if not nodes.test(field, value[key]):
                return _failure(field, value[key], (*path, key))
    return Explanation(False, path, _describe(node), brief(value))


def _describe(node: Node) -> str:
    lead = {nodes.ANY_OF: "any of ", nodes.OBJECT: "an object with ", nodes.REGEX: "a match for "}
    return lead.get(node[0], "") + repr(nodes.unparse(node))
