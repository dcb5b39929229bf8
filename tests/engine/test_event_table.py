"""Rows of the table of classic events, as the real engine bears them out."""

import json

import pytest

from tests.engine.hosts import under_the_sdk
from tests.engine.model import bash
from tests.engine.test_answers import WITH_SERVER
from tests.workspace import module

SKILL = "---\ndescription: Marks.\nallowed-tools: Bash\n---\n!`touch marked`\n"
SKILL_GUARD = module('on(classic.PreSkillShellCommand, Runs("touch")).deny("no marks")')


def handler(command):
    return [{"hooks": [{"type": "command", "command": command}]}]


def test_a_notification_takes_no_context_and_a_refused_batch_ends_the_turn(work):
    own = {"hookEventName": "Notification", "additionalContext": "ZEBRA"}
    hooks = {
        "Notification": handler(f"touch told; echo '{json.dumps({'hookSpecificOutput': own})}'"),
        "PostToolBatch": handler("! grep -q 'touch second' || exit 2"),
    }
    steps = [
        {"name": "mcp__db__ask", "input": {}},
        bash("until [ -e told ]; do sleep 0.1; done"),
        bash("touch second"),
        bash("touch third"),
    ]
    session = work.run(steps, *WITH_SERVER, allowed="mcp__db,Bash", settings={"hooks": hooks})
    assert "ZEBRA" not in json.dumps(session.requests)
    assert (work.project / "second").exists()
    assert not (work.project / "third").exists()


@pytest.mark.parametrize("host", ["none", "command", "http", "sdk", "mod"])
def test_runs_judges_the_shell_command_of_a_skill(work, host):
    work.write(".claude/skills/mark/SKILL.md", SKILL)
    work.write("hooks.py", SKILL_GUARD)
    steps = [{"name": "Skill", "input": {"skill": "mark"}}]
    if host == "http":
        token = {"HOOKTYPES_TOKEN": "s3cret"}
        with work.serving("hooks.py", env=token) as url:
            work.hooktypes("install", "hooks.py", "--http", url, env=token)
            session = work.run(steps, allowed="Skill,Bash", env=token)
    elif host == "sdk":
        session = under_the_sdk(work, steps)
    elif host == "mod":
        work.hooktypes("build", "hooks.py", "--out", "mod")
        session = work.run(steps, "--plugin-dir", "mod", allowed="Skill,Bash")
    else:
        if host == "command":
            work.hooktypes("install", "hooks.py")
        session = work.run(steps, allowed="Skill,Bash")
    assert (work.project / "marked").exists() == (host == "none")
    assert ("no marks" in json.dumps(session.requests)) == (host != "none")
