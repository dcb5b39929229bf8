import json
import os
import select as readiness
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hooktypes.checking.running.runner import run
from hooktypes.settings.selection import select
from tests.settings.samples import bash_call, command, hooks, in_turn, output, says, write

DENY = output("deny", "no")


@pytest.fixture
def decide(load, settings):
    def decide(*handlers, event="PreToolUse", text="git status", env=None):
        write(settings, hooks(*handlers, event=event) | {"env": env or {}})
        payload, configuration = bash_call(text, event), load()
        return run(configuration, payload, select(configuration, payload))

    return decide


@pytest.fixture
def server():
    """Answers `/STATUS/BODY`, and never answers `/hang`."""
    bodies = {"deny": json.dumps(DENY), "empty": "", "text": "ok"}
    release = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            server.seen.append((self.headers, json.loads(body)))
            if self.path == "/hang":
                release.wait()
                return
            _, status, name = self.path.split("/")
            self.send_response(int(status))
            self.send_header("Location", "/200/deny")
            self.end_headers()
            self.wfile.write(bodies[name].encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen = []
        url = f"http://127.0.0.1:{server.server_port}"
        server.handler = lambda path, **options: {"type": "http", "url": url + path, **options}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        release.set()
        server.shutdown()


@pytest.mark.parametrize(
    ("handler", "decision", "words"),
    [
        (says(), None, "no output"),
        (says(DENY, 1), "deny", "answers deny: no"),
        (says(output("allow"), 2, "why"), "deny", "the tool does not run: why"),
        (says("log\n" + json.dumps(DENY)), None, "not one JSON object"),
        (says({**DENY, "systemMessage": None}), None, '"systemMessage" is null'),
        (says(output("deny", event="Stop")), None, "hookEventName"),
        (says({"decision": "block", "reason": "old"}), "deny", "old"),
        (says("{,}", onFailure="block"), "deny", "invalid JSON"),
        (says("plain", onFailure="block"), None, "ignored"),
        (says(DENY, **{"async": True}), None, "async"),
        (command("no-such-program", args=[], onFailure="block"), "deny", "could not start"),
        (command("${CLAUDE_PLUGIN_ROOT}/x"), None, "only in a plugin"),
        (command("head -c 17000000 /dev/zero; sleep 600"), None, "more than 16 MiB"),
        ({"type": "prompt", "prompt": "Safe?"}, None, "not run"),
    ],
)
def test_reads_one_answer(decide, handler, decision, words):
    result = decide(handler)
    assert result.decision == decision
    assert words in result.answers[0].account


@pytest.mark.parametrize(
    ("event", "handler", "decision"),
    [
        ("Stop", says(code=2), "block"),
        ("Stop", says(code=1, onFailure="block"), None),
        ("UserPromptSubmit", says(code=1, onFailure="block"), "block"),
        ("SessionStart", says(code=2), None),
        ("PermissionRequest", says(code=2, onFailure="block"), None),
        ("PermissionRequest", says(code=1, onFailure="block"), "deny"),
    ],
)
def test_blocking_depends_on_the_event(decide, event, handler, decision):
    assert decide(handler, event=event).decision == decision


def test_plain_text_is_context_only_on_some_events(decide):
    assert decide(says("hi"), event="UserPromptSubmit").contexts == ("hi",)
    assert decide(says("hi"), event="PostToolUse").contexts == ()


def test_contexts_and_a_stop_are_all_kept(decide):
    stop = output(additionalContext="b") | {"continue": False, "stopReason": "halt"}
    result = decide(*in_turn(says(output(additionalContext="a")), says(stop)))
    assert (result.contexts, result.continue_, result.stop_reason) == (("a", "b"), False, "halt")


def test_handlers_run_at_the_same_time(decide):
    meet = "touch {}; until [ -e {} ]; do sleep 0.02; done"
    result = decide(*(command(meet.format(*pair), timeout=60) for pair in ("ab", "ba")))
    assert [answer.reply.status for answer in result.answers] == [0, 0]


def test_a_timeout_discards_the_output_and_kills_the_children(decide, project):
    os.mkfifo(project / "held")
    held = os.open(project / "held", os.O_RDONLY | os.O_NONBLOCK)
    result = decide(command(f"echo '{json.dumps(DENY)}'; sleep 600 > held & wait", timeout=1))
    assert (result.decision, result.answers[0].reply.failure) == (None, "timed out after 1 s")
    # The pipe ends only once its last writer is gone.
    readiness.select([held], [], [], 60)
    assert os.read(held, 1) == b""
    os.close(held)


@pytest.mark.parametrize(
    ("event", "top", "own", "words"),
    [
        ("Stop", {"systemMessage": "hi", "suppressOutput": True}, {}, "user: hi; it hides"),
        ("Stop", {"terminalSequence": "\a"}, {}, "it writes to the terminal"),
        ("Stop", {"terminalSequence": "text"}, {}, "terminalSequence is dropped"),
        ("Stop", {"terminalSequence": 7}, {}, "whole answer is dropped"),
        ("Stop", {}, {"additionalContext": "x" * 10_001}, "cap is 10,000"),
        ("Elicitation", {}, {"action": "accept", "content": {}}, "it replies accept"),
        ("ElicitationResult", {}, {"action": "decline"}, "it answers block"),
        ("CwdChanged", {}, {"watchPaths": []}, "it sets the watched files"),
        ("PostToolUse", {}, {"classifierContext": "c"}, "a note for auto mode"),
        ("PostToolUse", {}, {"updatedToolOutput": {}}, "it replaces the output with {}"),
    ],
)
def test_every_answer_field_is_accounted_for(decide, project, event, top, own, words):
    answer = {**top, "hookSpecificOutput": {"hookEventName": event, **own}}
    (project / "answer.json").write_text(json.dumps(answer))
    result = decide(command("cat answer.json"), event=event)
    assert words in result.answers[0].account
    assert result.system_messages == (("hi",) if "systemMessage" in top else ())


def test_a_command_gets_the_payload_and_the_variables(decide, project):
    text = "echo 対応 \ud800" + "x" * 200_000
    script = 'cat > in.json; printf %s "$CLAUDE_PROJECT_DIR $MODE"'
    result = decide(command(script), command("true"), text=text, env={"MODE": "strict"})
    assert f"{project} strict" in [answer.reply.stdout for answer in result.answers]
    assert json.loads((project / "in.json").read_bytes()) == bash_call(text)


def test_the_exec_form_expands_only_braced_folders(decide, project):
    words = ["${CLAUDE_PROJECT_DIR}", "$CLAUDE_PROJECT_DIR", "${HOME}", "~", "*"]
    [answer] = decide(command("echo", args=words)).answers
    assert answer.reply.stdout.split() == [str(project), *words[1:]]


@pytest.mark.parametrize(
    ("path", "decision", "failed"),
    [
        ("/200/deny", "deny", False),
        ("/204/empty", None, False),
        ("/200/text", None, True),
        ("/403/deny", None, True),
        ("/307/empty", None, True),
    ],
)
def test_http_answers(decide, server, path, decision, failed):
    result = decide(server.handler(path))
    assert (result.decision, result.answers[0].failed) == (decision, failed)
    assert [payload for _, payload in server.seen] == [bash_call()]


def test_an_http_timeout_can_block(decide, server):
    result = decide(server.handler("/hang", timeout=0.2, onFailure="block"))
    assert (result.decision, result.reason) == ("deny", "timed out after 0.2 s")


def test_headers_get_only_the_allowed_variables(decide, server):
    handler = server.handler("/200/empty", headers={"X-Key": "$A-${A}-$B."}, allowedEnvVars=["A"])
    decide(handler, env={"A": "a", "B": "b"})
    [(headers, _)] = server.seen
    assert (headers["X-Key"], headers["Content-Type"]) == ("a-a-.", "application/json")
