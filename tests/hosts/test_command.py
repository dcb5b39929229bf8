"""`hooktypes run`: the wire protocol, and input that is odd or bad."""

import json
import sys

import pytest

from hooktypes.hosts.classic.wire import MAX_BYTES, MAX_NESTING
from tests.workspace import GUARD, call, denial, module

FORCE = call(command="git push --force")
DENY_ALL = module("on(classic.PreToolUse, lambda api, e, next: Deny(type(e).__name__))")


def test_the_three_verdicts(work):
    assert denial(work.answer(GUARD, FORCE)) == "no force pushes"
    assert work.answer(GUARD, call(command="ls")) == {}
    assert work.answer(GUARD, call(command="git push", timeout=5, newer=[1])) == {
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "updatedInput": {"command": "git push --dry-run", "timeout": 5, "newer": [1]},
        }
    }


def test_bytes_are_utf8_and_the_answer_is_ascii(work):
    work.write("hooks.py", module("on(Bash, lambda api, e, next: print(e) or Deny(e.command))"))
    command = 'echo "対応 😀" && git push --force'
    env = {"PYTHONIOENCODING": "cp932", "LC_ALL": "C"}
    done = work.hooktypes("run", "hooks.py", stdin=call(command=command), env=env)
    assert done.stdout.isascii()
    assert denial(json.loads(done.stdout)) == command


@pytest.mark.parametrize("raw", [b"\xef\xbb\xbf%s\r\n", b"\n %s"])
def test_input_as_shells_send_it(work, raw):
    assert denial(work.answer(GUARD, raw % json.dumps(FORCE).encode()))


def test_a_lone_surrogate_gets_past_no_guard(work):
    source = module("on(Bash.where(command=RegExp('rm')), lambda api, e, next: Deny(e.command))")
    raw = json.dumps(call(command="\ud800 rm")).encode()
    assert denial(work.answer(source, raw)) == "\ud800 rm"


def test_nothing_that_a_hook_writes_reaches_stdout(work):
    body = """
    @on(Bash)
    def noisy(api, e, next):
        print("hi"), os.write(1, b"raw"), sys.__stdout__.write("own"), os.system("echo child")
        atexit.register(print, "late")
        if not os.fork():
            return Allow()
        return Deny("no")
    """
    work.write("hooks.py", module(body, "import atexit\nprint('loading')"))
    done = work.hooktypes("run", "hooks.py", stdin=FORCE)
    assert denial(json.loads(done.stdout)) == "no"
    assert all(word in done.stderr for word in ("hi", "raw", "own", "child", "late", "loading"))


def test_a_file_that_a_hook_leaves_open_is_flushed(work):
    body = "on(Bash, lambda api, e, next: log.write('seen') and next(e))"
    assert work.answer(module(body, "log = open('log', 'w')"), FORCE) == {}
    assert (work.project / "log").read_text() == "seen"


def test_an_unset_field_is_left_out(work):
    source = module("on(Bash, lambda api, e, next: Bash.Result(deny='no', updatedInput=None))")
    assert "null" not in json.dumps(answer := work.answer(source, FORCE))
    assert denial(answer) == "no"


@pytest.mark.parametrize("response", [[], "text", None, [{"type": "text"}]])
def test_any_response_of_an_mcp_tool_is_ordinary(work, response):
    source = module(
        "on(post_tool_use.Mcp, lambda api, e, next: Block(json.dumps(to_wire(e.tool_response))))",
        "import json",
    )
    payload = {**call("mcp__db__query", "PostToolUse"), "tool_response": response}
    assert json.loads(work.answer(source, payload)["reason"]) == response


def test_a_misspelt_field_suggests_the_right_one(work):
    source = module("on(classic.PostToolUse, lambda api, e, next: Block(e.tool_result))")
    payload = {**call(event="PostToolUse", command="ls"), "tool_response": {}}
    message = work.answer(source, payload)["systemMessage"]
    assert "hooks.py:7" in message
    assert "Did you mean 'tool_response'?" in message


