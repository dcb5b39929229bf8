from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from pathlib import Path
from types import GenericAlias, ModuleType
from typing import (
    Any,
    Final,
    Generic,
    Literal,
    ParamSpec,
    Protocol,
    Self,
    TypeAlias,
    TypeVar,
    Unpack,
    overload,
    type_check_only,
)

from typing_extensions import TypedDict

from hooktypes._types.base import Gives
from hooktypes._types.chain import Budgets, Clock, Failure, Register
from hooktypes._types.elements import Element
from hooktypes._types.hooks import Origin, Tier, TraceEntry
from hooktypes._types.matching import Catalog
from hooktypes._types.state import _Readable
from hooktypes.events import UiRender

__all__ = ["Drawing", "Hooks", "ManualClock", "Outcome", "event"]

_P = ParamSpec("_P")
_T = TypeVar("_T")
_R = TypeVar("_R")
_T_co = TypeVar("_T_co", covariant=True)
_R_co = TypeVar("_R_co", covariant=True)
_Call: TypeAlias = tuple[str, tuple[Any, ...]]

# Each event class lists the keywords of `event` as those of a method that exists only in stubs.
@type_check_only
class _Sampled(Protocol[_P, _T_co]):
    def _sample(self, *args: _P.args, **kwargs: _P.kwargs) -> _T_co: ...

@type_check_only
class _Dispatchable(Gives[_R_co], Protocol[_T_co, _R_co]):
    def with_(self) -> _T_co: ...

def event(cls: type[_Sampled[_P, _T]], /, *changes: _P.args, **fields: _P.kwargs) -> _T:
    """An event with these fields, and a default for each other required one.

    A nested object may be a dict with only the fields that matter.
    """

class ManualClock(Clock):
    """Give it to `Chain(clock=…)`, and `advance` it in place of sleeping."""

    def __init__(self) -> None: ...
    def advance(self, ms: float) -> None:
        """Moves the time on, and runs what falls due."""

    def call_later(self, seconds: float, callback: Callable[[], object]) -> object:
        """Calls `callback` once the clock has advanced so far."""

class Outcome(Generic[_T_co, _R_co]):
    """What one dispatch came to."""

    @property
    def result(self) -> _R_co:
        """The answer of the whole chain."""

    @property
    def reached(self) -> _T_co | None:
        """The event as the core last saw it, or None if a hook answered first."""

    @property
    def decision(self) -> Literal["allow", "ask", "deny", "pass"]:
        """What the result decides. Every kind of refusal is "deny", and no verdict is "pass"."""

    @property
    def reason(self) -> str | None:
        """The reason that came with the decision."""

    trace: Final[tuple[TraceEntry, ...]]
    """What each hook did."""
    # A test knows which kind of chunk it expects, and should not have to narrow it.
    chunks: Final[tuple[Any, ...]]
    """What a streaming event yielded."""
    calls: Final[tuple[_Call, ...]]
    """Each use of `api`, as its name and arguments."""
    failures: Final[tuple[Failure, ...]]
    """The hooks that failed. There are none unless the dispatch had `expect_failure=True`."""
    account: Final[str]
    """The event, its trace, and why each hook did or did not match."""
    def __init__(
        self,
        result: _R_co,
        reached: _T_co | None,
        trace: tuple[TraceEntry, ...],
        chunks: tuple[Any, ...],
        calls: tuple[_Call, ...],
        failures: tuple[Failure, ...],
        account: str,
    ) -> None: ...
    def __class_getitem__(cls, item: object, /) -> GenericAlias: ...

@type_check_only
class _Settings(TypedDict, total=False, closed=True):
    core: object
    chunks: Iterable[object]
    origin: Origin | None
    advance: float
    expect_failure: bool

