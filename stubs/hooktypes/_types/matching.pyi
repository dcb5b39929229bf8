# mypy: disable-error-code="misc, overload-overlap"
from collections.abc import Collection, Iterable, Mapping
from typing import Any, Final, Generic, Self, TypeGuard, final, overload

from typing_extensions import TypeForm, TypeVar

_E_co = TypeVar("_E_co", covariant=True, default=Mapping[str, object])
_F = TypeVar("_F")

class MatcherError(ValueError):
    """A refusal: `kind` says which rule, and `path` leads to the offending value."""

    kind: str
    message: str
    path: tuple[str | int, ...]
    def __init__(self, kind: str, message: str, path: Iterable[str | int] = ()) -> None: ...

class Unchecked:
    """Marks a name or value that is newer than the catalogue, so that it is not refused."""

    value: Final[object]
    def __init__(self, value: object) -> None: ...

class RegExp:
    """A matcher leaf that searches as JavaScript's `RegExp.test` does."""

    source: Final[str]
    flags: Final[str]
    def __init__(self, source: str, flags: str = "") -> None: ...
    def search(self, text: str) -> bool: ...

def mcp_tool(server: str, tool: str | None = None) -> RegExp:
    """Matches the name of a server's tool (or of any), whether or not a plugin ships it."""

class Pattern:
    """Selects events by name."""

    text: Final[str]
    def __new__(cls, text: str | Unchecked, names: Collection[str] | None = None) -> Self: ...
    @staticmethod
    def parse(text: str | Unchecked, names: Collection[str] | None = None) -> Pattern: ...
    def selects(self, name: str) -> bool: ...
    @property
    def selected(self) -> frozenset[str]: ...

class Glob(Pattern):
    """`*` or `namespace.*`."""

class Negation(Pattern):
    """`!name` or `!namespace.*`."""

@final
class Explanation:
    """True when the value matched; otherwise where it failed, and why."""

    matched: Final[bool]
    path: Final[tuple[str | int, ...]]
    wanted: Final[str]
    found: Final[str]
    def __bool__(self) -> bool: ...

class Matcher(Generic[_E_co]):
    """Tests values as the engine tests `e`. `Bash.where(...)` gives a `Matcher[Bash]`."""

    def __init__(self: Matcher[Mapping[str, object]], mapping: Mapping[str, object]) -> None: ...
    # Not TypeIs: a Bash event that fails the matcher is still a Bash event.
    def matches(self, value: object, /) -> TypeGuard[_E_co]: ...
    def explain(self, value: object, /) -> Explanation: ...
    @overload
    def __or__(self, other: Matcher[_F], /) -> Matcher[_E_co | _F]: ...
    @overload
    def __or__(self, other: TypeForm[_F], /) -> Matcher[_E_co | _F]: ...
    def __ror__(self, other: TypeForm[_F], /) -> Matcher[_E_co | _F]: ...

class Catalog:
    """Events with their schemas: Claude Code's, or a library's own."""

    event_names: Final[tuple[str, ...]]
    tool_names: Final[tuple[str, ...]]
    @staticmethod
    def declare(events: Mapping[str, Mapping[str, object]]) -> Catalog: ...

_Matcher = Matcher[object] | Mapping[str, object]

class KeptMembers(tuple[object, ...]):
    """The members that can match, as declared: classes of an event, or schemas of a schema."""

    schema: dict[str, Any] | None
    def __new__(cls, union: object, matcher: _Matcher, catalog: Catalog | None = None) -> Self: ...

class Narrowed:
    """The kept members with each named key narrowed. `schema` is None if nothing can match."""

    schema: dict[str, Any] | None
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
    def __init__(
        self, event: object, matcher: _Matcher, catalog: Catalog | None = None
    ) -> None: ...
