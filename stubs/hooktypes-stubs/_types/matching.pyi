# mypy: disable-error-code="misc, override, overload-overlap, overload-cannot-match"
from collections.abc import Collection, Iterable, Mapping
from types import UnionType
from typing import (
    Any,
    ClassVar,
    Final,
    Generic,
    Protocol,
    Self,
    TypeAlias,
    TypeGuard,
    final,
    overload,
)

from typing_extensions import TypeForm, TypeVar

from hooktypes._types.base import Event, OfEvent, Record
from hooktypes.events.classic import PreToolUse
from hooktypes.events.pre_tool_use import Bash, Monitor, PowerShell

_E_co = TypeVar("_E_co", covariant=True, default=Mapping[str, object])
_K_co = TypeVar("_K_co", covariant=True, default=object)
_K_contra = TypeVar("_K_contra", contravariant=True)
_Whole_co = TypeVar("_Whole_co", covariant=True)
_F = TypeVar("_F")

class MatcherError(ValueError):
    """A pattern or matcher that is malformed, or that could never match."""

    kind: str
    """The rule that was broken, such as `impossible-key`."""
    cause: str
    """What is wrong."""
    fix: str
    """What to do about it. It may be empty."""
    message: str
    """The cause and the fix, as one text."""
    path: tuple[str | int, ...]
    """The keys and indexes that lead to the offending value."""
    place: str
    """The file and line, where they are known."""
    def __init__(
        self,
        kind: str,
        message: str,
        path: Iterable[str | int] = (),
        place: str = "",
        *,
        fix: str = "",
    ) -> None: ...

class Leaf:
    """A test that stands for a field's value: `RegExp`, `Runs`, `RunsOnly` or `Unchecked`."""

class Unchecked(Leaf):
    """Marks a name or value that is newer than the catalogue, so that it is not refused."""

    value: Final[object]
    def __init__(self, value: object) -> None: ...

class RegExp(Leaf):
    """A regex that searches as JavaScript's `RegExp.test` does: `RegExp("^git", "i")`."""

    source: Final[str]
    flags: Final[str]
    def __init__(self, source: str, flags: str = "") -> None: ...
    def search(self, text: str) -> bool:
        """Whether the regex matches anywhere in `text`."""

def mcp_tool(server: str, tool: str | None = None) -> RegExp:
    """Matches the name of a server's tool (or of any), whether or not a plugin ships it."""

class Pattern:
    """Selects events by name: one name, a `Glob` or a `Negation`."""

    text: Final[str]
    def __new__(cls, text: str | Unchecked, names: Collection[str] | None = None) -> Self: ...
    @staticmethod
    def parse(text: str | Unchecked, names: Collection[str] | None = None) -> Pattern:
        """Reads a pattern. Raises MatcherError if it selects none of the known `names`."""

    def selects(self, name: str) -> bool:
        """Whether a hook on this pattern hears the event of that name."""

    @property
    def selected(self) -> frozenset[str]:
        """The names of the known events that it selects."""

class Glob(Pattern):
    """`*` or `namespace.*`. Neither selects `tool.run`, and `*` leaves out `telemetry.*`."""

class Negation(Pattern):
    """`!name` or `!namespace.*`: what `*` selects, but for those events."""

@final
class Explanation:
    """True when the value matched. Its `str` says what matched, or where it failed and why."""

    matched: Final[bool]
    path: Final[tuple[str | int, ...]]
    """The keys that lead to the field that decided."""
    wanted: Final[str]
    found: Final[str]
    def __bool__(self) -> bool: ...

class _Dataclass(Protocol):
    __dataclass_fields__: ClassVar[dict[str, Any]]

class _Attrs(Protocol):
    @property
    def __attrs_attrs__(self) -> object: ...

class _Pydantic(Protocol):
    @property
    def model_fields_set(self) -> object: ...

_Fields: TypeAlias = Mapping[str, object]
_Instance: TypeAlias = Record | _Dataclass | _Attrs | _Pydantic

