"""A build can be checked, killed and run again, and it leaves private files behind."""

import json
import re
import signal

import pytest

from tests.cli.forked import check
from tests.workspace import module

SOURCE = module("""
on(Bash.where(command="a")).deny("first")
on(Bash.where(command="b")).observe(lambda api, e: api.ui.log("seen"))
""")
HARMLESS = {
    "a comment": lambda text: text.replace("def register(on):", "#\ndef register(on):\n    # Why."),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "another reason": lambda text: text.replace("seen", "heard"),
}
STALE = {
    "a matcher": lambda text: text.replace('"a"', '"c"'),
    "a new hook": lambda text: text + '    on(Read).deny("no")\n',
    "a lost guard": lambda text: re.sub(".*first.*\n", "", text),
    "a call": lambda text: text.replace("ui.log", "ui.toast"),
    "a part of hooktypes": lambda text: text.replace('"seen"', "parse_commands(e.command)[0].name"),
}
# Runs `hooktypes build`, and is killed just before it puts a file of this name in place.
KILLED = """
import os, sys
from hooktypes.cli.commands import run_command
names = sys.argv[1].split()

def watch(event, arguments):
    if event == "os.rename" and arguments[1].endswith(names[0]) and names.pop(0) and not names:
        os.kill(os.getpid(), 9)

sys.addaudithook(watch)
run_command(sys.argv[2:])
"""


def findings(work):
    found = json.loads(check(work, "--format", "json", status=None))["findings"]
    return [(each["code"], each["file"].rpartition("/")[2]) for each in found]


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_only_an_edit_that_needs_a_build_makes_a_plugin_stale(work):
    work.write(".claude-plugin/plugin.json", {"name": "mod"})
    work.write("guard.py", SOURCE)
    work.hooktypes("build", "guard.py", "--out", ".")
    for name, edit in (HARMLESS | STALE).items():
        work.write("guard.py", edit(SOURCE))
        before = contents(work.project)
        work.hooktypes("build", "guard.py", "--out", ".", "--check", status=int(name in STALE))
        assert findings(work) == [("HT251", "guard.py")] * (name in STALE), name
        assert contents(work.project) == before


def test_a_copy_is_stale_when_its_original_has_changed(work):
    work.write("helper.py", "WORD = 1")
    work.write("guard.py", "import helper\n" + SOURCE)
    arguments = ("build", "guard.py", "--out", "mod")
    assert "missing" in work.hooktypes(*arguments, "--check", status=1).stderr
    work.hooktypes(*arguments)
    work.hooktypes(*arguments, "--check")
    work.write("helper.py", "# Why.\nWORD = 1")
    assert findings(work) == []
    work.write("helper.py", "WORD = 2")
    assert findings(work) == [("HT251", "helper.py")]
    assert "python/helper.py" in work.hooktypes(*arguments, "--check", status=1).stderr


def test_a_generated_file_that_is_cut_off_is_reported_and_mended(work):
    work.write("guard.py", SOURCE)
    work.hooktypes("build", "guard.py", "--out", "mod")
    whole = contents(work.project / "mod")
    cuts = {"bridge.js": 0, "register.js": 900, "hooktypes_lib/hooktypes/loading.py": 0}
    for name, size in (cuts | {"hooktypes.json": 0}).items():
        work.write(f"mod/hooks/{name}", whole[f"hooks/{name}"][:size])
        assert findings(work) == [("HT250", name.rpartition("/")[2])]
        work.hooktypes("build", "guard.py", "--out", "mod", "--check", status=1)
        work.hooktypes("build", "guard.py", "--out", "mod")
        assert contents(work.project / "mod") == whole


@pytest.mark.parametrize(
    "moment", ["hooktypes.json", "loading.py", "/hooks.json", "hooktypes.json hooktypes.json"]
)
def test_a_killed_build_leaves_whole_files_and_the_next_recovers(work, moment):
    entries = {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}
    hooks = work.write("hooks/hooks.json", {"hooks": entries})
    work.write(".claude-plugin/plugin.json", {"name": "mod"})
    work.write("guard.py", SOURCE)
    arguments = ("build", "guard.py", "--out", ".")
    assert work.spawn(["python", "-c", KILLED, moment, *arguments]).returncode == -signal.SIGKILL
    assert json.loads(hooks.read_text())["hooks"]["Stop"] == entries["Stop"]
    work.write("guard.py", STALE["a matcher"](SOURCE))
    work.hooktypes(*arguments)
    work.hooktypes(*arguments, "--check")
    assert json.loads(hooks.read_text())["hooks"]["Stop"] == entries["Stop"]
    assert not [name for name in contents(work.project) if "draft" in name]


def test_what_git_ignores_and_what_links_lead_out_to_stay_behind(work):
    work.spawn(["git", "init"])
    work.write(".gitignore", "secrets.json\n")
    work.write(".git/info/exclude", "*.key\n")
    work.write("plugin/.claude-plugin/plugin.json", {"name": "mod"})
    for name in ("secrets.json", "data/secrets.json", "my.key", "own.txt", "open.txt"):
        work.write(f"plugin/{name}", "hunter2" if "txt" not in name else "")
    folder = work.write("plugin/guard.py", SOURCE).parent
    (folder / "own.txt").chmod(0o600)
    (folder / "out.txt").symlink_to(work.write(work.home / "token", "hunter2"))
    (folder / "home").symlink_to(work.home)
    (folder / "alias.txt").symlink_to("secrets.json")
    (folder / "inside.txt").symlink_to("open.txt")
    said = work.hooktypes("build", "plugin/guard.py", "--out", "mod").stdout
    built = contents(work.project / "mod")
    assert not [name for name in built if b"hunter2" in built[name]]
    assert {"own.txt", "open.txt", "inside.txt"} <= built.keys()
    assert (work.project / "mod/own.txt").stat().st_mode & 0o777 == 0o600
    assert "alias.txt, data/secrets.json, home, my.key, out.txt, secrets.json" in said
    work.hooktypes("build", "plugin/guard.py", "--out", "mod", "--include", "plugin/my.key")
    assert (work.project / "mod/my.key").exists()


def test_a_build_says_what_would_keep_it_from_others(work):
    work.write("guard.py", SOURCE)
    said = work.hooktypes("build", "guard.py", "--out", "mod").stdout
    assert "never trusted" in said
    assert "version" not in said
    work.write(".claude-plugin/plugin.json", {"name": "mod", "version": "1.2.0"})
    work.write("guard.py", STALE["a lost guard"](SOURCE))
    said = work.hooktypes("build", "guard.py", "--out", "mod").stdout
    assert "never trusted" not in said
    assert "no longer 1.2.0" in said
