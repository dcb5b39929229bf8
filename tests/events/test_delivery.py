"""What the classic protocol and a mod can each carry."""

import pytest

from hooktypes import Allow, Block, Deny, to_wire
from hooktypes.events import (
    PromptSubmit,
    ToolCheck,
    TurnStep,
    permission_request,
    post_tool_use,
    tool_run,
)
from hooktypes.events.classic import (
    CwdChanged,
    Elicitation,
    ElicitationResult,
    MessageDisplay,
    Stop,
    UserPromptSubmit,
)
from hooktypes.events.delivery import (
    check_classic_result,
    check_mod_result,
    check_rewrite,
    context_overflow,
    delivered,
)
from hooktypes.events.pre_tool_use import Bash
from hooktypes.events.returned import ResultError, hook_result
from hooktypes.testing import event

OUTPUT = {"stdout": "***", "stderr": "", "interrupted": False}
PWD = {"command": "pwd"}


@pytest.mark.parametrize(
    ("cls", "changes", "result", "sent"),
    [
        (Bash, PWD, Allow(), {"allow": True, "updatedInput": PWD}),
        (Bash, PWD, Deny("no"), {"deny": "no"}),
        (Bash, {"command": "id"}, {"updatedInput": PWD}, {"updatedInput": PWD}),
        (
            permission_request.Bash,
            {"tool_input": PWD},
            Allow(),
            {"decision": {"behavior": "allow", "updatedInput": PWD}},
        ),
        (
            permission_request.Bash,
            {"tool_input": PWD},
            Block("no"),
            {"decision": {"behavior": "deny", "message": "no"}},
        ),
        (post_tool_use.Bash, {"tool_response": OUTPUT}, {}, {"updatedToolOutput": OUTPUT}),
        (MessageDisplay, {"delta": "new"}, {}, {"displayContent": "new"}),
        (ElicitationResult, {"content": {"a": 1}}, {}, {"action": "accept", "content": {"a": 1}}),
        (ElicitationResult, {"content": {"a": 1}}, Block("no"), {"block": "no"}),
        (UserPromptSubmit, {"session_title": "t"}, {}, {"sessionTitle": "t"}),
    ],
)
def test_a_rewrite_is_sent_in_the_field_that_carries_it(cls, changes, result, sent):
    e = event(cls)
    passed, result = e.with_(**changes), hook_result(e, result)
    check_rewrite(e, passed)
    check_classic_result(e, result, passed)
    assert delivered(e, to_wire(result), passed) == sent


@pytest.mark.parametrize(
    ("cls", "changes", "words"),
    [
        (UserPromptSubmit, {"prompt": "[redacted]"}, "changed 'prompt'.*Block"),
        (ToolCheck, {"input": PWD}, "changed 'input' on tool.check; rewrite the call on tool.call"),
        (tool_run.Bash, PWD, "changed 'command' on tool.run"),
        (TurnStep, {"index": 7}, "changed 'index'"),
        (PromptSubmit, {"isMeta": True}, "changed 'isMeta'"),
        (Stop, {"cwd": "/else"}, "changed 'cwd' on Stop"),
        (post_tool_use.Bash, {"tool_input": PWD}, "changed 'tool_input'"),
        (post_tool_use.Bash, {"tool_response": {**OUTPUT, "stdot": ""}}, "mean 'stdout'"),
    ],
)
def test_any_other_rewrite_fails(cls, changes, words):
    e = event(cls)
    with pytest.raises(ResultError, match=words):
        check_rewrite(e, e.with_(**changes))


def test_a_mod_can_rewrite_a_prompt():
    e = event(PromptSubmit)
    assert check_rewrite(e, e.with_(text="[redacted]")) is None


@pytest.mark.parametrize("check", [check_classic_result, check_mod_result])
def test_a_rewritten_permission_request_needs_a_verdict(check):
    e = event(permission_request.Bash)
    with pytest.raises(ResultError, match="only with an Allow"):
        check(e, e.Result(), e.with_(tool_input=PWD))


@pytest.mark.parametrize(
    ("cls", "given", "words", "kept"),
    [
        (Bash, Deny("no", systemMessage="hi"), "systemMessage.*api.ui.log", {"deny": "no"}),
        (Bash, Allow("fine"), "reason of an Allow", {"allow": True}),
        (Bash, {"defer": True, "additionalContext": ["c"]}, "defer", None),
        (Bash, {"preventContinuation": True}, "preventContinuation", None),
        (Elicitation, {"action": "decline"}, "action", {"block": ""}),
        (CwdChanged, {"watchPaths": []}, "watchPaths", None),
        (Stop, Block("no", terminalSequence="\a"), "terminalSequence", {"block": "no"}),
    ],
)
def test_a_mod_says_what_it_cannot_send_and_keeps_the_verdict(cls, given, words, kept):
    e = event(cls)
    result = hook_result(e, given)
    check_classic_result(e, result)
    with pytest.raises(ResultError, match=f"a mod cannot send.*{words}") as raised:
        check_mod_result(e, result)
    assert raised.value.kept == kept


@pytest.mark.parametrize("sequence", ["\x1b[2J", "text", "\x1b]52;c;eA==\a", "\x1b]9;1\a"])
def test_a_terminal_sequence_that_the_engine_drops_fails(sequence):
    e = event(Bash)
    with pytest.raises(ResultError, match="OSC") as raised:
        check_classic_result(e, hook_result(e, Deny("no", terminalSequence=sequence)))
    assert raised.value.kept == {"deny": "no"}


def test_a_context_over_the_cap_is_named():
    assert context_overflow("x" * 10_000) is None
    assert context_overflow(Deny("no")) is None
    assert "10,001" in context_overflow(Stop.Result(additionalContext=["x" * 5000] * 2))
    assert "10,002" in context_overflow("\N{GRINNING FACE}" * 5001)
