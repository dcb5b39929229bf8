"""The events of a shop, which have nothing to do with Claude Code."""

from typing import Literal, TypedDict

from hooktypes import Catalog


class Card(TypedDict):
    method: Literal["card"]
    cents: int
    country: str


class Invoice(TypedDict):
    method: Literal["invoice"]
    cents: int
    days: int


class Verdict(TypedDict):
    accepted: bool
    note: str


catalog = Catalog.declare({"order.pay": {"args": Card | Invoice, "result": Verdict}})
