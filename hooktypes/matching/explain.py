"""Says where a value parts from a matcher, or what made it match."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from hooktypes.matching import nodes
from hooktypes.matching.alternatives import Alternative
from hooktypes.matching.errors import brief, spell_path
from hooktypes.matching.values import JsonView, data_of


@dataclass(frozen=True)
class Explanation:
    """True when the value matched. Otherwise `path` is where it failed, and the rest says why.

    After a match, `found` names the command or the path that a leaf such as `Runs` found.
    """

    matched: bool
    path: tuple[str | int, ...] = ()
    wanted: str = ""
    found: str = ""

    def __bool__(self) -> bool:
        return self.matched

    def __str__(self) -> str:
        if self.matched:
            return f"matches: found {self.found}" if self.found else "matches"
        return f"{spell_path(self.path) or 'the value'}: wanted {self.wanted}, found {self.found}"


def explain(alternatives: Iterable[Alternative], value: object) -> Explanation:
    """The first match, or else the miss that got deepest into the value."""
    misses = []
    for each in alternatives:
        if not each.node.test(value, value):
            misses.append(_miss(each.node, value, value, ()))
        elif mismatch := each.mismatch(value):
            misses.append(Explanation(False, *mismatch))
        else:
            return Explanation(True, found=" and ".join(_findings(each.node, value, value)))
    deepest = max(misses, key=lambda miss: len(miss.path))
    level = [miss for miss in misses if miss.path == deepest.path]
    wanted = " or ".join(dict.fromkeys(miss.wanted for miss in level))
    found = "; ".join(dict.fromkeys(miss.found for miss in level))
    return Explanation(False, deepest.path, wanted, found)


def _miss(node: nodes.Node, value: object, root: object, path: nodes.Path) -> Explanation:
    if isinstance(node, nodes.Exempt):
        return _miss(node.inner, value, root, path)
    if isinstance(node, nodes.Object):
        data = nodes.fields_of(value)
        for key, field in node.fields.items() if data is not None else ():
            if data is None or key not in data:
                return Explanation(False, (*path, key), field.wanted(), "no such key")
            if not field.test(data[key], root):
                return _miss(field, data[key], root, (*path, key))
        for condition in node.conditions:
            if not condition.test(value, root):
                return _miss(condition, value, root, path)
    found = node.found(value, root) if isinstance(node, nodes.Leaf) else None
    shown = data_of(value) if isinstance(value, JsonView) else value
    return Explanation(False, path, node.wanted(), found or brief(shown))


def _findings(node: nodes.Node, value: object, root: object) -> Iterator[str]:
    """What the leaves have to say about a value that matched."""
    pairs = ((option, one) for one in nodes.elements([value]) for option in node.options())
    option, one = next((pair for pair in pairs if pair[0].test(pair[1], root)), (None, None))
    if isinstance(option, nodes.Leaf) and (found := option.found(one, root)):
        yield found
    elif isinstance(option, nodes.Object):
        data = nodes.fields_of(one) or {}
        for key, field in option.fields.items():
            yield from _findings(field, data[key], root)
        for condition in option.conditions:
            yield from _findings(condition, one, root)
