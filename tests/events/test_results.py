"""What a hook may return: one verdict, in the event's own form, with replacements that fit."""

import pytest

from hooktypes import Allow, Ask, Block, Deny, to_wire
from hooktypes.catalog import current
from hooktypes.events import (
    PromptSubmit,
    ToolCheck,
    ToolJudge,
    permission_request,
    post_tool_use,
    tool_call,
)
from hooktypes.events.classes import event_class
from hooktypes.events.classic import PermissionRequest, PreModelSwitch, SessionStart, Stop
from hooktypes.events.pre_tool_use import Bash, Mcp
from hooktypes.events.refusals import allowing, asking, can_refuse, reason_of, refusal, verdict_of
from hooktypes.events.returned import ResultError, hook_result
from hooktypes.testing import event

OUTPUT = {"stdout": "key", "stderr": "", "interrupted": False}
ALLOWED = {"decision": {"behavior": "allow"}}
DENIED = {"decision": {"behavior": "deny", "message": "no"}}


@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [
        (Allow(), {"deny": "no"}, {"deny": "no"}),
        (Deny("no", systemMessage="m"), {"ask": "?"}, {"ask": "?", "systemMessage": "m"}),
        (Bash.Result(allow=True), {"deny": "no"}, {"deny": "no"}),
        (Bash.Result(ask="?"), {"defer": True}, {"defer": True}),
        (Bash.Result(deny="no"), {"deny": None}, {}),
        (Bash.Result(deny="no"), {"allow": None}, {"deny": "no"}),
        (Bash.Result(ask="?"), {"stopReason": "s"}, {"ask": "?", "stopReason": "s"}),
        (PermissionRequest.Result(**ALLOWED), {"block": "no"}, {"block": "no"}),
        (PermissionRequest.Result(**ALLOWED), {"deny": "no"}, DENIED),
        (PermissionRequest.Result(block="no"), ALLOWED, ALLOWED),
        (
            PreModelSwitch.Result(permissionDecision="allow", permissionDecisionReason="fine"),
            {"block": "no"},
            {"block": "no"},
        ),
        (tool_call.Bash.Result(result=OUTPUT, text="key"), {"deny": "no"}, {"deny": "no"}),
        (tool_call.Bash.Result(deny="no"), {"result": OUTPUT}, {"result": OUTPUT}),
        (
            tool_call.Bash.Result(result=OUTPUT),
            {"context": ["c"]},
            {"result": OUTPUT, "context": ["c"]},
        ),
        (PromptSubmit.Result(text="hi"), {"drop": "no"}, {"drop": "no"}),
    ],
)
def test_a_new_verdict_takes_the_place_of_the_old(before, changes, after):
    assert to_wire(before.with_(**changes)) == after


def test_a_changed_common_result_is_of_its_new_class():
    assert repr(Allow().with_(deny="no")) == "Deny(deny='no')"


@pytest.mark.parametrize(
    ("cls", "given", "own"),
    [
        (permission_request.Bash, Allow(), ALLOWED),
        (permission_request.Bash, Deny("no"), DENIED),
        (
            permission_request.Bash,
            Allow(updatedInput={"command": "ls"}, systemMessage="m"),
            {
                "decision": {"behavior": "allow", "updatedInput": {"command": "ls"}},
                "systemMessage": "m",
            },
        ),
        (
            permission_request.Bash,
            Deny("no", interrupt=True),
            {"decision": {"behavior": "deny", "message": "no", "interrupt": True}},
        ),
        (PreModelSwitch, Ask("?"), {"permissionDecision": "ask", "permissionDecisionReason": "?"}),
        (ToolCheck, Allow(), {"decision": "allow"}),
        (ToolJudge, Deny("no"), {"decision": "deny", "reason": "no"}),
    ],
)
def test_the_common_results_take_the_events_own_form(cls, given, own):
    assert to_wire(hook_result(event(cls), given)) == own


