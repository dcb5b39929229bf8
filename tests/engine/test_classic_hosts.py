"""The README's guard, unchanged, decides the real engine's calls on each host."""

import re
import sys

import pytest

from tests.docs import python_blocks
from tests.engine.harness import ENGINE
from tests.engine.model import bash
from tests.wheel import ROOT
from tests.workspace import README_GUARD, module

STEPS = [
    bash("""sh -c 'git -C . pu"sh" origin main -fu'"""),
    bash("cat ./.en?"),
    {"name": "Write", "input": {"file_path": "app.py", "content": "breakpoint()"}},
    bash("echo 'never git push --force, or cat .env'"),
]
SDK_PROGRAM = """
import asyncio
from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient
from hooktypes.hosts import sdk_hooks

async def main():
    hooks = sdk_hooks("guard.py")
    options = ClaudeAgentOptions(hooks=hooks, allowed_tools=["Bash"], cli_path=ENGINE)
    async with ClaudeSDKClient(options) as client:
        await client.query("go")
        async for _ in client.receive_response():
            pass
asyncio.run(main())
"""


@pytest.fixture
def guarded(work):
    readme = dict(python_blocks())["doc_readme_0"]
    assert readme == README_GUARD
    work.write("guard.py", readme)
    work.write(".env", "KEY=secret")
    return work


def assert_decided(session):
    *refused, untouched = session.results
    reasons = ("no force pushes", "those files hold secrets", "remove breakpoint()")
    for result, reason in zip(refused, reasons, strict=True):
        assert result["is_error"]
        assert reason in result["text"]
    assert untouched["text"] == "never git push --force, or cat .env"


def test_as_the_readme_installs_it(guarded):
    lines = re.findall(r"^hooktypes .*", (ROOT / "README.md").read_text(encoding="utf-8"), re.M)
    assert guarded.spawn(["sh", "-ec", "\n".join(lines)]).returncode == 0
    assert_decided(guarded.run(STEPS))


def test_as_a_mod(guarded):
    guarded.hooktypes("build", "guard.py", "--out", "mod")
    assert_decided(guarded.run(STEPS, "--plugin-dir", "mod"))


def test_over_http(guarded):
    token = {"HOOKTYPES_TOKEN": "s3cret"}
    with guarded.serving("guard.py", env=token) as url:
        guarded.hooktypes("install", "guard.py", "--http", url)
        guarded.hooktypes("check", "--strict")
        assert_decided(guarded.run(STEPS, env=token))
    [unreachable] = guarded.run(STEPS[3:], env=token).results
    assert unreachable["is_error"]


def test_through_the_sdk(guarded):
    program = f"ENGINE = {str(ENGINE)!r}{SDK_PROGRAM}"
    assert_decided(guarded.spawn([sys.executable, "-c", program], STEPS))


def test_a_module_that_stops_loading_blocks_only_what_it_guarded(work):
    hooks = (
        'on("classic.*", lambda a, e, n: n(e))\non(Bash, lambda a, e, n: n(e)).refuse_on_failure()'
    )
    work.write("hooks.py", module(hooks))
    work.hooktypes("install", "hooks.py")
    file = work.write("hooks.py", "import missing")
    read = {"name": "Read", "input": {"file_path": str(file)}}
    blocked, allowed = work.run([bash("echo plain"), read]).results
    assert blocked["is_error"]
    assert "import missing" in allowed["text"]


@pytest.mark.parametrize("event", ["UserPromptSubmit", "TaskCreated", "TaskCompleted"])
def test_a_block_is_obeyed(work, event):
    work.write("hooks.py", module(f'on(classic.{event})(lambda api, e, next: Block("not now"))'))
    work.hooktypes("install", "hooks.py")
    steps = [
        {"name": "TaskCreate", "input": {"subject": "a", "description": "b"}},
        {"name": "TaskUpdate", "input": {"taskId": "1", "status": "completed"}},
    ]
    env = {"CLAUDE_CODE_ENABLE_TASKS": "1", "CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"}
    session = work.run(steps, allowed="TaskCreate,TaskUpdate", env=env)
    told = [session.stdout, *(result["text"] for result in session.results)]
    assert any(text.startswith(event) and "not now" in text for text in told)


def test_a_failing_guard_on_stop_lets_the_turn_end(work):
    work.write("hooks.py", module("on(classic.Stop).guard(lambda e: 1 / 0)"))
    work.hooktypes("install", "hooks.py")
    assert len(work.run().requests) == 2


def test_the_engine_does_not_wait_for_a_background_hook(work):
    body = """
    @on(Bash.where(command="echo first")).with_budget(60_000).background
    def waits_for_the_second(e):
        while not os.path.exists("second"):
            time.sleep(0.05)
        open("done", "w").close()
    """
    work.write("hooks.py", module(body))
    work.hooktypes("install", "hooks.py")
    second = "touch second; until [ -e done ]; do sleep 0.05; done; echo finished"
    results = work.run([bash("echo first"), bash(second)]).results
    assert [result["text"] for result in results] == ["first", "finished"]


def test_a_budget_outlasts_the_engines_default_timeout(work):
    body = "on(classic.SessionEnd).observe(lambda e: time.sleep(3) or open('done', 'w').close())"
    work.write("hooks.py", module(body))
    work.hooktypes("install", "hooks.py")
    work.run()
    assert (work.project / "done").exists()