class Drawing:
    """What `Hooks.render` gives. As on a screen, it is drawn again when an atom it read changes."""

    @property
    def outcome(self) -> Outcome[Any, Any]:
        """The latest dispatch of `ui.render`. Its `reached` has the props that the engine got."""

    @property
    def tree(self) -> Element:
        """What the hooks drew. What they left to the engine is an element of type "engine"."""

    @property
    def text(self) -> str:
        """The tree's words, in rows and columns as a terminal has them."""

    def find(self, key: str, /) -> Element | None:
        """The first element with this key."""

    def press(
        self, key: str, /, *, link: str | None = None, **settings: Unpack[_Settings]
    ) -> Outcome[Any, Any]:
        """Presses a Button, or a link in a Markdown. It takes the keywords of `dispatch`."""

    def type(self, key: str, text: str, /, **settings: Unpack[_Settings]) -> Outcome[Any, Any]:
        """Changes the text of an Input, without Enter."""

    def submit(self, key: str, text: str, /, **settings: Unpack[_Settings]) -> Outcome[Any, Any]:
        """Presses Enter in an Input that holds `text`."""

    def select(self, key: str, value: str, /, **settings: Unpack[_Settings]) -> Outcome[Any, Any]:
        """Picks the option of a Select that has this value."""

class Hooks:
    """A chain for one test. A hook that fails makes the dispatch raise AssertionError."""

    clock: ManualClock
    """The time of the test, which moves only when it is advanced."""
    calls: list[_Call]
    """Every use of `api` so far, by hooks, callbacks, timers and tasks."""
    def __init__(
        self,
        *,
        catalog: Catalog | None = None,
        budgets: Budgets | None = None,
        project: str | PathLike[str] | None = None,
    ) -> None: ...
    @property
    def project(self) -> Path:
        """The root for path matchers: as given, or else that of the first module loaded."""

    @project.setter
    def project(self, folder: str | PathLike[str]) -> None: ...
    def load(
        self,
        source: str | PathLike[str] | ModuleType | Register,
        *,
        plugin: str | None = None,
        tier: Tier = "user",
        options: Mapping[str, object] | None = None,
    ) -> Self:
        """Adds a file, a module or a `register` function."""

    def expect(self, table: Mapping[Any, Literal["allow", "ask", "deny", "pass"]], /) -> None:
        """Asserts the decision on each row: `{"git push -f": "deny", "git status": "pass"}`.

        A key is the text of a Bash call in `project`, or an event. Nothing is run. One
        AssertionError lists every row that is wrong.
        """

    def restart(self) -> None:
        """Starts Python afresh, as after a crash of a mod's process.

        Globals, tasks and timers are lost. Atoms and the store stay, and each `session.start` hook
        that sets timers runs again.
        """

    def clear(self) -> None:
        """Does what `/clear` does. Atoms are emptied, and globals, timers and the store stay."""

    def stand_in(self, call: str, answer: object = None) -> Self:
        """Answers `api.<call>` with a value, or with a function of the call's arguments.

        What the function raises reaches the hook as an EngineError.
        """

    @overload
    def dispatch(
        self, e: _Dispatchable[_T, _R], /, **settings: Unpack[_Settings]
    ) -> Outcome[_T, _R]:
        """Runs an event, or a classic payload as the engine sends it, through the hooks.

        `core` is the result from beneath, or a function that gives it, and `chunks` are a
        stream's. `advance` moves the clock by that many milliseconds while the hooks wait.
        """

    @overload
    def dispatch(
        self, e: Mapping[str, object], /, **settings: Unpack[_Settings]
    ) -> Outcome[Any, Any]: ...
    @overload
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
    ) -> Outcome[_T, _R]:
        """`dispatch` for async tests."""

    @overload
    async def adispatch(
        self,
        e: Mapping[str, object],
        /,
        *,
        core: object = None,
        chunks: Iterable[object] = (),
        origin: Origin | None = None,
        advance: float = 0,
        expect_failure: bool = False,
    ) -> Outcome[Any, Any]: ...
    def render(self, component: type[UiRender], /, **fields: object) -> Drawing:
        """Draws a component of `ui_render`, with these fields and a default for each other."""

    async def aadvance(self, ms: float, /) -> None:
        """`clock.advance` for async tests: it runs each timer at its own time."""

    def close(self) -> None:
        """Cancels the tasks that hooks have left running. The `hooks` fixture does this itself."""

    def read(self, source: _Readable[_T], /, plugin: str | None = None) -> _T:
        """The value that the hooks would read now; `plugin` is by default the last one loaded."""
