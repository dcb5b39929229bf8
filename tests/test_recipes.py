"""Each recipe of the manual, installed as it says, does its job in the real engine."""

import json
import re
import subprocess
import sysconfig

import pytest

from tests.engine.model import bash
from tests.wheel import ROOT

PAGE = (ROOT / "docs" / "start.md").read_text(encoding="utf-8")
RECIPES = dict(re.findall(r"^### (.*?)\n\n```python\n(.*?)^```", PAGE, re.M | re.S))


@pytest.fixture
def installed(work):
    def install(title):
        work.write("guard.py", RECIPES[title])
        work.hooktypes("install", "guard.py")
        work.hooktypes("check", "--strict")
        return work

    return install


def write(work, name, content):
    return {"name": "Write", "input": {"file_path": str(work.project / name), "content": content}}


def git(work, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *identity, *arguments], cwd=work.project, check=True)


def test_protect_files(installed):
    work = installed("Protect files")
    work.write(".env", "KEY=secret")
    work.write(".env.example", "KEY=")
    steps = [bash("cat .env"), bash("cat .env.example"), bash("echo > guard.py")]
    secret, example, overwrite = work.run(steps).results
    assert secret["text"].endswith("those files hold secrets")
    assert (example["text"], overwrite["is_error"]) == ("KEY=", True)


@pytest.mark.parametrize(
    ("command", "decision"),
    [
        ("ruff check . && uv run pytest -q tests 2>&1", "allow"),
        ("npm run lint", "allow"),
        ("npm run deploy", None),
        ("pytest; rm -rf build", None),
        ("pytest > notes.txt", None),
    ],
)
def test_approve_tests_and_linters(work, command, decision):
    payload = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "cwd": str(work.project)}
    payload["tool_input"] = {"command": command}
    answer = work.answer(RECIPES["Approve tests and linters"], payload)
    assert answer.get("hookSpecificOutput", {}).get("permissionDecision") == decision


def test_the_engine_runs_an_approved_test_command_unasked(installed):
    work = installed("Approve tests and linters")
    work.write("test_it.py", "def test_it():\n    pass\n")
    steps = [bash("pytest -q"), bash("python -m pytest -q")]
    approved, other = work.run(steps, "--permission-mode", "default", allowed=None).results
    assert ("1 passed" in approved["text"], other["is_error"]) == (True, True)


def test_format_after_an_edit(installed):
    work = installed("Format after an edit")
    work.run([write(work, "app.py", "x=1\n"), write(work, "app.txt", "x=1\n")], allowed="Write")
    assert [(work.project / name).read_text() for name in ("app.py", "app.txt")] == [
        "x = 1\n",
        "x=1\n",
    ]


def test_the_projects_own_ruff_formats_and_spares_what_is_excluded(installed):
    work = installed("Format after an edit")
    work.write("ruff.toml", 'exclude = ["made.py"]')
    ruff = f'#!/bin/sh\ntouch "$0.ran"\nexec {sysconfig.get_path("scripts")}/ruff "$@"'
    work.write(".venv/bin/ruff", ruff).chmod(0o755)
    work.run([write(work, "made.py", "x=1\n")], allowed="Write")
    assert (work.project / ".venv/bin/ruff.ran").exists()
    assert (work.project / "made.py").read_text() == "x=1\n"


def test_a_project_with_no_tests_may_stop(installed):
    assert len(installed("Run the tests before Stop").run().requests) == 1


def test_failing_tests_buy_one_more_round(installed):
    work = installed("Run the tests before Stop")
    work.write("test_it.py", "def test_it():\n    assert 1 == 2\n")
    requests = work.run().requests
    assert ["The tests fail" in json.dumps(request) for request in requests] == [False, True]


def test_add_context_at_the_start(installed):
    work = installed("Add context at the start")
    git(work, "init", "-q")
    git(work, "commit", "-q", "--allow-empty", "-m", "Plant the tulips")
    assert re.search(r"Recent commits:\\n\w+ Plant the tulips", json.dumps(work.run().requests))


def test_redact_a_tools_output(installed):
    work = installed("Redact a tool's output")
    work.write("key", "the key is sk-0123456789abcdef")
    assert work.run([bash("cat key")]).results[0]["text"] == "the key is [redacted]"
