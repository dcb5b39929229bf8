"""Separate hooks' results, merged into one."""

import itertools
from functools import reduce

import pytest

from hooktypes import Allow, Ask, Block, Deny, to_wire
from hooktypes.events import ToolCheck, permission_request, post_tool_use, tool_call
from hooktypes.events.classic import Elicitation, PreModelSwitch, Stop
from hooktypes.events.merging import merged
from hooktypes.events.pre_tool_use import Bash
from hooktypes.events.returned import ResultError, hook_result
from hooktypes.testing import event

OUTPUT = {"stdout": "key", "stderr": "key", "interrupted": False}
CALL = event(Bash, command="ls", timeout=5)


def merge(e, *results):
    return to_wire(reduce(lambda a, b: merged(e, a, b), [hook_result(e, r) for r in results]))


@pytest.mark.parametrize(
    ("e", "results", "expected"),
    [
        (CALL, [Allow(), Ask("?"), {"defer": True}, Deny("no"), {}], {"deny": "no"}),
        (CALL, [Allow(), Ask("?"), {"defer": True}], {"defer": True}),
        (CALL, [Allow("fine"), Ask("?")], {"ask": "?"}),
        (CALL, [Allow(updatedInput={"command": "pwd"}), Deny("no")], {"deny": "no"}),
        (
            CALL,
            [
                Allow(updatedInput={"command": "pwd", "timeout": 5}),
                {"updatedInput": {"command": "ls"}},
            ],
            {"allow": True, "updatedInput": {"command": "pwd"}},
        ),
        (
            event(permission_request.Bash),
            [Allow(updatedInput={"command": "pwd"}), Deny("no")],
            {"decision": {"behavior": "deny", "message": "no"}},
        ),
        (
            event(permission_request.Bash),
            [Allow(updatedInput={"command": "pwd"}), Allow()],
            {"decision": {"behavior": "allow", "updatedInput": {"command": "pwd"}}},
        ),
        (event(permission_request.Bash), [Allow(), Block("no")], {"block": "no"}),
        (event(PreModelSwitch), [Allow("fine"), Ask("?"), Block("no")], {"block": "no"}),
        (
            event(Elicitation),
            [{"action": "accept", "content": {"a": 1}}, {"action": "decline"}],
            {"action": "decline"},
        ),
        (
            event(post_tool_use.Bash, tool_response=OUTPUT),
            [{"updatedToolOutput": {**OUTPUT, key: "***"}} for key in ("stdout", "stderr")],
            {"updatedToolOutput": {**OUTPUT, "stdout": "***", "stderr": "***"}},
        ),
        (event(tool_call.Bash), [{"result": OUTPUT, "context": ["c"]}, Deny("no")], {"deny": "no"}),
        (event(ToolCheck), [Allow(), Ask("?")], {"decision": "ask", "reason": "?"}),
    ],
)
def test_the_order_does_not_matter(e, results, expected):
    for order in itertools.permutations(results):
        assert merge(e, *order) == expected


def test_every_context_message_and_block_is_kept():
    one = Block("test", additionalContext=["a"], systemMessage="m", terminalSequence="\a")
    other = Block("lint", additionalContext=["b"], systemMessage="n", preventContinuation=True)
    assert merge(event(Stop), one, other) == {
        "block": "test\nlint",
        "additionalContext": ["a", "b"],
        "systemMessage": "m\nn",
        "terminalSequence": "\a",
        "preventContinuation": True,
    }
    assert merge(CALL, Allow(additionalContext=["a"]), Deny("no"))["additionalContext"] == ["a"]
    results = ({"result": OUTPUT, "context": [text]} for text in "ab")
    assert merge(event(tool_call.Bash), *results)["context"] == ["a", "b"]


def test_two_rewrites_of_one_value_are_reported():
    e = event(post_tool_use.Bash, tool_response=OUTPUT)
    with pytest.raises(ResultError, match=r"rewrite updatedToolOutput\.stdout") as raised:
        merge(e, *({"updatedToolOutput": {**OUTPUT, "stdout": text}} for text in "ab"))
    assert raised.value.kept.updatedToolOutput["stdout"] == "a"
