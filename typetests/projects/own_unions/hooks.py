"""Matchers on users' own types, after `hooktypes stubs`."""

import re
from dataclasses import dataclass
from typing import Generic, Literal, TypedDict, TypeVar, assert_never, assert_type

from _hooks import Matcher

T = TypeVar("T")


class Ok(TypedDict):
    status: Literal["ok"]
    value: int


class Err(TypedDict):
    status: Literal["err"]
    message: str


class Reply(TypedDict):
    body: Ok | Err


@dataclass
class Cat:
    lives: int
    kind: Literal["cat"] = "cat"


@dataclass
class Dog:
    kind: Literal["dog"]


@dataclass
class Fish:
    kind: Literal["fish"]


Pet = Cat | Dog | Fish


@dataclass
class Home:
    pet: "Cat | Dog | None"
    visitors: list[Cat | Dog]


@dataclass
class Box(Generic[T]):
    item: T


Deep = Box[Box[Box[Box[Box[Box[Box[Cat | Dog]]]]]]]

failed = Matcher[Ok | Err]({"status": "err"})
passed = Matcher({"status": "ok"}, of=Ok | Err)
cats = Matcher({"kind": "cat"}, of=Pet)
others = Matcher[Pet]({"kind": ["dog", "fish"]})
young_cats = Matcher({"kind": "cat", "lives": 9}, of=Pet)
by_regex = Matcher({"kind": re.compile("^c")}, of=Pet)
cat_homes = Matcher({"pet": {"kind": "cat"}}, of=Home)
visited = Matcher({"visitors": {"kind": "cat"}}, of=Home)
bad_replies = Matcher({"body": {"status": "err"}}, of=Reply)
deep_cats = Matcher[Deep]({"item": {"item": {"item": {"item": {"item": {"item": {"item": {"kind": "cat"}}}}}}}})
no_cats = ~cats


def both_spellings(result: Ok | Err) -> None:
    if failed.matches(result):
        assert_type(result, Err)
    elif passed.matches(result):
        assert_type(result, Ok)


def complete(pet: Pet) -> None:
    if cats.matches(pet):
        assert_type(pet, Cat)
    elif others.matches(pet):
        kind: Literal["dog", "fish"] = pet.kind
        print(kind)
    else:
        assert_never(pet)


def tests_more(pet: Pet) -> None:
    if young_cats.matches(pet):
        assert_type(pet, Cat)
    elif not others.matches(pet):
        assert_never(pet)  # error


def by_a_regex(pet: Pet) -> None:
    if not by_regex.matches(pet):
        assert_type(pet, Pet)


def nested(home: Home, reply: Reply, deep: Deep) -> Home:
    if bad_replies.matches(reply):
        assert_type(reply["body"], Err)
    if deep_cats.matches(deep):
        assert_type(deep.item.item.item.item.item.item.item, Cat)
    if visited.matches(home):
        assert_type(home.visitors, list[Cat | Dog])
    if cat_homes.matches(home):
        assert_type(home.pet, Cat)
        return home
    assert_type(home.pet, Cat | Dog | None)
    return home


def unseen(pet: Pet, cat: Cat | Dog) -> None:
    """These have the types of matchers that were seen, or nearly."""
    if not Matcher({"kind": ["dog"]}, of=Pet).matches(pet):
        assert_type(pet, Pet)
    if not Matcher({"kind": "cat"}, of=Cat | Dog).matches(cat):
        assert_type(cat, Cat | Dog)
    if not Matcher({"kind": "cat"}).matches(pet):
        assert_type(pet, Pet)
    if no_cats.matches(pet):
        assert_type(pet, Pet)


annotated: Matcher[Pet] = cats