Shells: TypeAlias = Bash | Monitor | PowerShell

# `&` takes the type of its narrower side. These two compare the sides.
class _AsWideAs(Protocol[_K_contra]):
    def _takes(self, event: _K_contra, /) -> object: ...

class _Exactly(Protocol[_F]):
    def _takes(self, event: _F, /) -> _F: ...

class _OfEvents(Protocol[_Whole_co]):
    @property
    def _matched(self) -> OfEvent[_Whole_co]: ...

class Matcher(Generic[_E_co]):
    """Tests values as the engine tests `e`: by a part of their fields.

    A value in the mapping is a scalar, a regex, a list of alternatives or a nested mapping.
    `Bash.where(...)` gives a `Matcher[Bash]`, and `Matcher({"kind": "cat"}, of=Cat | Dog)` one
    for your own types. Raises MatcherError if it is malformed, or can never match such a type.
    """

    def __init__(self, mapping: Mapping[str, object], *, of: TypeForm[_E_co] = ...) -> None: ...
    _matched: Final[_E_co]
    def _takes(self, event: _E_co, /) -> _E_co: ...
    # A plain mapping may match an event's matcher, and is still no event.
    @overload
    def matches(self: Matcher[Event], value: Mapping[str, object], /) -> bool:
        """Whether `value` matches. A checker then knows its type, if that narrows it."""

    # A value that has the type already keeps its own, which may be narrower.
    @overload
    def matches(self, value: _E_co, /) -> bool:
        """Whether `value` matches."""

    # Not TypeIs: a Bash event that fails the matcher is still a Bash event.
    @overload
    def matches(self: Matcher[Event], value: Event, /) -> TypeGuard[_E_co]:
        """Whether the event matches. It narrows `value`."""

    @overload
    def matches(self: Matcher[Event], value: object, /) -> bool:
        """Whether `value` matches."""

    # An instance is read by attribute, and does not become a mapping by matching.
    @overload
    def matches(self: Matcher[Mapping[str, object]], value: _Instance, /) -> bool:
        """Whether the attributes of `value` match."""

    @overload
    def matches(self, value: object, /) -> TypeGuard[_E_co]:
        """Whether `value` matches. It narrows `value`."""

    def explain(self, value: object, /) -> Explanation:
        """Says why `value` does or does not match."""

    @overload
    def __or__(self, other: Matcher[_F], /) -> Matcher[_E_co | _F]: ...
    @overload
    def __or__(self, other: TypeForm[_F], /) -> Matcher[_E_co | _F]: ...
    def __ror__(self, other: TypeForm[_F], /) -> Matcher[_E_co | _F]: ...
    @overload
    def __and__(self: _Exactly[PreToolUse], other: CallMatcher[_F], /) -> Matcher[_F]: ...
    @overload
    def __and__(self: Matcher[_Fields], other: CallMatcher[_F], /) -> CallMatcher[_F]: ...
    @overload
    def __and__(self, other: CallMatcher[object], /) -> Matcher[_E_co]: ...
    @overload
    def __and__(self, other: _AsWideAs[_E_co], /) -> Matcher[_E_co]: ...
    @overload
    def __and__(self, other: Matcher[_Fields], /) -> Matcher[_E_co]: ...
    @overload
    def __and__(self, other: Matcher[_F], /) -> Matcher[_F]: ...
    @overload
    def __and__(self, other: TypeForm[_F], /) -> Matcher[_F]: ...
    @overload
    def __rand__(self, other: TypeForm[_F], /) -> Matcher[_F]: ...
    # On the left of an operator, mypy does not know the members of `Edit | Write`.
    @overload
    def __rand__(self, other: UnionType, /) -> Matcher[Any]: ...
    # `~Bash.where(...)` matches every other tool too.
    @overload
    def __invert__(self: _OfEvents[_F]) -> Matcher[_F]: ...
    @overload
    def __invert__(self) -> Matcher[_E_co]: ...

