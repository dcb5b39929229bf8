"""`matches` narrows a value, and never widens it."""

from dataclasses import dataclass
from typing import Literal, TypedDict, assert_type

from hooktypes import KeptMembers, Matcher
from hooktypes.events.classic import PreToolUse
from hooktypes.events.pre_tool_use import Bash, Edit


@dataclass
class Cat:
    kind: Literal["cat"]


@dataclass
class Dog:
    kind: Literal["dog"]


class Card(TypedDict):
    method: Literal["card"]


cats = Matcher({"kind": "cat"}, of=Cat | Dog)
assert_type(cats, Matcher[Cat | Dog])
assert_type(Matcher[Cat | Dog]({"kind": "cat"}), Matcher[Cat | Dog])


def bound(anything: object, cat: Cat, maybe: Cat | Dog | None, row: dict[str, object]) -> None:
    if cats.matches(anything):
        assert_type(anything, Cat | Dog)
    if cats.matches(cat):
        assert_type(cat, Cat)
    if cats.matches(maybe):
        assert_type(maybe, Cat | Dog)
    if Matcher({"method": "card"}, of=Card).matches(row):
        assert_type(row, Card)


def unbound(cat: Cat, card: Card, e: Bash) -> None:
    anything = Matcher({})
    if anything.matches(cat) and anything.matches(card) and anything.matches(e):
        assert_type(cat, Cat)
        assert_type(card, Card)
        assert_type(e, Bash)


def of_events(plain: dict[str, str], anything: object, e: PreToolUse, bash: Bash) -> None:
    if Bash.where(command="ls").matches(plain):
        print(plain.command)  # error
    if Bash.where(command="ls").matches(anything):
        print(anything.command)  # error
    if (Bash.where() | Edit).matches(e):
        assert_type(e, Bash | Edit)
    if PreToolUse.where(tool_use_id="x").matches(bash):
        assert_type(bash, Bash)


def kept() -> None:
    for member in KeptMembers(Cat | Dog, cats):
        made: type[Cat] | type[Dog] = member
        print(made.__name__)
    print([each.__name__ for each in KeptMembers("tool.call", {"tool": "Bash"})])
    print(KeptMembers({"type": "object"}, {})[0]["type"])
    print(KeptMembers(PreToolUse, {"tool": "Bash"})[0].where(tool_use_id="x"))
