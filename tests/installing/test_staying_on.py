"""An installed guard is on wherever its user believes it is, or says that it is not."""

import json
import os
import subprocess

import pytest

from tests.engine.model import bash
from tests.workspace import call, denial, module

RUNS = 'on(Runs("git push")).deny("no pushes")'
ANCHORED = module('on(Touches("/secrets/")).deny("not those")')
LAUNCHER = ".claude/hooktypes/guard.sh"


def install(work, source, *flags):
    work.write("guard.py", source)
    return work.hooktypes("install", "guard.py", *flags)


def git(work, *arguments):
    argv = ["git", "-c", "user.name=t", "-c", "user.email=t@localhost", *arguments]
    done = work.spawn(argv)
    assert not done.returncode, done.stderr
    return done.stdout


def commit(work):
    git(work, "init")
    git(work, "add", "--all")
    git(work, "commit", "-m", "m")


def run_entry(work, event="PreToolUse", file=".claude/settings.json"):
    """Runs the event's last entry as the engine does, on a call that no rule refuses."""
    [entry] = json.loads((work.project / file).read_text())["hooks"][event][-1]["hooks"]
    return subprocess.run(
        entry["command"],
        shell=True,
        env=work.environment() | {"CLAUDE_PROJECT_DIR": str(work.project)},
        input=json.dumps(call(command="ls")),
        capture_output=True,
        text=True,
    )


def told(work, *steps):
    return [result["text"] for result in work.run(steps).results]


def test_a_new_rule_on_another_tool_holds_at_once(work):
    install(work, module(RUNS))
    secret = work.write(".env", "KEY=1")
    work.write("guard.py", module(f'{RUNS}\non(Touches(".env")).deny("not that")'))
    [text] = told(work, {"name": "Read", "input": {"file_path": str(secret)}})
    assert text.endswith("not that")


def test_a_hook_with_no_entry_is_reported_when_a_session_starts(work):
    install(work, module(RUNS))
    assert run_entry(work, "SessionStart").stdout == "{}"
    work.write("guard.py", module(f"{RUNS}\non(classic.Stop).guard(lambda e: None)"))
    session = work.run([], "--output-format", "stream-json", "--verbose")
    assert "hooks on Stop are off" in session.stdout
    assert "`hooktypes install guard.py`" in session.stdout
    work.hooktypes("install", "guard.py")
    assert run_entry(work, "SessionStart").stdout == "{}"


@pytest.mark.parametrize(
    ("before", "after", "named"),
    [
        ("on(Bash).observe(lambda e: None)", RUNS, "would be skipped"),
        (
            "on(Bash).background(lambda e: None)",
            "on(Read).background(lambda e: None)",
            "Read are off",
        ),
        (
            'on(classic.PreCompact.where(trigger="auto")).observe(lambda e: None)',
            "on(classic.PreCompact).observe(lambda e: None)",
            "only for auto",
        ),
    ],
)
def test_an_entry_that_has_become_too_narrow_is_reported(work, before, after, named):
    install(work, module(before))
    work.write("guard.py", module(after))
    assert named in json.loads(run_entry(work, "SessionStart").stdout)["systemMessage"]


def test_no_part_of_a_launcher_passes_a_call(work):
    install(work, module(RUNS))
    whole = (work.project / LAUNCHER).read_bytes()
    assert (run_entry(work).returncode, run_entry(work).stdout) == (0, "{}")
    for size in range(0, len(whole) - 8, 97):
        work.write(LAUNCHER, whole[:size])
        done = run_entry(work)
        assert (done.returncode, "launcher is damaged" in done.stderr) == (2, True)


