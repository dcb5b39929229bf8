"""Matchers and narrowing on TypedDicts, dataclasses, attrs classes and pydantic models."""

import pickle
import re
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass, make_dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal, Optional, Union
from uuid import UUID

import pydantic
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from hooktypes import KeptMembers, Matcher, MatcherError, Narrowed, Unchecked
from hooktypes.events.pre_tool_use import Bash
from hooktypes.schemas.instances import instance_fields, plain
from tests.matching.own_types import (
    Animal,
    Bird,
    Box,
    Cat,
    Coat,
    Counted,
    Dog,
    Failed,
    Fish,
    Loose,
    Names,
    Odd,
    Ok,
    Outcome,
    Owner,
    Page,
    Pet,
    Size,
)
from tests.matching.strategies import matchers_for

OWNER = Owner(Path("/home/a.py"), (Dog("Rex", Size.LARGE), Bird(name="Pip"), {"name": "Nemo"}))
TOM = Cat("Tom", coat=Coat.LONG, owner=OWNER, tags=frozenset({"shy"}))


@pytest.mark.parametrize(
    ("union", "matcher", "kept"),
    [
        (Animal, {"kind": "cat"}, [Cat]),
        (Animal, {"kind": ["dog", "fish"]}, [Dog, Fish]),
        (Animal, {"kind": "cow"}, []),
        (Animal, {"name": "x"}, [Cat, Dog, Bird, Fish]),
        (Animal, {"coat": Coat.LONG}, [Cat]),
        (Animal, {"coat": "curly"}, []),
        (Animal, {"size": 2, "is_large": True, "_chip": 1}, [Dog]),
        (Animal, {"wingSpan": 2, "wing_span": 2}, [Bird]),
        (Animal, {"owner": None}, [Cat]),
        (Animal, {"owner": {"pets": {"tank": {"kind": "fish"}}}}, [Cat]),
        (Animal, {"owner": {"pets": {"tank": {"kind": "cat"}}}}, []),
        (Animal | Loose, {"other": 1}, [Loose]),
        (Optional[Cat], {}, [Cat]),  # noqa: UP045
        (Union["Cat", "Dog"], {"kind": "dog"}, [Dog]),
        (Annotated[Cat | Bird, pydantic.Field(discriminator="kind")], {"kind": "bird"}, [Bird]),
        (Ok[int] | Ok[str], {"value": "a"}, [Ok[str]]),
        (Counted | Ok, {"value": "a"}, [Ok]),
        (Box[int] | Box[Bird], {"item": {"kind": "bird"}}, [Box[Bird]]),
        (Outcome[Cat], {"value": {"kind": "cat"}}, [Ok[Cat]]),
        (Outcome[Cat], {"value": {"kind": "dog"}}, []),
        (Outcome[Cat], {"error": "x"}, [Failed]),
        (Names | Page[int], {"rest": {"rest": {"rows": "a"}}}, [Names]),
        (Odd, {"price": 1, "unannotated": "plain", "label": "odd"}, [Odd]),
        (Odd, {"seed": 1}, []),
        (list[Cat] | dict[str, int] | int, {"kind": "cat"}, [list[Cat]]),
    ],
)
def test_kept_members_are_the_users_own_classes(union, matcher, kept):
    assert list(KeptMembers(union, matcher)) == kept


def test_classes_inside_a_function_find_each_other():
    @dataclass
    class Branch:
        tip: "Tip | Branch"

    @dataclass
    class Tip:
        kind: Literal["tip"]

    assert list(KeptMembers(Branch, {"tip": {"tip": {"kind": "tip"}}})) == [Branch]
    assert not KeptMembers(Branch, {"tip": {"tip": {"kind": "top"}}})


def test_narrowed_pins_each_named_field():
    fields = Narrowed(Animal, {"kind": "cat", "coat": "long", "name": ["a", "b"]}).schema[
        "properties"
    ]
    assert fields["coat"] == {"const": "long"}
    assert fields["name"] == {"anyOf": [{"const": "a"}, {"const": "b"}]}


