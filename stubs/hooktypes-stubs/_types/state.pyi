from collections.abc import Callable
from typing import Final, Generic, TypeAlias, TypeVar, overload

from hooktypes._types.api import Api

_T = TypeVar("_T")
_T_co = TypeVar("_T_co", covariant=True)
_A = TypeVar("_A")
_B = TypeVar("_B")
_C = TypeVar("_C")
_D = TypeVar("_D")

class _Readable(Generic[_T_co]):
    _value: Final[_T_co]

class Atom(_Readable[_T]):
    """One named, typed value of a plugin's state, which lasts for the session.

    `Atom[int]("count", 0)` is the plugin's own, and `"plugin.key"` names its owner. Under another
    `shape` tag a stored value reads as absent. A `keyed` atom has a value for each id.
    """

    name: Final[str]
    shape: Final[str | None]
    initial: _T
    keyed: Final[bool]
    def __init__(
        self, name: str, initial: _T, *, shape: str | None = None, keyed: bool = False
    ) -> None: ...
    def member(self, id: str, /) -> AtomMember[_T]:
        """The value of a keyed atom under one id, to give to `read`, `update` or `derive`."""

class AtomMember(_Readable[_T]):
    """The value of a keyed atom under one id."""

    atom: Atom[_T]
    id: Final[str]

class Derived(_Readable[_T_co]):
    """A value computed from atoms each time it is read."""

_Four: TypeAlias = tuple[_Readable[_A], _Readable[_B], _Readable[_C], _Readable[_D]]

# One overload for each number of sources, so that `compute` gets their types.
@overload
def derive(sources: tuple[_Readable[_A]], compute: Callable[[_A], _T], /) -> Derived[_T]:
    """A value that `compute` makes from the values of the `sources`, each time it is read."""

@overload
def derive(
    sources: tuple[_Readable[_A], _Readable[_B]], compute: Callable[[_A, _B], _T], /
) -> Derived[_T]: ...
@overload
def derive(
    sources: tuple[_Readable[_A], _Readable[_B], _Readable[_C]],
    compute: Callable[[_A, _B, _C], _T],
    /,
) -> Derived[_T]: ...
@overload
def derive(
    sources: _Four[_A, _B, _C, _D], compute: Callable[[_A, _B, _C, _D], _T], /
) -> Derived[_T]: ...
@overload
def derive(sources: list[_Readable[_A]], compute: Callable[..., _T], /) -> Derived[_T]: ...
async def read(api: Api, source: _Readable[_T], /) -> _T:
    """A copy of the value: the initial one while nothing is stored."""

async def update(api: Api, atom: Atom[_T] | AtomMember[_T], change: Callable[[_T], _T], /) -> _T:
    """Stores `change(value)`, and runs `change` again if another update came between."""
