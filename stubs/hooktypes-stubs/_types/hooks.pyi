# mypy: disable-error-code="misc, overload-overlap"
# `next`, and the decorators that `on` gives.
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import (
    Any,
    Final,
    Generic,
    Literal,
    Protocol,
    Self,
    TypeAlias,
    TypeGuard,
    TypeVarTuple,
    final,
    overload,
)

from typing_extensions import TypeForm, TypeVar

from hooktypes._types.api import Api
from hooktypes._types.base import (
    Alone,
    Answer,
    AnswerOfOne,
    AnyMatcher,
    Event,
    EventThatCanAsk,
    EventThatCanBeAllowed,
    EventThatCanBeRefused,
    Heard,
    Result,
    Streaming,
    Streams,
    SuchAs,
)
from hooktypes._types.matching import Matcher, Pattern, Unchecked
from hooktypes._types.names import AllOrNegation, NameOrGlob

_E = TypeVar("_E")
_N = TypeVar("_N")
_F = TypeVar("_F")
_C = TypeVar("_C")
_R = TypeVar("_R")
_V = TypeVar("_V")
_Received_co = TypeVar("_Received_co", covariant=True, default=Event)
_Before = TypeVarTuple("_Before")
_E_co = TypeVar("_E_co", covariant=True)
_C_co = TypeVar("_C_co", covariant=True)
_R_co = TypeVar("_R_co", covariant=True)

Tier: TypeAlias = Literal["prepend", "user", "append", "builtin", "core"]
_TargetTier: TypeAlias = Literal["user", "append", "builtin", "core"]
_Outcome: TypeAlias = Literal[
    "returned", "passed", "skipped", "kept", "expired", "caught", "rejected"
]

class Origin:
    """Who raised a dispatch: a plugin and its tier, or by default the engine."""

    plugin: Final[str]
    tier: Final[Tier]
    def __init__(self, plugin: str = "engine", tier: Tier = "core") -> None: ...

class TraceEntry(Generic[_Received_co]):
    """What one hook, or the core, did in a dispatch."""

    index: Final[int]
    """Its position in the chain."""
    plugin: Final[str]
    tier: Final[Tier]
    event: Final[str]
    outcome: Final[_Outcome]
    """How it ended. "passed" is a hook that gave back what `next` gave it."""
    reason: Final[str | None]
    """Why it failed or was bypassed."""
    ms: Final[float]
    """Its own time, without what it spent waiting for `next` and `api`."""
    chunks: Final[int | None]
    """How many chunks it yielded, on a streaming event."""
    received: Final[_Received_co]
    """The event as it reached this hook."""
    returned: Final[Result | None]

@final
class NextBudget:
    """The time that a hook has, in milliseconds."""

    ms: Final[float]
    remaining_ms: Final[float]

@final
class HookFailure:
    """Why a hook failed, as its catch handler hears it."""

    kind: Final[Literal["throw", "timeout"]]
    message: Final[str | None]
    budget: Final[float]

@final
class Signal:
    """Aborts on interruption, when a hook above settles first, or when the budget ends."""

    aborted: Final[bool]
    reason: Final[str | None]
    def on_abort(self, callback: Callable[[], object], /) -> None:
        """Calls `callback` when the signal aborts."""

    async def wait(self) -> None:
        """Returns once the signal has aborted."""

# The result and chunk types are read off the event class, through these protocols on `self`.
class _Of(Protocol[_E_co]):
    @property
    def _event(self) -> _E_co: ...

class _Hears(Protocol[_R_co]):
    @property
    def _heard(self) -> Heard[_R_co]: ...

class _Suggests(Protocol[_R_co]):
    @property
    def _such_as(self) -> _R_co: ...

class HooksOwnEvent(Protocol[_E_co, _R_co, _N]):
    """An event that the hook hears. The result is read off it, and so follows any narrowing."""

    @property
    def _itself(self) -> _E_co: ...
    @property
    def _pending(self) -> _R_co: ...
    # With this, mypy takes the events of a union one by one, and does not join their results.
    @property
    def _apart(self) -> Alone[_N]: ...

