"""`explain` finds the settings that the engine loads, wherever the session starts."""

import json

import pytest

from tests.engine.model import bash
from tests.settings.samples import command, hooks
from tests.workspace import Workspace

FOLDERS = ["home", "home/notes", "repo", "repo/pkg", "repo/pkg/app", "tree", "tree/pkg"]


@pytest.fixture
def everywhere(tmp_path):
    """Each settings file has a hook that notes the file's name. The home is a repository too."""
    work = Workspace(tmp_path)
    work.project = tmp_path
    git = "git -c user.name=t -c user.email=t@localhost -C repo"
    script = f"git init repo && git init home && {git} commit --allow-empty -m m"
    assert not work.spawn(["sh", "-c", f"{script} && {git} worktree add ../tree"]).returncode
    for folder in FOLDERS:
        for name in ("settings.json", "settings.local.json"):
            note = command(f"echo {folder}/{name} >> {work.tmp}/ran")
            work.write(f"{folder}/.claude/{name}", hooks(note))
    return work


def ran_in_engine(work):
    ran = work.write(work.tmp / "ran", "")
    work.run([bash("true")])
    return sorted(ran.read_text().split())


def explained(work):
    return json.loads(work.hooktypes("explain", "--command", "true", "--format", "json").stdout)


def predicted(work):
    return sorted(each["label"].split()[1] for each in explained(work)["handlers"] if each["fires"])


@pytest.mark.parametrize(
    ("start", "count"),
    [
        ("repo", 3),
        ("repo/pkg/app", 4),
        ("tree", 4),
        ("tree/pkg", 4),
        ("home", 2),
        ("home/notes", 3),
    ],
)
def test_explain_agrees_with_the_engine(everywhere, start, count):
    everywhere.project /= start
    ran = ran_in_engine(everywhere)
    assert (ran, len(ran)) == (predicted(everywhere), count)


def test_the_roots_local_file_outranks_that_of_a_subfolder(everywhere):
    everywhere.write("repo/.claude/settings.local.json", {"disableAllHooks": True})
    everywhere.write("repo/pkg/app/.claude/settings.local.json", {"disableAllHooks": False})
    everywhere.project /= "repo/pkg/app"
    assert ran_in_engine(everywhere) == predicted(everywhere) == []
    assert "HT208" in everywhere.hooktypes("check").stdout


def test_check_and_explain_name_the_files_that_a_subfolder_misses(everywhere):
    assert "HT241" not in everywhere.hooktypes("check", "repo").stdout
    everywhere.project /= "repo/pkg"
    [problem] = explained(everywhere)["problems"]
    for said in (problem, everywhere.hooktypes("check", "--strict", status=1).stdout):
        assert "repo/.claude/settings.json:6: warning HT241" in said


def test_check_sees_that_the_user_turned_all_hooks_off(everywhere):
    everywhere.write("home/.claude/settings.json", {"disableAllHooks": True})
    assert "HT208" in everywhere.hooktypes("check", "repo").stdout
