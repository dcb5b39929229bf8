"""Recorded payloads in, and each kind of result out."""

import asyncio

import jsonschema
import pytest

from hooktypes import Allow, Ask, Block, Deny, Narrowed, Pattern, to_wire
from hooktypes.hosts.classic.host import ClassicHost
from tests.conformance import rows
from tests.workspace import call, denial

CLASSIC = sorted(Pattern.parse("classic.*").selected)


def answer(payload, hook, refuses=False):
    def register(on):
        registration = on("classic." + payload["hook_event_name"], hook)
        if refuses:
            registration.refuse_on_failure("broken")

    return asyncio.run(ClassicHost(register, name="test").dispatch(payload)).wire


@pytest.mark.parametrize("payload", rows("payloads"), ids=lambda row: row["hook_event_name"])
def test_a_recorded_payload_dispatches_and_fits(payload):
    seen = []
    assert answer(payload, lambda api, e, next: seen.append(e) or next(e)) == {}
    [e] = seen
    jsonschema.validate(to_wire(e), Narrowed(type(e), {}).schema)
    assert [getattr(e, key) for key in e] == [e[key] for key in e]


@pytest.mark.parametrize("name", CLASSIC)
def test_a_failed_guard_refuses_every_classic_event(name):
    found = answer(call(event=name.removeprefix("classic.")), lambda a, e, n: 1 / 0, refuses=True)
    assert "ZeroDivisionError" in found.pop("systemMessage")
    refusals = {
        "classic.PreToolUse": {"permissionDecision": "deny", "permissionDecisionReason": "broken"},
        "classic.PermissionRequest": {"decision": {"behavior": "deny", "message": "broken"}},
    }
    if name in refusals:
        assert found["hookSpecificOutput"].items() > refusals[name].items()
    elif name in ("classic.TaskCompleted", "classic.TeammateIdle"):
        assert found == {}
    else:
        assert found == {"decision": "block", "reason": "broken"}


@pytest.mark.parametrize(
    ("event", "result", "top", "own"),
    [
        ("PreToolUse", Allow(), {}, {"permissionDecision": "allow"}),
        (
            "PreToolUse",
            Ask("?"),
            {},
            {"permissionDecision": "ask", "permissionDecisionReason": "?"},
        ),
        ("SessionStart", {"additionalContext": ["a", "b"]}, {}, {"additionalContext": "a\nb"}),
        ("PermissionDenied", {"retry": True}, {}, {"retry": True}),
        ("PermissionRequest", Block("no"), {}, {"decision": {"behavior": "deny", "message": "no"}}),
        (
            "Stop",
            {"preventContinuation": True, "stopReason": "enough"},
            {"continue": False, "stopReason": "enough"},
            None,
        ),
    ],
)
def test_a_result_on_the_wire(event, result, top, own):
    specific = {"hookSpecificOutput": {"hookEventName": event, **own}} if own else {}
    assert answer(call(event=event), lambda api, e, next: result) == top | specific


def test_a_denial_over_an_allow_is_sent():
    def register(on):
        @on("classic.PreToolUse")
        async def outer(api, e, next):
            return (await next(e)).with_(deny="no")

        on("classic.PreToolUse", {"tool": "Bash"}, lambda *_: Allow())

    sent = asyncio.run(ClassicHost(register, name="test").dispatch(call(command="ls"))).wire
    assert (denial(sent), sent.get("systemMessage")) == ("no", None)


def test_a_slip_beside_a_denial_is_reported_and_the_denial_is_sent():
    sent = answer(call(command="ls"), lambda *_: Deny("no", sytemMessage="hi"))
    assert denial(sent) == "no"
    assert "Did you mean 'systemMessage'" in sent["systemMessage"]


def test_a_rewrite_that_cannot_be_sent_is_reported():
    payload = {**call(event="UserPromptSubmit"), "prompt": "a key"}
    sent = answer(payload, lambda api, e, next: next(e.with_(prompt="[redacted]")))
    assert "cannot take a changed 'prompt'" in sent.pop("systemMessage")
    assert sent == {}
