import json

import pytest

from hooktypes.settings import matcher_fires
from tests.settings.samples import command, hooks
from tests.workspace import GUARD, module

PASS = "lambda api, e, next: next(e)"
SETTINGS = ".claude/settings.json"


def installed(work, source, *flags, file=SETTINGS):
    work.write("hooks.py", source)
    work.hooktypes("install", "hooks.py", *flags)
    return json.loads((work.project / file).read_text())["hooks"]


def test_the_entry_of_a_guard(work):
    handler = {
        "type": "command",
        "command": "hooktypes",
        "args": ["run", "${CLAUDE_PROJECT_DIR}/hooks.py"],
        "hooktypes": {"format": 1, "module": "${CLAUDE_PROJECT_DIR}/hooks.py"},
        "onFailure": "block",
    }
    assert installed(work, GUARD) == {"PreToolUse": [{"matcher": "Bash", "hooks": [handler]}]}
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
def test_the_matcher_is_tight_and_loses_nothing(work, heard, firing):
    [group] = installed(work, module(f"on({heard}, {PASS})"))["PreToolUse"]
    assert [t for t in TOOLS if matcher_fires("PreToolUse", group.get("matcher"), t)] == firing


def test_each_event_has_its_own_field(work):
    body = f"""
    on(classic.SessionStart.where(source=["clear", "resume"]), {PASS})
    on(post_tool_use.Write, {PASS})
    on(classic.FileChanged.where(file_path="/project/.env"), {PASS})
    on(classic.Stop, {PASS}).refuse_on_failure()
    """
    entries = installed(work, module(body))
    matchers = {event: group.get("matcher") for event, [group] in entries.items()}
    assert matchers == {
        "SessionStart": "clear|resume",
        "PostToolUse": "Write",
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
    assert groups == [(None, None), ("Bash", "block")]
    assert len(entries) == 34
    assert "WorktreeCreate" not in entries
    work.hooktypes("check", "--strict")


def test_it_is_idempotent_and_removal_restores_the_file(work):
    text = json.dumps({"model": "é", **hooks(command("theirs"))}, indent=4, ensure_ascii=False)
    before = ("\ufeff" + text + "\n").replace("\n", "\r\n").encode()
    path = work.write(SETTINGS, before)
    work.write("hooks.py", GUARD)
    assert (
        '+                "matcher": "Bash"'
        in work.hooktypes("install", "hooks.py", "--dry-run").stdout
    )
    assert path.read_bytes() == before
    work.hooktypes("install", "hooks.py")
    once = path.read_bytes()
    assert "up to date" in work.hooktypes("install", "./hooks.py").stdout
    assert path.read_bytes() == once != before
    (work.project / "hooks.py").unlink()
    work.hooktypes("install", "hooks.py", "--remove")
    assert path.read_bytes() == before


def test_a_change_replaces_the_entries_and_keeps_the_users_options(work):
    entries = installed(work, GUARD)
    entries["PreToolUse"][0]["hooks"][0]["timeout"] = 5
    work.write(SETTINGS, {"hooks": entries})
    [group] = installed(work, module(f"on(Write, {PASS})"))["PreToolUse"]
    assert (group["matcher"], group["hooks"][0]["timeout"]) == ("Write", 5)
    assert "onFailure" not in group["hooks"][0]


def test_scopes(work):
    outside = work.write("../guard.py", GUARD).resolve()
    assert "--scope" in work.hooktypes("install", outside, status=2).stderr
    for scope, file in (("user", work.home / SETTINGS), ("local", ".claude/settings.local.json")):
        work.hooktypes("install", outside, "--scope", scope)
        [group] = json.loads((work.project / file).read_text())["hooks"]["PreToolUse"]
        assert group["hooks"][0]["command"].endswith("/bin/hooktypes")
        assert group["hooks"][0]["args"] == ["run", str(outside)]
    assert not (work.project / SETTINGS).exists()


def test_flags_and_odd_names_stay_single_words(work):
    work.write("a b;$(x)'.py", GUARD)
    flags = ("--command", "uv run hooktypes", "--options", '{"a": "b c"}', "--budget-ms", "50")
    work.hooktypes("install", "a b;$(x)'.py", *flags)
    [group] = json.loads((work.project / SETTINGS).read_text())["hooks"]["PreToolUse"]
    file = "${CLAUDE_PROJECT_DIR}/a b;$(x)'.py"
    assert group["hooks"][0]["args"] == ["run", "hooktypes", "run", file, *flags[2:]]


@pytest.mark.parametrize(
    ("source", "settings", "flags", "named"),
    [
        (GUARD, '{"hooks": {},}', (), "settings.json:1"),
        (module(f"on(tool_call.Bash, {PASS})"), "{}", (), "hooktypes build"),
        (module("on(Bash, lambda api, e, n: api.ui.toast('x'))"), "{}", (), "api.ui.toast"),
        (module(f"on(classic.SessionStart, {PASS})"), "{}", ("--http",), "classic.SessionStart"),
        (
            GUARD,
            json.dumps(
                hooks(command(hooktypes={"format": 2, "module": "${CLAUDE_PROJECT_DIR}/hooks.py"}))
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