def test_context_on_an_event_that_takes_none_fails_the_hook(work):
    source = module("on(classic.PreCompact, lambda api, e, next: {'additionalContext': ['x']})")
    answer = work.answer(source, {"hook_event_name": "PreCompact", "trigger": "auto"})
    assert list(answer) == ["systemMessage"]
    assert "additionalContext" in answer["systemMessage"]


def test_the_envelope_is_reachable(work):
    source = module(
        "on(Bash, lambda api, e, next: Deny(f'{e.cwd} {e.permission_mode} {e.agent_id}'))"
    )
    assert denial(work.answer(source, {**FORCE, "permission_mode": "plan"})) == "/project plan None"


@pytest.mark.parametrize(
    ("payload", "seen_as"),
    [
        (call("Teleport", where="there"), "PreToolUse"),
        ({**call("mcp__a__b"), "tool_input": {"tool": "Bash", "command": "ls"}}, "Mcp"),
        ({**call(command=5, newer=1), "newer": {}, "tool": "Read"}, "Bash"),
    ],
)
def test_what_the_catalogue_does_not_know_still_meets_the_guard(work, payload, seen_as):
    assert denial(work.answer(DENY_ALL, payload)) == seen_as


def test_an_argument_cannot_pose_as_another_tool_and_is_not_lost(work):
    body = """
    on(Read, lambda api, e, next: Allow())
    on(Mcp, lambda api, e, next: next(e.with_(n=2)))
    """
    arguments = {"tool": "Read", "tool_use_id": "x", "$shadowed": {"tool": "y"}, "n": 1}
    payload = {**call("mcp__a__b"), "tool_input": arguments}
    own = work.answer(module(body), payload)["hookSpecificOutput"]
    assert own == {"hookEventName": "PreToolUse", "updatedInput": {**arguments, "n": 2}}


@pytest.mark.parametrize("pattern", ["'classic.*'", "Unchecked('classic.Newer')"])
def test_an_event_that_is_newer_than_the_catalogue(work, pattern):
    source = module(f"on({pattern}, lambda api, e, next: Block(e.what))")
    payload = {"hook_event_name": "Newer", "what": "this"}
    assert work.answer(source, payload) == {"decision": "block", "reason": "this"}
    assert work.answer(GUARD, payload) == {}


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "not JSON"),
        (lambda: b'{"hook_event_name": "Stop"', "not JSON"),
        (lambda: b'{"hook_event_name": "\xff"}', "not JSON"),
        (lambda: b'{"hook_event_name": "Stop", "n": NaN}', "not JSON"),
        (lambda: b"[]", "hook_event_name"),
        (lambda: b'{"hook_event_name": "PreToolUse"}', "tool_name"),
        (lambda: b"[" * 100_000, "200 levels"),
        (lambda: b"[" * (MAX_NESTING + 1) + b"]" * (MAX_NESTING + 1), "200 levels"),
        (lambda: b" " * (MAX_BYTES + 1), "128 MiB"),
    ],
)
def test_bad_input_gets_one_line(work, make, cause):
    work.write("hooks.py", GUARD)
    done = work.hooktypes("run", "hooks.py", stdin=make(), status=1)
    assert done.stdout == ""
    assert cause in done.stderr
    assert done.stderr.count("\n") == 1


def test_input_within_the_limits_is_rewritten_whole(work):
    deep = "leaf"
    for _ in range(MAX_NESTING - 2):
        deep = {"a": deep}
    arguments = {"deep": deep, "description": "x" * (64 << 20)}
    answer = work.answer(GUARD, call(command="git push", **arguments))
    rewritten = answer["hookSpecificOutput"]["updatedInput"]
    assert rewritten == {"command": "git push --dry-run", **arguments}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def register(on:\n", "hooks.py:1: SyntaxError"),
        ("x = 1\n", "no register function"),
        ("import sys\nsys.exit(0)\n", "hooks.py:2: SystemExit"),
        ("import os\nos._exit(0)\n", "hooks.py:2"),
        ("from hooktypes.events.pre_tool_use import Bsh\n", "Did you mean 'Bash'?"),
        (module("on(tool_call.Bash, lambda a, e, n: n(e))"), "cannot serve 'tool.call'"),
    ],
)
def test_a_module_that_cannot_load_says_why(work, source, cause):
    work.write("hooks.py", source)
    done = work.hooktypes("run", "hooks.py", stdin=FORCE, status=1)
    assert cause in done.stderr
    assert done.stderr.count("\n") == 1


