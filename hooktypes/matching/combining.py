"""`&` and `~`, over the alternatives of matchers.

Both give alternatives again, so whatever reads the fields of a tree still sees a test that every
match must pass. The rest goes among the tree's conditions, as `Also` and `Not`.
"""

from __future__ import annotations

from hooktypes.matching import nodes
from hooktypes.matching.alternatives import Alternative
from hooktypes.matching.errors import MatcherError
from hooktypes.matching.values import pattern_of, put

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hooktypes.matching.verdict import Degree

# Each `&` multiplies the alternatives of its two sides.
MAX_ALTERNATIVES = 1024


class Also(nodes.Condition):
    """A second test of keys that a tree already names."""

    __slots__ = ("inner",)
    inner: nodes.Object

    def __init__(self, inner: nodes.Object) -> None:
        put(self, "inner", inner)

    def _key(self) -> tuple[object, ...]:
        return (self.inner,)

    def __repr__(self) -> str:
        return repr(Alternative(None, self.inner))

    def test_one(self, value: object, root: object) -> Degree:
        return self.inner.test_one(value, root)

    def parts(self) -> tuple[nodes.Node, ...]:
        return (self.inner,)

    @property
    def judges_call(self) -> bool:
        return self.inner.judges_call

    def for_approval(self, is_negated: bool = False) -> Also:
        return Also(self.inner.for_approval(is_negated))


class Not(Also):
    """Matches what `inner` does not, and cannot tell where that cannot."""

    __slots__ = ()

    def __repr__(self) -> str:
        text = super().__repr__()
        is_one_term = len(self.inner.conditions) <= (0 if self.inner.fields else 1)
        return f"~{text}" if is_one_term else f"~({text})"

    def test_one(self, value: object, root: object) -> Degree:
        return 1 - self.inner.test_one(value, root)

    def wanted(self) -> str:
        return f"anything but {self.inner.wanted()}"

    def for_approval(self, is_negated: bool = False) -> Not:
        return Not(self.inner.for_approval(not is_negated))


def both(first: nodes.Object, second: nodes.Object) -> nodes.Object:
    """The tree that matches what both do."""
    again = {
        key: node for key, node in second.fields.items() if first.fields.get(key, node) != node
    }
    conditions = [*first.conditions, *second.conditions]
    if again:
        conditions.insert(0, Also(nodes.Object(again)))
    return nodes.Object(first.fields | second.without(*again).fields, dict.fromkeys(conditions))


def intersection(left: Sequence[Alternative], right: Sequence[Alternative]) -> list[Alternative]:
    """The alternatives of `left & right`. A pair that excludes itself is left out."""
    if len(left) * len(right) > MAX_ALTERNATIVES:
        cause = f"a matcher has {MAX_ALTERNATIVES} alternatives at most, once & is multiplied out"
        raise MatcherError("too-many-values", cause, fix="write several rules")
    pairs, errors = [], []
    for first in left:
        for second in right:
            try:
                pairs.append(_pair(first, second))
            except MatcherError as error:
                errors.append(error)
    if not pairs:
        raise errors[0]
    # If no tool is left at all, the pairs stay, for registration to refuse with the user's line.
    return [each for each in pairs if _leaves_a_tool(each.node)] or pairs


def _pair(first: Alternative, second: Alternative) -> Alternative:
    if first.owner is None or (second.owner and issubclass(second.owner, first.owner)):
        owner = second.owner
    elif second.owner is None or issubclass(first.owner, _whole_event(second.owner)):
        owner = first.owner
    else:
        cause = f"no event is both {pattern_of(first.owner)} and {pattern_of(second.owner)}"
        raise MatcherError("never-matches", cause, fix="for either, join them with |")
    if first.binding and second.binding and first.binding.declared != second.binding.declared:
        cause = f"one side is bound to {first.binding.name}, and the other to {second.binding.name}"
        raise MatcherError("bad-type", cause, fix="bind both to the same type")
    node, binding = both(first.node, second.node), first.binding or second.binding
    return Alternative(owner, node, binding and binding.to(node))


def _leaves_a_tool(node: nodes.Object) -> bool:
    trees = [node, *(each.inner for each in node.conditions if type(each) is Also)]
    named = [tree.pinned_texts(key) for tree in trees for key in ("tool", "tool_name")]
    judged = [condition.tools for condition in node.conditions]
    lists = [set(tools) for tools in (*named, *judged) if tools is not None]
    return not lists or bool(set.intersection(*lists))


def complement(alternatives: Sequence[Alternative]) -> list[Alternative]:
    """The alternatives of `~`: for each event or type that they name, whatever none matches."""
    shared = [each for each in alternatives if each.owner is None and each.binding is None]
    groups: dict[object, list[Alternative]] = {}
    for each in alternatives:
        if each.owner is not None:
            groups.setdefault(_whole_event(each.owner), []).append(each)
        elif each.binding is not None:
            groups.setdefault(each.binding.name, []).append(each)
    return [_none_of([*group, *shared]) for group in groups.values()] or [_none_of(shared)]


def _none_of(group: list[Alternative]) -> Alternative:
    owner, binding = group[0].owner, group[0].binding
    node = nodes.Object({})
    for each in group:
        node = both(node, _negated(each.node))
    return Alternative(owner and _whole_event(owner), node, binding and binding.to(node))


def _negated(node: nodes.Object) -> nodes.Object:
    match node.conditions:
        case (Not(inner=inner),) if not node.fields:
            return inner
    return nodes.Object({}, [Not(node)])


def _whole_event(cls: type) -> type:
    """The class of the event that `cls` is a variant of, or else `cls`."""
    return next(base for base in reversed(cls.__mro__) if pattern_of(base) == pattern_of(cls))