@pytest.mark.parametrize(
    ("written", "matches"),
    [
        ({"kind": "cat", "name": re.compile("^T")}, True),
        ({"coat": Coat.LONG}, True),
        ({"coat": "long"}, True),
        ({"coat": re.compile("^lo")}, True),
        ({"coat": Coat.SHORT}, False),
        ({"tags": "shy"}, True),
        ({"owner": {"home": re.compile(r"\.py$")}}, True),
        ({"owner": {"pets": {"kind": "dog", "size": Size.LARGE, "is_large": True}}}, True),
        ({"owner": {"pets": {"wingSpan": 1.5}}}, True),
        ({"owner": {"pets": {"name": "Nemo"}}}, True),
        ({"owner": None}, False),
        ({"__class__": {}}, False),
    ],
)
def test_instances_are_read_by_attribute(written, matches):
    matcher = Matcher(written)
    assert matcher.matches(TOM) is matches
    assert matcher.explain(TOM).matched is matches
    assert Matcher({"in": written}).matches({"in": [TOM]}) is matches


def test_what_is_no_field_is_a_missing_key():
    odd = Odd(1, datetime(2020, 1, 1), 3)
    assert Matcher({"late": 1}).explain(odd).found == "no such key"
    assert not Matcher({"model_dump": re.compile("")}).matches(Bird(name="Pip"))
    assert not Matcher({"kind": "cat"}).matches(Cat)
    assert Matcher({"other": 1}).matches(Loose(other=1))


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (datetime(2020, 1, 2, 3, 4), "2020-01-02T03:04:00"),
        (UUID(int=1), "00000000-0000-0000-0000-000000000001"),
        (pydantic.HttpUrl("https://example.com/a"), "https://example.com/a"),
    ],
)
def test_a_value_that_json_holds_as_text_reads_as_that_text(value, text):
    cls = make_dataclass("Holder", [("held", type(value))])
    assert Matcher({"held": text}, of=cls).matches(cls(value))
    assert not KeptMembers(cls, {"held": 1})


def test_nesting_to_depth_8():
    cls, value, hit, miss = Literal["end"], "end", "end", "edn"
    for depth in range(8):
        cls = make_dataclass(f"Level{depth}", [("next", cls)])
        value, hit, miss = cls(value), {"next": hit}, {"next": miss}
    assert Matcher(hit, of=cls).matches(value)
    assert Matcher(miss).explain(value).path == ("next",) * 8
    with pytest.raises(MatcherError, match="Did you mean 'end'"):
        Matcher(miss, of=cls)


def test_a_long_chain_of_classes_is_read():
    cls = int
    for depth in range(600):
        cls = make_dataclass(f"Link{depth}", [("next", cls)])
    assert list(KeptMembers(cls, {"next": {}})) == [cls]


@pytest.mark.parametrize(
    ("union", "written", "kind", "words"),
    [
        (Animal, {"knd": "cat"}, "impossible-key", "Did you mean 'kind'?"),
        (Animal, {"kind": "cta"}, "impossible-value", "Did you mean 'cat'?"),
        (Animal, {"kind": ["cat", "dgo"]}, "impossible-value", "Did you mean 'dog'?"),
        (Animal, {"kind": "cat", "size": 1}, "impossible-key", "there is no key 'size'"),
        (Animal, {"owner": {"hom": "x"}}, "impossible-key", "at owner.hom"),
        (Animal, {"coat": "LONG"}, "impossible-value", "Did you mean 'long'?"),
        (Animal, {"name": []}, "empty-any-of", "empty"),
        (int | None, {"a": 1}, "never-matches", "an integer or None"),
        (Cat | Exception, {"a": 1}, "bad-type", "cannot read the fields of Exception"),
        (TOM, {"a": 1}, "bad-type", "a dataclass"),
        ("Nowhere", {"a": 1}, "bad-type", "Nowhere"),
    ],
)
def test_a_bound_matcher_that_can_never_match_is_refused(union, written, kind, words):
    with pytest.raises(MatcherError, match=re.escape(words)) as refusal:
        Matcher(written, of=union)
    assert refusal.value.kind == kind
    assert "catalogue" not in str(refusal.value)


def test_both_spellings_make_the_same_value():
    matcher = Matcher[Cat | Dog]({"kind": "cat"})
    assert matcher == Matcher({"kind": "cat"}, of=Cat | Dog) != Matcher({"kind": "cat"})
    assert {matcher} == {pickle.loads(pickle.dumps(matcher))}
    assert repr(matcher) == "Matcher({'kind': 'cat'}, of=Cat | Dog)"
    assert matcher.bound == Cat | Dog
    assert Matcher[Bash]({"command": "ls"}) == Bash.where(command="ls")


