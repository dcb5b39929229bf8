from dataclasses import dataclass
from typing import Literal, TypedDict


@dataclass
class Cat:
    kind: Literal["cat"]
    lives: int


class Dog(TypedDict):
    kind: Literal["dog"]
