import json
import os
import subprocess
import sys

import pytest

from tests.settings.samples import command, hooks, output, says
from tests.workspace import GUARD, call, module


def explained(work, *arguments, **options):
    return json.loads(work.hooktypes("explain", "--format", "json", *arguments, **options).stdout)


def test_each_handler_fires_or_has_its_reason(work):
    groups = [
        {"matcher": "Edit", "hooks": [command("touch a.ran")]},
        {"hooks": [command("touch b.ran", **{"if": "Bash(npm *)"}), command("touch c.ran")]},
    ]
    work.write(".claude/settings.json", {"hooks": {"PreToolUse": groups, "Stop": groups[:1]}})
    handlers = explained(work, "--command", "git status")["handlers"]
    assert [each["fires"] for each in handlers] == [False, False, True, False]
    assert 'tool_name "Bash" is not among them' in handlers[0]["reason"]
    assert "Bash(npm *)" in handlers[1]["reason"]
    assert handlers[3]["reason"] == "it hooks Stop, not PreToolUse"
    assert not list(work.project.glob("*.ran"))


def test_the_hooks_of_an_installed_module(work):
    work.write("guard.py", GUARD)
    work.hooktypes("install", "guard.py")
    out = work.hooktypes("explain", "--command", "ls").stdout
    assert "guard (guard.py:8) does not match: command: wanted a match for" in out
    out = work.hooktypes("explain", "guard.py", "--command", "git push --force", "--run").stdout
    assert "1 of 1 handlers fire" in out
    assert out.startswith("decision: deny (the tool does not run)\nreason: no force pushes\n")


@pytest.mark.parametrize("event", [["e.json"], ["--payload", "-"], ["--arg", "command=git push"]])
def test_a_module_that_is_not_installed(work, event):
    work.write("guard.py", GUARD)
    payload = call(command="git push")
    work.write("e.json", b"\xef\xbb\xbf" + json.dumps(payload).encode())
    report = explained(work, "guard.py", *event, "--run", stdin=payload)
    assert report["updatedInput"] == {"command": "git push --dry-run"}


def test_run_merges_and_lists_what_it_cannot_run(work):
    handlers = says(output("allow")), says("", 2, "no"), {"type": "prompt", "prompt": "safe?"}
    work.write("extra.json", hooks(*handlers))
    report = explained(work, "extra.json", "--tool", "Read", "--file-path", "x", "--run")
    assert (report["decision"], report["reason"]) == ("deny", "no")
    assert report["handlers"][2]["answer"].startswith("not run")


def test_fields_of_other_events(work):
    work.write(".claude/settings.json", hooks(event="SessionStart", matcher="clear"))
    for source in ("clear", "resume"):
        report = explained(work, "--event", "SessionStart", "--set", f"source={source}")
        assert report["handlers"][0]["fires"] == (source == "clear")


@pytest.mark.parametrize(
    ("arguments", "named"),
    [((), "name an event"), (("--event", "Stpo"), "'Stop'"), (("broken.json",), "not JSON")],
)
def test_wrong_usage(work, arguments, named):
    work.write("broken.json", '{"hook_event_name": "Stop",')
    assert named in work.hooktypes("explain", *arguments, status=2).stderr


RULES = """
on(Runs("git push -f")).deny("no force pushes")
on(Touches("/secrets/")).ask("sure?")
"""


@pytest.mark.parametrize(
    ("text", "index", "matches", "named"),
    [
        ("make && sudo git push -fu origin", 0, True, "git push -fu origin"),
        ("git commit -m 'git push -f'", 0, False, "git commit"),
        ("cat ../secrets/key", 1, True, "secrets/key"),
        ("cat secrets/key", 1, False, "secrets/key"),
    ],
)
def test_the_command_or_path_that_matched(work, text, index, matches, named):
    work.write("guard.py", module(RULES))
    work.hooktypes("install", "guard.py")
    work.project = work.write("src/app.py", "").parent
    hook = explained(work, "--project", "..", "--command", text)["handlers"][0]["hooks"][index]
    assert hook["matches"] == matches
    assert named in hook["found" if matches else "reason"]
    assert hook["effect"] == (
        ["refuses: no force pushes", "asks: sure?"][index] if matches else None
    )


POLICY = """
on(Runs("git push -f")).deny("no force pushes")
on(Runs("npm publish")).ask()
on(Runs("make")).guard(lambda e: None)
on(classic.Stop).observe(lambda e: None)
"""


@pytest.mark.parametrize(
    ("text", "first", "named"),
    [
        ("git push -f; make", "decision: deny (the tool does not run)", "no force pushes"),
        ("npm publish", "decision: ask", "other hooks that do not match: 2"),
        ("npm publish; make", "decision: ask, unless a function or a script objects", "guard"),
        ("ls", "decision: none", "wanted a command that fits 'make'"),
        ("$(" * 60 + ")" * 60, "decision: deny (the tool does not run)", "cannot tell"),
    ],
)
def test_the_decision_comes_first_even_before_install(work, text, first, named):
    work.write("guard.py", module(POLICY))
    out = work.hooktypes("explain", "guard.py", "--command", text).stdout
    assert out.splitlines()[0].partition(";")[0] == first
    assert named in out
    assert "Stop" not in out


def test_an_invented_event_is_not_logged(work):
    work.write("guard.py", module(POLICY))
    work.hooktypes("install", "guard.py", "--log", "log")
    assert explained(work, "--command", "git push -f", "--run")["decision"] == "deny"
    assert not (work.project / "log").exists()


def test_an_installed_entry_is_named_by_its_module_and_a_reason_keeps_its_lines(work):
    work.write("guard.py", module("on(Bash).deny('run:\\nmake setup')"))
    work.hooktypes("install", "guard.py")
    out = work.hooktypes("explain", "--command", "ls", "--run").stdout
    assert "command: hooktypes run guard.py\n" in out
    assert [line.strip() for line in out.splitlines()[1:3]] == ["reason: run:", "make setup"]


def test_what_a_handler_prints_stays_text(work):
    work.write(".claude/settings.json", hooks(says("", 2, "\x1b[2J\n::error::no")))
    out = work.hooktypes("explain", "--command", "ls", "--run").stdout
    assert "\x1b" not in out
    assert not any(line.lstrip().startswith("::") for line in out.splitlines())


def test_a_context_over_the_engines_cap(work):
    work.write(".claude/settings.json", hooks(says(output(additionalContext="x" * 10_001))))
    assert "10,000" in work.hooktypes("explain", "--command", "ls", "--run").stdout


@pytest.mark.parametrize("words", [["check"], ["explain", "--command", "ls"]])
def test_what_a_module_prints_as_it_loads_stays_text(work, words):
    noise = r"""print("\x1b[2J\n::error::no"); os.system("echo ::error::child >&2")"""
    work.write("guard.py", module(f"{noise}; on(Bash).deny()"))
    lines = work.hooktypes(*words, "guard.py").stderr.splitlines()
    assert lines == [r"\x1b[2J", r"\x3a:error::no", r"\x3a:error::child"]


def test_a_reader_that_has_left_causes_no_traceback(work):
    reading, writing = os.pipe()
    os.close(reading)
    argv = [sys.executable, "-m", "hooktypes", "explain", "--command", "ls"]
    with open(writing) as pipe:
        given = {"cwd": work.project, "env": work.environment(), "stderr": subprocess.PIPE}
        done = subprocess.run(argv, stdout=pipe, **given)
    assert (done.returncode, done.stderr) == (1, b"")
