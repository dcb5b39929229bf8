"""`Matcher`: a partial of a JSON object, or several joined by `|`."""

from __future__ import annotations

from hooktypes.matching import nodes
from hooktypes.matching.alternatives import Alternative
from hooktypes.matching.parsing import parse
from hooktypes.matching.values import Immutable, pattern_of, put

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from typing import Any

    from hooktypes.matching.explain import Explanation


class _CompiledOnFirstUse:
    """Leaves the specialised function on the instance, so that a call reaches it directly."""

    def __get__(self, matcher: Matcher | None, owner: object = None) -> Callable[..., bool]:
        if matcher is None:
            return lambda self, value, /: bool(self.matches(value))
        from hooktypes.matching.compiler import compile_alternatives

        function = compile_alternatives(matcher.alternatives)
        put(matcher, "matches", function)
        return function


class Matcher(Immutable):
    """Tests JSON values as the engine tests `e`, and refuses what the engine refuses."""

    matches = _CompiledOnFirstUse()
    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(self, mapping: Mapping[str, object]) -> None:
        put(self, "_alternatives", (Alternative(None, parse(mapping)),))

    _alternatives: tuple[Alternative, ...]

    @property
    def alternatives(self) -> tuple[Alternative, ...]:
        return self._alternatives

    def explain(self, value: object, /) -> Explanation:
        """Why `value` does or does not match."""
        from hooktypes.matching.explain import explain

        return explain(self.alternatives, value)

    def __or__(self, other: object) -> Matcher:
        more = alternatives_of(other)
        return NotImplemented if more is None else joined(self.alternatives + more)

    def __ror__(self, other: object) -> Matcher:
        more = alternatives_of(other)
        return NotImplemented if more is None else joined(more + self.alternatives)

    def _key(self) -> tuple[object, ...]:
        return (frozenset(self.alternatives),)

    def __reduce__(self) -> tuple[object, ...]:
        return joined, (self.alternatives,)

    def __repr__(self) -> str:
        return " | ".join(map(repr, self.alternatives))


def joined(alternatives: Iterable[Any]) -> Matcher:
    """The matcher that has these alternatives."""
    alternatives = [Alternative(*one) if type(one) is tuple else one for one in alternatives]
    matcher = object.__new__(Matcher)
    put(matcher, "_alternatives", tuple(dict.fromkeys(alternatives)))
    return matcher


def class_matcher(owner: type, mapping: Mapping[str, object]) -> Matcher:
    """The matcher for those events of a class whose fields match."""
    return joined([Alternative(owner, parse(mapping))])


def trees_of(matcher: object) -> list[nodes.Object]:
    """The tree of each alternative of a matcher, or of a mapping that spells one."""
    if isinstance(matcher, Matcher):
        return [alternative.node for alternative in matcher.alternatives]
    return [parse(matcher)]


def alternatives_of(operand: object) -> tuple[Alternative, ...] | None:
    """Reads a matcher, an event class or a union of event classes; None for anything else."""
    if isinstance(operand, Matcher):
        return operand.alternatives
    owners: tuple[Any, ...] = getattr(operand, "__args__", (operand,))
    if all(map(pattern_of, owners)):
        return tuple(each for owner in owners for each in owner.where().alternatives)
    return None
