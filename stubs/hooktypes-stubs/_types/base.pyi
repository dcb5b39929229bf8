# mypy: disable-error-code="misc"
# What the generated classes are built on.
from collections.abc import Coroutine, Iterator, Mapping, Sequence
from re import Pattern as _Regex
from typing import Any, Final, Generic, Literal, Never, Protocol, Self, TypeAlias, TypeVar, final

from hooktypes._types.matching import Leaf, Matcher, RegExp

_T = TypeVar("_T")
_T_co = TypeVar("_T_co", covariant=True)
_T_contra = TypeVar("_T_contra", contravariant=True)
_C = TypeVar("_C")

Fields: TypeAlias = Mapping[str, object]
AnyMatcher: TypeAlias = Fields | Matcher[object]
# Not Sequence[str], which a lone string would pass for.
Texts: TypeAlias = list[str] | tuple[str, ...]
Regex: TypeAlias = _Regex[str] | RegExp
# What a matcher may give a field of type T.
Match: TypeAlias = _T | _Regex[str] | Leaf | Sequence[_T | _Regex[str] | Leaf]
MatchText: TypeAlias = Match[str]
MatchNumber: TypeAlias = Match[float]
MatchFlag: TypeAlias = Match[bool]
MatchAnything: TypeAlias = (
    str | float | _Regex[str] | Leaf | Mapping[str, object] | Sequence[object] | None
)

# A list may hold the names of MCP tools, or be a constant, so registration checks its items.
ToolNames: TypeAlias = list[Any] | tuple[Any, ...] | _Regex[str] | Leaf

class Untyped(Protocol):
    """A mapping whose values are Any. A dict that is written out in place is not one."""

    def __getitem__(self, key: str, /) -> Never: ...

@final
class KnownToolName:
    """Stands in an error for the tools' names. Put an MCP tool's in a list, or use `Mcp`."""

class Record:
    """Frozen to every depth, and read by attribute or by wire key."""

    def __getitem__(self, key: str, /) -> object: ...
    def __contains__(self, key: object, /) -> bool: ...
    def __iter__(self) -> Iterator[str]: ...
    def __len__(self) -> int: ...

# Which results fit which events is settled by name: an event has `_name`, and a result's
# `_answers` lists the names that it is good for.
class Takes(Generic[_T_contra]):
    def _take(self, value: _T_contra, /) -> None: ...

class Named(Protocol[_T_co]):
    @property
    def _name(self) -> _T_co: ...

class Answer(Protocol[_T_contra]):
    """A result that a hook on this event may return."""

    @property
    def _answers(self) -> Takes[_T_contra]: ...

class AnswerOfOne(Protocol[_T_co]):
    """The `Result` of one of these events. A hook on several is annotated with their union."""

    @property
    def _for(self) -> _T_co: ...

@final
class SuchAs(Generic[_T]):
    """Stands in an error, to name the verdicts that the event takes."""

class Heard(Generic[_T_co]):
    """The names that `next.event` may be."""

class Alone(Generic[_T]):
    """Invariant, so that no union of different events fits it."""

    _held: _T

class Gives(Protocol[_T_co]):
    @property
    def _gives(self) -> _T_co: ...

# Invariant, or ty and pyrefly would widen the chunk type to fit a wrong hook.
class StreamTypes(Generic[_C, _T]):
    _chunk: _C
    _result: _T

class Streams(Protocol[_C, _T]):
    @property
    def _stream(self) -> StreamTypes[_C, _T]: ...

class OfEvent(Protocol[_T_co]):
    @property
    def _whole(self) -> _T_co: ...

class Streaming(Protocol):
    @property
    def _streams(self) -> Literal[True]: ...

class NotStreaming(Protocol):
    @property
    def _streams(self) -> Literal[False]: ...

# A rule is offered only on an event that has its answer. These names appear in the error.
class EventThatCanBeRefused(Protocol[_T_co]):
    @property
    def _can_be_refused(self) -> Literal[True]: ...
    @property
    def _such_as(self) -> _T_co: ...

class EventThatCanAsk(Protocol):
    @property
    def _can_ask(self) -> Literal[True]: ...

class EventThatCanBeAllowed(Protocol):
    @property
    def _can_be_allowed(self) -> Literal[True]: ...

# At run time a result is an instance of each class whose shape it has.
class _ByShape(type): ...

class Result(Record, metaclass=_ByShape):
    """The result of any event."""

    _answers: Final[Takes[object]]
    def with_(self, changes: Fields = ..., /) -> Self:
        """A copy with these fields changed. None takes an optional field out."""

@final
class AwaitItFirst:
    """Stands in the error for reading a result's field from `next(e)` with no `await`."""

class Pending(Result, Coroutine[object, None, _T_co]):
    """What `next(e)` gives: the result from beneath, to be awaited or returned."""

    # Whichever event of a union this is, what came from beneath it is a right answer.
    _answers: Final[Takes[object]]
    # Each subclass is also its event's result, so that a plain function may return it. The
    # commonest fields are hidden again here.
    @property
    def deny(self: AwaitItFirst) -> object: ...
    @property
    def ask(self: AwaitItFirst) -> object: ...
    @property
    def allow(self: AwaitItFirst) -> object: ...
    @property
    def block(self: AwaitItFirst) -> object: ...
    @property
    def result(self: AwaitItFirst) -> object: ...
    def with_(self: AwaitItFirst, *changes: object, **fields: object) -> Any: ...

class _EventClass(type):
    def __and__(cls: type[_T], other: Matcher[object] | type[Event], /) -> Matcher[_T]:
        """Matches the events of this class that `other` matches too."""

    def __invert__(cls: type[OfEvent[_T]]) -> Matcher[_T]:
        """Matches the other variants of the same event: `~Bash` is every other tool."""

# It declares no `where` or `with_`, or mypy would check a thousand overrides in every project.
class Event(Record, metaclass=_EventClass):
    """The argument of a hook."""

    _name: Final[str]
    _streams: Final[Literal[False]]
    _can_be_refused: Final[Literal[False]]
    _can_ask: Final[Literal[False]]
    _can_be_allowed: Final[Literal[False]]
    _pending: Final[Any]
    _apart: Final[Alone[Any]]
    _heard: Final[Heard[str]]
    _such_as: Final[Result]
    @property
    def _itself(self) -> Self: ...
