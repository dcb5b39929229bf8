import copy
import pickle
import re

import pytest

from hooktypes import (
    Catalog,
    Glob,
    KeptMembers,
    MatchedNames,
    MatchedResult,
    Matcher,
    MatcherError,
    Negation,
    Pattern,
    RegExp,
    mcp_tool,
)
from hooktypes.events import tool_call

MAKERS = {
    "Pattern('tool.call')": lambda: Pattern("tool.call"),
    "Glob('tool.*')": lambda: Glob("tool.*"),
    "Negation('!tool.*')": lambda: Negation("!tool.*"),
    "RegExp('^a', 'i')": lambda: RegExp("^a", "i"),
    "Matcher({'a': [1, re.compile('b')]})": lambda: Matcher({"a": [1, re.compile("b")]}),
}


@pytest.mark.parametrize("text", MAKERS)
def test_each_is_an_immutable_value(text):
    made = MAKERS[text]()
    assert repr(made) == text
    assert len({made, MAKERS[text](), copy.deepcopy(made), pickle.loads(pickle.dumps(made))}) == 1
    with pytest.raises(AttributeError, match="immutable"):
        made.text = "other"


def test_equality_ignores_order_but_not_kind():
    assert Matcher({"a": [1, 2], "b": 3}) == Matcher({"b": 3, "a": [2, 1]})
    assert Matcher({"a": 1}) != Matcher({"a": True})


def test_changing_the_source_changes_no_matcher():
    source = {"a": ["x"]}
    matcher = Matcher(source)
    source["a"].append("y")
    assert not matcher.matches({"a": "y"})


@pytest.mark.parametrize("empty", [dict, list])
def test_a_cycle_is_refused(empty):
    loop = empty()
    loop.append(loop) if empty is list else loop.update(a=loop)
    with pytest.raises(MatcherError) as refusal:
        Matcher({"a": loop})
    assert refusal.value.kind == "too-deep"


def test_a_value_may_nest_lists_to_any_depth():
    value = "x"
    for _ in range(5000):
        value = [value]
    assert Matcher({"a": "x"}).matches({"a": value})


def test_explain_names_the_path_what_was_wanted_and_what_was_found():
    why = Matcher({"a": {"b": 1}}).explain({"a": {"b": "1"}})
    assert (why.matched, str(why)) == (False, "a.b: wanted 1, found '1'")


@pytest.mark.parametrize(
    ("text", "name", "selected"),
    [
        ("tool.*", "tool.call", True),
        ("tool.*", "tool.run", False),
        ("*", "telemetry.log", False),
        ("telemetry.*", "telemetry.log", True),
        ("!tool.*", "tool.call", False),
        ("!tool.*", "prompt.submit", True),
        ("!tool.call", "ui.key", False),
    ],
)
def test_what_a_pattern_selects(text, name, selected):
    assert (name in Pattern.parse(text).selected) is selected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("tool.cal", "Did you mean 'tool.call'"),
        ("PreToolUse", "Did you mean 'classic.PreToolUse'"),
        ("tools.*", "Did you mean 'tool.*'"),
        ("to*l", "is no pattern"),
        ("!*", "selects no event"),
    ],
)
def test_a_pattern_that_selects_nothing_is_refused(text, words):
    with pytest.raises(MatcherError, match=re.escape(words)):
        Pattern.parse(text)


def test_one_matcher_covers_both_names_of_an_mcp_tool():
    matches = Matcher({"tool": mcp_tool("db", "query")}).matches
    names = ["mcp__db__query", "mcp__plugin_data_db__query", "mcp__db__query2", "mcp__mydb__query"]
    assert [matches({"tool": name}) for name in names] == [True, True, False, False]


def test_narrowing_over_the_catalogue():
    assert list(KeptMembers("tool.call", {"tool": "Bash"})) == [tool_call.Bash]
    names = MatchedNames("classic.*", {"stop_hook_active": True})
    # An MCP tool may have an argument of any name.
    assert set(names) == {"classic.Stop", "classic.SubagentStop", "classic.PreToolUse"}


def by_method(*methods):
    return {
        "anyOf": [
            {
                "type": "object",
                "properties": {"method": {"const": method}, "note": {"type": "string"}},
                "required": ["method", "note"],
            }
            for method in methods
        ]
    }


@pytest.mark.parametrize(
    ("matcher", "methods"),
    [
        ({"method": "card"}, ["card"]),
        ({"method": ["card", "cash"]}, ["card", "cash"]),
        ({"method": re.compile("card")}, ["card", "cash", "invoice"]),
        ({"note": "card"}, ["card", "cash", "invoice"]),
        ({"method": "gift"}, ["card", "cash", "invoice"]),
    ],
)
def test_a_tag_narrows_the_result_and_otherwise_it_stays_whole(matcher, methods):
    results = by_method("card", "cash", "invoice")
    paid = {"args": by_method("card", "cash", "invoice", "gift"), "result": results}
    schema = MatchedResult("order.paid", matcher, Catalog.declare({"order.paid": paid})).schema
    found = [one["properties"]["method"]["const"] for one in schema.get("anyOf", [schema])]
    assert found == methods