@pytest.mark.parametrize(
    ("union", "value", "why"),
    [
        (Cat | Dog, Cat("x"), "matches"),
        (Pet, Cat("x"), "matches"),
        (Cat | Dog, {"name": "x"}, "the value: wanted Cat | Dog, found dict"),
        (Cat | Dog, Bird(name="x"), "the value: wanted Cat | Dog, found Bird"),
        (Fish, Cat("x"), "the value: wanted Fish, found Cat"),
        (Fish, {"name": "x", "newer": 1}, "matches"),
        (Fish, {"name": "x", "tank": [{}]}, "tank[0].name: wanted a string, found no such key"),
        (Mapping[str, object], {"name": "x"}, "matches"),
        (Any, Cat("x"), "matches"),
    ],
)
def test_a_bound_matcher_takes_only_values_of_its_type(union, value, why):
    matcher = Matcher({"name": "x"}, of=union)
    assert (str(matcher.explain(value)), matcher.matches(value)) == (why, why == "matches")


def test_unchecked_lets_a_subclass_field_through():
    assert Matcher({"coat": Unchecked("long")}, of=Pet).matches(TOM)


def test_a_class_matcher_takes_no_instance_of_another_class():
    assert not Bash.where().matches(make_dataclass("Call", ["tool"])("Bash"))


def test_no_library_is_imported_to_match_plain_json():
    code = (
        "import sys, hooktypes; hooktypes.Matcher({'a': {'b': 1}}).matches({'a': object()});"
        "assert not {'attr', 'pydantic', 'dataclasses'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


names = st.sampled_from(["a", "ab", "cat"])
fishes = st.recursive(
    st.fixed_dictionaries({"name": names}, optional={"kind": st.just("fish")}),
    lambda inner: st.fixed_dictionaries({"name": names, "tank": st.lists(inner, max_size=2)}),
    max_leaves=3,
)


def cats_among(pets):
    owners = st.builds(Owner, names.map(Path), st.lists(pets, max_size=2).map(tuple))
    tags = st.frozensets(st.sampled_from(["indoor", "shy"]))
    return st.builds(Cat, names, coat=st.sampled_from(Coat), owner=st.none() | owners, tags=tags)


animals = st.recursive(
    fishes
    | st.builds(Dog, names, st.sampled_from(Size), st.integers(0, 2))
    | names.map(lambda name: Bird(name=name, flock=[Bird(name="a")])),
    cats_among,
    max_leaves=4,
)


def as_json(value):
    value = plain(value)
    if isinstance(value, list | tuple):
        return [as_json(item) for item in value]
    fields = value if isinstance(value, dict) else instance_fields(value)
    return value if fields is None else {key: as_json(fields[key]) for key in fields}


@st.composite
def parts_of(draw, data):
    """A matcher that is a part of the data, and so mostly matches."""
    if isinstance(data, list):
        return draw(parts_of(draw(st.sampled_from(data)))) if data else "a"
    if isinstance(data, dict):
        keys = draw(st.lists(st.sampled_from(sorted(data)), min_size=1, max_size=2))
        return {key: draw(parts_of(data[key])) for key in keys}
    return draw(st.sampled_from([data, data, [data, data], re.compile("a|1")]))


def test_whatever_matches_is_of_a_kept_member():
    dropped_some = []

    @settings(max_examples=250)
    @given(st.data(), animals)
    def holds(data, animal):
        json = as_json(animal)
        written = data.draw(parts_of(json) | parts_of(json) | matchers_for(json))
        try:
            matcher = Matcher(written)
        except MatcherError:
            return  # Deeper than a matcher may be.
        assert matcher.matches(animal) == matcher.matches(json)
        if matcher.matches(animal):
            kept = KeptMembers(Animal, written)
            assert (Fish if isinstance(animal, dict) else type(animal)) in kept
            assert Draft202012Validator(Narrowed(Animal, written).schema).is_valid(json)
            dropped_some.append(len(kept) < 4)

    holds()
    assert dropped_some.count(True) > 40
