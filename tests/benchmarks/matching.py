"""A three-key nested match, beside a hand-written function and two matching libraries."""

import re

from dirty_equals import IsPartialDict, IsStr
from mongoquery import Query

from hooktypes import Matcher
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
            "at most 1.5",
        )
        for peer in ("dirty-equals", "mongoquery"):
            yield (
                f"match, {case}: times faster than {peer}",
                time[peer] / time["ours"],
                "at least 5",
            )
