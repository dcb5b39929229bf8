"""Another agent's event would match no guard, so it is an error and never an empty answer."""

import asyncio
import json
import subprocess

import pytest

from hooktypes.hosts import asgi_app
from tests.hosts.every_host import TOKEN
from tests.hosts.test_http import post, request
from tests.workspace import call, module

GUARD = module("on(Runs('rm')).deny('no')")
FOREIGN = [
    call("run_shell_command", event="BeforeTool", command="rm x"),
    {"hook_event_name": "beforeShellExecution", "command": "rm x"},
    call(event="ToolGate", command="rm x"),
    {"agent_action_name": "pre_run_command", "tool_info": {"command_line": "rm x"}},
]


@pytest.mark.parametrize("payload", FOREIGN)
def test_a_guards_entry_refuses_it(work, payload):
    work.write("hooks.py", GUARD)
    work.hooktypes("install", "hooks.py")
    settings = json.loads((work.project / ".claude/settings.json").read_text())
    done = subprocess.run(
        ["sh", "-c", settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]],
        input=json.dumps(payload),
        env=work.environment() | {"CLAUDE_PROJECT_DIR": str(work.project)},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert "event" in done.stderr


def test_a_server_answers_400(work):
    app = asgi_app(work.write("hooks.py", GUARD))
    assert "another agent" in asyncio.run(request(app, FOREIGN[0]))["error"]
    with work.serving("hooks.py", env=TOKEN) as url:
        for payload in FOREIGN:
            assert post(url, json.dumps(payload), Authorization="Bearer s3cret")[0] == 400


def test_an_event_that_is_only_newer_than_the_catalogue_passes(work):
    assert work.answer(GUARD, {"hook_event_name": "SessionPaused", "session_id": "s"}) == {}
