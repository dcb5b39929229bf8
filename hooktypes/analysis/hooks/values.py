"""What the scanner takes an expression to be: a set of the values that it may have."""

from __future__ import annotations

import ast
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from types import UnionType
from typing import Literal, TypeAlias

Definition: TypeAlias = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
SCALARS = (str, bytes, int, float, bool, type(None))
COLLECTIONS = (list, tuple, set, frozenset)


class Unknown:
    """A value that only running the hook could tell."""

    def __repr__(self) -> str:
        return "UNKNOWN"


UNKNOWN = Unknown()


@dataclass(frozen=True)
class Given:
    """What the chain gives a hook, with the attributes read off it, such as `api.ui`.

    `next(e)` gives "pending", which is "result" once it is awaited. `hook` tells one hook's `e`
    from another's. It is None for `api`, which hooks may share.
    """

    root: Literal["api", "e", "next", "pending", "result"]
    names: tuple[str, ...] = ()
    hook: object = None


API = Given("api")


def is_from_next(value: object) -> bool:
    """Whether it is what `next` gave, and so no answer of the hook's own."""
    return isinstance(value, Given) and value.root in ("pending", "result") and not value.names


@dataclass(frozen=True)
class Known:
    """An object that exists once the module is loaded, or a literal."""

    value: object = field(compare=False)
    identity: Hashable


def known(value: object) -> Known:
    is_plain = type(value) in (*SCALARS, UnionType)
    return Known(value, (type(value), value) if is_plain else id(value))


@dataclass(eq=False)
class Made:
    """The objects that one expression makes while the hook runs.

    `slots` holds their items and attributes. Those under a computed key are under UNKNOWN.
    """

    cls: type
    place: str
    slots: dict[object, Values] = field(default_factory=dict)


@dataclass(eq=False)
class Frame:
    """All the calls of one function, merged."""

    node: Definition
    file: str
    globals: dict[str, object]
    parent: Frame | None = None
    # The cells of a function that existed before the hook ran.
    cells: Mapping[str, Known] = field(default_factory=dict)
    variables: dict[object, Values] = field(default_factory=dict)
    returned: dict[object, Values] = field(default_factory=dict)
    made: dict[object, Made] = field(default_factory=dict)


@dataclass(frozen=True)
class Site:
    """One expression of one function."""

    frame: Frame
    node: ast.AST

    @property
    def place(self) -> str:
        return f"{self.frame.file}:{getattr(self.node, 'lineno', self.frame.node.lineno)}"

    def made(self, cls: type, part: object = None) -> Made:
        """The one object that stands for all of this class that the expression makes."""
        return self.frame.made.setdefault((self.node, cls, part), Made(cls, self.place))


@dataclass(frozen=True)
class Closure:
    """A lambda or an inner function that is defined while the hook runs."""

    node: Definition
    frame: Frame


@dataclass(frozen=True)
class Method:
    """A Python function, bound to its first argument."""

    function: Known
    receiver: Value
    is_getter: bool = False


@dataclass(frozen=True)
class Member:
    """An attribute with no source to read, such as a list's `append`.

    The name "where()" stands for the matcher that an event class's `where` gives.
    """

    owner: Value
    name: str


Value: TypeAlias = Unknown | Given | Known | Made | Closure | Method | Member
Values: TypeAlias = set[Value]


@dataclass(frozen=True)
class Arguments:
    """`spread` holds the values whose position or keyword cannot be told."""

    positional: tuple[Values, ...] = ()
    keywords: Mapping[str, Values] = field(default_factory=dict)
    spread: Values = field(default_factory=set)

    def at(self, position: int) -> Values:
        return self.positional[position] if position < len(self.positional) else self.spread

    def after(self, *first: Values) -> Arguments:
        return Arguments((*first, *self.positional), self.keywords, self.spread)

    def all(self) -> Values:
        return merged((*self.positional, *self.keywords.values(), self.spread))


def merged(sets: Iterable[Values]) -> Values:
    return {value for each in sets for value in each}


def class_of(value: Value) -> type | None:
    if isinstance(value, Made):
        return value.cls
    return type(value.value) if isinstance(value, Known) else None


def keys_in(values: Values) -> list[object]:
    """The slots that these values name as keys."""
    return [
        each.value if isinstance(each, Known) and type(each.value) in SCALARS else UNKNOWN
        for each in values
    ]
