import json
import os
import re
import shlex
import subprocess
import sys
from unittest.mock import ANY

import pytest

from hooktypes.settings import matcher_fires
from tests.settings.samples import command, hooks
from tests.workspace import module

PASS = "lambda api, e, next: next(e)"
SETTINGS = ".claude/settings.json"
MODULE = "${CLAUDE_PROJECT_DIR}/hooks.py"
GUARDS_BASH = f"on(Bash, {PASS}).refuse_on_failure()"
GUARD = module(GUARDS_BASH)
GUARD_AND_OBSERVER = module(f"{GUARDS_BASH}\non(Write, {PASS})")


def installed(work, source, *flags, file=SETTINGS):
    work.write("hooks.py", source)
    work.hooktypes("install", "hooks.py", *flags)
    return json.loads((work.project / file).read_text())["hooks"]


def entries(work, event="PreToolUse"):
    """Each of the event's handlers, with its group's matcher."""
    groups = json.loads((work.project / SETTINGS).read_text())["hooks"][event]
    return [{"matcher": group.get("matcher")} | group["hooks"][0] for group in groups]


def add_keys(work, position, event="PreToolUse", **keys):
    settings = json.loads((work.project / SETTINGS).read_text())
    settings["hooks"][event][position]["hooks"][0] |= keys
    work.write(SETTINGS, settings)


def words(entry):
    """Those that start hooktypes, without the tests of the launcher and of its answer."""
    command = entry["command"].rpartition("exit; }; ")[2].removeprefix("answer=$(")
    return shlex.split(re.split(r" \); case | \|\| exit \d$", command)[0])


def test_the_entry_of_a_guard(work):
    handler = {
        "type": "command",
        "command": ANY,
        "onFailure": "block",
        "hooktypes": {"format": 3, "module": MODULE, "role": "guard", "digest": ANY},
    }
    assert installed(work, GUARD)["PreToolUse"] == [{"hooks": [handler]}]
    launcher = "${CLAUDE_PROJECT_DIR}/.claude/hooktypes/hooks.sh"
    assert words(entries(work)[0]) == ["sh", launcher, "run", MODULE]
    assert work.hooktypes("check", "--strict").stdout.splitlines()[-1].startswith("0 errors")


TOOLS = ["Bash", "BashOutput", "Edit", "NotebookEdit", "Write", "mcp__db__q", "a.b", "axb", "Task"]


@pytest.mark.parametrize(
    ("heard", "firing"),
    [
        ("Edit | Write", ["Edit", "Write"]),
        ("Mcp", ["mcp__db__q"]),
        ("Bash | Mcp", ["Bash", "mcp__db__q"]),
        ('"classic.PreToolUse", {"tool": re.compile("(?i)edit$")}', ["Edit", "NotebookEdit"]),
        ('"classic.PreToolUse", {"tool": RegExp("Bash")}', ["Bash", "BashOutput"]),
        ('"classic.PreToolUse", {"tool": Unchecked("a.b")}', ["a.b"]),
        ('"classic.PreToolUse", {"tool": Unchecked("Task")}', ["Task"]),
        ('"classic.PreToolUse", {"tool": RegExp("bash", "i")}', TOOLS),
        # A tool that is newer than the catalogue may have this key too.
        ('"classic.PreToolUse", {"command": "ls"}', TOOLS),
    ],
)
def test_a_background_matcher_is_tight_and_loses_nothing(work, heard, firing):
    [group] = installed(work, module(f"on({heard}).background(lambda e: None)"))["PreToolUse"]
    assert [t for t in TOOLS if matcher_fires("PreToolUse", group.get("matcher"), t)] == firing