@pytest.mark.parametrize(("event", "status"), [("PreToolUse", 2), ("Notification", 1)])
@pytest.mark.parametrize("cause", ["is missing", "has Windows line ends"])
def test_a_launcher_that_cannot_start_gives_only_the_cause_and_the_fix(work, event, status, cause):
    install(work, module(f"{RUNS}; on(classic.Notification).observe(lambda e: None)"))
    launcher = work.project / LAUNCHER
    launcher.write_bytes(launcher.read_bytes().replace(b"\n", b"\r\n"))
    if cause == "is missing":
        launcher.unlink()
    done = run_entry(work, event)
    assert done.returncode == status
    (line,) = done.stderr.splitlines()
    assert line.startswith(f"hooktypes: the launcher {cause}")
    assert "hooktypes install" in line
    assert ("HT230" if cause == "is missing" else "HT242") in work.hooktypes(
        "check", status=1
    ).stdout


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (lambda text: b"", "is empty"),
        (lambda text: text[:1000], "is cut off"),
        (lambda text: text.replace(b"\n", b"\r\n"), "Windows line ends"),
        (lambda text: b"<<<<<<< HEAD\n" + text, "conflict markers"),
    ],
)
def test_check_reports_a_damaged_launcher_and_install_mends_it(work, damage, named):
    install(work, module(RUNS))
    work.write(LAUNCHER, damage((work.project / LAUNCHER).read_bytes()))
    assert run_entry(work).returncode == 2
    [line] = [n for n in work.hooktypes("check", status=1).stdout.splitlines() if "error HT" in n]
    assert named in line
    work.hooktypes("install", "guard.py")
    assert run_entry(work).returncode == 0


def test_a_command_of_the_users_must_answer_too(work):
    work.write("start", "").chmod(0o755)
    install(work, module(RUNS), "--command", "./start")
    assert run_entry(work).returncode == 2
    assert "HT243" in work.hooktypes("check", status=1).stdout


def test_an_answer_behind_a_banner_is_no_answer(work):
    """The engine would not read it as JSON, and would run the call."""
    work.write("start", '#!/bin/sh\necho Welcome\nexec hooktypes "$@"').chmod(0o755)
    install(work, module('on(Runs("touch")).deny("no")'), "--command", "./start")
    assert "silence it: Welcome" in told(work, bash("touch ran"))[0]
    assert not (work.project / "ran").exists()


def test_a_skills_shell_commands_have_an_entry(work):
    install(work, module(RUNS))
    settings = json.loads((work.project / ".claude/settings.json").read_text())
    [group] = settings["hooks"]["PreSkillShellCommand"]
    assert (group.get("matcher"), group["hooks"][0]["onFailure"]) == (None, "block")


def test_a_fault_of_the_modules_gets_no_advice_to_reinstall(work):
    install(work, module(RUNS))
    work.write("guard.py", f"<<<<<<< HEAD\n{module(RUNS)}=======\n>>>>>>> other\n")
    [said] = run_entry(work).stderr.splitlines()
    assert "guard.py:1: " in said
    assert "conflict markers" in said
    (work.project / "guard.py").unlink()
    work.hooktypes(*run_entry(work).stderr.partition("run: hooktypes")[2].split())
    assert "guard" not in (work.project / ".claude/settings.json").read_text()


def test_one_command_covers_a_monorepo(work):
    root = work.project
    for name in ("web/package.json", "pkg/app/pyproject.toml", "tests/case/package.json"):
        work.write(name, "{}")
    work.write("secrets/key", "")
    commit(work)
    assert "`hooktypes install guard.py --subprojects`" in install(work, ANCHORED).stdout
    work.project = root / "web"
    assert "guard.py is off" in work.hooktypes("check").stdout
    assert "guard.py is off" in work.hooktypes("check", "../guard.py").stdout
    work.project = root
    work.hooktypes("install", "guard.py", "--subprojects")
    assert "--subprojects" not in work.hooktypes("install", "guard.py", "--plugin", "p").stdout
    assert "--plugin p" in (root / "web/.claude/settings.json").read_text()
    assert not (root / "tests/case/.claude").exists()
    work.project = root / "pkg/app"
    denied, allowed = told(work, bash("cat ../../secrets/key"), bash("echo secrets/key"))
    assert (denied.endswith("not those"), allowed) == (True, "secrets/key")
    work.hooktypes("check", "--strict")
    said = work.hooktypes("explain", "--command", "cat ../../secrets/key", "--format", "json")
    assert json.loads(said.stdout)["handlers"][0]["hooks"][0]["matches"]
    replayed = json.loads(work.hooktypes("replay", "../../guard.py", "--format", "json").stdout)
    assert [each["subject"] for each in replayed["events"]] == ["cat ../../secrets/key"]
    work.project = root
    work.hooktypes("install", "guard.py", "--remove")
    assert list(root.glob("**/.claude/*")) == [root / ".claude/settings.json"]
    assert "guard" not in (root / ".claude/settings.json").read_text()


