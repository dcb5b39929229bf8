"""Ordinary work passes the policy that `init` writes."""

import os
from pathlib import Path
from unittest import mock

from hooktypes.events.pre_tool_use import Edit, Glob, Grep, Read, Write
from hooktypes.testing import event
from tests.repository.scene import Scene

COMMANDS = Path(__file__).with_name("everyday_commands.txt").read_text().splitlines()
FILES = {
    ".env": "KEY=secret",
    ".env.example": "KEY=",
    ".git/info/exclude": ".env",
    "tests/fixtures/.env": "KEY=sample",
    "package.json": "{}",
    "README.md": "TODO",
    "../home/.ssh/id_ed25519": "private",
    "../home/.ssh/id_ed25519.pub": "public",
}


def test_everyday_work_on_a_feature_branch_with_unsaved_changes(hooks, work):
    scene = Scene(work.tmp, "dirty-feature")
    for name, text in FILES.items():
        (scene.project / name).parent.mkdir(parents=True, exist_ok=True)
        (scene.project / name).write_text(text)
    work.hooktypes("init", "--project", scene.project)
    assert scene.bash("git add guard.py .claude; git commit -m Add guard.py .claude").stdout
    source = str(scene.project / "src" / "a.py")
    calls = [
        event(Read, file_path=source),
        event(Edit, file_path=source, old_string="a", new_string="b"),
        event(Write, file_path=str(scene.project / ".claude/skills/a/SKILL.md"), content=""),
        event(Glob, pattern="**/*"),
        event(Grep, pattern="TODO", output_mode="content"),
    ]
    assert len(set(COMMANDS)) >= 100
    table = dict.fromkeys([*COMMANDS, *calls], "pass")
    # These show that the policy is in force in this scene.
    table |= {"git reset --hard": "ask", "grep -r KEY .": "deny", "git push origin main": "deny"}
    with mock.patch.dict(os.environ, scene.environment, clear=True):
        hooks.project = scene.project
        hooks.load(scene.project / "guard.py").expect(table)