class CallOfOneTool(Protocol[_E_co, _R]):
    """An event whose tool is known, and so too the type of its input and output."""

    @property
    def _itself(self) -> _E_co: ...
    @property
    def _pending_alone(self) -> Alone[_R]: ...

class _Streaming(Protocol[_C, _R]):
    @property
    def _event(self) -> Streams[_C, _R]: ...

class _Link(Generic[_E_co]):
    _event: Final[_E_co]
    @property
    def event(self: _Of[_Hears[_R]]) -> _R:
        """The name of the event, such as "classic.PreToolUse"."""

    @property
    def origin(self) -> Origin:
        """Who raised this dispatch."""

    @property
    def signal(self) -> Signal:
        """Tells the hook that its answer is no longer wanted."""

    @property
    def trace(self) -> tuple[TraceEntry[_E_co], ...]:
        """What each hook beneath did in the latest call of `next`, nearest first."""

    @property
    def budget(self) -> NextBudget:
        """The time that this hook has, and what is left of it."""

    # TypeIs would be sound for a bare class, but pyrefly cannot mix it with TypeGuard.
    @overload
    def is_(self, e: object, pattern: Matcher[_F], /) -> TypeGuard[_F]:
        """Whether the event matches. It narrows `e`."""

    # Before TypeForm, which takes strings too. `hooktypes stubs` makes these narrow.
    @overload
    def is_(self, e: object, pattern: NameOrGlob, /) -> bool:
        """Whether a name or a glob selects this event."""

    @overload
    def is_(self, e: object, pattern: AllOrNegation | Pattern | Unchecked, /) -> bool:
        """Whether a negation or a `Pattern` selects this event."""

    @overload
    def is_(self, e: object, pattern: TypeForm[_F], /) -> TypeGuard[_F]:
        """Whether the event is of this class, or of one of these. It narrows `e`."""

class Failed:
    @property
    def error(self) -> HookFailure:
        """Why the hook failed."""

    @property
    def called(self) -> bool:
        """Whether the hook had called `next`. If so, calling it again only repeats the result."""

class Next(_Link[_E_co]):
    """The rest of the chain. `await next(e)` runs the hooks beneath, and then the core."""

    @overload
    def __call__(self, e: CallOfOneTool[_E_co, _R], /) -> _R:
        """Runs everything beneath with this call. Await what it gives, or return it."""

    @overload
    def __call__(self, e: HooksOwnEvent[_E_co, _R, _N], /) -> _R:
        """Runs everything beneath with this event. Await what it gives, or return it."""

    @overload
    def to(self, e: CallOfOneTool[_E_co, _R], tier: _TargetTier, /) -> _R:
        """Skips to a lower tier. Only hooks in `prepend` and `append` may."""

    @overload
    def to(self, e: HooksOwnEvent[_E_co, _R, _N], tier: _TargetTier, /) -> _R:
        """Skips to a lower tier. Only hooks in `prepend` and `append` may."""

class Caught(Failed, Next[_E_co]):
    """The `next` of a catch handler: it says why the hook failed, and runs nothing twice."""

class Done(Generic[_R_co]):
    """The last thing that a streaming hook or core yields: its result."""

    result: Final[_R_co]
    def __init__(self, result: _R_co) -> None: ...

# No `__anext__` here, so that a plain function which returns one is not taken for a hook.
class HookStream(Generic[_C_co, _R_co]):
    """The chunks from beneath, and then `await stream.result`."""

    def __aiter__(self) -> AsyncIterator[_C_co]: ...
    async def aclose(self) -> None:
        """Ends the stream early, after which its `result` fails."""

    @property
    def result(self) -> Awaitable[_R_co]:
        """The result from beneath, which settles when the stream ends."""