def test_each_event_has_its_own_field(work):
    body = f"""
    on(classic.SessionStart.where(source=["clear", "resume"]), {PASS})
    on(post_tool_use.Write, {PASS})
    on(classic.FileChanged.where(file_path="/project/.env"), {PASS})
    on(classic.Stop, {PASS}).refuse_on_failure()
    """
    entries = installed(work, module(body))
    matchers = {event: group.get("matcher") for event, [group, *_] in entries.items()}
    assert matchers == {
        "SessionStart": "clear|resume",
        "PostToolUse": None,
        "FileChanged": ".env",
        "Stop": None,
    }
    work.hooktypes("check", "--strict")


def test_only_the_guarded_calls_block_on_failure(work):
    body = f"""
    on("classic.*", {PASS})
    on(Bash, {PASS}).catch(lambda api, e, next: Deny("failed"))
    """
    entries = installed(work, module(body))
    groups = [(g.get("matcher"), g["hooks"][0].get("onFailure")) for g in entries["PreToolUse"]]
    assert groups == [("^(?!Bash$)", None), ("Bash", "block")]
    assert len(entries) == 34
    assert "WorktreeCreate" not in entries
    work.hooktypes("check", "--strict")


def test_it_is_idempotent_and_removal_restores_the_file(work):
    text = json.dumps({"model": "é", **hooks(command("theirs"))}, indent=4, ensure_ascii=False)
    before = ("\ufeff" + text + "\n").replace("\n", "\r\n").encode()
    path = work.write(SETTINGS, before)
    work.write("hooks.py", GUARD)
    assert (
        '+                        "onFailure": "block"'
        in work.hooktypes("install", "hooks.py", "--dry-run").stdout
    )
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]
    work.hooktypes("install", "hooks.py")
    once = path.read_bytes()
    assert "up to date" in work.hooktypes("install", "./hooks.py").stdout
    assert path.read_bytes() == once != before
    (work.project / "hooks.py").unlink()
    work.hooktypes("install", "hooks.py", "--remove")
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_change_replaces_the_entries_and_keeps_the_users_options(work):
    entries = installed(work, GUARD)
    entries["PreToolUse"][0]["hooks"][0]["timeout"] = 5
    work.write(SETTINGS, {"hooks": entries})
    [group] = installed(work, module(f"on(Write, {PASS})"))["PreToolUse"]
    assert group["hooks"][0]["timeout"] == 5
    assert "onFailure" not in group["hooks"][0]


def test_scopes(work):
    outside = work.write("../guard.py", GUARD).resolve()
    assert "--scope" in work.hooktypes("install", outside, status=2).stderr
    for scope, file in (("user", work.home / SETTINGS), ("local", ".claude/settings.local.json")):
        work.hooktypes("install", outside, "--scope", scope)
        [group] = json.loads((work.project / file).read_text())["hooks"]["PreToolUse"]
        assert words(group["hooks"][0])[2:4] == ["run", str(outside)]
    assert not (work.project / SETTINGS).exists()


def test_flags_and_odd_names_stay_single_words(work):
    work.write("a b;$(x)'.py", GUARD)
    flags = ("--command", "uv run hooktypes", "--options", '{"a": "b c"}', "--budget-ms", "50")
    work.hooktypes("install", "a b;$(x)'.py", *flags)
    [group] = json.loads((work.project / SETTINGS).read_text())["hooks"]["PreToolUse"]
    file = "${CLAUDE_PROJECT_DIR}/a b;$(x)'.py"
    assert words(group["hooks"][0])[3:] == ["uv", "run", "hooktypes", "run", file, *flags[2:]]


