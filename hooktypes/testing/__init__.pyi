from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from types import GenericAlias, ModuleType
from typing import (
    Any,
    Final,
    Generic,
    ParamSpec,
    Protocol,
    Self,
    TypedDict,
    TypeVar,
    Unpack,
    type_check_only,
)

from hooktypes._types.base import Gives, Record
from hooktypes._types.chain import Budgets, Clock, Failure, Register
from hooktypes._types.hooks import Origin, Tier, TraceEntry
from hooktypes._types.matching import Catalog
from hooktypes._types.state import _Readable

__all__ = ["Hooks", "ManualClock", "Outcome", "event"]

_P = ParamSpec("_P")
_T = TypeVar("_T")
_T_co = TypeVar("_T_co", covariant=True)
_R_co = TypeVar("_R_co", covariant=True)

# Each event class lists the keywords of `event` as those of a method that exists only in stubs.
@type_check_only
class _Sampled(Protocol[_P, _T_co]):
    def _sample(self, *args: _P.args, **kwargs: _P.kwargs) -> _T_co: ...

@type_check_only
class _Dispatchable(Gives[_R_co], Protocol[_T_co, _R_co]):
    def with_(self) -> _T_co: ...

def event(cls: type[_Sampled[_P, _T]], /, *changes: _P.args, **fields: _P.kwargs) -> _T:
    """An event with these fields, and a default for each other required one."""

class ManualClock(Clock):
    """Give it to `Chain(clock=…)`, and `advance` it in place of sleeping."""

    def __init__(self) -> None: ...
    def advance(self, ms: float) -> None: ...
    def call_later(self, seconds: float, callback: Callable[[], object]) -> object: ...

class Outcome(Generic[_T_co, _R_co]):
    """`reached` is the event as the core last saw it, and `calls` each use of `api`."""

    @property
    def result(self) -> _R_co: ...
    @property
    def reached(self) -> _T_co | None: ...
    trace: Final[tuple[TraceEntry, ...]]
    chunks: Final[tuple[Record, ...]]
    calls: Final[tuple[tuple[str, tuple[Any, ...]], ...]]
    failures: Final[tuple[Failure, ...]]
    account: Final[str]
    def __init__(
        self,
        result: _R_co,
        reached: _T_co | None,
        trace: tuple[TraceEntry, ...],
        chunks: tuple[Record, ...],
        calls: tuple[tuple[str, tuple[Any, ...]], ...],
        failures: tuple[Failure, ...],
        account: str,
    ) -> None: ...
    def __class_getitem__(cls, item: object, /) -> GenericAlias: ...

@type_check_only
class _Settings(TypedDict, total=False):
    core: object
    chunks: Iterable[object]
    origin: Origin | None
    advance: float
    expect_failure: bool

_R = TypeVar("_R")

class Hooks:
    """A chain for one test. A hook that fails makes the dispatch raise AssertionError."""

    clock: ManualClock
    def __init__(
        self, *, catalog: Catalog | None = None, budgets: Budgets | None = None
    ) -> None: ...
    def load(
        self,
        source: str | PathLike[str] | ModuleType | Register,
        *,
        plugin: str | None = None,
        tier: Tier = "user",
        options: Mapping[str, object] | None = None,
    ) -> Self: ...
    def stand_in(self, call: str, answer: object = None) -> Self: ...
    def dispatch(
        self, e: _Dispatchable[_T, _R], /, **settings: Unpack[_Settings]
    ) -> Outcome[_T, _R]: ...
    async def adispatch(
        self,
        e: _Dispatchable[_T, _R],
        /,
        *,
        core: object = None,
        chunks: Iterable[object] = (),
        origin: Origin | None = None,
        advance: float = 0,
        expect_failure: bool = False,
    ) -> Outcome[_T, _R]: ...
    def read(self, source: _Readable[_T], /, plugin: str | None = None) -> _T: ...
