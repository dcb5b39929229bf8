"""Read-only views of JSON. A part is wrapped when it is read, and never copied."""

from __future__ import annotations

from collections.abc import Mapping

from hooktypes.matching.values import JsonView, Unchecked, put
from hooktypes.matching.values import data_of as data_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, NoReturn, Self, TypeVar

    JsonObject = dict[str, Any]
    View = TypeVar("View", bound="Frozen")


class Frozen(JsonView):
    """A JSON object that is read by attribute or by key, and frozen to every depth."""

    # True for a result that is no object in JSON, and is held under the key "value".
    _boxed = False

    def __getitem__(self, key: str) -> Any:
        return freeze(self._data[key])

    def __getattr__(self, name: str) -> Any:
        if name in ("_data", "_layout") or name.startswith("__"):
            raise AttributeError(name)
        # Remembered on the instance, where the next read finds it without coming here.
        value = self.__dict__[name] = self._attribute(name)
        return value

    def _attribute(self, name: str) -> Any:
        for key in (name, name.removesuffix("_")):
            if key in self._data:
                return self[key]
        from hooktypes.matching.suggest import hint

        advice = hint(name, self._known_names())
        raise AttributeError(f"{type(self).__name__} has no field {name!r}.{advice}")

    def _known_names(self) -> list[str]:
        return list(self._data)

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        advice = f"; with_({name}=...) makes a changed copy" if hasattr(type(self), "with_") else ""
        raise AttributeError(f"{type(self).__name__} is read-only{advice}")

    __delattr__ = __setattr__

    def __contains__(self, key: object) -> bool:
        return key in self._data

    def __iter__(self) -> Iterator[str]:
        return iter(self._data)

    def __len__(self) -> int:
        return len(self._data)

    def __eq__(self, other: object) -> bool:
        return self._data == (data_of(other) if isinstance(other, JsonView) else other)

    def __hash__(self) -> int:
        return hash(frozenset(self._data))

    def __dir__(self) -> list[str]:
        return [*object.__dir__(self), *self._known_names()]

    def __repr__(self) -> str:
        fields = ", ".join(f"{key}={value!r}" for key, value in self._data.items())
        return f"{type(self).__name__}({fields})"

    def __copy__(self, memo: object = None) -> Self:
        return self

    __deepcopy__ = __copy__

    keys, items, values, get = Mapping.keys, Mapping.items, Mapping.values, Mapping.get


Mapping.register(Frozen)


def view_of(cls: type[View], data: JsonObject) -> View:
    """An instance of `cls` that stands for `data`, which is neither checked nor copied."""
    view = object.__new__(cls)
    put(view, "_data", data)
    return view


def freeze(value: Any) -> Any:
    """A read-only view of plain JSON."""
    if isinstance(value, dict):
        return view_of(Frozen, value)
    return tuple(map(freeze, value)) if isinstance(value, list) else value


def thaw(value: Any, copy: bool = False) -> Any:
    """Plain JSON from whatever a hook handed over. Views lend their data unless `copy`."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, JsonView):
        return thaw(data_of(value), copy) if copy else data_of(value)
    if isinstance(value, list | tuple):
        return [thaw(item, copy) for item in value]
    if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
        return {key: thaw(value[key], copy) for key in value}
    if isinstance(value, Unchecked):
        return thaw(value.value, copy)
    # NaN fails this comparison too.
    if isinstance(value, float) and abs(value) < float("inf"):
        return value
    from hooktypes.matching.errors import brief

    raise TypeError(
        f"{brief(value)} is not JSON; use strings, finite numbers, booleans, None, lists "
        "and mappings with string keys"
    )


def to_wire(value: object, /) -> Any:
    """A plain JSON copy of an event, a result or any part of one."""
    plain = thaw(value, copy=True)
    return plain["value"] if getattr(type(value), "_boxed", False) else plain


def changed_keys(old: JsonObject, new: JsonObject) -> list[str]:
    """The keys that were added, removed or given another value."""
    keys = {**old, **new}
    return [key for key in keys if key not in old or key not in new or differ(old[key], new[key])]


def differ(was: Any, now: Any) -> bool:
    """Whether two values differ as JSON, in which 1 is not True."""
    if was is now:
        return False
    if type(was) is dict and type(now) is dict:
        return bool(changed_keys(was, now))
    if type(was) is list and type(now) is list:
        return len(was) != len(now) or any(map(differ, was, now))
    return bool(was != now) or (type(was) is bool) != (type(now) is bool)
