"""`Matcher`: a partial of a JSON object, or several combined by `|`, `&` and `~`."""

from __future__ import annotations

from types import GenericAlias

from hooktypes.matching import nodes
from hooktypes.matching.alternatives import Alternative
from hooktypes.matching.parsing import parse
from hooktypes.matching.values import Immutable, pattern_of, put
from hooktypes.matching.verdict import LEANS_YES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any

    from hooktypes.matching.explain import Explanation


class _Subscripted(GenericAlias):
    """`Matcher[T]`: an annotation, and when it is called, a matcher that is bound to `T`."""

    def __call__(self, mapping: Mapping[str, object]) -> Matcher:
        maker: Any = self.__origin__
        matcher: Matcher = maker(mapping, of=self.__args__[0])
        return matcher


class Matcher(Immutable):
    """Tests values as the engine tests `e`, and refuses what the engine refuses.

    With `of`, or written as `Matcher[T](...)`, it is bound to a type: it is refused if no value
    of that type can match it, and it matches no value of another type.
    """

    __class_getitem__: object = classmethod(_Subscripted)
    _alternatives: tuple[Alternative, ...]

    def __init__(self, mapping: Mapping[str, object], *, of: object = None) -> None:
        put(self, "_alternatives", _bound_alternatives(mapping, of))

    @property
    def alternatives(self) -> tuple[Alternative, ...]:
        return self._alternatives

    @property
    def bound(self) -> object:
        """The type that it was given; None if it has none, or is several matchers joined."""
        binding = self.alternatives[0].binding if len(self.alternatives) == 1 else None
        return binding.declared if binding else None

    def matches(self, value: object, /) -> bool:
        """Whether `value` matches. Where it cannot tell, a guard says yes and `RunsOnly` no."""
        for alternative in self.alternatives:  # noqa: SIM110  A generator would double the cost.
            if alternative.test(value, value) >= LEANS_YES:
                return True
        return False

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

    def __and__(self, other: object) -> Matcher:
        from hooktypes.matching.combining import intersection

        more = alternatives_of(other)
        return NotImplemented if more is None else joined(intersection(self.alternatives, more))

    def __rand__(self, other: object) -> Matcher:
        more = alternatives_of(other)
        return NotImplemented if more is None else joined(more) & self

    def __invert__(self) -> Matcher:
        from hooktypes.matching.combining import complement

        return joined(complement(self.alternatives))

    def __bool__(self) -> bool:
        if any(each.node.conditions for each in self.alternatives):
            raise TypeError(
                f"`and`, `or` and `not` would drop a matcher; join {self!r} with &, | or ~"
            )
        return True

    def _key(self) -> tuple[object, ...]:
        return (frozenset(self.alternatives),)

    def __reduce__(self) -> tuple[object, ...]:
        return joined, (self.alternatives,)

    def __repr__(self) -> str:
        return " | ".join(map(repr, self.alternatives))


def _bound_alternatives(mapping: Mapping[str, object], of: object) -> tuple[Alternative, ...]:
    node = parse(mapping)
    if of is None:
        return (Alternative(None, node),)
    if classes := event_classes(of):
        return tuple(each for cls in classes for each in cls.where(mapping).alternatives)
    from hooktypes.matching.own_types import TypeBinding

    return (Alternative(None, node, TypeBinding(of, node)),)


def event_classes(operand: object) -> tuple[Any, ...]:
    """An event class, or the members of a union of them; nothing for anything else."""
    is_union = not isinstance(operand, GenericAlias) and hasattr(operand, "__args__")
    members: tuple[object, ...] = getattr(operand, "__args__", ()) if is_union else (operand,)
    return members if all(map(pattern_of, members)) else ()


def joined(alternatives: Iterable[Alternative]) -> Matcher:
    """The matcher that has these alternatives."""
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
    return tuple(one for cls in event_classes(operand) for one in cls.where().alternatives) or None