def test_an_edit_within_the_same_second_counts(work):
    for reason in "ab":
        source = module(f"on(Bash, lambda api, e, next: Deny('{reason}'))")
        assert denial(work.answer(source, FORCE)) == reason


@pytest.mark.parametrize("top", ["import asyncio", ""])
def test_a_hook_may_await_real_io(work, top):
    body = """
    @on(Bash)
    async def waits(api, e, next):
        import asyncio
        async with asyncio.timeout(30):
            child = await asyncio.create_subprocess_exec("echo", "heard", stdout=-1)
            (said, _), _ = await asyncio.gather(child.communicate(), asyncio.to_thread(int))
        return Deny(said.decode())
    """
    assert denial(work.answer(module(body, top), FORCE)) == "heard\n"


def test_options_come_from_the_manifest_and_the_engine(work):
    config = {"word": {"type": "string", "default": "no"}, "times": {"type": "number"}}
    work.write(".claude-plugin/plugin.json", {"name": "mine", "userConfig": config})
    body = "on(Bash, lambda api, e, next: Deny(api.plugin.name + options.word * options.times))"
    source = module(body).replace("register(on)", "register(on, options)")
    assert denial(work.answer(source, FORCE, env={"CLAUDE_PLUGIN_OPTION_TIMES": "2"})) == "minenono"


def test_heavy_modules_stay_off_the_path(work):
    work.write(
        "hooks.py",
        GUARD.replace('"no force pushes"', "' '.join(MODULES)")
        + "from sys import modules as MODULES\n",
    )
    for _ in ("writing the bytecode", "reading it"):
        done = work.hooktypes("run", "hooks.py", stdin=FORCE)
    bare = work.spawn([sys.executable, "-c", "import sys; print(*sys.modules)"]).stdout
    loaded = {*denial(json.loads(done.stdout)).split()} - {*bare.split()}
    assert "hooktypes.chain.link" in loaded
    heavy = {"typing", "dataclasses", "asyncio", "argparse", "inspect", "beartype", "sqlite3"}
    assert not heavy & loaded


def test_a_rewrite_holds_when_a_hook_beneath_answers(work):
    body = """
    on(Bash, lambda api, e, next: next(e.with_(command="safe")))
    on(Bash, lambda api, e, next: Allow())
    """
    own = work.answer(module(body), FORCE)["hookSpecificOutput"]
    assert (own["permissionDecision"], own["updatedInput"]) == ("allow", {"command": "safe"})


def test_background_hooks_run_only_when_asked_for_and_then_alone(work):
    body = """
    on(Bash).deny("no")
    on(Bash).background(lambda e: Bash.Result(systemMessage="done"))
    """
    assert "systemMessage" not in work.answer(module(body), FORCE)
    assert work.answer(module(body), FORCE, "--background") == {"systemMessage": "done"}


def test_the_log_has_a_line_for_each_event(work):
    source = module("on(Bash).guard(lambda e: 1 / 0)")
    answers = [work.answer(source, each, "--log", "log") for each in (FORCE, call("Read"))]
    work.write("hooks.py", "import missing")
    work.hooktypes("run", "hooks.py", "--log=log", stdin=FORCE, status=1)
    failed, unmatched, broken = map(json.loads, (work.project / "log").read_text().splitlines())
    assert [line["answer"] for line in (failed, unmatched, broken)] == [*answers, None]
    assert (failed["payload"], len(failed["hooks"]), unmatched["hooks"]) == (FORCE, 1, [])
    assert "ZeroDivisionError" in failed["tracebacks"][0]
    assert "missing" in broken["tracebacks"][0]


def test_a_log_that_cannot_be_written_changes_no_verdict(work):
    source = module("on(Bash).deny('no')")
    assert work.answer(source, FORCE, "--log", "hooks.py/log") == work.answer(source, FORCE)