@pytest.mark.parametrize(
    ("source", "settings", "flags", "named"),
    [
        (GUARD, '{"hooks": {},}', (), "settings.json:1"),
        ("# /// script\n#x\n# ///\n" + GUARD, "{}", (), "hooks.py:1: this script block"),
        ("# /// script\n# dependencies = [\n# ///\n" + GUARD, "{}", (), "not TOML"),
        (GUARD, "{}", ("--source", "hooktypes"), "no package index"),
        (module(f"on(tool_call.Bash, {PASS})"), "{}", (), "hooktypes build"),
        (module("on(Bash, lambda api, e, n: api.ui.toast('x'))"), "{}", (), "api.ui.toast"),
        (module(f"on(classic.SessionStart, {PASS})"), "{}", ("--http",), "classic.SessionStart"),
        (
            GUARD,
            json.dumps(
                hooks(command(hooktypes={"format": 4, "module": "${CLAUDE_PROJECT_DIR}/hooks.py"}))
            ),
            (),
            "newer hooktypes",
        ),
    ],
)
def test_a_refusal_leaves_the_file_alone(work, source, settings, flags, named):
    path = work.write(SETTINGS, settings)
    work.write("hooks.py", source)
    assert named in work.hooktypes("install", "hooks.py", *flags, status=1).stderr
    assert path.read_text() == settings
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("guarded", "observed"),
    [
        ("Bash", "Bash | Write"),
        ("Mcp", "'classic.PreToolUse'"),
        ("Bash", "'classic.PreToolUse', {'tool': RegExp('^B|Edit')}"),
        ("'classic.PreToolUse', {'tool': RegExp('Edit$')}", "Edit | Write | Mcp"),
        ("'classic.PreToolUse', {'tool': 'Agent'}", "'classic.PreToolUse'"),
        ("'classic.PreToolUse', {'tool': RegExp('^Ag')}", "'classic.PreToolUse'"),
    ],
)
def test_exactly_one_entry_fires_for_a_call(work, guarded, observed):
    def firing(*lines):
        groups = installed(work, module("\n".join(lines)))["PreToolUse"]
        return {
            tool: [
                group["hooks"][0]["hooktypes"]["role"]
                for group in groups
                if matcher_fires("PreToolUse", group.get("matcher"), tool)
            ]
            for tool in [*TOOLS[:-1], "Agent"]
        }

    # A background entry has the tightest matcher, so it shows which tools a hook hears.
    hears = [firing(f"on({each}).background(lambda e: None)") for each in (guarded, observed)]
    roles = firing(f"on({guarded}, {PASS}).refuse_on_failure()", f"on({observed}, {PASS})")
    for tool, [role] in roles.items():
        if hears[0][tool] or hears[1][tool]:
            assert role == ("guard" if hears[0][tool] else "other")


@pytest.mark.parametrize(
    ("typed", "program"),
    [
        (r"C:\Python313\python.exe -m hooktypes", r"C:\Python313\python.exe"),
        (
            r'"C:\Program Files\Python\python.exe" -m hooktypes',
            r"C:\Program Files\Python\python.exe",
        ),
        (r"/my\ tools/python -m hooktypes", "/my tools/python"),
    ],
)
def test_a_command_is_kept_as_typed(work, typed, program):
    installed(work, GUARD, "--command", typed)
    assert words(entries(work)[0])[3:6] == [program, "-m", "hooktypes"]


def test_a_command_that_would_fetch_hooktypes_from_an_index_gets_a_warning(work):
    work.write("hooks.py", GUARD)
    said = work.hooktypes("install", "hooks.py", "--command", "uvx hooktypes").stderr
    assert "--from URL" in said


def test_earlier_flags_stay_until_they_are_given_again_or_reset(work):
    options = json.dumps({"a": 'it\'s "${CLAUDE_PROJECT_DIR}" || run x'})
    flags = ["--options", options, "--budget-ms", "50", "--plugin", "run", "--log", "events.jsonl"]
    first = installed(work, GUARD, "--command", "uv run hooktypes", *flags)
    assert '--log "${CLAUDE_PROJECT_DIR}"/events.jsonl' in entries(work)[0]["command"]
    assert installed(work, GUARD) == first
    # A new entry gets them too.
    installed(work, GUARD_AND_OBSERVER, "--budget-ms", "10000")
    expected = [word.replace("50", "10000") for word in words(first["PreToolUse"][0]["hooks"][0])]
    assert list(map(words, entries(work))) == [expected] * 2
    installed(work, GUARD, "--reset")
    assert words(entries(work)[0])[2:] == ["run", MODULE]