@pytest.mark.parametrize("flags", [("--subprojects", "pkg/é b"), ("--scope", "local")])
def test_under_a_server_patterns_start_at_the_root_too(work, flags):
    for name in ("secrets/key", "pkg/é b/secrets/key"):
        work.write(name, "harmless")
    work.write("guard.py", ANCHORED)
    commit(work)
    with work.serving("guard.py") as url:
        work.hooktypes("install", "guard.py", "--http", url, *flags)
        work.project /= "pkg/é b"
        commands = (
            "cat ../../secrets/key",
            "cat secrets/key",
            "cd secrets",
            "cat ../../../secrets/key",
        )
        denied, allowed, _, after_cd = told(work, *map(bash, commands))
        assert (denied[-9:], allowed, after_cd[-9:]) == ("not those", "harmless", "not those")
        said = work.hooktypes("explain", "--command", commands[0], "--run", "--format", "json")
    report = json.loads(said.stdout)
    assert (report["decision"], report["handlers"][0]["hooks"][0]["matches"]) == ("deny", True)


def test_a_folder_that_is_named_later_takes_the_guard_from_no_other(work):
    work.write("web/.claude/settings.json", {"model": "theirs"})
    work.write("docs/index.md", "")
    install(work, ANCHORED, "--subprojects", "web")
    work.hooktypes("install", "guard.py", "--subprojects", "docs")
    work.hooktypes("install", "guard.py", "--remove", "--subprojects", "docs", status=2)
    for name in ("web", "docs"):
        assert "guard.py" in (work.project / name / ".claude/settings.json").read_text()
    work.hooktypes("install", "guard.py", "--reset")
    assert not (work.project / "docs/.claude").exists()
    assert json.loads((work.project / "web/.claude/settings.json").read_text()) == {
        "model": "theirs"
    }


def test_the_local_scope_guards_subfolders_and_worktrees(work):
    root = work.project
    work.write("secrets/key", "")
    work.write("web/index.html", "")
    commit(work)
    install(work, ANCHORED, "--scope", "local")
    assert git(work, "status", "--porcelain") == "?? guard.py\n"
    git(work, "worktree", "add", "../tree")
    for work.project in (root / "web", root.parent / "tree/web"):
        denied, allowed = told(work, bash("cat ../secrets/key"), bash("echo plain"))
        assert (denied.endswith("not those"), allowed) == (True, "plain")
        said = work.hooktypes("explain", "--command", "cat ../secrets/key", "--run")
        assert "decision: deny" in said.stdout
        work.hooktypes("check", "--strict")


def test_install_sees_a_switch_at_the_repositorys_root(work):
    git(work, "init")
    work.write(".claude/settings.local.json", {"disableAllHooks": True})
    work.project = work.write("pkg/app/guard.py", module(RUNS)).parent
    assert "disableAllHooks" in work.hooktypes("install", "guard.py", status=1).stderr
    assert "HT208" in work.hooktypes("check", "guard.py").stdout


