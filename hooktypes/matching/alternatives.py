"""One side of a `|` between matchers."""

from __future__ import annotations

from hooktypes.matching.values import Immutable, pattern_of, put

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hooktypes.matching.nodes import Object


class Alternative(Immutable):
    """A tree, and the event class that it was written for (as in `Bash.where`), if any."""

    __slots__ = ("node", "owner")
    owner: type | None
    node: Object

    def __init__(self, owner: type | None, node: Object) -> None:
        put(self, "owner", owner)
        put(self, "node", node)

    def _key(self) -> tuple[object, ...]:
        return self.owner, self.node

    def takes(self, value: object) -> bool:
        """False for an event of another class. Plain JSON does not say which event it is."""
        return self.owner is None or isinstance(value, self.owner) or not pattern_of(type(value))

    def __repr__(self) -> str:
        parts = list(map(repr, self.node.conditions))
        if self.owner or self.node.fields or not parts:
            maker = f"{self.owner.__name__}.where" if self.owner else "Matcher"
            parts.insert(0, f"{maker}({self.node.written()!r})")
        return " and ".join(parts)