def test_each_key_stays_on_its_own_entry(work):
    installed(work, GUARD_AND_OBSERVER)
    edited = "DEBUG=$MINE " + entries(work)[0]["command"].replace(" ||", " --catch-ms 5 ||")
    add_keys(work, 0, command=edited, **{"async": True, "if": "Write(*.py)"})
    add_keys(work, 1, statusMessage="checking")
    before = entries(work)
    assert "up to date" in work.hooktypes("install", "hooks.py").stdout
    assert entries(work) == before
    assert (work.project / ".claude/hooktypes/hooks.sh").exists()
    assert "DEBUG=$MINE" in work.hooktypes("install", "hooks.py", "--plugin", "p").stderr
    assert "--plugin p" in entries(work)[0]["command"]


def test_a_new_guard_inherits_nothing_that_would_turn_it_off(work):
    installed(work, module(f"on(Bash, {PASS})"))
    add_keys(work, 0, statusMessage="checking", **{"async": True})
    work.write("hooks.py", GUARD)
    assert '"async": true was taken out' in work.hooktypes("install", "hooks.py").stderr
    [entry] = entries(work)
    assert (entry.get("async"), entry["statusMessage"]) == (None, "checking")


def test_a_guard_that_the_user_made_async_is_not_said_to_block(work):
    installed(work, GUARD)
    add_keys(work, 0, **{"async": True})
    done = work.hooktypes("install", "hooks.py", "--plugin", "p")
    assert "cannot refuse anything" in done.stderr
    [line] = (line for line in done.stdout.splitlines() if "PreToolUse" in line)
    assert "blocks on failure" not in line


def test_a_hand_added_on_failure_blocks_on_every_engine_but_never_traps_a_stop(work):
    source = module(f"on(Bash, {PASS})\non(classic.Stop, {PASS}).refuse_on_failure()")
    installed(work, source)
    for event in ("PreToolUse", "Stop"):
        add_keys(work, 0, event, onFailure="block")
    installed(work, source)
    [tool], [stop] = entries(work), entries(work, "Stop")
    assert (tool["onFailure"], tool["command"][-1], stop["command"][-1]) == ("block", "2", "1")


def test_http_entries_keep_their_url_and_the_users_headers(work):
    installed(work, GUARD, "--http", "http://127.0.0.1:9/")
    [entry] = entries(work)
    assert entry["headers"]["X-Hooktypes-Module"].startswith("hooks.py?")
    headers = entry["headers"] | {"X-Team": "$TEAM"}
    add_keys(work, 0, headers=headers, allowedEnvVars=[*entry["allowedEnvVars"], "TEAM"])
    before = entries(work)
    installed(work, GUARD)
    assert entries(work) == before
    assert not (work.project / ".claude/hooktypes").exists()
    assert "--reset" in work.hooktypes("install", "hooks.py", "--plugin", "p", status=1).stderr
    work.write("second.py", GUARD)
    same_url = ("install", "second.py", "--http", "http://127.0.0.1:9/")
    assert "same URL" in work.hooktypes(*same_url, status=1).stderr


@pytest.mark.parametrize(
    ("start", "migrated"),
    [
        (["hooktypes"], ["sh"]),
        (["${CLAUDE_PROJECT_DIR}/.venv/bin/hooktypes"], ["sh"]),
        (["${CLAUDE_PROJECT_DIR}/env/bin/python3", "-m", "hooktypes"], ["sh"]),
        (["uv", "run", "hooktypes"], ["cd", "${CLAUDE_PROJECT_DIR}", "&&", "uv", "run"]),
        (["./wrapper"], ["cd", "${CLAUDE_PROJECT_DIR}", "&&", "./wrapper", "run"]),
    ],
)
def test_format_1_is_migrated_with_its_flags_and_keys(work, start, migrated):
    old = command(
        start[0],
        args=[*start[1:], "run", MODULE, "--budget-ms", "50"],
        hooktypes={"format": 1, "module": MODULE},
    )
    groups = [
        {"matcher": "Write", "hooks": [old | {"async": True}]},
        {"matcher": "Bash", "hooks": [old | {"onFailure": "block", "timeout": 7}]},
    ]
    work.write(SETTINGS, {"hooks": {"PreToolUse": groups}})
    installed(work, GUARD_AND_OBSERVER)
    other, guard = entries(work)
    for entry in (other, guard):
        assert words(entry)[: len(migrated)] == migrated
        assert words(entry)[-3:] == [MODULE, "--budget-ms", "50"]
        assert (entry["hooktypes"]["format"], entry.get("args")) == (3, None)
    assert [(e.get("async"), e.get("timeout")) for e in (other, guard)] == [(True, None), (None, 7)]