@pytest.mark.parametrize(
    ("cls", "given", "words"),
    [
        (Bash, Allow(updatedInput={"comand": "ls"}), "no field 'comand'. Did you mean 'command'"),
        (Bash, Allow(updatedInput={"timeout": 5}), "updatedInput.command must be a string"),
        (Bash, Allow(updatedInput={"command": ["ls"]}), "updatedInput.command must be a string"),
        (Bash, {"allow": True, "ask": "?"}, "must be left out"),
        (permission_request.Bash, Allow(updatedInput={"comand": "ls"}), "no field 'comand'"),
        (permission_request.Bash, Allow(interrupt=True), "goes only with Deny"),
        (permission_request.Bash, Ask("?"), "takes no Ask"),
        (post_tool_use.Bash, {"updatedToolOutput": "text"}, "must be an object"),
        (post_tool_use.Bash, {"updatedToolOutput": {"stdout": ""}}, "stderr must be a string"),
        (post_tool_use.Bash, {"updatedToolOutput": {**OUTPUT, "stdot": ""}}, "mean 'stdout'"),
        (post_tool_use.Bash, {"updatedMCPToolOutput": OUTPUT}, "use updatedToolOutput"),
        (post_tool_use.Read, {"updatedToolOutput": {"type": "text", "file": "x"}}, "an object"),
        (Stop, {"watchPaths": []}, "no field 'watchPaths'"),
        (Stop, Deny("no"), "no field 'deny'"),
    ],
)
def test_a_result_that_the_engine_would_ignore_is_refused(cls, given, words):
    with pytest.raises(ResultError, match=words) as raised:
        hook_result(event(cls), given)
    assert raised.value.kept is None or verdict_of(to_wire(raised.value.kept)) == "ask"


def test_a_replacement_may_repeat_what_the_engine_sent():
    e = event(post_tool_use.Bash).with_(tool_response={"stdout": "key", "newer": 1})
    redacted = {"stdout": "***", "newer": 1}
    assert hook_result(e, {"updatedToolOutput": redacted})["updatedToolOutput"] == redacted


def test_an_input_may_be_made_from_the_event():
    e = event(Bash, command="ls")
    assert hook_result(e, Allow(updatedInput=e.with_(command="pwd"))).updatedInput.command == "pwd"


def test_a_tool_with_no_schema_takes_any_replacement():
    assert hook_result(event(Mcp), Allow(updatedInput={"any": 1})).updatedInput == {"any": 1}


@pytest.mark.parametrize(
    ("cls", "given", "kept"),
    [
        (Bash, Deny("no", sytemMessage="hi"), {"deny": "no"}),
        (Bash, Deny("no", additionalContext="not a list"), {"deny": "no"}),
        (Bash, {"allow": True, "deny": "no"}, {"deny": "no"}),
        (Bash, Ask("?", updatedInput={}), {"ask": "?"}),
        (Bash, Deny(["no"]), {"deny": "['no']"}),
        (Stop, Block("no", typo=1), {"block": "no"}),
        (permission_request.Bash, Deny("no", updatedInput={"command": "ls"}), DENIED),
        (tool_call.Bash, Deny("no", systemMessage="hi"), {"deny": "no"}),
    ],
)
def test_a_slip_in_another_field_never_loses_a_refusal(cls, given, kept):
    with pytest.raises(ResultError) as raised:
        hook_result(event(cls), given)
    assert to_wire(raised.value.kept) == kept


@pytest.mark.parametrize("name", current().event_names)
def test_each_events_own_verdicts_fit_it_and_read_back(name):
    catalog = current()
    made = {
        "deny": refusal(catalog, name, "why"),
        "ask": asking(catalog, name, "why"),
        "allow": allowing(catalog, name),
    }
    for verdict, data in made.items():
        if data is not None:
            assert isinstance(
                event_class(catalog, name).Result(**data), event_class(catalog, name).Result
            )
            assert (verdict_of(data), reason_of(data)) == (
                verdict,
                None if verdict == "allow" else "why",
            )
    assert not can_refuse(catalog, name) or made["deny"]


def test_an_event_that_only_informs_cannot_be_refused():
    assert to_wire(SessionStart.Result(block="no")) == refusal(
        current(), "classic.SessionStart", "no"
    )
    assert not can_refuse(current(), "classic.SessionStart")
    assert can_refuse(current(), "classic.Stop")


@pytest.mark.parametrize(
    "rewriting",
    [
        lambda e: Allow(updatedInput=e),
        lambda e: Ask("sure?").with_(updatedInput=e),
        lambda e: Bash.Result(updatedInput=e),
        lambda e: Bash.Result().with_(updatedInput=e),
        lambda e: {"updatedInput": e},
    ],
)
def test_an_event_as_a_rewrite_sends_only_the_arguments(rewriting):
    e = event(Bash, command="rm x", timeout=5)
    result = hook_result(e, rewriting(e.with_(command="ls")))
    assert to_wire(result)["updatedInput"] == {"command": "ls", "timeout": 5}


def test_a_permission_request_as_a_rewrite_sends_its_input():
    e = event(permission_request.Bash, tool_input={"command": "rm x"})
    result = hook_result(e, Allow(updatedInput=e.with_(tool_input={"command": "ls"})))
    assert to_wire(result)["decision"]["updatedInput"] == {"command": "ls"}
