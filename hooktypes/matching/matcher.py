"""`Matcher`: a partial of a JSON object, or several joined by `|`."""

from __future__ import annotations

from hooktypes.matching import nodes
from hooktypes.matching.values import Immutable, put

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

    from hooktypes.matching.explain import Explanation
    from hooktypes.matching.nodes import Node

    # The event class that a tree was written for (`Bash.where`), if any, and the tree.
    Alternative = tuple[Any, Node]


class _CompiledOnFirstUse:
    """Leaves the specialised function on the instance, so that a call reaches it directly."""

    def __get__(self, matcher: Matcher | None, owner: object = None) -> Callable[..., bool]:
        if matcher is None:
            return lambda self, value, /: bool(self.matches(value))
        from hooktypes.matching.compiler import compile_alternatives

        function = compile_alternatives(matcher._alternatives)
        put(matcher, "matches", function)
        return function


class Matcher(Immutable):
    """Tests JSON values as the engine tests `e`, and refuses what the engine refuses."""

    _alternatives: tuple[Alternative, ...]
    matches = _CompiledOnFirstUse()
    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(self, mapping: Mapping[str, object]) -> None:
        put(self, "_alternatives", ((None, nodes.parse(mapping)),))

    def explain(self, value: object, /) -> Explanation:
        """Why `value` does or does not match."""
        from hooktypes.matching.explain import explain

        return explain(self._alternatives, value)

    def __or__(self, other: object) -> Matcher:
        more = alternatives_of(other)
        return NotImplemented if more is None else joined(self._alternatives + more)

    def __ror__(self, other: object) -> Matcher:
        more = alternatives_of(other)
        return NotImplemented if more is None else joined(more + self._alternatives)

    def _key(self) -> tuple[object, ...]:
        return (frozenset((owner, _unordered(node)) for owner, node in self._alternatives),)

    def __reduce__(self) -> tuple[object, ...]:
        return joined, (self._alternatives,)

    def __repr__(self) -> str:
        return " | ".join(
            f"{f'{owner.__name__}.where' if owner else 'Matcher'}({nodes.unparse(node)!r})"
            for owner, node in self._alternatives
        )


def joined(alternatives: tuple[Alternative, ...]) -> Matcher:
    matcher = object.__new__(Matcher)
    put(matcher, "_alternatives", tuple(dict.fromkeys(alternatives)))
    return matcher


def trees_of(matcher: Matcher | Mapping[str, object]) -> list[Node]:
    """The tree of each alternative of a matcher, or of a mapping that spells one."""
    parsed = matcher if isinstance(matcher, Matcher) else Matcher(matcher)
    return [node for _, node in parsed._alternatives]


def alternatives_of(operand: Any) -> tuple[Alternative, ...] | None:
    """Reads a matcher, an event class or a union of event classes."""
    if isinstance(operand, Matcher):
        return operand._alternatives
    owners = getattr(operand, "__args__", (operand,))
    if all(isinstance(owner, type) and hasattr(owner, "_pattern") for owner in owners):
        return tuple(each for owner in owners for each in owner.where()._alternatives)
    return None


def _unordered(node: Node) -> object:
    kind, payload = node
    if kind == nodes.OBJECT:
        return kind, frozenset((key, _unordered(field)) for key, field in payload)
    if kind == nodes.ANY_OF:
        return kind, frozenset(map(_unordered, payload))
    return (kind, _unordered(payload)) if kind == nodes.UNCHECKED else node