class StreamNext(_Link[_E_co]):
    """The rest of the chain, as a streaming hook receives it."""

    def __call__(self: _Streaming[_C, _R], e: _E_co, /) -> HookStream[_C, _R]:
        """Opens a fresh stream from the hooks beneath."""

    def to(self: _Streaming[_C, _R], e: _E_co, tier: _TargetTier, /) -> HookStream[_C, _R]:
        """Skips to a lower tier. Only hooks in `prepend` and `append` may."""

class StreamCaught(Failed, StreamNext[_E_co]):
    """The `next` of a streaming catch handler, which goes on where the hook stopped."""

class Registration(Generic[_E, _F, _R]):
    """A registered hook. It takes one handler for its failures."""

    hook: Final[Callable[..., object]]
    """The function that was registered. A rule such as `.deny` has None."""
    # This also lets one decorator stand on another, though the annotations are lost by then.
    def __call__(self, first: Any, second: Any = ..., third: Any = ..., /) -> Any:
        """Calls the function that was registered."""

    def catch(self, handler: Callable[[Api, _E, _F], _R | Awaitable[_R | None] | None], /) -> Self:
        """Sets what answers when the hook raises, misreturns or overruns its budget.

        `next.error` says what went wrong. If the handler returns None, the hook is skipped.
        """

    def refuse_on_failure(self, reason: str | None = None) -> Self:
        """Refuses the event when the hook fails, in place of skipping the hook."""

class StreamRegistration(Generic[_E, _F, _C]):
    """A registered streaming hook. It takes one handler for its failures."""

    hook: Final[Callable[..., object]]
    def catch(self, handler: Callable[[Api, _E, _F], AsyncIterator[_C]], /) -> Self:
        """Sets the generator that goes on with the stream when the hook fails."""

Hook: TypeAlias = Callable[[Api, _E, Next[_E]], Answer[_E] | Awaitable[Answer[_E]]]
Hooked: TypeAlias = Registration[_E, Caught[_E], Answer[_E] | AnswerOfOne[_E]]
StreamHook: TypeAlias = Callable[[Api, _E, StreamNext[_E]], AsyncIterator[_C | Done[_R]]]
StreamHooked: TypeAlias = StreamRegistration[_E, StreamCaught[_E], _C | Done[_R]]

# `*_Before` is nothing or `api`. With one overload for each, mypy could not infer a lambda's `e`,
# and every checker would report a mistake only as "no overload fits".
class _ShortForms(Generic[_E, _F, _R]):
    _event: Final[_E]
    def with_budget(self, ms: float) -> Self:
        """Gives the hook `ms` milliseconds of its own time. `install` sets `timeout` to fit."""

    def deny(
        self: _Of[EventThatCanBeRefused[object]], reason: str | None = None
    ) -> Registration[_E, _F, _R]:
        """Refuses every matching event, and tells the model the reason, or else what it found."""

    def ask(self: _Of[EventThatCanAsk], reason: str | None = None) -> Registration[_E, _F, _R]:
        """Has the user confirm every matching call. A refusal by another hook still wins."""

    def allow(self: _Of[EventThatCanBeAllowed]) -> Registration[_E, _F, _R]:
        """Lets every matching call run without a prompt, unless another hook refuses or asks."""

    def guard(
        self: _Of[EventThatCanBeRefused[_V]],
        function: Callable[[*_Before, _E], SuchAs[_V] | _R | Awaitable[_R | None] | None],
        /,
    ) -> Registration[_E, _F, _R]:
        """Registers a function of `(e)` or `(api, e)` that returns a result or None.

        It may be async. If it raises or overruns its budget, the event is refused.
        """

    def observe(
        self: _Of[_Suggests[_V]],
        function: Callable[[*_Before, _E], SuchAs[_V] | _R | Awaitable[_R | None] | None],
        /,
    ) -> Registration[_E, _F, _R]:
        """Registers a function of `(e)` or `(api, e)` for work that decides nothing.

        It may be async, and may return a result, such as added context. If it fails, the user is
        told and the event goes on.
        """

    def background(
        self, function: Callable[[*_Before, _E], _R | Awaitable[_R | None] | None], /
    ) -> Registration[_E, _F, _R]:
        """Registers a function of `(e)` or `(api, e)` that the engine does not wait for.

        It may be async. It installs as an `async` entry, so it cannot refuse the event.
        """

