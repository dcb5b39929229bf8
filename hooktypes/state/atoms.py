"""Atoms: named, typed values that a plugin keeps for a session."""

from __future__ import annotations

import sys
from types import GenericAlias
from weakref import WeakSet

from hooktypes.events.frozen import thaw

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Protocol

    from hooktypes.matching.values import Json
    from hooktypes.schemas.schema import Schema

    class Named(Protocol):
        name: str

    class StateCalls(Protocol):
        async def get(self, ref: dict[str, str], /) -> Json: ...
        async def set(self, ref: dict[str, str], value: Json, options: Json, /) -> Json: ...

    class StateApi(Protocol):
        """The part of a hook's `api` that atoms use."""

        plugin: Named
        state: StateCalls


_alive: WeakSet[Atom] = WeakSet()


def atoms_alive() -> list[Atom]:
    """Every atom in the process, wherever it is kept, in order of name."""
    return sorted(_alive, key=lambda atom: (atom.name, atom.place))


class AtomTypeError(TypeError):
    """An atom's type is not JSON, or a value does not fit it. `place` declares the atom."""

    def __init__(self, place: str, cause: str) -> None:
        super().__init__(place, cause)
        self.place, self.cause = place, cause

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


class Atom:
    """`Atom[int]("count", 0)` is the plugin's own; `"plugin.key"` names its owner.

    With `keyed=True` it holds one value for each id, which `member` selects.
    """

    __class_getitem__: object = classmethod(GenericAlias)

    def __init__(
        self, name: str, initial: object, *, shape: str | None = None, keyed: bool = False
    ) -> None:
        owner, _, self.key = name.rpartition(".")
        if not self.key or not all(c.isascii() and (c.isalnum() or c in "_-") for c in self.key):
            raise ValueError(f"{name!r} is no atom name; write 'key' or 'plugin.key'")
        self.name, self.plugin, self.shape, self.keyed = name, owner or None, shape, keyed
        self.initial = thaw(initial, copy=True)
        frame = sys._getframe(1)
        self.place = f"{frame.f_code.co_filename}:{frame.f_lineno}"
        self._module = frame.f_globals
        self._known_schema: Schema | None = None
        _alive.add(self)

    def member(self, id: str, /) -> AtomMember:
        """The value of a keyed atom under one id, to give to `read`, `update` or `derive`."""
        if not self.keyed:
            raise TypeError(f"atom {self.name!r} has no members; declare it with keyed=True")
        if not isinstance(id, str):
            raise TypeError(f"atom {self.name!r}: an id is a string, not {id!r}")
        if "\0" in id:
            raise ValueError(f"atom {self.name!r}: the engine takes no id with a NUL character")
        return AtomMember(self, id)

    @property
    def schema(self) -> Schema:
        """The JSON Schema of `T`. An annotation may name a later class, so it is read late."""
        if self._known_schema is None:
            from hooktypes.state.declared_type import declared_schema

            try:
                self._known_schema = declared_schema(self, self._module, self.initial)
            except (TypeError, NameError) as error:
                raise AtomTypeError(self.place, f"atom {self.name!r}: {error}") from None
        return self._known_schema

    def check(self, value: object) -> None:
        """Raises AtomTypeError unless a JSON value fits `T`."""
        # A counter or a flag is the common case, and needs no schema.
        written = getattr(getattr(self, "__orig_class__", None), "__args__", None)
        if type(value) in (int, float, str, bool) and written == (type(value),):
            return
        from hooktypes.state.declared_type import why_unfit

        if cause := why_unfit(self.schema, value):
            raise AtomTypeError(self.place, f"atom {self.name!r}: {cause}")

    def with_floats_as(self, kind: type[float], value: Json) -> Json:
        """The value with each whole number that `T` declares a float made an int, or a float.

        It is stored as an int, which JavaScript keeps and which a plugin in TypeScript can read.
        """
        written = getattr(getattr(self, "__orig_class__", None), "__args__", None)
        if written in ((int,), (str,), (bool,)):
            return value
        from hooktypes.state.declared_type import with_floats_as

        return with_floats_as(kind, self.schema, value)

    def __repr__(self) -> str:
        return f"Atom({self.name!r}, {self.initial!r})"


class AtomMember:
    """One value of a keyed atom."""

    __class_getitem__: object = classmethod(GenericAlias)

    def __init__(self, atom: Atom, id: str) -> None:
        self.atom, self.id = atom, id

    def __repr__(self) -> str:
        return f"{self.atom!r}.member({self.id!r})"


class Derived:
    """A value computed from atoms each time it is read."""

    __class_getitem__: object = classmethod(GenericAlias)

    def __init__(self, sources: tuple[Source, ...], compute: Callable[..., Any]) -> None:
        self.sources, self.compute = sources, compute


Source = Atom | AtomMember | Derived


def derive(sources: tuple[Source, ...], compute: Callable[..., Any], /) -> Derived:
    """`derive((a, b), lambda a, b: a + b)`."""
    return Derived(tuple(sources), compute)


async def read(api: StateApi, source: Source, /) -> Any:
    """A copy of the value: the initial one while nothing is stored."""
    if isinstance(source, Derived):
        return source.compute(*[await read(api, each) for each in source.sources])
    return (await _load(api, *_locate(api, source)))[0]


async def update(api: StateApi, atom: Atom | AtomMember, change: Callable[[Json], Json], /) -> Json:
    """Stores `change(value)`, and runs `change` again if another update came between."""
    atom, ref = _locate(api, atom)
    while True:
        value, version = await _load(api, atom, ref)
        changed = thaw(change(value), copy=True)
        atom.check(changed)
        plain = atom.with_floats_as(int, changed)
        stored = plain if atom.shape is None else {"shape": atom.shape, "value": plain}
        if (await api.state.set(ref, stored, {"ifVersion": version}))["isSet"]:
            return changed


def _locate(api: StateApi, target: Atom | AtomMember) -> tuple[Atom, dict[str, str]]:
    """The atom, and the reference to its value that `api.state` takes."""
    atom = target.atom if isinstance(target, AtomMember) else target
    if not isinstance(atom, Atom):
        raise TypeError(f"wanted an atom or one of its members, not a {type(atom).__name__}")
    ref = {"plugin": atom.plugin or api.plugin.name, "key": atom.key}
    if isinstance(target, AtomMember):
        ref["id"] = target.id
    elif atom.keyed:
        raise TypeError(f"atom {atom.name!r} holds a value for each id; pick one with .member(id)")
    return atom, ref


async def _load(api: StateApi, atom: Atom, ref: dict[str, str]) -> tuple[Json, int]:
    """The value and its version. A value of another shape reads as the initial one."""
    stored = found = thaw(await api.state.get(ref), copy=True)
    if atom.shape is not None:
        tagged = stored.get("value")
        found = tagged if isinstance(tagged, dict) and tagged.get("shape") == atom.shape else {}
    if "value" not in found:
        return thaw(atom.initial, copy=True), stored["version"]
    return atom.with_floats_as(float, found["value"]), stored["version"]
