"""The README's guard, unchanged, decides the real engine's calls in each classic host."""

import sys

import pytest

from tests.docs import python_blocks
from tests.engine.harness import ENGINE
from tests.engine.model import bash
from tests.workspace import GUARD, module

STEPS = [bash("echo git push --force"), bash("echo git push"), bash("echo plain")]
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
    assert readme == GUARD
    work.write("guard.py", readme)
    return work


def assert_decided(session):
    denied, rewritten, untouched = session.results
    assert denied["is_error"]
    assert denied["text"].endswith("no force pushes")
    assert (rewritten["text"], untouched["text"]) == ("git push --dry-run", "plain")


def test_as_an_installed_command_hook(guarded):
    guarded.hooktypes("install", "guard.py")
    assert_decided(guarded.run(STEPS))


def test_over_http(guarded):
    token = {"HOOKTYPES_TOKEN": "s3cret"}
    with guarded.serving("guard.py", env=token) as url:
        guarded.hooktypes("install", "guard.py", "--http", url)
        guarded.hooktypes("check", "--strict")
        assert_decided(guarded.run(STEPS, env=token))
    [unreachable] = guarded.run(STEPS[2:], env=token).results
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