@pytest.mark.parametrize(
    ("file", "settings", "named"),
    [
        (SETTINGS, {"disableAllHooks": True}, "disableAllHooks"),
        (".claude/settings.local.json", {"disableAllHooks": True}, "settings.local.json:2"),
        (SETTINGS, {"hooks": {"PreToolUse": [{"matcher": None, "hooks": []}]}}, "settings.json:5"),
    ],
)
def test_it_says_when_the_engine_would_not_run_the_entry(work, file, settings, named):
    work.write(file, settings)
    work.write("hooks.py", GUARD)
    for _ in range(2):
        done = work.hooktypes("install", "hooks.py", status=1)
        assert "will not run" in done.stderr
        assert named in done.stderr
        assert not done.stdout


def test_installs_at_once_lose_nothing(work):
    names = [f"guard{number}.py" for number in range(8)]
    # Each waits in its import until all have started, so that they reach the file together.
    barrier = f"""
    open(__file__ + ".up", "w").close()
    while not all(os.path.exists(name + ".up") for name in {names}):
        time.sleep(0.01)
    """
    for name in names:
        work.write(name, module(GUARDS_BASH, barrier))
    running = [work.start("install", name, stderr=subprocess.DEVNULL) for name in names]
    assert [process.wait() for process in running] == [0] * len(names)
    assert sorted(entry["hooktypes"]["module"].split("/")[1] for entry in entries(work)) == names


def test_the_lock_of_an_install_that_was_killed_is_taken_over(work):
    path = work.write(SETTINGS, "{}")
    program = (
        "import os, pathlib, sys; from hooktypes.settings.editing import locked\n"
        "with locked(pathlib.Path(sys.argv[1])): os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", program, path], check=True)
    assert len(list(path.parent.iterdir())) == 2
    assert installed(work, GUARD)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_the_file_keeps_its_owner(work):
    path = work.write(SETTINGS, "{}")
    os.chown(path, 1234, 4321)
    installed(work, GUARD)
    assert (path.stat().st_uid, path.stat().st_gid) == (1234, 4321)


def test_it_warns_of_what_git_would_lose_or_leak(work):
    subprocess.run(["git", "init", "--quiet", work.project], check=True)
    work.write(".gitignore", ".claude/*\n!.claude/settings.json\n")
    work.write("hooks.py", GUARD)
    said = work.hooktypes("install", "hooks.py", "--log", "events.jsonl").stderr
    assert "git ignores .claude/hooktypes/hooks.sh" in said
    assert "add events.jsonl to .gitignore" in said


@pytest.mark.parametrize(
    ("folder", "file", "settings"),
    [
        (".claude/hooks", "guard.py", ".claude/settings.json"),
        ("src", "../guard.py", ".claude/settings.json"),
        ("src", "guard.py", "src/.claude/settings.json"),
    ],
)
def test_from_a_subfolder(work, folder, file, settings):
    work.write(".claude/settings.json", {})
    work.write(f"{folder}/keep", "")
    work.write(f"{folder}/{file}", GUARD)
    done = work.spawn(["sh", "-c", f"cd {folder} && hooktypes install {file}"])
    assert "guard.py" in (work.project / settings).read_text()
    assert ("--project" in done.stderr) == settings.startswith("src")
