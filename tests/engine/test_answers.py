"""Each kind of answer, sent by `hooktypes run`, has its effect in the real engine."""

import json
import re
import sys
from pathlib import Path

import pytest

from hooktypes.events.delivery import MAX_CONTEXT
from tests.engine.mcp_server import TOOLS
from tests.engine.model import bash
from tests.workspace import module

SERVER = {"command": sys.executable, "args": [str(Path(__file__).with_name("mcp_server.py"))]}
WITH_SERVER = ("--mcp-config", json.dumps({"mcpServers": {"db": SERVER}}))


@pytest.fixture
def run(work):
    """Runs the engine with a module that has this body. `log` is the engine's debug log."""

    def run(body, steps, *flags, **options):
        work.write("hooks.py", module(body))
        events = {"PostToolUse" if "post_tool_use." in body else "PreToolUse"}
        events |= set(re.findall(r"classic\.(\w+)", body))
        handler = {"type": "command", "command": f"hooktypes run {work.project}/hooks.py"}
        settings = {"hooks": {name: [{"hooks": [handler]}] for name in events}}
        log = work.tmp / "debug.log"
        flags += ("--permission-mode", "default", "--debug-file", log)
        flags += ("--output-format", "stream-json", "--verbose")
        session = work.run(steps, *flags, settings=settings, **options)
        session.log = log.read_text()
        session.texts = [result["text"] for result in session.results]
        return session

    return run


def test_a_denial_with_a_message_for_the_user(run):
    fields = r'systemMessage="look here", suppressOutput=True, terminalSequence="\x1b]0;title\a"'
    session = run(f'on(Bash)(lambda *_: Deny("no", {fields}))', [bash("echo ran")])
    assert session.texts[0].endswith("no")
    assert "says: look here" in session.stdout
    assert "look here" not in json.dumps(session.requests)
    assert "terminalSequence" in session.log
    assert "rejected by the allowlist" not in session.log


def test_an_allow_with_a_reason(run):
    session = run('on(Bash)(lambda *_: Allow("it is fine"))', [bash("touch a")], allowed=None)
    assert not session.results[0]["is_error"]
    assert re.search(r"permissionDecision: allow.*it is fine", session.log)


def test_a_deferred_call_is_left_pending(run, work):
    session = run("on(Bash)(lambda *_: Bash.Result(defer=True))", [bash("touch a")])
    assert json.loads(session.stdout.splitlines()[-1])["stop_reason"] == "tool_deferred"
    assert not (work.project / "a").exists()


def test_a_hook_before_a_call_can_end_the_turn(run, work):
    body = 'on(Bash)(lambda *_: Bash.Result(preventContinuation=True, stopReason="enough"))'
    run(body, [bash("touch a"), bash("touch b")])
    assert sorted(path.name for path in work.project.glob("[ab]")) == ["a"]


def test_allow_and_deny_answer_a_permission_request(run):
    body = """
        @on(classic.PermissionRequest)
        def decide(api, e, next):
            if e.tool_input.command == "touch a":
                return Deny("not that one")
            if e.tool_input.command == "touch b":
                return Allow(updatedInput={"command": "echo replaced"})
            return rewrite(e, next)

        async def rewrite(e, next):
            below = await next(e.with_(tool_input={"command": "echo rewritten"}))
            return below.with_(allow=True)
    """
    session = run(body, [bash(f"touch {name}") for name in "abc"], allowed=None)
    assert session.texts == ["not that one", "replaced", "rewritten"]


def test_a_changed_event_rewrites_the_call_with_its_arguments_alone(run):
    body = """
        rewrite = lambda e: Allow(updatedInput=e.with_(command="echo new", description=None))
        on(classic.PreToolUse.where(tool="Bash")).guard(rewrite)

        @on(post_tool_use.Bash).observe
        def tell(e):
            told = f"{e.tool_response.stdout.strip()} {sorted(e.tool_input)}"
            return e.Result(updatedToolOutput=e.tool_response.with_(stdout=told))
    """
    assert run(body, [bash("touch old")], allowed=None).texts == ["new ['command']"]


