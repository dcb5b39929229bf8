"""On settings whose handlers conflict, the predicted decision is what the engine does."""

import json

import pytest

from tests.engine.model import bash
from tests.settings.samples import command, hooks, in_turn, output, says, write

CALL = "touch original.ran"


def predict(work, event):
    """The decision, the reason and the updated input for the project's settings."""
    flags = ("--event", event, "--command", CALL, "--format", "json")
    report = json.loads(work.hooktypes("explain", "--run", *flags).stdout)
    return report["decision"], report["reason"], report["updatedInput"]


def answers(decision, reason=None, **options):
    return says(output(decision, reason), **options)


def rewrites(name, decision=None):
    return says(output(decision, updatedInput={"command": f"touch {name}.ran"}))


def permits(behavior, **fields):
    specific = {"hookEventName": "PermissionRequest", "decision": {"behavior": behavior, **fields}}
    return says({"hookSpecificOutput": specific})


ALLOW, DENY = answers("allow", "r-allow"), answers("deny", "r-deny")

CONFLICTS = {
    "deny, then allow": hooks(*in_turn(DENY, ALLOW)),
    "allow, then deny": hooks(*in_turn(ALLOW, DENY)),
    "two denials": hooks(*in_turn(DENY, answers("deny", "r-later"))),
    "two asks": hooks(*in_turn(answers("ask", "r-first"), answers("ask", "r-later"))),
    "ask and allow": hooks(answers("ask", "r-ask"), ALLOW),
    "ask and deny": hooks(answers("ask", "r-ask"), DENY),
    "ask and defer": hooks(answers("ask", "r-ask"), answers("defer")),
    "two exit 2": hooks(*in_turn(says("", 2, "r-first"), says("", 2, "r-later"))),
    "exit 2 over its own allow": hooks(says(output("allow"), 2, "r-stderr"), ALLOW),
    "exit 2 with its own denial": hooks(says(output("deny", "r-json"), 2, "r-stderr"), ALLOW),
    "exit 1 with a denial": hooks(answers("deny", "r-deny", code=1), ALLOW),
    "two rewrites": hooks(*in_turn(rewrites("first", "allow"), rewrites("later"))),
    "rewrite, then allow": hooks(*in_turn(rewrites("first"), ALLOW)),
    "rewrite and deny": hooks(rewrites("first", "allow"), DENY),
    "denial after a log line": hooks(says(f"log\n{json.dumps(output('deny'))}"), rewrites("b")),
    "denial with a null": hooks(says(output("deny", additionalContext=None)), rewrites("b")),
    "old block over allow": hooks(says({"decision": "block", "reason": "r-old"} | output("allow"))),
    "old block for another event": hooks(
        says({"decision": "block", "reason": "r-old"} | output(event="Stop")), ALLOW
    ),
    "late denial": hooks(command(f"sleep 60; {DENY['command']}", timeout=0.3), ALLOW),
    "failing guard": hooks(says("", 1, "r-crash", onFailure="block"), ALLOW),
    "guard replaced by its duplicate": hooks(says(code=1, onFailure="block"), says(code=1)),
    "async denial": hooks(command(f"sleep 1; {DENY['command']}", **{"async": True}), ALLOW),
    "denial behind an if": hooks({**DENY, "if": "Bash(git *)"}, rewrites("b")),
    "denial in a voided file": hooks(DENY, command(timeout="5")),
    "disabled denial": hooks(DENY, ALLOW) | {"disableAllHooks": True},
    "permission: allow first": hooks(
        *in_turn(permits("allow"), permits("deny", message="r-deny")), event="PermissionRequest"
    ),
    "permission: deny first": hooks(
        *in_turn(permits("deny", message="r-deny"), permits("allow")), event="PermissionRequest"
    ),
}


@pytest.mark.parametrize("name", CONFLICTS)
def test_the_prediction_is_what_the_engine_does(work, name):
    write(work.project / ".claude" / "settings.json", CONFLICTS[name])
    [event] = CONFLICTS[name]["hooks"]

    decision, reason, updated = predict(work, event)
    session = work.run([bash(CALL)], allowed="Bash" if event == "PreToolUse" else None)

    ran = [f"touch {file.name}" for file in work.project.glob("*.ran")]
    if decision in (None, "allow"):
        assert ran == [updated["command"] if updated else CALL]
    elif decision == "defer":
        assert (ran, session.results) == ([], [])
        assert session.requests
    else:
        # With nobody to ask, an ask ends as a refusal that carries its reason.
        [result] = session.results
        assert ran == []
        assert result["text"].endswith(reason)
        assert ("hook error" in result["text"]) == (decision == "deny" and event == "PreToolUse")
