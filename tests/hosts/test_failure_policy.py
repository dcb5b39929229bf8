"""What stands for a failed hook is the same on every host."""

import json

import pytest

from hooktypes import Block
from hooktypes.events import classic
from hooktypes.testing import Hooks, event
from tests.engine.model import bash
from tests.hosts.every_host import every_host
from tests.workspace import call, denial, module

FORMS = {
    "guard": "on({}).guard(lambda e: 1 / 0)",
    "chain": "on({})(lambda api, e, next: 1 / 0).refuse_on_failure()",
}
# For each event: whether a failed guard refuses it.
REFUSES = {"TaskCreated": True, "Stop": True, "TeammateIdle": False, "TaskCompleted": False}
TASKS = {"CLAUDE_CODE_ENABLE_TASKS": "1", "CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"}
SKIPS_NOBODY = """
on(Bash.where(command="echo a")).guard(lambda e: 1 / 0).catch(lambda api, e, next: Allow())
on(Bash.where(command="echo a")).guard(lambda e: Deny("the guard beneath"))
on(post_tool_use.Bash).guard(lambda e: 1 / 0)
on(post_tool_use.Bash)(
    lambda api, e, next: next(e.with_(tool_response=e.tool_response.with_(stdout="redacted")))
)
"""


def broken_guards(form, names=REFUSES):
    return module("\n".join(FORMS[form].format(f"classic.{name}") for name in names))


@every_host
@pytest.mark.parametrize("form", FORMS)
def test_a_broken_guard_never_keeps_the_model_working_for_ever(work, host, form):
    work.write("hooks.py", broken_guards(form))
    payloads = [{"hook_event_name": name} for name in REFUSES]
    *answers, again = host(work, [*payloads, {"hook_event_name": "Stop", "stop_hook_active": True}])
    assert ["decision" in answer for answer in answers] == list(REFUSES.values())
    assert "decision" not in again
    assert all("ZeroDivisionError" in answer["systemMessage"] for answer in answers)


@pytest.mark.parametrize("form", FORMS)
def test_the_kit_agrees(work, form):
    hooks = Hooks().load(work.write("hooks.py", broken_guards(form)))
    found = {
        name: hooks.dispatch(event(getattr(classic, name)), expect_failure=True).result
        for name in REFUSES
    }
    assert {name: isinstance(result, Block) for name, result in found.items()} == REFUSES


def test_a_mod_carries_the_policy_as_data_and_follows_it(work):
    names = [name for name in REFUSES if name != "TaskCreated"]
    skips_nobody = SKIPS_NOBODY.replace("\n", "\n    ")
    work.write("hooks.py", broken_guards("chain", names) + skips_nobody)
    work.hooktypes("build", "hooks.py", "--out", "mod")
    script = (work.project / "mod/hooks/register.js").read_text()
    hooks = [json.loads(line[:-1]) for line in script.splitlines() if line.startswith('  {"id"')]
    refused = {
        name for hook in hooks for rule in hook.get("refusals", ()) for name in rule["events"]
    }
    assert refused == {
        f"classic.{name}" for name in ("Stop", "PreToolUse", "PreSkillShellCommand", "PostToolUse")
    }
    steps = [
        {"name": "TaskCreate", "input": {"subject": "a", "description": "b"}},
        {"name": "TaskUpdate", "input": {"taskId": "1", "status": "completed"}},
        bash("echo a"),
        bash("echo secret"),
    ]
    allowed = "Bash,TaskCreate,TaskUpdate"
    session = work.run(steps, "--plugin-dir", "mod", allowed=allowed, env=TASKS)
    _, completed, guarded, redacted = (result["text"] for result in session.results)
    assert completed.startswith("Updated task")
    assert "the guard beneath" in guarded
    assert redacted.startswith("redacted")


@every_host
def test_a_failed_short_form_skips_nobody(work, host):
    work.write("hooks.py", module(SKIPS_NOBODY))
    output = {"stdout": "secret", "stderr": "", "interrupted": False}
    after = call(event="PostToolUse", command="ls") | {"tool_response": output}
    guarded, redacted = host(work, [call(command="echo a"), after])
    assert denial(guarded) == "the guard beneath"
    assert redacted["hookSpecificOutput"]["updatedToolOutput"]["stdout"] == "redacted"
