"""Says where a value parts from a matcher, or what made it match."""

from __future__ import annotations

from hooktypes.matching import nodes
from hooktypes.matching.combining import Also, Not
from hooktypes.matching.errors import brief, spell_path
from hooktypes.matching.values import Immutable, JsonView, data_of, put
from hooktypes.matching.verdict import LEANS_YES, is_unsure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from hooktypes.matching.alternatives import Alternative


class Explanation(Immutable):
    """True when the value matched. Otherwise `path` is where it failed, and the rest says why.

    After a match, `found` names the command or the path that a leaf such as `Runs` found. If the
    matcher cannot tell, `is_certain` is false, and `found` says what stood in the way.
    """

    matched: bool
    path: nodes.Path
    wanted: str
    found: str
    is_certain: bool

    def __init__(
        self,
        matched: bool,
        path: nodes.Path = (),
        wanted: str = "",
        found: str = "",
        is_certain: bool = True,
    ) -> None:
        put(self, "matched", matched)
        put(self, "path", path)
        put(self, "wanted", wanted)
        put(self, "found", found)
        put(self, "is_certain", is_certain)

    def _key(self) -> tuple[object, ...]:
        return self.matched, self.path, self.wanted, self.found, self.is_certain

    def __bool__(self) -> bool:
        return self.matched

    def __str__(self) -> str:
        is_about_all = self.is_certain and not self.matched and not self.path
        return f"the value: {self.in_brief()}" if is_about_all else self.in_brief()

    def in_brief(self) -> str:
        """The explanation, for a reader who knows which value it is about."""
        if not self.is_certain:
            return f"cannot tell: found {self.found}"
        if self.matched:
            return f"matches: found {self.found}" if self.found else "matches"
        miss = f"wanted {self.wanted}, found {self.found}"
        return f"{spell_path(self.path)}: {miss}" if self.path else miss


def explain(
    alternatives: Sequence[Alternative], value: object, memo: nodes.Memo | None = None
) -> Explanation:
    """The surest match, or else the miss that got deepest into the value."""
    trial = nodes.Trial(value, memo)
    degrees = [each.test(value, trial) for each in alternatives]
    if best := max(degrees):
        node = alternatives[degrees.index(best)].node
        found = " and ".join(dict.fromkeys(_findings(node, value, trial, is_unsure(best))))
        return Explanation(best >= LEANS_YES, found=found, is_certain=not is_unsure(best))
    misses = [
        Explanation(False, *mismatch)
        if each.node.test(value, trial) and (mismatch := each.mismatch(value))
        else _miss(each.node, value, trial, ())
        for each in alternatives
    ]
    deepest = max(misses, key=lambda miss: len(miss.path))
    level = [miss for miss in misses if miss.path == deepest.path]
    wanted = " or ".join(dict.fromkeys(miss.wanted for miss in level))
    found = "; ".join(dict.fromkeys(miss.found for miss in level))
    return Explanation(False, deepest.path, wanted, found)


def _miss(node: nodes.Node, value: object, root: object, path: nodes.Path) -> Explanation:
    found = None
    if isinstance(node, Not):
        found = " and ".join(_findings(node.inner, value, root, False))
    elif isinstance(node, nodes.Exempt | Also):
        return _miss(node.inner, value, root, path)
    elif isinstance(node, nodes.Leaf):
        found = node.found(value, root)
    elif isinstance(node, nodes.Object):
        data = nodes.fields_of(value)
        for key, field in node.fields.items() if data is not None else ():
            if data is None or key not in data:
                return Explanation(False, (*path, key), field.wanted(), "no such key")
            if not field.test(data[key], root):
                return _miss(field, data[key], root, (*path, key))
        for condition in node.conditions:
            if not condition.test(value, root):
                return _miss(condition, value, root, path)
    shown = data_of(value) if isinstance(value, JsonView) else value
    return Explanation(False, path, node.wanted(), found or brief(shown))


def _findings(node: nodes.Node, value: object, root: object, unsure: bool) -> Iterator[str]:
    """What the leaves say of a value that matched. With `unsure`, only those that cannot tell."""
    pairs = [(option, one) for one in nodes.elements([value]) for option in node.options()]
    option, one = max(pairs, key=lambda pair: pair[0].test(pair[1], root))
    if unsure and not is_unsure(option.test(one, root)):
        return
    if isinstance(option, Not) and not unsure:
        # What is absent can be named only by the matcher that looked for it.
        yield f"that it is not {option.inner.wanted()}"
    elif isinstance(option, Also):
        yield from _findings(option.inner, one, root, unsure)
    elif isinstance(option, nodes.Leaf) and (found := option.found(one, root)):
        yield found
    elif isinstance(option, nodes.Object):
        data = nodes.fields_of(one) or {}
        for key, field in option.fields.items():
            yield from _findings(field, data[key], root, unsure)
        for condition in option.conditions:
            yield from _findings(condition, one, root, unsure)
