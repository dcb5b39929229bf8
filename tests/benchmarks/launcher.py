"""The entry that `install` writes, with both of its shells, beside `hooktypes run` alone."""

import json
import os
import shutil
import subprocess
import sysconfig
import tempfile
import venv
from pathlib import Path

from tests.benchmarks.timing import medians
from tests.wheel import install
from tests.workspace import call

# No hook matches the call, so hooktypes does the least and the launcher's share is largest.
GUARD = """
from hooktypes.events.pre_tool_use import Bash

def register(on):
    on(Bash.where(command="no"), lambda api, e, next: next(e)).refuse_on_failure()
"""
PAYLOAD = json.dumps(call(command="ls")).encode()


def runner(argv, project):
    environment = {"PATH": os.defpath, "CLAUDE_PROJECT_DIR": str(project)}

    def run():
        done = subprocess.run(argv, input=PAYLOAD, capture_output=True, env=environment)
        assert done.stdout.strip() == b"{}", done.stderr

    return run


def contenders(folder):
    project, worktree = Path(folder, "project"), Path(folder, "worktree")
    hooktypes = install(project).with_name("hooktypes")
    (project / "guard.py").write_text(GUARD)
    # The new environment has only what `run` needs, so `install` borrows the rest from this one.
    borrowing = {"PYTHONPATH": sysconfig.get_path("purelib")}
    argv = [hooktypes, "install", "guard.py"]
    subprocess.run(argv, cwd=project, env=borrowing, check=True, capture_output=True)
    shutil.copytree(project, worktree, ignore=shutil.ignore_patterns("env"))
    (worktree / ".git").write_text(f"gitdir: {project}/.git/worktrees/worktree\n")
    # This project's environment lacks hooktypes, which the launcher keeps in one of its own.
    apart = shutil.copytree(project, Path(folder, "apart"), ignore=shutil.ignore_patterns("env"))
    venv.create(apart / ".venv", symlinks=True)
    (apart / ".claude/hooktypes/local").mkdir()
    (apart / ".claude/hooktypes/local/guard.runtime").symlink_to(project / "env")
    [group] = json.loads((project / ".claude/settings.json").read_text())["hooks"]["PreToolUse"]
    entry = ["/bin/sh", "-c", group["hooks"][0]["command"]]
    return {
        "alone": runner([hooktypes, "run", project / "guard.py"], project),
        "in the checkout": runner(entry, project),
        "in a worktree": runner(entry, worktree),
        "with an environment of its own": runner(entry, apart),
    }


def rows():
    with tempfile.TemporaryDirectory() as folder:
        time = medians(contenders(folder), 201)
    for place in ("in the checkout", "in a worktree", "with an environment of its own"):
        label = f"an installed entry {place}: time over hooktypes run"
        yield label, time[place] / time["alone"], "at most 1.10"
