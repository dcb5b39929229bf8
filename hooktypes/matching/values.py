"""Bases for the toolkit's immutable objects, and for its views of JSON."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    # What `json.loads` gives. Spelling out the union would force a cast at every read.
    Json = Any

put = object.__setattr__


class Immutable:
    """Equal and hashed by `_key()`; constructors set attributes with `put`."""

    __slots__ = ()

    def _key(self) -> tuple[object, ...]:
        """The constructor's arguments."""
        raise NotImplementedError

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} is immutable")

    __delattr__ = __setattr__

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self._key()))})"

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), self._key()


class Unchecked(Immutable):
    """Marks a name or value that is newer than the catalogue, so that it is not refused."""

    __slots__ = ("value",)
    value: Any

    def __init__(self, value: object) -> None:
        put(self, "value", value)

    def _key(self) -> tuple[object, ...]:
        return (self.value,)


class JsonView:
    """An object that stands for the JSON object in `_data`, which nobody may change.

    The class of an event also has a `_pattern`, and a classic event may have an `_envelope`. The
    names are private because every public attribute of a view is a field of its JSON.
    """

    __slots__ = ("_data",)
    _data: dict[str, Json]


def data_of(view: JsonView) -> dict[str, Json]:
    """The JSON object behind a view. The caller must not change it."""
    return view._data


def envelope_of(view: JsonView) -> dict[str, Json] | None:
    """What the classic wire carried beside a tool call, if the view is such an event."""
    return getattr(view, "_envelope", None)


def pattern_of(cls: object) -> str | None:
    """The name or glob that an event class stands for; None for anything else."""
    is_view = isinstance(cls, type) and issubclass(cls, JsonView)
    return getattr(cls, "_pattern", None) if is_view else None
