import pytest

from hooktypes import Deny, to_wire
from hooktypes.events import ToolCall, tool_call
from hooktypes.events.frozen import data_of
from hooktypes.events.pre_tool_use import AskUserQuestion, Bash, Edit
from hooktypes.testing import event

QUESTION = {
    "question": "Which?",
    "header": "Pick",
    "multiSelect": False,
    "options": [{"label": label, "description": ""} for label in "ab"],
}


def test_an_event_is_frozen_to_every_depth():
    e = event(AskUserQuestion, questions=[QUESTION])
    assert e.questions[0].options[1].label == "b"
    assert isinstance(e.questions, tuple)
    for part in (e, e.questions[0], e.questions[0].options[0]):
        with pytest.raises(AttributeError, match="read-only"):
            part.label = "c"
        with pytest.raises(TypeError):
            part["label"] = "c"


def test_with_makes_a_changed_copy_that_shares_the_rest():
    e = event(AskUserQuestion, questions=[QUESTION], tool_use_id="a")
    changed = e.with_(tool_use_id="b")
    assert (e.tool_use_id, changed.tool_use_id) == ("a", "b")
    assert data_of(changed)["questions"] is data_of(e)["questions"]


def test_an_optional_field_reads_as_none_and_none_takes_it_out():
    e = event(Bash, timeout=5).with_(timeout=None)
    assert e.timeout is None
    assert "timeout" not in to_wire(e)


def test_a_misspelt_field_names_the_nearest():
    with pytest.raises(AttributeError, match="Did you mean 'command'"):
        _ = event(Bash).comand
    with pytest.raises(TypeError, match="Did you mean 'command'"):
        event(Bash).with_(comand="ls")


def test_to_wire_gives_a_copy():
    e = event(AskUserQuestion, questions=[QUESTION])
    to_wire(e)["questions"].clear()
    assert to_wire(e)["questions"] == [QUESTION]


def test_classes_work_in_isinstance_and_match():
    e = event(tool_call.Bash, command="ls")
    assert isinstance(e, ToolCall)
    assert not isinstance(e, Bash | Edit | tool_call.Edit)
    match e:
        case tool_call.Bash(command=command):
            assert command == "ls"
        case _:
            pytest.fail("the class pattern did not match")


def test_a_refusal_needs_a_reason():
    assert to_wire(Deny("no")) == {"deny": "no"}
    with pytest.raises(TypeError, match="needs a reason"):
        Deny(None)
