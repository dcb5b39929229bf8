# mypy: disable-error-code="overload-overlap"
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator, Mapping, Sequence
from typing import Any, Final, Literal, Self, TypeAlias, TypeVar, final, overload

from hooktypes._types.base import Gives, Record, Result, Streams
from hooktypes._types.hooks import HookStream, Origin, Tier
from hooktypes._types.matching import Catalog, MatcherError, Unchecked

_R = TypeVar("_R")
_C = TypeVar("_C")
_Calls: TypeAlias = Mapping[str, Callable[..., object]]
# A project's generated `On` and `Options` are subclasses, so the parameters cannot be named.
Register: TypeAlias = Callable[[Any], object] | Callable[[Any, Any], object]
Option: TypeAlias = str | float | bool | Sequence[str]

class EngineError(Exception):
    """The engine refused a call on `api` or `next`, or could not carry it out."""

class RegistrationError(MatcherError):
    """A hook that could never work, refused with the user's file and line."""

class PluginOptions(Mapping[str, Option]):
    """A plugin's options. `hooktypes stubs` writes an `Options` with a field for each."""

    def __getitem__(self, key: str, /) -> Option: ...
    def __iter__(self) -> Iterator[str]: ...
    def __len__(self) -> int: ...

class Budgets:
    """Milliseconds of a hook's own time. `math.inf` turns a bound off."""

    hook_ms: Final[float]
    """For each hook that has no budget of its own."""
    catch_ms: Final[float]
    """For each catch handler."""
    linger_ms: Final[float]
    """How long a hook may run on after its signal aborts, before it is reported."""
    session_end_ms: Final[float]
    """For the whole chain on `session.end`."""
    def __init__(
        self,
        hook_ms: float = 10_000,
        catch_ms: float = 1_000,
        linger_ms: float = 5_000,
        session_end_ms: float = 1_500,
    ) -> None: ...

class Clock:
    """The time that budgets and timers run on."""

@final
class Failure:
    """A hook's failure, as `on_failure` hears of it."""

    plugin: Final[str]
    hook: Final[str]
    place: Final[str]
    event: Final[str]
    stage: Final[Literal["hook", "catch", "lingering"]]
    cause: Final[str]
    error: Final[BaseException | None]
    traceback: Final[str]

class Chain:
    """Holds plugins' hooks, and runs events through them as the engine does."""

    def __init__(
        self,
        *,
        catalog: Catalog | None = None,
        budgets: Budgets | None = None,
        clock: Clock | None = None,
        api: _Calls | None = None,
        on_failure: Callable[[Failure], object] | None = None,
    ) -> None: ...
    def load(
        self,
        register: Register,
        *,
        plugin: str = "plugin",
        tier: Tier = "user",
        options: Mapping[str, object] | None = None,
        manifest: Mapping[str, Any] | None = None,
        root: str | None = None,
    ) -> Self:
        """Adds the hooks that `register` makes, as one plugin. May raise RegistrationError."""

    # An event object knows its result type; plain JSON does not.
    @overload
    def dispatch(
        self,
        name: str | Unchecked,
        e: Gives[_R],
        *,
        core: Callable[[Any], object] | None = None,
        origin: Origin | None = None,
        api: _Calls | None = None,
    ) -> Coroutine[Any, Any, _R]:
        """Runs an event through the hooks. `core` answers beneath them, and `api` serves calls."""

    @overload
    def dispatch(
        self,
        name: str | Unchecked,
        e: Mapping[str, object],
        *,
        core: Callable[[Any], object] | None = None,
        origin: Origin | None = None,
        api: _Calls | None = None,
    ) -> Coroutine[Any, Any, Result]: ...
    @overload
    def stream(
        self,
        name: str | Unchecked,
        e: Streams[_C, _R],
        *,
        core: Callable[[Any], AsyncIterator[object]] | None = None,
        origin: Origin | None = None,
        api: _Calls | None = None,
    ) -> HookStream[_C, _R]:
        """Runs a streaming event through the hooks. `core` is an async generator."""

    @overload
    def stream(
        self,
        name: str | Unchecked,
        e: Mapping[str, object],
        *,
        core: Callable[[Any], AsyncIterator[object]] | None = None,
        origin: Origin | None = None,
        api: _Calls | None = None,
    ) -> HookStream[Record, Result]: ...

def to_wire(value: object, /) -> Any:
    """A plain JSON copy of an event, a result or any part of one."""
