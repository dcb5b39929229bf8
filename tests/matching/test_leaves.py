"""The protocol that a new kind of leaf plugs into, tried with leaves made here."""

import copy
import re

import pytest

from hooktypes import KeptMembers, MatchedNames, Matcher, MatcherError, RegExp, Unchecked
from hooktypes.catalog import current
from hooktypes.chain.clauses import clauses, why_missed
from hooktypes.chain.dead_matchers import refuse_if_dead
from hooktypes.events import post_tool_use, tool_call
from hooktypes.events.classes import make_event
from hooktypes.events.pre_tool_use import Bash, Edit, Read
from hooktypes.guards.tool_calls import CallMatcher
from hooktypes.matching.fingerprint import fingerprint
from hooktypes.matching.parsing import parse
from hooktypes.matching.values import put
from hooktypes.matching.verdict import Verdict


class Says(CallMatcher):
    tools = ("Bash", "Monitor", "NewerShell")
    argument = "command"

    def __init__(self, word):
        put(self, "word", word)

    def _key(self):
        return (self.word,)

    def judge_call(self, call):
        text = call.arguments.get("command", "")
        return Verdict(self.word in text.split(), f"{text!r} for {call.tool}")


class Inside(Says):
    tools = ("Read", "Bash")
    argument = None

    def judge_call(self, call):
        return Verdict(call.cwd == self.word, f"the folder {call.cwd}")


def pre_tool_use(tool, cwd="/p", **arguments):
    return make_event(current(), "classic.PreToolUse", {"tool": tool, **arguments}, {"cwd": cwd})


def registered(*arguments):
    found = clauses(current(), *arguments)
    for clause in found:
        refuse_if_dead(current(), clause)
    return found


def test_a_leaf_is_the_value_of_a_key_and_learns_the_tool():
    matcher = Matcher({"tool_input": {"command": [Says("rm"), "ls"]}})
    event = {"tool_name": "Monitor", "tool_input": {"command": "rm x"}}
    assert matcher.matches(event)
    assert str(matcher.explain(event)) == "matches: found 'rm x' for Monitor"
    assert not matcher.matches({"tool_input": {"command": {"command": "rm"}}})
    assert not matcher.matches({"tool_input": {}})


def test_alone_it_reads_events_mappings_and_text():
    for matcher in (Says("rm"), Says("rm") | Says("mv")):
        assert matcher.matches("rm x")
        assert matcher.matches(pre_tool_use("Bash", command="rm x"))
        assert matcher.matches({"tool_name": "Bash", "tool_input": {"command": "rm x"}})
        assert not matcher.matches({"tool": "mcp__a__b", "command": "rm x"})
        assert not matcher.matches(3)
    assert Says("rm").explain({"tool": "Read"}).found == "a call of Read"


def test_the_folder_comes_from_the_envelope_and_not_from_an_argument():
    assert Inside("/p").matches(pre_tool_use("Read"))
    assert Inside("/p").matches({"tool": "Read", "cwd": "/p"})
    forged = make_event(
        current(), "classic.PreToolUse", {"tool": "Read", "cwd": "/p"}, {"cwd": "/"}
    )
    assert not Inside("/p").matches(forged)


def test_it_is_a_value():
    assert repr(Says("a") | Edit) == "Says('a') | Edit.where({'tool': 'Edit'})"
    assert len({Says("a"), copy.deepcopy(Says("a")), Says("b"), Inside("a")}) == 3


@pytest.mark.parametrize(
    ("arguments", "pinned"),
    [
        ([Says("a")], [("classic.PreToolUse", "tool", ["Bash", "Monitor", "NewerShell"])]),
        (["tool.call", Inside("/")], [("tool.call", "tool", ["Read", "Bash"])]),
        ([tool_call.Read, Inside("/")], [("tool.call", "tool", ["Read"])]),
        ([post_tool_use.Bash, Says("a")], [("classic.PostToolUse", "tool_name", ["Bash"])]),
        (
            [Edit | Inside("/")],
            [
                ("classic.PreToolUse", "tool", ["Edit"]),
                ("classic.PreToolUse", "tool", ["Read", "Bash"]),
            ],
        ),
    ],
)
def test_its_clauses_pin_its_tools(arguments, pinned):
    for clause, (event, key, tools) in zip(registered(*arguments), pinned, strict=True):
        assert (clause.pattern.text, clause.written.pinned_texts(key)) == (event, tools)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: registered("classic.Stop", Says("a")), "judges a tool call"),
        (lambda: registered(Read, Says("a")), "no call of Read"),
        (lambda: registered(Bash.where(timeout=Says("a"))), "can never match"),
        (lambda: registered(Inside("/"), {"comand": "x"}), "Did you mean 'command'"),
        (lambda: Matcher({"file_path": Inside("/")}), r"write on\(Inside"),
    ],
)
def test_where_it_could_never_match_it_is_refused(make, words):
    with pytest.raises(MatcherError, match=words):
        make()


def test_it_keeps_only_its_tools_and_the_events_that_carry_a_call():
    assert set(KeptMembers("tool.call", Inside("/"))) == {tool_call.Read, tool_call.Bash}
    assert set(KeptMembers("classic.PostToolUse", Inside("/"))) == {
        post_tool_use.Read,
        post_tool_use.Bash,
    }
    names = MatchedNames("classic.*", Inside("/"))
    assert "classic.PostToolUse" in names
    assert "classic.Stop" not in names


def test_it_reads_the_event_beside_a_regex_that_is_timed():
    [clause] = registered(Bash.where(command=[re.compile("^a+$"), Says("b")]), Inside("/p"))
    assert clause.holds(pre_tool_use("Bash", command="a b"))
    assert not clause.holds(pre_tool_use("Bash", command="a b", cwd="/q"))


def test_a_miss_is_explained():
    found = registered(Inside("/q"))
    assert why_missed(found, pre_tool_use("Read", cwd="/q")) is None
    assert "found the folder /p" in why_missed(found, pre_tool_use("Read"))


def test_the_engine_is_told_only_what_it_can_test():
    [clause] = registered(Bash.where(command=["ls", Says("a")], timeout=5), Inside("/"))
    assert clause.written.for_engine() == parse({"tool": "Bash", "timeout": 5})


def test_a_fingerprint_is_what_version_1_of_a_built_mod_holds():
    written = {"b": [Unchecked("y"), 2, None], "a": {"c": re.compile("x"), "d": RegExp("z", "i")}}
    assert fingerprint(parse(written)) == (
        '{"a": [{"c": [{"$flags": 32, "$regex": "x"}], "d": [{"$flags": "i", "$regex": "z"}]}], '
        '"b": ["y", 2, null]}'
    )