class Hooking(_ShortForms[_E, Caught[_E], Answer[_E] | AnswerOfOne[_E]]):
    """What `on(...)` gives: a decorator for a hook of `(api, e, next)`, with the short forms."""

    def __call__(
        self: _Of[_Suggests[_V]],
        hook: Callable[
            [Api, _E, Next[_E]],
            SuchAs[_V] | Answer[_E] | AnswerOfOne[_E] | Awaitable[Answer[_E] | AnswerOfOne[_E]],
        ],
        /,
    ) -> Hooked[_E]:
        """Registers a function of `(api, e, next)`. If it fails, it is skipped."""

# What `on("name", …)` takes second, and gives: a decorator, or with a hook a registration.
Second: TypeAlias = Hook[_E] | AnyMatcher
AnyHook: TypeAlias = Callable[[Api, Any, Any], object]
# What else `on` treats as it does a name.
Unnamed: TypeAlias = Pattern | Unchecked | type[Streaming] | Matcher[Streaming]

class EitherForm(Hooking[_E], Registration[_E, Caught[_E], Answer[_E] | AnswerOfOne[_E]]):
    """What `on("name", ...)` gives: a decorator, or a registration if it was given the hook."""

class StreamHooking(Generic[_E]):
    """What `on(...)` gives for a streaming event. Put the hook under its `.stream`."""

    _event: Final[_E]
    def with_budget(self, ms: float) -> Self:
        """Gives the hook `ms` milliseconds of its own time."""

    def stream(
        self: _Streaming[_C, _R], hook: StreamHook[_E, _C, _R], /
    ) -> StreamHooked[_E, _C, _R]:
        """Registers an async generator of `(api, e, next)`, which yields the event's chunks."""

# These are for a matcher that makes `e` narrower than what `next` takes.
ExactHook: TypeAlias = Callable[[Api, _E, _N], _R | Awaitable[_R]]
ExactStreamHook: TypeAlias = Callable[[Api, _E, _N], AsyncIterator[_C]]

class ExactMatcher(Matcher[_E], Generic[_E, _N, _F, _R]):
    """What `where` gives on a class from a project's `_hooks` module."""

class ExactHooking(_ShortForms[_E, _F, _R], Generic[_E, _N, _F, _R]):
    """What `on(...)` gives: a decorator for a hook of `(api, e, next)`, with the short forms."""

    def __call__(self, hook: ExactHook[_E, _N, _R], /) -> Registration[_E, _F, _R]:
        """Registers a function of `(api, e, next)`. If it fails, it is skipped."""

class ExactStreamHooking(Generic[_E, _N, _F, _C]):
    """What `on(...)` gives for a streaming event. Put the hook under its `.stream`."""

    def with_budget(self, ms: float) -> Self:
        """Gives the hook `ms` milliseconds of its own time."""

    def stream(self, hook: ExactStreamHook[_E, _N, _C], /) -> StreamRegistration[_E, _F, _C]:
        """Registers an async generator of `(api, e, next)`, which yields the event's chunks."""

@final
class UnknownEventName:
    """What `on` gives for a string that is no event, glob or negation. It is not callable."""

@final
class StaleStubs:
    """What a project's `On` gives for a registration that is new: run `hooktypes stubs`."""

# No hook fits, yet mypy finds it close enough to report on this overload alone.
UnknownEventHook: TypeAlias = Callable[[], UnknownEventName]
