import re

import pytest

from hooktypes import to_wire, ui
from hooktypes.events.frozen import data_of
from hooktypes.ui import Box, Button, Input, Progress, Select, Text
from hooktypes.ui.drawings import PLACES, TREES_PER_PLACE, Drawings, arguments_for
from hooktypes.ui.plain_text import plain_text
from tests.ui.trees import INVALID, VALID, element


def drawn(tree):
    return Drawings().keep("hook", "place", data_of(tree))


@pytest.mark.parametrize("row", VALID)
def test_a_valid_tree_is_plain_json_once_drawn(row):
    assert to_wire(drawn(element(row)))["type"] == row[0]


@pytest.mark.parametrize(("row", "words"), INVALID)
def test_an_invalid_tree_names_its_fault(row, words):
    with pytest.raises(TypeError, match=re.escape(words)):
        drawn(element(row))


def test_too_many_elements_are_refused():
    with pytest.raises(TypeError, match="draw what is in view"):
        drawn(Box([Text("a")] * 10_000))


def test_children_are_flattened_and_empty_ones_left_out():
    tree = Box(None, False, True, 0, "", [1.5, ("a", Text("b"))], (str(n) for n in range(2)))
    assert tree.children == ("0", "", "1.5", "a", Text("b"), "0", "1")


def test_props_that_are_off_are_left_out():
    assert Button("a", onPress=print, plain=False, hotkey=None).props == {"key": "a", "label": "a"}


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Box({"a": 1}), "cannot be a child of Box"),
        (lambda: Box(b"a"), "cannot be a child of Box"),
        (lambda: ui.Code("x = 1"), "give it source=..."),
        (lambda: Box(gap=float("nan")), "is not JSON"),
        (lambda: Box(gap=True), "gap must be"),
    ],
)
def test_mistakes_that_only_python_can_make(make, words):
    with pytest.raises(TypeError, match=re.escape(words)):
        make()


def test_an_element_with_code_of_its_own_is_refused_by_name():
    with pytest.raises(ImportError, match="Client runs a module of its own"):
        from hooktypes.ui import Client  # noqa: F401
    with pytest.raises(AttributeError, match="Did you mean 'Button'"):
        _ = ui.Buton
    assert all(getattr(ui, name) for name in ui.__all__)


def test_plain_text_follows_rows_columns_and_gaps():
    options = [{"value": "a", "label": "Apple"}]
    tree = Box(
        Box(Box("one", "three", flexDirection="column"), Button("Go", onPress=print), gap="md"),
        Box("hidden", display="none"),
        Input(key="i", label="Name", placeholder="type", onSubmit=print),
        Select(key="s", label="Pick", options=options, value="a", onSelect=print),
        Progress(label="Done", value=1, max=4),
        flexDirection="column",
    )
    assert plain_text(drawn(tree)) == "one    [ Go ]\nthree\nName: type\nPick: Apple\nDone 25%"


def test_only_the_latest_trees_of_the_latest_places_keep_their_callbacks():
    drawings, button = Drawings(), data_of(Button("a", onPress=print))

    def kept(places):
        handles = [drawings.keep("hook", place, button)["press"]["handle"] for place in places]
        return [drawings.get(handle) is not None for handle in handles]

    assert kept(["band"] * 10) == [False] * (10 - TREES_PER_PLACE) + [True] * TREES_PER_PLACE
    assert kept(range(PLACES + 5)) == [False] * 5 + [True] * PLACES


@pytest.mark.parametrize(
    ("callback", "count"),
    [
        (lambda: 0, 0),
        (lambda row=1: 0, 0),
        (lambda value: 0, 1),
        (lambda value, row=1: 0, 1),
        (lambda value, e: 0, 2),
        (lambda *all: 0, 2),
        ([].append, 1),
    ],
)
def test_a_callback_gets_the_arguments_that_it_requires(callback, count):
    assert arguments_for(callback, ["value", "event"]) == ["value", "event"][:count]
