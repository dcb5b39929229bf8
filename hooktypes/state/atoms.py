"""Atoms: named, typed values that a plugin keeps for a session."""

from __future__ import annotations

import sys
from types import GenericAlias

from hooktypes.events.frozen import thaw

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from hooktypes.narrowing.schema import Schema


class Atom:
    """`Atom[int]("count", 0)` is the plugin's own; `"plugin.key"` names its owner."""

    __class_getitem__: Any = classmethod(GenericAlias)

    def __init__(self, name: str, initial: object, *, shape: str | None = None) -> None:
        owner, _, self.key = name.rpartition(".")
        if not self.key or not all(c.isascii() and (c.isalnum() or c in "_-") for c in self.key):
            raise ValueError(f"{name!r} is no atom name; write 'key' or 'plugin.key'")
        self.name, self.plugin, self.shape = name, owner or None, shape
        self.initial = thaw(initial, copy=True)
        frame = sys._getframe(1)
        self._scope, self._place = frame.f_globals, f"{frame.f_code.co_filename}:{frame.f_lineno}"
        self._known_schema: Schema | None = None

    @property
    def _schema(self) -> Schema:
        """The JSON Schema of `T`, worked out on first use because that imports `typing`."""
        if self._known_schema is None:
            from hooktypes.state.declared_type import schema_of

            self._known_schema = schema_of(self)
        return self._known_schema

    def _ref(self, api: Any) -> dict[str, str]:
        return {"plugin": self.plugin or api.plugin.name, "key": self.key}

    async def _load(self, api: Any) -> tuple[Any, int]:
        stored = thaw(await api.state.get(self._ref(api)), copy=True)
        found = stored
        if self.shape is not None:
            tagged = stored.get("value")
            is_ours = isinstance(tagged, dict) and tagged.get("shape") == self.shape
            found = tagged if is_ours else {}
        value = found["value"] if "value" in found else thaw(self.initial, copy=True)
        return value, stored["version"]

    def __repr__(self) -> str:
        return f"Atom({self.name!r}, {self.initial!r})"


class Derived:
    """A value computed from atoms each time it is read."""

    __class_getitem__: Any = classmethod(GenericAlias)

    def __init__(self, sources: tuple[Atom | Derived, ...], compute: Callable[..., Any]) -> None:
        self._sources, self._compute = sources, compute


def derive(sources: tuple[Atom | Derived, ...], compute: Callable[..., Any], /) -> Derived:
    """`derive((a, b), lambda a, b: a + b)`."""
    return Derived(tuple(sources), compute)


async def read(api: Any, source: Atom | Derived, /) -> Any:
    """A copy of the value: the initial one while nothing is stored."""
    if isinstance(source, Derived):
        return source._compute(*[await read(api, each) for each in source._sources])
    return (await source._load(api))[0]


async def update(api: Any, atom: Atom, change: Callable[[Any], Any], /) -> Any:
    """Stores `change(value)`, and runs `change` again if another update came between."""
    from hooktypes.state.declared_type import check_value

    while True:
        value, version = await atom._load(api)
        changed = thaw(change(value), copy=True)
        check_value(atom, changed)
        stored = changed if atom.shape is None else {"shape": atom.shape, "value": changed}
        if (await api.state.set(atom._ref(api), stored, {"ifVersion": version}))["isSet"]:
            return changed
