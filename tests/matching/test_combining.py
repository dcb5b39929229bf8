"""`&`, `|` and `~`, the third verdict, and how each kind of rule settles it."""

import pickle
import re
from dataclasses import dataclass
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hooktypes import (
    Allow,
    Chain,
    Deny,
    KeptMembers,
    Matcher,
    MatcherError,
    Narrowed,
    Runs,
    RunsOnly,
    Touches,
    Writes,
)
from hooktypes.events import classic, tool_call
from hooktypes.events.frozen import data_of
from hooktypes.events.pre_tool_use import Bash, Edit, Read, Write
from hooktypes.events.refusals import reason_of, verdict_of
from hooktypes.guards.tool_calls import CallMatcher
from hooktypes.matching.values import put
from hooktypes.matching.verdict import Verdict
from hooktypes.testing import Hooks, event

TOO_DEEP = "$(" * 60 + "ls" + ")" * 60


class Fixed(CallMatcher):
    def __init__(self, answer):
        put(self, "answer", answer)

    def _key(self):
        return (self.answer,)

    def judge_call(self, call):
        return Verdict(self.answer, "the answer")


def decided(register, e):
    e = event(Bash, command=e) if isinstance(e, str) else e
    result = data_of(Hooks().load(register).dispatch(e).result)
    return verdict_of(result), reason_of(result)


def either(first, second):
    return True if True in (first, second) else None if None in (first, second) else False


def opposite(answer):
    return None if answer is None else not answer


def joined(parts):
    return st.one_of(
        st.builds(lambda a: (~a[0], opposite(a[1])), parts),
        st.builds(lambda a, b: (a[0] | b[0], either(a[1], b[1])), parts, parts),
        st.builds(
            lambda a, b: (a[0] & b[0], opposite(either(opposite(a[1]), opposite(b[1])))),
            parts,
            parts,
        ),
    )


LEAVES = [
    *((Fixed(answer), answer) for answer in (True, False, None)),
    (Bash.where(), True),
    (Edit.where(), False),
    (Bash.where(command=re.compile("ls")), True),
    (Bash.where(command=re.compile("rm")), False),
    (Bash.where(command=Runs("rm")), None),
    (Matcher({"timeout": 5}), False),
    (RunsOnly("ls"), None),
]


@given(st.recursive(st.sampled_from(LEAVES), joined, max_leaves=6))
def test_operators_carry_three_verdicts(case):
    matcher, answer = case
    e = event(Bash, command=TOO_DEEP)
    explanation = matcher.explain(e)
    assert (explanation.matched if explanation.is_certain else None) == answer
    assert explanation.matched == matcher.matches(e) != (~matcher).matches(e)
    assert pickle.loads(pickle.dumps(Fixed(answer) & ~Runs("a"))) == Fixed(answer) & ~Runs("a")


def test_matches_answers_as_each_leaf_leans():
    assert Runs("rm").matches(TOO_DEEP)
    assert not RunsOnly("ls").matches(TOO_DEEP)
    assert re.match("cannot tell: .*50", str(Runs("rm").explain(TOO_DEEP)))


@pytest.mark.parametrize("matcher", [Runs("rm"), ~Runs("rm"), Bash & ~RunsOnly("ls")], ids=repr)
@pytest.mark.parametrize("form", ["deny", "ask"])
def test_a_rule_that_cannot_tell_objects_and_names_the_limit(matcher, form):
    verdict, reason = decided(lambda on: getattr(on(matcher), form)("no removing"), TOO_DEEP)
    assert verdict == form
    assert re.match("this call could not be judged: .*50", reason)


@pytest.mark.parametrize("matcher", [Runs("ls"), RunsOnly("ls"), Bash & ~Runs("rm")], ids=repr)
def test_nothing_approves_a_call_that_could_not_be_judged(matcher):
    for register in (
        lambda on: on(matcher).allow(),
        lambda on: on(matcher).guard(lambda e: Allow()),
    ):
        assert decided(register, "ls")[0] == "allow"
        assert decided(register, TOO_DEEP)[0] is None


def test_a_function_runs_when_its_matcher_cannot_tell():
    _, reason = decided(lambda on: on(~Runs("ls")).guard(lambda e: Deny("no")), TOO_DEEP)
    assert reason.startswith("no (this call could not be judged")
    assert decided(lambda on: on(~Runs("ls"))(lambda api, e, next: Deny("no")), TOO_DEEP)[0]
    behind_list = lambda on: on(RunsOnly("ls"))(lambda api, e, next: Allow())  # noqa: E731
    assert decided(behind_list, TOO_DEEP)[0] is None