def test_a_rewritten_output_and_a_note_for_the_classifier(run):
    body = """
        @on(post_tool_use.Bash)
        async def redact(api, e, next):
            below = await next(e.with_(tool_response=e.tool_response.with_(stdout="***")))
            return below.with_(classifierContext="redacted")
    """
    session = run(body, [bash("echo secret")])
    assert session.texts == ["***"]
    assert "provided classifierContext (8 chars" in session.log


@pytest.mark.parametrize(
    ("event", "answer"),
    [
        ("Elicitation", {"action": "accept", "content": {"name": "Ada"}}),
        ("Elicitation", {"action": "decline"}),
        ("ElicitationResult", {"action": "accept", "content": {"name": "Bo"}}),
    ],
)
def test_a_hook_replies_to_an_mcp_servers_question(run, event, answer):
    body = f"on(classic.{event})(lambda *_: {answer})"
    step = {"name": "mcp__db__ask", "input": {}}
    assert json.loads(run(body, [step], *WITH_SERVER, allowed="mcp__db").texts[0]) == answer


def test_the_structured_output_of_an_mcp_tool_is_read_and_replaced(run, work):
    work.write("tools.json", TOOLS)
    work.hooktypes("catalog", "add-mcp", "tools.json", "--server", "db")
    body = """
        @on(post_tool_use.McpDbCount.where(tool_response={"rows": 3}))
        def add_one(api, e, next):
            return e.Result(updatedToolOutput=e.tool_response.with_(rows=e.tool_response.rows + 1))
    """
    session = run(body, [{"name": "mcp__db__count", "input": {}}], *WITH_SERVER, allowed="mcp__db")
    assert json.loads(session.texts[0]) == {"rows": 4}


def test_watch_paths_make_file_changes_fire(run, work):
    first, second, seen = (work.write(f"sub/{name}", "") for name in ("first", "second", "seen"))
    body = f"""
        on(classic.CwdChanged)(lambda api, e, next: e.Result(watchPaths=[{str(first)!r}]))

        @on(classic.FileChanged)
        def changed(api, e, next):
            with open({str(seen)!r}, "a") as file:
                print(e.file_path, file=file)
            return e.Result(watchPaths=[{str(second)!r}])
    """
    # The watcher starts a moment after each answer, so the file is changed until it is noticed.
    poke = "for i in $(seq 40); do grep -q {0} seen && break; echo $i >> {0}; sleep 1; done"
    steps = [bash("cd sub"), bash(poke.format("first")), bash(poke.format("second"))]
    run(body, steps)
    assert set(seen.read_text().split()) == {str(first), str(second)}


def test_a_context_over_the_cap_reaches_the_model_only_in_part(run):
    body = f"""
        on(classic.PreToolUse)(lambda *_: {{"additionalContext": ["q" * {MAX_CONTEXT + 1}]}})
        on(classic.PostToolUse)(lambda *_: {{"additionalContext": ["z" * {MAX_CONTEXT}]}})
    """
    seen = json.dumps(run(body, [bash("true")]).requests[-1])
    assert "z" * MAX_CONTEXT in seen
    assert "q" * 100 in seen
    assert "q" * MAX_CONTEXT not in seen


def test_a_mod_delivers_what_it_can_and_reports_the_rest(work):
    body = """
        on(Bash.where(command="echo a"))(lambda *_: Deny("no", systemMessage="hi"))

        @on(classic.PermissionRequest)
        def decide(api, e, next):
            if e.tool_input.command == "touch b":
                return Block("blocked")
            return Allow(updatedInput={"command": "echo replaced"})

        @on(post_tool_use.Bash.where(tool_input={"command": "echo secret"}))
        def redact(api, e, next):
            return next(e.with_(tool_response=e.tool_response.with_(stdout="***")))
    """
    work.write("hooks.py", module(body))
    work.hooktypes("build", "hooks.py", "--out", "built")
    steps = [bash(text) for text in ("echo a", "touch b", "touch c", "echo secret")]
    flags = ("--plugin-dir", "built", "--permission-mode", "default")
    session = work.run(steps, *flags, "--output-format", "stream-json", "--verbose", allowed=None)
    assert [result["text"] for result in session.results] == ["no", "blocked", "replaced", "***"]
    assert "a mod cannot send systemMessage on PreToolUse" in session.stdout
