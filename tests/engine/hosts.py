"""Runs the real engine with the module `hooks.py` on each of the four hosts."""

import sys

import pytest

from tests.engine.harness import ENGINE

ALLOWED = ["Bash", "Read", "Write", "Skill", "EnterWorktree"]
_SDK_PROGRAM = """
import asyncio, sys
from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient
from hooktypes.hosts import sdk_hooks

async def main():
    engine, allowed, *folders = sys.argv[1:]
    options = ClaudeAgentOptions(
        hooks=sdk_hooks("hooks.py"),
        allowed_tools=allowed.split(","),
        cli_path=engine,
        setting_sources=["project"],
        add_dirs=folders,
    )
    async with ClaudeSDKClient(options) as client:
        await client.query("go")
        async for message in client.receive_response():
            print(message)
asyncio.run(main())
"""


def _run(work, steps, added, *flags):
    flags += tuple(word for folder in added for word in ("--add-dir", folder))
    shown = ("--output-format", "stream-json", "--verbose")
    return work.run(steps, *flags, *shown, allowed=",".join(ALLOWED))


def installed(work, steps, added=()):
    work.hooktypes("install", "hooks.py")
    return _run(work, steps, added)


def served(work, steps, added=()):
    with work.serving("hooks.py") as url:
        work.hooktypes("install", "hooks.py", "--http", url)
        return _run(work, steps, added)


def under_the_sdk(work, steps, added=()):
    argv = [sys.executable, "-c", _SDK_PROGRAM, ENGINE, ",".join(ALLOWED), *added]
    return work.spawn(argv, steps)


def built(work, steps, added=()):
    work.hooktypes("build", "hooks.py", "--out", work.tmp / "mod")
    return _run(work, steps, added, "--plugin-dir", work.tmp / "mod")


in_the_engine = pytest.mark.parametrize("host", [installed, served, under_the_sdk, built])
