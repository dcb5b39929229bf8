"""On every host, the text of an error goes to the user and never to the model."""

import json

import pytest

from tests.engine.hosts import built, in_the_engine, installed, served
from tests.engine.model import bash
from tests.workspace import module

TOP = """
import asyncio

def raises(*given, kind=ValueError):
    raise kind("tok" + "en123")

async def in_a_task(e):
    async def task():
        raises()
    asyncio.create_task(task())
    await asyncio.sleep(0.01)

def dies(e):
    print("tok" + "en123", file=sys.stderr, flush=True)
    os.kill(os.getpid(), 9)
"""
HOOKS = """
on(Runs("echo guard")).guard(raises)
on(Runs("echo exit")).guard(lambda e: sys.exit("tok" + "en123"))
on(Runs("echo handler")).guard(raises).catch(raises)
on(Runs("echo chain"))(raises)
on(Runs("echo task")).observe(in_a_task)
on(Runs("echo background")).background(raises)
on(Runs("echo background")).background(in_a_task)
on(Runs("echo background")).background(lambda e: raises(kind=KeyboardInterrupt))
on(post_tool_use.Bash.where(tool_input={"command": "echo after"})).guard(raises)
on(classic.UserPromptSubmit).observe(raises)
on(classic.Stop).guard(raises)
"""
WORDS = ["guard", "exit", "handler", "chain", "task", "background", "after"]


@in_the_engine
def test_a_hook_that_fails(work, host):
    work.write("hooks.py", module(HOOKS, TOP))
    session = host(work, [*(bash(f"echo {word}") for word in WORDS), bash("sleep 1")])
    refusals = [result["text"] for result in session.results if result.get("is_error")]
    assert ["(at " in text for text in refusals] == [True] * 3
    assert "token123" not in json.dumps(session.requests)
    assert "token123" in session.stdout + session.stderr


@pytest.mark.parametrize("host", [installed, served, built])
def test_a_module_that_fails_while_it_loads(work, host):
    top = f"{TOP}\nif os.path.exists({str(work.project / 'broken')!r}):\n    raises()"
    work.write("hooks.py", module("on(Runs('echo dies')).guard(dies)", top))
    session = host(work, [bash("touch broken"), bash("echo dies"), bash("echo dies")])
    assert [result["is_error"] for result in session.results] == [False, True, True]
    assert "hooks.py:9: ValueError while the module loaded" in session.results[2]["text"]
    assert "token123" not in json.dumps(session.requests)
