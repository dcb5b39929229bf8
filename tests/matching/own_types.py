"""Types as users write them, with postponed annotations."""

from __future__ import annotations

import enum
from dataclasses import InitVar, dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import (
    TYPE_CHECKING,
    Annotated,
    ClassVar,
    Generic,
    Literal,
    NewType,
    NotRequired,
    TypeVar,
)

import attrs
import pydantic
from typing_extensions import ReadOnly, TypeAliasType, TypedDict

if TYPE_CHECKING:
    from decimal import Decimal

T = TypeVar("T")
Name = NewType("Name", str)


class Coat(enum.Enum):
    SHORT = "short"
    LONG = "long"


class Size(enum.IntEnum):
    SMALL = 1
    LARGE = 2


class Named(TypedDict):
    name: Name


class Fish(Named, total=False):
    kind: ReadOnly[Literal["fish"]]
    tank: NotRequired[list[Fish]]


@dataclass
class Pet:
    name: Name


@dataclass
class Cat(Pet):
    kind: Literal["cat"] = "cat"
    coat: Coat = Coat.SHORT
    owner: Owner | None = None
    tags: frozenset[Literal["indoor", "shy"]] = frozenset()


@attrs.define
class Dog:
    kind: ClassVar[Literal["dog"]] = "dog"
    name: str
    size: Size = Size.SMALL
    _chip: int = 0

    @property
    def is_large(self) -> bool:
        return self.size is Size.LARGE


class Bird(pydantic.BaseModel):
    kind: Literal["bird"] = "bird"
    name: str
    wing_span: Annotated[float, pydantic.Field(alias="wingSpan")] = 1.5
    flock: list[Bird] = []


@dataclass(slots=True)
class Owner:
    home: Path
    pets: tuple[Cat | Dog | Bird | Fish, ...] = ()


@dataclass
class Odd:
    price: Decimal
    born: datetime
    seed: InitVar[int]
    late: int = field(init=False)
    unannotated = "plain"

    @cached_property
    def label(self) -> Literal["odd"]:
        return "odd"


@dataclass
class Ok(Generic[T]):
    value: T


@dataclass
class Failed:
    error: str


@dataclass
class Counted(Ok[int]):
    pass


class Box(pydantic.BaseModel, Generic[T]):
    item: T


class Loose(pydantic.BaseModel, extra="allow"):
    kind: Literal["loose"] = "loose"


class Page(TypedDict, Generic[T]):
    rows: list[T]
    rest: NotRequired[Page[list[T]]]


class Names(Page[str]):
    pass


Animal = Cat | Dog | Bird | Fish
Outcome = TypeAliasType("Outcome", Ok[T] | Failed, type_params=(T,))
