"""What a release stored opens whole. `record.py` wrote the samples, from the files in sources/."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from hooktypes.hosts.classic.entries import FORMAT
from tests.engine.model import bash
from tests.workspace import call, denial, module

RELEASES = sorted(Path(__file__).with_name("released").iterdir())
SOURCES = Path(__file__).with_name("sources")
USES_STUBS = """
from _hooks import GuardEvent, GuardNext, On, Options, classic, pre_tool_use
from hooktypes import Api, Deny

def register(on: On, options: Options) -> None:
    @on(pre_tool_use.McpDbQuery.where(mode="write"))
    async def guard(api: Api, e: GuardEvent, next: GuardNext):
        return Deny(f"read only: {e.sql}")

    on(classic.Stop, lambda api, e, next: next(e))
"""
QUERY = call("mcp__db__query", sql="drop", mode="write")


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def released(request, work):
    shutil.copytree(SOURCES, work.project, dirs_exist_ok=True)
    return request.param


def copy_mod(released, folder):
    shutil.copytree(released / "mod", folder)
    if (released / "mod-library.zip").exists():
        shutil.unpack_archive(released / "mod-library.zip", folder)


def test_the_project_catalogue(work, released):
    shutil.copy(released / "hooktypes.catalog.json", work.project)
    source = (SOURCES / "typed.py").read_text()
    assert denial(work.answer(source, QUERY)) == "read only: drop"
    work.hooktypes("catalog", "add-mcp", "tools.json", "--server", "other")
    assert "+ tool mcp__db__query" in work.hooktypes("catalog", "diff").stdout
    work.hooktypes("stubs", "typed.py")
    stubs = (work.project / "_hooks.pyi").read_text()
    assert "class McpDbQuery" in stubs
    assert re.search(r"mode: Literal\[.read., .write.\]", stubs)


def test_the_generated_module(work, released):
    for name in ("hooktypes.catalog.json", "_hooks.py"):
        shutil.copy(released / name, work.project)
    assert denial(work.answer(USES_STUBS, QUERY)) == "read only: drop"
    program = (
        "from hooktypes.testing import Hooks, event\n"
        "hooks = Hooks().load('hooks.py')\n"
        "from _hooks import pre_tool_use\n"
        "print(hooks.dispatch(event(pre_tool_use.McpDbQuery, sql='x', mode='write')).result.deny)"
    )
    done = work.spawn(["python", "-c", program])
    assert done.stdout == "read only: x\n", done.stderr


def test_the_state_file(work, released):
    with closing(sqlite3.connect(work.tmp / "hooktypes-state.sqlite3")) as db:
        db.executescript((released / "state.sql").read_text(encoding="utf-8"))
    env = {"CLAUDE_PLUGIN_DATA": str(work.tmp)}
    done = work.hooktypes("run", "counter.py", stdin=call(command="ls"), env=env)
    assert denial(json.loads(done.stdout)) == "3: echo é, echo é, ls"


@pytest.mark.parametrize("log", sorted(SOURCES.parent.glob("released/*/events.jsonl")))
def test_the_event_log(work, log):
    work.write("guard.py", module('on(Runs("echo")).ask("sure?")'))
    report = json.loads(work.hooktypes("replay", "guard.py", log, "--format", "json").stdout)
    assert [(each["subject"], each["logged"]["reason"]) for each in report["events"]] == [
        ("echo é", "1: echo é"),
        ("echo é", "2: echo é, echo é"),
    ]


def test_a_settings_entry_runs_and_is_migrated(work, released):
    def assert_guarded():
        denied, allowed = work.run([bash("echo forbidden"), bash("echo plain")]).results
        assert denied["text"].endswith("not that")
        assert allowed["text"] == "plain"
        work.hooktypes("check", ".claude/settings.json", "guard.py")

    path = work.write(".claude/settings.json", (released / "settings.json").read_bytes())
    if (released / "launcher").exists():
        shutil.copytree(released / "launcher", work.project / ".claude/hooktypes")
    assert_guarded()
    said = work.hooktypes("install", "guard.py").stderr
    # The source that was kept may be a release that is too old for the new launcher.
    assert ("give --source again" in said) == (released / "launcher").exists()
    [group] = json.loads(path.read_text())["hooks"]["PreToolUse"]
    [entry] = group["hooks"]
    assert (entry["hooktypes"]["format"], entry["onFailure"]) == (FORMAT, "block")
    assert "--budget-ms 9000" in entry["command"]
    assert_guarded()


def test_a_built_mod(work, released):
    copy_mod(released, work.project / "built")
    if json.loads((released / "mod/hooks/hooktypes.json").read_text())["format"] == 1:
        # That format let a failed hook skip the guards beneath it.
        [refused] = work.run([bash("echo forbidden")], "--plugin-dir", "built").results
        assert "format 1, which no longer runs; run `hooktypes build` again" in refused["text"]
        work.hooktypes("build", "mod.py", "--out", "built")
    commands = ["forbidden", "count", "Count", "caught", "fails", "plain"]
    steps = [bash(f"echo {word}") for word in commands]
    session = work.run(steps, "--plugin-dir", "built", env={"WORD": "calls"})
    denied, first, second, caught, failed, plain = (each["text"] for each in session.results)
    assert f"not in {work.project}" in denied
    assert (first, second, plain) == ("1 calls", "2 calls", "plain")
    assert "caught throw" in caught
    assert "it failed" in failed
    assert session.stdout.strip() == "DONE"
    assert (work.project / "total").read_text() == "2"


def test_a_built_mod_is_built_again_in_place(work, released):
    copy_mod(released, work.project / "built")
    work.hooktypes("build", "mod.py", "--out", "built")
    [result] = work.run([bash("echo caught")], "--plugin-dir", "built").results
    assert "caught throw" in result["text"]
