"""`explain` finds the settings that the engine loads, wherever the session starts."""

import json

import pytest

from tests.engine.model import bash
from tests.settings.samples import command, hooks
from tests.workspace import Workspace

FOLDERS = ["home", "home/notes", "repo", "repo/pkg", "repo/pkg/app", "tree", "tree/pkg"]
SKILL = "---\nname: {0}\ndescription: d\nhooks: {1}\n---\nHello\n"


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
    work.write(work.tmp / "flag.json", hooks(command(f"echo flag >> {work.tmp}/ran")))
    return work


def ran_in_engine(work, *steps):
    ran = work.write(work.tmp / "ran", "")
    work.run([*steps, bash("true")], "--settings", work.tmp / "flag.json", allowed="Bash,Skill")
    return sorted(ran.read_text().split())


def explained(work, *flags):
    flags = ("--settings", work.tmp / "flag.json", "--format", "json", *flags)
    return json.loads(work.hooktypes("explain", "--command", "true", *flags).stdout)


def predicted(work, *flags):
    handlers = explained(work, *flags)["handlers"]
    return sorted(each["label"].split()[1] for each in handlers if each["fires"])


@pytest.mark.parametrize(
    ("start", "count"),
    [
        ("repo", 4),
        ("repo/pkg/app", 5),
        ("tree", 5),
        ("tree/pkg", 5),
        ("home", 3),
        ("home/notes", 4),
    ],
)
def test_explain_agrees_with_the_engine(everywhere, start, count):
    everywhere.project /= start
    ran = ran_in_engine(everywhere)
    assert (ran, len(ran)) == (predicted(everywhere), count)


@pytest.mark.parametrize(
    ("start", "found"),
    [("repo/pkg", {"home", "repo", "repo-pkg"}), ("tree/pkg", {"home", "tree", "tree-pkg"})],
)
def test_skills_come_from_the_folders_above_too(everywhere, start, found):
    names = {folder: folder.replace("/", "-") for folder in FOLDERS}
    for folder, name in names.items():
        own = hooks(command(f"echo {name} >> {everywhere.tmp}/ran"), matcher="Bash")["hooks"]
        everywhere.write(
            f"{folder}/.claude/skills/{name}/SKILL.md", SKILL.format(name, json.dumps(own))
        )
    everywhere.project /= start
    steps = [{"name": "Skill", "input": {"skill": name}} for name in names.values()]
    ran = set(ran_in_engine(everywhere, *steps))
    assert ran == set(predicted(everywhere, *(f"--skill={name}" for name in names.values())))
    assert ran & set(names.values()) == found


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
