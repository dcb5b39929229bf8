"""Replay rebuilds, from the engine's own transcripts, the payloads that its hooks were given."""

import json

from hooktypes.replay.finding_files import project_transcripts
from hooktypes.replay.lines import Skipped
from hooktypes.replay.reading import read_events
from tests.engine.model import bash
from tests.settings.samples import command
from tests.workspace import Workspace, module

EVENTS = (
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "Stop",
)
RECORD = command('cat >> "$TMPDIR/sent"')


def test_the_payloads_are_those_that_the_engine_sent(tmp_path):
    work = Workspace(tmp_path / "a b_c.é😀")
    (work.project / "inner").mkdir()
    hooks = {event: [{"hooks": [RECORD]}] for event in EVENTS}
    hooks["PreToolUse"].append({"hooks": [command("exit 2", **{"if": "Bash(rm *)"})]})
    steps = [
        bash("cd inner && echo moved"),
        {"name": "Write", "input": {"file_path": "../a.txt", "content": "a"}},
        bash("exit 3"),
        {"name": "Read", "input": {"file_path": "absent.txt"}},
        bash("rm a.txt"),
        {"name": "Bash", "input": {"comand": "invalid"}},
        {"name": "Edit", "input": {"file_path": "no.txt", "old_string": "b", "new_string": "c"}},
        {"name": "NoSuchTool", "input": {}},
    ]
    work.write(".claude/commands/greet.md", "Greet $ARGUMENTS")
    work.run(steps, prompt="/greet all", settings={"hooks": hooks}, allowed="Bash,Write,Read,Edit")

    sent = [json.loads(line) for line in (work.tmp / "sent").read_text().splitlines()]
    [file] = project_transcripts(work.project, work.home / ".claude")
    skipped = Skipped()
    rebuilt = [event.payload for event in read_events(file, skipped, int)]
    assert [each["hook_event_name"] for each in rebuilt] == [e["hook_event_name"] for e in sent]
    for ours, theirs in zip(rebuilt, sent, strict=True):
        assert {key: ours.get(key) for key in theirs if key in ours} == {
            key: value for key, value in theirs.items() if key in ours
        }
        assert {
            "session_id",
            "cwd",
            "tool_input",
            "tool_response",
            "error",
            "prompt",
        } & theirs.keys() <= ours.keys()
    assert +skipped == {}


def test_replays_this_projects_sessions_with_their_subagents(work):
    config = {"CLAUDE_CONFIG_DIR": str(work.home / "elsewhere")}
    agent = {"description": "d", "prompt": "p", "run_in_background": False}
    steps = [bash("cat .env"), {"name": "Agent", "input": agent}]
    work.run(steps, allowed="Bash,Agent", env=config)
    work.write("guard.py", module('on(Touches("/.env")).deny("secret")'))

    done = work.hooktypes("replay", "guard.py", "--format", "json", env=config)

    events = json.loads(done.stdout)["events"]
    assert {(event["subject"], event["reason"]) for event in events} == {("cat .env", "secret")}
    assert {"subagents" in event["file"] for event in events} == {True, False}
