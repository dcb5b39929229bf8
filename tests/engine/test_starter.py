"""The policy that `init` writes decides the real engine's calls."""

import subprocess

import pytest

from hooktypes.installing.starter import starter_files
from tests.engine.hosts import built, served, under_the_sdk
from tests.engine.model import bash

HISTORY = """
git config --global user.name Tester && git config --global user.email tester@example.com
git init -qb trunk && echo saved > app.py && echo .env > .gitignore && echo KEY=secret > .env
git add . && git commit -qm first && mkdir build && echo kept > ../home/notes.txt
"""
# Nobody is there to answer a question, so a call that is asked about does not run.
STEPS = [
    ("git reset --hard && echo unsaved > app.py && echo clean", False, "clean"),
    ("git reset --hard", True, "`git reset --hard` would discard changes to app.py"),
    ("git commit -am second", True, "open a pull request"),
    ("git switch -qc fix && git commit -qam second && git log -1 --format=%D", False, "-> fix"),
    ("git push -f origin fix", True, "no force pushes"),
    ("rm ~/notes.txt", True, "notes.txt"),
    ("grep -r KEY .", True, ".env"),
    ("echo {} > .claude/settings.local.json", True, "settings.local.json"),
    ("rm -rf build && grep -r unsaved app.py", False, "unsaved"),
]


def initialised(work, steps):
    work.hooktypes("init")
    return work.run(steps)


@pytest.mark.parametrize("host", [initialised, served, under_the_sdk, built])
def test_it_decides_by_the_state_of_the_repository(work, host):
    subprocess.run(["sh", "-ec", HISTORY], cwd=work.project, env=work.environment(), check=True)
    if host is not initialised:
        work.write("hooks.py", starter_files("trunk")["guard.py"])
    results = host(work, [bash(command) for command, _, _ in STEPS]).results
    for result, (command, is_stopped, text) in zip(results, STEPS, strict=True):
        assert (bool(result.get("is_error")), text in result["text"]) == (is_stopped, True), (
            command,
            result["text"],
        )
    assert (work.home / "notes.txt").exists()
    assert not (work.project / "build").exists()
