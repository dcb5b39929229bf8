from typing import Literal, TypedDict

from hooktypes import Catalog


class Card(TypedDict):
    method: Literal["card"]
    last4: str


class Invoice(TypedDict):
    method: Literal["invoice"]
    days: int


class Charged(TypedDict):
    method: Literal["card"]
    receipt: str


class Billed(TypedDict):
    method: Literal["invoice"]
    due: str


deep: dict[str, object] = {"enum": ["x", "y"]}
for _ in range(8):
    deep = {"type": "object", "properties": {"a": deep}, "required": ["a"]}

catalog = Catalog.declare(
    {
        "order.paid": {"args": Card | Invoice, "result": Charged | Billed},
        "order.deep": {"args": deep, "result": bool},
    }
)