@pytest.mark.parametrize("folder", [".", ".claude/hooks"])
def test_the_home_folder_is_no_project(work, folder):
    work.project = work.write(work.home / folder / "guard.py", module(RUNS)).parent
    assert "--scope user" in work.hooktypes("install", "guard.py", status=2).stderr
    assert not (work.home / ".claude/settings.json").exists()


def test_the_user_scope_takes_over_entries_that_were_written_in_the_home_folder(work):
    install(work, module(RUNS))
    for name in (".claude", "guard.py"):
        os.rename(work.project / name, work.home / name)
    work.project = work.home
    work.hooktypes("install", "guard.py", "--scope", "user")
    assert "CLAUDE_PROJECT_DIR" not in (work.home / ".claude/settings.json").read_text()


def test_a_sensitive_option_reaches_the_guard_and_no_shared_file(work):
    fields = {"token": {"type": "string", "sensitive": True, "required": True}, "word": {}}
    work.write(".claude-plugin/plugin.json", {"name": "p", "userConfig": fields})
    source = module("on(Bash).deny(f'{o.word} {o.token[::-1]}')").replace("(on)", "(on, o)")
    install(work, source, "--options", '{"token": "s3cret", "word": "no"}')
    work.hooktypes("install", "guard.py")
    assert denial(json.loads(run_entry(work).stdout)) == "no terc3s"
    assert (work.project / ".claude/hooktypes/local/guard.options").stat().st_mode & 0o077 == 0
    commit(work)
    assert "s3cret" not in git(work, "log", "--patch")
    git(work, "worktree", "add", "../tree")
    git(work, "clone", ".", "../clone")
    work.project = work.project.with_name("tree")
    assert denial(json.loads(run_entry(work).stdout)) == "no terc3s"
    work.project = work.project.with_name("clone")
    assert "install --options" in run_entry(work).stderr
    work.hooktypes("install", "guard.py", "--options", '{"token": "mine"}')
    assert denial(json.loads(run_entry(work).stdout)) == "no enim"
    assert not git(work, "status", "--porcelain")


def test_an_option_that_is_already_in_the_settings_is_moved_out(work):
    source = module("on(Bash).deny(o.token)").replace("(on)", "(on, o)")
    install(work, source, "--options", '{"token": "s3cret"}')
    fields = {"token": {"type": "string", "sensitive": True}}
    work.write(".claude-plugin/plugin.json", {"name": "p", "userConfig": fields})
    assert "if you shared it" in work.hooktypes("install", "guard.py").stderr
    assert "s3cret" not in (work.project / ".claude/settings.json").read_text()
    assert denial(json.loads(run_entry(work).stdout)) == "s3cret"


def test_a_write_that_fails_halfway_loses_nothing_and_leaves_no_draft(work):
    before = json.dumps({"note": "x" * 40_000})
    path = work.write(".claude/settings.json", before)
    work.write("guard.py", module(RUNS))
    # A limit on the size of files stands for a full disk.
    done = work.spawn(["bash", "-c", "ulimit -f 30; hooktypes install guard.py"])
    assert (done.returncode, "File too large" in done.stderr) == (1, True)
    assert path.read_text() == before
    assert not list(work.project.glob("**/.*.hooktypes-*"))


def test_a_project_with_no_python_gets_nothing_but_what_it_commits(work):
    work.write("words.py", "WHY = 'no'")
    install(work, module("on(Bash).deny(words.WHY)", "import words"))
    assert denial(json.loads(run_entry(work).stdout)) == "no"
    git(work, "init")
    assert git(work, "ls-files", "--others", "--exclude-standard").split() == [
        *(f".claude/hooktypes/{name}" for name in (".gitattributes", ".gitignore", "guard.sh")),
        *(".claude/settings.json", "guard.py", "words.py"),
    ]


def test_an_empty_lock_holds_nothing_up(work):
    lock = work.write(".claude/.settings.json.hooktypes-lock", "")
    install(work, module(RUNS))
    assert not lock.exists()
