"""On every host, a hook knows the session's root, and finds the project's tools."""

import json
import re
import subprocess

from tests.docs import python_blocks
from tests.engine.hosts import in_the_engine
from tests.engine.model import bash
from tests.workspace import module

HOOKS = """
on(Touches("/secrets/")).deny("those files hold secrets")

@on(Runs("echo root")).guard
async def root(api, e):
    return Deny(f"<{await api.session.root()}>")

on(Runs("echo tool")).guard(lambda e: Deny(subprocess.check_output(["own-tool"], text=True)))
"""
ENTER = {"name": "EnterWorktree", "input": {"name": "side"}}


def commit_all(work):
    work.write(".gitignore", ".venv\n")
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Start"]):
        subprocess.run(["git", *identity, *words], cwd=work.project, check=True)


@in_the_engine
def test_the_root_outlasts_cd_and_follows_a_worktree(work, host):
    work.write("hooks.py", module(HOOKS, "import subprocess"))
    key = work.write("secrets/key", "hidden")
    work.write(".venv/bin/own-tool", "#!/bin/sh\necho found in the project").chmod(0o755)
    commit_all(work)
    added = work.home / "added"
    added.mkdir()
    steps = [bash(f"cd {added}"), bash("pwd"), bash(f"cat {key}"), bash("echo root")]
    steps += [bash("echo tool"), bash(f"cd {work.project}"), ENTER]
    steps += [bash("cat secrets/key"), bash("echo root"), bash("echo tool")]
    texts = [result["text"] for result in host(work, steps, [added]).results]
    assert texts[1] == str(added)
    roots = (work.project, work.project / ".claude" / "worktrees" / "side")
    for (secret, root, tool), expected in zip((texts[2:5], texts[7:]), roots, strict=True):
        assert "those files hold secrets" in secret
        assert re.search("<(/.*?)>", root)[1] == str(expected)
        assert "found in the project" in tool


@in_the_engine
def test_the_stop_recipe_tests_the_worktree(work, host):
    [recipe] = [code for _, code in python_blocks() if "def tests_pass" in code]
    work.write("hooks.py", recipe)
    work.write("test_it.py", "import app\ndef test_it():\n    assert app.WORKS\n")
    work.write("src/app.py", "WORKS = True")
    commit_all(work)
    requests = host(work, [ENTER, bash("sed -i s/True/False/ src/app.py")]).requests
    assert "1 failed" in json.dumps(requests[-1])