@pytest.mark.parametrize(
    "matcher",
    [Runs("ls"), Bash.where(command=Runs("ls")), Bash & Runs("ls"), ~~Runs("ls")],
    ids=repr,
)
def test_an_approval_covers_the_whole_call(matcher):
    assert decided(lambda on: on(matcher).allow(), "ls -l")[0] == "allow"
    assert decided(lambda on: on(matcher).allow(), "ls; rm -rf ~")[0] is None


def test_an_exception_to_an_approval_looks_at_every_command():
    register = lambda on: on(RunsOnly("ls", "cat") & ~Runs("cat")).allow()  # noqa: E731
    assert decided(register, "ls")[0] == "allow"
    assert decided(register, "ls; cat a")[0] is None


def test_a_rule_with_no_reason_says_what_it_found():
    assert decided(lambda on: on(Touches(".env")).deny(), "cat /p/.env")[1] == (
        "`cat /p/.env` reads /p/.env"
    )
    assert "found `git push -f`" in decided(lambda on: on(Runs("git push")).ask(), "git push -f")[1]
    assert "test_combining.py:" in decided(lambda on: on(Bash).deny(), "ls")[1]


def test_all_rules_share_one_call():
    calls = []

    class Watching(Fixed):
        def judge_call(self, call):
            call.shared("reading", lambda: calls.append(call))
            return super().judge_call(call)

    decided(lambda on: [on(Watching(each)).ask() for each in (None, True)] and None, "ls")
    assert len(calls) == 1


def test_kept_members():
    every = set(KeptMembers("classic.PreToolUse", {}))
    kept = lambda matcher: set(KeptMembers("classic.PreToolUse", matcher))  # noqa: E731
    assert kept(Edit & Writes("docs/")) == {Edit}
    assert kept((Edit | Write | Read) & Writes("docs/") & ~Write) == {Edit}
    assert kept(~Edit) == every - {Edit}
    assert kept(~Edit.where(replace_all=True)) == kept(~Runs("rm")) == every


def test_negation_keeps_the_event():
    register = lambda on: on(~Bash.where(command="ls")).deny("no")  # noqa: E731
    assert decided(register, "ls")[0] is None
    assert decided(register, "pwd")[0] == decided(register, event(Read, file_path="a"))[0] == "deny"
    assert not (~Bash).matches(event(classic.Stop))
    assert not (~Bash).matches(event(tool_call.Read, file_path="a"))
    resumed = lambda on: on(~classic.UserPromptSubmit.where(prompt="a")).deny("no")  # noqa: E731
    assert decided(resumed, event(classic.UserPromptSubmit, prompt="b"))[0] == "deny"


@pytest.mark.parametrize(
    "make",
    [
        lambda: Bash & Edit,
        lambda: Edit & Runs("ls"),
        lambda: Edit & ~Edit,
        lambda: Runs("ls") & ~Runs("ls"),
        lambda: ~classic.Stop,
        lambda: classic.Stop & Runs("ls"),
        lambda: classic.Stop & Bash,
        lambda: ~Bash.where(comand="ls"),
        lambda: Bash & ~Matcher({"tool": "Bsah"}),
        lambda: Bash.where(command="a") & Bash.where(command="b"),
    ],
)
def test_a_dead_combination_is_refused(make):
    with pytest.raises(MatcherError):
        Chain().load(lambda on: on(make()).deny("no"), plugin="p")


@dataclass
class Cat:
    kind: Literal["cat"] = "cat"
    size: Literal["small", "big"] = "small"


@dataclass
class Dog:
    kind: Literal["dog"] = "dog"


def test_bound_matchers_stay_bound():
    is_cat, is_big = (Matcher(each, of=Cat | Dog) for each in ({"kind": "cat"}, {"size": "big"}))
    assert KeptMembers(Cat | Dog, ~is_cat) == (Dog,)
    assert [(~is_cat).matches(each) for each in (Dog(), Cat(), {"kind": 5})] == [True, False, False]
    assert Narrowed(Cat | Dog, is_cat & ~is_big).schema["properties"]["size"] == {"const": "small"}


def test_words_that_would_drop_a_matcher_are_refused():
    with pytest.raises(TypeError, match="would drop"):
        (Bash & Runs("a")) or Runs("b")
