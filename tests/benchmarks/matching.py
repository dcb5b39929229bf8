"""A three-key nested match, beside a hand-written function and two matching libraries."""

import re
from time import monotonic

from dirty_equals import IsPartialDict, IsStr
from mongoquery import Query

from hooktypes import Matcher
from hooktypes.matching.nodes import Trial
from hooktypes.matching.parsing import PythonRegex
from hooktypes.matching.timed_search import _search_in_child, search_by
from tests.benchmarks.timing import medians

PUSH = re.compile(r"\bgit\s+push\b")
HIT = {"event": "PreToolUse", "tool": "Bash", "input": {"command": "git push", "timeout": 5}}
VALUES = {
    "hit": HIT,
    "miss at the last key": {**HIT, "input": {"command": "ls -la", "timeout": 5}},
    "miss at the first key": {**HIT, "event": "Stop"},
}


def by_hand(value):
    if value.get("event") != "PreToolUse" or value.get("tool") != "Bash":
        return False
    inner = value.get("input")
    command = inner.get("command") if isinstance(inner, dict) else None
    return isinstance(command, str) and PUSH.search(command) is not None


def rows():
    fixed = {"event": "PreToolUse", "tool": "Bash"}
    partial = IsPartialDict(
        **fixed, input=IsPartialDict(command=IsStr(regex=r".*\bgit\s+push\b.*"))
    )
    tests = {
        "ours": Matcher({**fixed, "input": {"command": PUSH}}).matches,
        "hand": by_hand,
        "dirty-equals": partial.__eq__,
        "mongoquery": Query({**fixed, "input.command": {"$regex": PUSH.pattern}}).match,
    }
    for case, value in VALUES.items():
        assert {test(value) for test in tests.values()} == {case == "hit"}
        many = [value] * 2000
        runs = {
            name: lambda test=test, many=many: list(map(test, many)) for name, test in tests.items()
        }
        time = medians(runs, 101)
        yield (
            f"match, {case}: time over a hand-written function",
            time["ours"] / time["hand"],
            "",
        )
        for peer in ("dirty-equals", "mongoquery"):
            yield (
                f"match, {case}: times faster than {peer}",
                time[peer] / time["ours"],
                "",
            )
    yield "an ordinary regex on 5 kB, in a child process: time over bounding it first", bound(), ""


def bound():
    """What `regex_cost` saves. Without it, every such search would need a process of its own."""
    regex, text = PythonRegex(re.compile("git.*push.*--force")), "git status and more\n" * 250
    runs = {
        "bounded": lambda: search_by(Trial(None, None, monotonic() + 10), regex, text),
        "child": lambda: _search_in_child(regex, text, 10),
    }
    time = medians(runs, 21)
    return time["child"] / time["bounded"]
