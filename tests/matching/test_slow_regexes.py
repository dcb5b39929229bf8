"""Matching under a time limit, and the bound that decides which searches need a child process."""

import re
import subprocess
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hooktypes import RegExp, mcp_tool
from hooktypes.catalog import current
from hooktypes.chain.clauses import clauses
from hooktypes.events.pre_tool_use import Bash
from hooktypes.matching.nodes import Trial
from hooktypes.matching.regex_cost import most_steps
from hooktypes.matching.regex_syntax import Anchor, Characters, Group, parse_regex
from hooktypes.testing import event

FORCE = "git.*push.*--force"
PROSE = "the value = git status, and then some more words\n" * 300
both_kinds = pytest.mark.parametrize("kind", [re.compile, RegExp])


def holds(regex, command, seconds):
    [clause] = clauses(current(), Bash.where(command=regex))
    return clause.test(Trial(event(Bash, command=command), None, time.monotonic() + seconds))


@both_kinds
@pytest.mark.parametrize("seconds", [0, 0.3])
@pytest.mark.parametrize(
    ("source", "text"),
    [(FORCE, "git push " * 4000), ("^(a|aa)+$", "a" * 80 + "b"), (r"(a*)a*a*a*\1b", "a" * 2000)],
    ids=["polynomial", "exponential", "backreference"],
)
def test_a_slow_search_runs_out_of_time(kind, source, text, seconds):
    with pytest.raises(TimeoutError, match=re.escape(source)):
        holds(kind(source), text, seconds)


@both_kinds
@pytest.mark.parametrize(("text", "found"), [("é\ud800 abab", True), ("abba é", False)])
def test_a_child_gives_the_same_answer(kind, text, found):
    regex, text = kind(r"(ab)\1+"), " " * 1000 + text
    with pytest.raises(TimeoutError):
        holds(regex, text, 0)
    assert holds(regex, text, 60) is found is holds(regex, text, float("inf"))


@both_kinds
@pytest.mark.parametrize(
    ("source", "text", "found"),
    [
        (FORCE, "git commit -m '" + "a long message " * 300 + "' && git push --force", True),
        (FORCE, PROSE, False),
        (r"\bgit\s+push\b", PROSE * 20, False),
        (r"(AKIA|ASIA)[A-Z0-9]{16}", PROSE * 20, False),
        (r"\w+\s*=\s*git", PROSE[:1000], True),
        (r"(\d{1,3}\.){3}\d", PROSE[:5000], False),
        (r"^([^/]+/)*\.env$", "a/b/c/" * 30 + ".env", True),
        (mcp_tool("db").source, "mcp__plugin_a_long_plugin_name_with_many_words_db__query", True),
    ],
    ids=range(8),
)
def test_an_ordinary_search_starts_no_process(kind, source, text, found, monkeypatch):
    monkeypatch.delattr(subprocess, "run")
    assert holds(kind(source), text, 60) is found


def ends(item, text, at, visits):
    """Every place where an item can end, as a backtracking engine would come to each."""
    visits[0] += 1
    if isinstance(item, Characters):
        members = [f"\\{m}" if isinstance(m, str) else "-".join(m) for m in item.members]
        spelt = f"[{'^' * item.negated}{''.join(members)}]"
        return [at + 1] if re.match(spelt, text[at : at + 1], item.flags) else []
    if isinstance(item, Anchor):
        return [at] if at == 0 else []
    if isinstance(item, Group):
        found = []
        for branch in item.branches:
            places = [at]
            for part in branch:
                places = [end for place in places for end in ends(part, text, place, visits)]
            found += places
        return found
    found, places, count = [at] * (item.least == 0), [at], 0
    while places and count != item.most:
        places = [end for place in places for end in ends(item.item, text, place, visits)]
        count += 1
        found += places * (count >= item.least)
    return found


atoms = st.sampled_from(["a", "e", "A", " ", "aa", ".", r"\w", r"\s", "[^e]", "[a-e]"])
quantifiers = st.sampled_from(["", "", "*", "+", "?", "{2}", "{1,3}"])
sources = st.recursive(
    st.builds(str.__add__, atoms, quantifiers),
    lambda inner: (
        st.lists(inner, min_size=2, max_size=4).map("".join)
        | st.builds(
            "({}){}".format, st.lists(inner, min_size=1, max_size=2).map("|".join), quantifiers
        )
    ),
    max_leaves=6,
)


def test_the_bound_is_never_below_the_work_of_trying_every_way():
    bounded = []

    @settings(max_examples=400)
    @given(
        st.sampled_from(["", "^"]),
        sources,
        st.sampled_from([0, re.I]),
        st.text("aeA \n", max_size=3),
        st.integers(1, 12),
    )
    def holds(anchor, source, flags, piece, times):
        source, text = anchor + source, piece * times
        bound = most_steps(source, flags, text)
        if bound < 20_000:
            tree, visits = parse_regex(source, flags), [0]
            tries = sum(len(ends(tree, text, at, visits)) for at in range(len(text) + 1))
            assert tries <= bound
            assert visits[0] <= bound * len(source)
            assert bool(tries) == bool(re.search(source, text, flags))
            bounded.append(source)

    holds()
    assert len(bounded) > 200