class CallMatcher(Matcher[_E_co]):
    """Judges a tool call. Alone it hears PreToolUse, and beside a class, that class's event."""

    def matches(self, value: object, /) -> bool:
        """Whether a tool call matches, as an event or a plain mapping. It does not narrow."""

    @overload
    def __or__(self, other: CallMatcher[_F], /) -> CallMatcher[_E_co | _F]: ...
    @overload
    def __or__(self, other: Matcher[_F], /) -> Matcher[_E_co | _F]: ...
    @overload
    def __or__(self, other: TypeForm[_F], /) -> Matcher[_E_co | _F]: ...
    @overload
    def __and__(self, other: CallMatcher[Shells], /) -> CallMatcher[Shells]: ...
    @overload
    def __and__(self, other: CallMatcher[object] | Matcher[_Fields], /) -> CallMatcher[_E_co]: ...
    @overload
    def __and__(self, other: _Exactly[PreToolUse], /) -> Matcher[_E_co]: ...
    @overload
    def __and__(self, other: Matcher[_F], /) -> Matcher[_F]: ...
    @overload
    def __and__(self, other: TypeForm[_F], /) -> Matcher[_F]: ...
    def __invert__(self) -> CallMatcher[PreToolUse]: ...

class Catalog:
    """Events with their schemas: Claude Code's, or a library's own."""

    event_names: Final[tuple[str, ...]]
    tool_names: Final[tuple[str, ...]]
    @staticmethod
    def declare(events: Mapping[str, Mapping[str, object]]) -> Catalog:
        """A catalogue of your own events: `{name: {"args": …, "result": …, "chunk": …}}`.

        Each part is a Python type or a JSON Schema. Only an event that streams has a `chunk`.
        """

_Matcher: TypeAlias = Matcher[object] | Mapping[str, object]

class KeptMembers(tuple[_K_co, ...]):
    """The members of a union that a matcher can match, as they were declared.

    They are classes for an event or a union of your own types, and schemas for a JSON Schema.
    """

    schema: dict[str, Any] | None
    """The kept members as one JSON Schema, or None if there are none."""
    @overload
    def __new__(
        cls, union: _Fields, matcher: _Matcher, catalog: Catalog | None = None
    ) -> KeptMembers[dict[str, Any]]:
        """The members of a JSON Schema that the matcher can match."""

    @overload
    def __new__(
        cls, union: str | Pattern | Unchecked, matcher: _Matcher, catalog: Catalog | None = None
    ) -> KeptMembers[type[Event]]:
        """The classes under a pattern that the matcher can match."""

    @overload
    def __new__(
        cls, union: TypeForm[_F], matcher: _Matcher, catalog: Catalog | None = None
    ) -> KeptMembers[type[_F]]:
        """The members of a union, or the variants of an event, that the matcher can match."""

    @overload
    def __new__(
        cls, union: object, matcher: _Matcher, catalog: Catalog | None = None
    ) -> KeptMembers[object]:
        """The members that the matcher can match."""

class Narrowed:
    """The members that a matcher keeps, with each key that it names narrowed."""

    schema: dict[str, Any] | None
    """What a matching value looks like, or None if nothing can match."""
    def __init__(
        self, union: object, matcher: _Matcher, catalog: Catalog | None = None
    ) -> None: ...

class MatchedNames(frozenset[str]):
    """The events that a registration covers: under a glob, those with every key it names."""

    def __new__(
        cls, pattern: object, matcher: _Matcher | None = None, catalog: Catalog | None = None
    ) -> Self: ...

class MatchedResult:
    """The result narrowed by the matcher's tag keys; the whole result where none applies."""

    schema: dict[str, Any] | None
    """What a hook with that matcher may return."""
    def __init__(
        self, event: object, matcher: _Matcher, catalog: Catalog | None = None
    ) -> None: ...
