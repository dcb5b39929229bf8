"""One side of a `|` between matchers."""

from __future__ import annotations

from collections.abc import Mapping

from hooktypes.matching.nodes import fields_of
from hooktypes.matching.values import Immutable, pattern_of, put

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hooktypes.matching.nodes import Object, Path
    from hooktypes.matching.verdict import Degree

    # Where a value is not of a type, what was wanted there, and what was found.
    Mismatch = tuple[Path, str, str]


class Binding(Immutable):
    """Ties a tree to a user's type. The work is in `own_types`, which is slow to import."""

    __slots__ = ("declared", "name")
    declared: object
    name: str

    def mismatch(self, value: object) -> Mismatch | None:
        """Why a value is not of the type; None if it is."""
        raise NotImplementedError

    def to(self, node: Object) -> Binding:
        """The binding of another tree to the same type."""
        raise NotImplementedError


class Alternative(Immutable):
    """A tree, with the event class (as in `Bash.where`) or the type that it was written for."""

    __slots__ = ("binding", "node", "owner")
    owner: type | None
    node: Object
    binding: Binding | None

    def __init__(self, owner: type | None, node: Object, binding: Binding | None = None) -> None:
        put(self, "owner", owner)
        put(self, "node", node)
        put(self, "binding", binding)

    def _key(self) -> tuple[object, ...]:
        return self.owner, self.node, self.binding

    def test(self, value: object, root: object) -> Degree:
        """Whether the tree matches a value of the right class or type."""
        if type(value) is dict and self.binding is None:
            return self.node.test_one(value, root)
        degree = self.node.test(value, root)
        return False if not degree or self.mismatch(value) else degree

    def mismatch(self, value: object) -> Mismatch | None:
        """Why a value is of the wrong class or type; None if it is not."""
        if self.binding is not None:
            return self.binding.mismatch(value)
        # Plain JSON does not say which event it is, so a class can rule out only objects.
        if self.owner is None or type(value) is dict or isinstance(value, self.owner):
            return None
        is_instance = not isinstance(value, Mapping) and fields_of(value) is not None
        is_object = is_instance or pattern_of(type(value))
        return ((), self.owner.__name__, type(value).__name__) if is_object else None

    def __repr__(self) -> str:
        parts = list(map(repr, self.node.conditions))
        if self.owner or self.binding or self.node.fields or not parts:
            maker = f"{self.owner.__name__}.where" if self.owner else "Matcher"
            bound = f", of={self.binding.name}" if self.binding else ""
            parts.insert(0, f"{maker}({self.node.written()!r}{bound})")
        return " & ".join(parts)
