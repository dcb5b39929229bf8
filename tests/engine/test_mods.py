"""Python hooks inside the real engine's own chain."""

import json
import os
import re
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.engine.harness import ENGINE
from tests.engine.model import ScriptedModel, bash
from tests.workspace import GUARD, module

TOP = """
import asyncio, json, subprocess
from hooktypes.events import *
Bash, Read, Write = tool_call.Bash, tool_call.Read, tool_call.Write

def note(*facts):
    with open("notes", "a") as file:
        print(json.dumps(to_wire(facts)), file=file)
"""


class Mods:
    def __init__(self, work):
        self.work, self.flags = work, []

    def add(self, body, *flags, top="", name="mod", source=None):
        self.work.write(f"{name}.py", source or module(body, TOP + top))
        self.work.hooktypes("build", f"{name}.py", "--out", f"{name}-out", *flags)
        self.flags += ["--plugin-dir", f"{name}-out"]
        validation = self.work.spawn([ENGINE, "plugin", "validate", f"{name}-out"])
        assert validation.returncode == 0, validation.stdout
        return validation.stdout

    def run(self, *steps, **settings):
        steps = [bash(step) if isinstance(step, str) else step for step in steps]
        log = self.work.tmp / "debug.log"
        self.session = self.work.run(steps, *self.flags, "--debug-file", log, **settings)
        self.log = log.read_text()
        print(*re.findall(r".*(?:\$\.ui\.log|hook skipped).*", self.log)[:12], sep="\n")
        return [result["text"] for result in self.session.results]

    def line_of(self, text, name="mod"):
        lines = (self.work.project / f"{name}.py").read_text().splitlines()
        return next(number for number, line in enumerate(lines, 1) if text in line)

    @property
    def notes(self):
        path = self.work.project / "notes"
        return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


@pytest.fixture
def mods(work):
    return Mods(work)


def test_the_readme_guard(mods):
    mods.add("", source=GUARD)
    denied, *others = mods.run("echo git push --force", "echo git push", "echo plain")
    assert denied.endswith("no force pushes")
    assert others == ["git push --dry-run", "plain"]


def test_deny_rewrite_wrap_and_call_twice(mods):
    listing = mods.add("""
    on(Bash.where(command="echo deny"), lambda api, e, next: Deny("not that"))
    on(Bash.where(command="echo old"), lambda api, e, next: next(e.with_(command="echo new")))

    @on(Bash.where(command="echo wrap"))
    async def wraps(api, e, next):
        print("noise", flush=True), os.write(1, b'{"id":1}\\n'), os.system("echo more; cat")
        first, second = await next(e), await next(e.with_(command="echo again"))
        both = f"<{first.result.stdout} {second.result.stdout}>"
        return Bash.Result(result=first.result.with_(stdout=both))
    """)
    denied, *others = mods.run("echo deny", "echo old", "echo wrap")
    assert "not that" in denied
    assert others == ["new", "<wrap again>"]
    assert "$.process.open" in listing
    assert "$.ui.toast" not in listing


def test_what_does_not_match_never_starts_python(mods):
    mods.add(
        """
        note("loaded")
        on(Bash.where(command=re.compile(r"\\bgit\\s+push\\b")) | Write, lambda a, e, n: Deny("1"))
        on(Bash.where(command=RegExp("^rm ", "i")), lambda a, e, n: Deny("2"))
        """
    )
    built = len(mods.notes)
    assert mods.run("echo git pull") == ["git pull"]
    assert len(mods.notes) == built


def test_what_does_not_translate_is_tested_in_python(mods):
    odd = "echo '\"`${x}`\u2028*/ </script>'"
    mods.add(f"""
    on(Bash.where(command=re.compile(r"(\\w)\\1$")), lambda a, e, n: Deny("doubled"))
    on(Bash.where(command={odd!r}), lambda a, e, n: Deny("odd"))

    @on(Bash.where(command=RegExp("x")) | Bash.where(description="d"))
    def once(api, e, next):
        return next(e.with_(command=e.command + "!"))
    """)
    both = bash("echo x", description="d")
    doubled, quoted, *others = mods.run("echo aa", odd, "echo ab", both)
    assert "doubled" in doubled
    assert "odd" in quoted
    assert others == ["ab", "x!"]


def test_a_prompt_is_rewritten(mods):
    mods.add('on(PromptSubmit, lambda api, e, next: next(e.with_(text=e.text + " in French")))')
    mods.run()
    assert "go in French" in json.dumps(mods.session.requests[-1]["messages"])


def test_a_slash_command_and_a_tool_of_its_own(mods):
    mods.add("""
    @on(SessionStart)
    async def starts(api, e, next):
        await api.command.register(name="greet", description="Says hello")
        schema = {"type": "object", "properties": {"n": {"type": "number"}}}
        made = await api.tool.register(name="double", description="Doubles", inputSchema=schema)
        note(made.tool)
        return await next(e)

    on(CommandRun.where(command="greet"), lambda api, e, next: {"text": f"hello {e.args}"})
    on("tool.call", {"tool": "mcp__mod__double"}, lambda api, e, next: {"result": str(e.n * 2)})
    """)
    mods.run(prompt="/greet world")
    assert "hello world" in mods.session.stdout
    assert not mods.session.requests
    [[tool]] = mods.notes
    assert mods.run({"name": tool, "input": {"n": 21}}, allowed=tool) == ["42"]


def test_api_is_the_engines(mods):
    mods.add("""
    @on(Bash)
    async def calls(api, e, next):
        api.ui.log("logged"), api.ui.toast("toasted"), api.ui.status("busy"), api.ui.status(None)
        await api.store.set("key", {"a": [1]})
        await api.state.set({"plugin": "mod", "key": "raw"}, 5)
        reply = await api.model.complete(model="haiku", prompt="hi")
        raw = await api.state.get({"plugin": "mod", "key": "raw"})
        note(await api.store.get("key"), raw.value, reply.text, await api.env.get("HOME"))
        note(await api.session.cwd(), len(await api.session.messages()) > 0, api.plugin.name)
        try:
            await api.fs.read("missing")
        except Exception as error:
            note("missing" in str(error))
        return await next(e)
    """)
    assert mods.run("echo a", text="answered") == ["a"]
    work = mods.work
    assert mods.notes == [
        [{"a": [1]}, 5, "answered", str(work.home)],
        [str(work.project), True, "mod"],
        [True],
    ]
    assert "$.ui.log: logged" in mods.log
    assert " failed: " not in "".join(re.findall(r"ui\.log.*", mods.log))


def test_work_that_outlives_its_hook_submits_a_prompt(mods):
    body = """
    async def submits(api):
        await asyncio.sleep(0.05)
        await api.prompt.submit(text="from the mod")

    @on(SessionStart)
    async def starts(api, e, next):
        running.append(asyncio.ensure_future(submits(api)))
        return await next(e)
    """
    mods.add(body, top="running = []")
    mods.run("sleep 1")
    assert "from the mod" in json.dumps(mods.session.requests)


def test_hooks_still_run_as_the_engine_exits(mods):
    body = """
    @on(Bash)
    async def counts(api, e, next):
        await update(api, count, lambda n: n + 1)
        return await next(e)

    @on(SessionEnd | classic.SessionEnd)
    async def sums_up(api, e, next):
        note(next.event, await read(api, count), os.getpid())
        return await next(e)
    """
    mods.add(body, top="count = Atom('count', 0)")
    mods.run("echo a", "echo b")
    assert sorted(each[:2] for each in mods.notes) == [
        ["classic.SessionEnd", 2],
        ["session.end", 2],
    ]
    assert eventually(lambda: not is_running(mods.notes[0][2]))
    assert not list(mods.work.tmp.glob("hooktypes-mailbox-*"))


def test_a_process_killed_between_events_costs_nothing(mods):
    mods.add("""
    @on(Bash)
    def guard(api, e, next):
        return next(e.with_(command=e.command.replace("PID", str(os.getpid()))))

    guard.refuse_on_failure()
    """)
    _, after = mods.run("kill -9 PID; sleep 0.2", "echo PID")
    assert after.isdigit()


def test_a_turn_step_stream_is_transformed(mods):
    mods.add("""
    @on(TurnStep).stream
    async def shouts(api, e, next):
        stream = next(e)
        async for chunk in stream:
            yield chunk.with_(text=chunk.text.upper()) if chunk.kind == "text" else chunk
        note(next.trace[-1].plugin)
        yield Done(await stream.result)
    """)
    assert mods.run("echo a", text="quiet words") == ["a"]
    assert mods.session.stdout.strip() == "QUIET WORDS"
    assert mods.notes == [["engine"], ["engine"]]


def test_a_failing_stream_is_continued_by_its_handler(mods):
    mods.add("""
    @on(TurnStep).stream
    async def fails(api, e, next):
        raise ValueError("broken")
        yield

    @fails.catch
    async def goes_on(api, e, next):
        note(next.error.message, next.called)
        async for chunk in next(e):
            yield chunk.with_(text="[hidden]") if chunk.kind == "text" else chunk
    """)
    mods.run()
    assert mods.session.stdout.strip() == "[hidden]"
    assert mods.notes == [["ValueError: broken", False]]


def test_a_process_spawn_stream_of_another_plugin(mods):
    spawner = """
    export function register(on) {
      on("tool.call", async ($) => {
        let all = ""
        for await (const { text } of $.process.spawn({ argv: ["echo", "a secret"] })) all += text
        for await (const piece of $.process.spawn({ argv: ["yes"] })) break
        return { deny: all }
      })
    }"""
    mods.work.write("js/.claude-plugin/plugin.json", {"name": "js"})
    mods.work.write("js/hooks/hooks.json", {"modules": ["./m.js"]})
    mods.work.write("js/hooks/m.js", spawner)
    mods.flags += ["--plugin-dir", "js"]
    mods.add("""
    @on(ProcessSpawn).stream
    async def redacts(api, e, next):
        try:
            async for chunk in next(e):
                yield chunk.with_(text=chunk.text.replace("secret", "***"))
        finally:
            note(e.argv[0], next.origin.plugin)

    on("turn.complete", lambda api, e, next: next(e))
    """)
    assert "a ***" in mods.run("echo a")[0]
    assert mods.notes == [["echo", "js"], ["yes", "js"]]


def test_an_atom_outlasts_events_and_the_process(mods):
    top = """
from typing import TypedDict
class Last(TypedDict):
    command: str
count = Atom[int]("count", 0)
last = Atom[Last | None]("last", None, shape="1")
"""
    body = """
    @on(Bash)
    async def counts(api, e, next):
        before = await read(api, last)
        await update(api, last, lambda _: {"command": e.command})
        await asyncio.gather(*(update(api, count, lambda n: n + 1) for _ in range(3)))
        if e.command == "crash":
            os._exit(3)
        return Deny(f"{await read(api, count)} after {before and before['command']}")
    """
    listing = mods.add(body, top=top)
    first, _, third = mods.run("one", "crash", "three")
    assert "3 after None" in first
    assert "9 after crash" in third
    assert "mod.count" in listing
    assert "mod.last" in listing


@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        ("os.kill(os.getpid(), 9)", "throw"),
        ("os.kill(os.getpid(), 19)", "timeout"),
        ("time.sleep(60)", "timeout"),
        ("await asyncio.sleep(60)", "timeout"),
        ("sys.exit(0)", "throw"),
    ],
)
def test_guards_refuse_when_python_fails_and_others_are_absent(mods, fault, kind):
    body = f"""
    async def fails(api, e, next):
        {fault}

    on(Bash.where(command="echo guarded"), fails).refuse_on_failure("guard failed")
    on(Bash.where(command="echo handled"), fails).catch(lambda a, e, n: Deny(n.error.kind))
    on(Bash.where(command="echo open"), fails)
    on(Bash.where(command="echo fine"), lambda a, e, n: n(e.with_(command="echo alive")))
    """
    mods.add(body, "--budget-ms", "200")
    guarded, handled, *others = mods.run("echo guarded", "echo handled", "echo open", "echo fine")
    assert "guard failed" in guarded
    assert kind in handled
    assert others == ["open", "alive"]
    assert "fails failed on tool.call" in mods.log


def test_a_death_after_next_runs_nothing_twice(mods):
    mods.add("""
    @on(Bash)
    async def dies(api, e, next):
        await next(e)
        os.abort()

    dies.catch(lambda api, e, next: next(e) if next.called else Deny("failed"))
    """)
    assert mods.run("echo x >> ran; cat ran") == ["x"]
    assert (mods.work.project / "ran").read_text() == "x\n"


def test_the_budget_counts_only_a_hooks_own_time(mods):
    body = """
    @on(Bash)
    async def waits(api, e, next):
        result = await next(e)
        note(next.budget.ms, next.budget.remaining_ms > 0, next.signal.aborted)
        return result
    """
    mods.add(body, "--budget-ms", "500")
    assert mods.run("sleep 1.8; echo late") == ["late"]
    assert mods.notes == [[500, True, False]]


@pytest.mark.parametrize("missing", ["Python", "hooktypes"])
def test_it_says_what_is_missing(mods, missing, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    python = tmp_path / ("bare" if missing == "hooktypes" else "nowhere") / "bin" / "python"
    mods.add('on(Runs("echo"), lambda a, e, n: n(e)).catch(lambda a, e, n: Deny("failed"))')
    [refused] = mods.run("echo a", env={"HOOKTYPES_PYTHON": str(python), "UV_OFFLINE": "1"})
    assert {"Python": "Python cannot be started", "hooktypes": "hooktypes is not installed"}[
        missing
    ] in refused
    assert "HOOKTYPES_PYTHON" in refused


def test_an_edit_that_the_engine_was_not_told_of_is_loud(mods):
    mods.add("", source=GUARD)
    mods.work.write("mod-out/python/mod.py", GUARD.replace("push", "pull"))
    assert "run `hooktypes build` again" in mods.run("echo git push")[0]


def test_options_reach_hooks_and_may_decide_matchers(mods):
    fields = {"title": "t", "description": "d"}
    user_config = {
        "banned": {"type": "string", "default": "rm", **fields},
        "polite": {"type": "boolean", "default": False, **fields},
    }
    mods.work.write(".claude-plugin/plugin.json", {"name": "mod", "userConfig": user_config})
    body = """
    if options["polite"]:
        on(Bash, lambda api, e, next: next(e.with_(command=e.command + " please")))
    on(Bash.where(command=re.compile(options["banned"])), lambda a, e, n: Deny(options["banned"]))
    """
    mods.add("", source=module(body, TOP).replace("register(on)", "register(on, options)"))
    chosen = {"pluginConfigs": {"mod": {"options": {"banned": "curl", "polite": True}}}}
    denied, allowed = mods.run("echo curl", "echo rm", settings=chosen)
    assert "curl" in denied
    assert allowed == "rm please"


def test_two_mods_that_hear_everything(mods):
    body = """
    @on({pattern!r})
    async def audits(api, e, next):
        result = await next(e)
        if next.is_(e, ToolCall | TurnStep | SessionEnd):
            note(api.plugin.name, next.event, [entry.plugin for entry in next.trace])
        return result
    """
    mods.add(body.format(pattern="*"), name="outer")
    mods.add(body.format(pattern="!prompt.*"), name="inner")
    assert mods.run("echo a") == ["a"]
    assert ["outer", "tool.call", ["inner", "engine"]] in mods.notes
    assert ["inner", "turn.step", ["engine"]] in mods.notes
    assert ["inner", "session.end", ["engine"]] in mods.notes


def test_two_hooks_on_one_glob_keep_their_places(mods):
    mods.add("""
    def audit(name):
        async def audits(api, e, next):
            note(name, next.event)
            return await next(e)
        return audits

    on("classic.*", audit("outer"))
    on(Runs("echo forbidden")).deny("not that")
    on("classic.*", {"session_id": RegExp(".")}, audit("inner"))
    """)
    assert mods.run("echo forbidden", "echo a") == ["not that", "a"]
    assert [who for who, event in mods.notes if event == "classic.Stop"] == ["outer", "inner"]


def test_next_to_passes_a_tier(mods):
    body = """
    @on(Bash)
    async def skips(api, e, next):
        result = await next.to(e, "append")
        note([(entry.plugin, entry.outcome, entry.reason) for entry in next.trace][0])
        return result
    """
    mods.add(body, name="first")
    mods.add('on(Bash, lambda api, e, next: Deny("no"))', name="second")
    (mods.work.home / ".claude").mkdir(exist_ok=True)
    (mods.work.home / ".claude/settings.json").write_text('{"prependPlugins": ["first@inline"]}')
    assert mods.run("echo a") == ["a"]
    assert mods.notes == [[["second", "skipped", "bypassed by first"]]]


def test_concurrent_and_nested_dispatches_share_one_process(mods):
    mods.add(
        """
    @on(Bash.where(command="fan out"))
    async def fans_out(api, e, next):
        calls = [api.tool.call({"tool": "Bash", "command": f"inner {n}"}) for n in range(20)]
        return Deny(" ".join(result.deny for result in await asyncio.gather(*calls)))

    @on(Bash.where(command=RegExp("^inner")))
    async def meets(api, e, next):
        await everyone.wait()
        return Deny(f"{e.command[6:]}:{next.origin.plugin}")
    """,
        top="everyone = asyncio.Barrier(20)",
    )
    assert " ".join(f"{n}:mod" for n in range(20)) in mods.run("fan out")[0]


def test_the_signal_aborts_when_a_hook_above_settles(mods):
    hasty = """
    @on(Bash.where(command="race"))
    async def hasty(api, e, next):
        left.append(asyncio.ensure_future(next(e)))
        while not os.path.exists("notes"):
            await asyncio.sleep(0.01)
        return Deny("first")
    """
    slow = """
    @on(Bash.where(command="race"))
    async def slow(api, e, next):
        note("waiting")
        await next.signal.wait()
        aborted.set()
        return Deny("late")

    @on(Bash.where(command="ask"))
    async def asks(api, e, next):
        await aborted.wait()
        return Deny("aborted")
    """
    mods.add(hasty, top="left = []", name="hasty")
    mods.add(slow, top="aborted = asyncio.Event()", name="slow")
    first, second = mods.run("race", "ask")
    assert "first" in first
    assert "aborted" in second


def test_a_ten_megabyte_event(mods):
    mods.add("""
    @on(Write)
    def appends(api, e, next):
        return next(e.with_(content=e.content + "!"))
    """)
    file, text = mods.work.project / "big.txt", "é😀 line\n" * 900_000
    mods.run({"name": "Write", "input": {"file_path": str(file), "content": text}}, allowed="Write")
    assert file.read_text(encoding="utf-8") == text + "!"


def test_the_envelope_of_a_classic_hook(mods):
    mods.add("on(classic.PreToolUse, lambda api, e, next: Deny(f'{e.cwd} {len(e.session_id)}'))")
    assert mods.run("echo a")[0].endswith(f"{mods.work.project} 36")


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def eventually(condition):
    give_up = time.monotonic() + 30
    while not condition() and time.monotonic() < give_up:
        time.sleep(0.05)
    return condition()


def test_no_process_outlives_a_killed_engine(mods):
    mods.add("""
    @on(Bash)
    def blocks(api, e, next):
        note(os.getpid(), subprocess.Popen(["sleep", "600"]).pid)
        time.sleep(600)
    """)
    argv = [ENGINE, "-p", "go", *mods.flags]
    with ScriptedModel([bash("echo a")]) as model:
        settings = {"cwd": mods.work.project, "env": mods.work.environment(model.url)}
        with subprocess.Popen(argv, stdin=subprocess.DEVNULL, **settings) as engine:
            started = eventually(lambda: mods.notes)
            os.kill(engine.pid, signal.SIGKILL)
    assert eventually(lambda: not any(map(is_running, started[0])))


def test_a_failing_hook_does_not_skip_the_guards_beneath_it(mods):
    mods.add("""
    on(Bash.where(command=RegExp("raise")), lambda api, e, next: 1 / 0)
    on(Bash.where(command=RegExp("die")), lambda api, e, next: os._exit(1))
    on(Bash, lambda api, e, next: Deny("guarded"))
    """)
    assert all("guarded" in result for result in mods.run("echo raise", "echo die"))


def test_tasks_left_by_a_hook_all_finish_and_their_errors_are_reported(mods):
    body = """
    async def work(api, n):
        await api.store.set(str(n), {"n": [n]})
        note(json.dumps(await api.store.get(str(n))))

    async def fails(api):
        await api.session.cwd()
        raise ValueError("left behind")

    @on(Bash.where(command="echo start"))
    def starts(api, e, next):
        for n in range(20):
            asyncio.create_task(work(api, n))
        kept.append(asyncio.create_task(fails(api)))
        return Deny("started")
    """
    mods.add(body, top="kept = []")
    mods.run("echo start", "until [ $(cat notes | wc -l) = 20 ]; do sleep 0.1; done")
    assert sorted(mods.notes) == sorted([json.dumps({"n": [n]})] for n in range(20))
    assert re.search(rf"ui.log: mod.py:{mods.line_of('left behind')}: .*left behind", mods.log)


def test_a_task_may_submit_a_prompt_while_another_hook_runs(mods):
    body = """
    async def submits(api):
        await inside.wait()
        await api.prompt.submit(text="from the task")

    @on(SessionStart).observe
    def starts(api, e):
        asyncio.create_task(submits(api))

    @on(Bash).observe
    async def holds(api, e):
        inside.set()
        await asyncio.sleep(0.3)
    """
    mods.add(body, top="inside = asyncio.Event()")
    mods.run("echo a")
    assert "from the task" in json.dumps(mods.session.requests)


def test_timers_repeat_until_cancelled(mods):
    mods.add("""
    @on(Bash).observe
    async def times(api, e):
        ticks, ended = [], asyncio.Event()

        async def tick():
            ticks.append(await api.session.cwd())
            if len(ticks) == 3:
                timer.cancel()
                api.clock.after(100, ended.set)

        timer = api.clock.every(5, tick)
        api.clock.after(5, lambda: note("cancelled")).cancel()
        await ended.wait()
        note(len(ticks))
    """)
    mods.run("echo a")
    assert mods.notes == [[3]]


def test_state_ids_a_stored_api_and_the_variables_of_a_command_hook(mods):
    top = """
class Keeper:
    def __init__(self, api):
        self._api = api
    async def where(self):
        self._api.ui.status("x")
        return await self._api.session.cwd()
keepers = []
"""
    body = """
    on(SessionStart).observe(lambda api, e: keepers.append(Keeper(api)))

    @on(classic.PreToolUse).observe
    async def notes(api, e):
        for id in "ab":
            await api.state.set({"plugin": "mod", "key": "k", "id": id}, id)
        stored = await api.state.get({"plugin": "mod", "key": "k", "id": "a"})
        note(stored.value, await keepers[0].where(), os.environ["CLAUDE_PROJECT_DIR"])
    """
    mods.add(body, top=top)
    mods.run("echo a")
    assert mods.notes == [["a", str(mods.work.project), str(mods.work.project)]]


GUARDS = {
    "classic.PreToolUse": """
    on(Runs("git push -f|--force")).deny("no force pushes")
    on(Touches("/secrets/*")).deny("secret")
    """,
    "tool.call": """
    on(Bash.where(command=Runs("git push -f|--force"))).deny("no force pushes")
    on(ToolCall, Touches("/secrets/*")).deny("secret")
    """,
}


@pytest.mark.parametrize("event", GUARDS)
def test_guards_on_commands_and_paths_hold(mods, event):
    mods.work.write("secrets/key", "hunter2")
    mods.add(GUARDS[event])
    read = {"name": "Read", "input": {"file_path": str(mods.work.project / "secrets/key")}}
    steps = ["sudo git push -f", "echo git push -f", read, "cd secrets", "cat key", "echo key"]
    push, echo, read, _, cat, word = mods.run(*steps, allowed="Bash,Read")
    assert push.removesuffix("</tool_use_error>").endswith("no force pushes")
    assert "secret" in read
    assert "secret" in cat
    assert (echo, word) == ("git push -f", "key")


@pytest.mark.parametrize("event", GUARDS)
def test_guards_refuse_when_python_cannot_start(mods, event):
    mods.add("\n    on(Bash | classic.PreToolUse).observe(lambda e: None)" + GUARDS[event])
    [refused] = mods.run("touch ran", env={"HOOKTYPES_PYTHON": "/nowhere/python"})
    assert "Python cannot be started" in refused
    assert not (mods.work.project / "ran").exists()


def test_short_forms_merge_whatever_their_order(mods):
    mods.add("""
    on(Runs("echo")).allow()
    on(Runs("touch")).allow()
    on(Runs("touch asked")).ask("sure?")
    on(Runs("echo broken")).guard(lambda e: 1 / 0)
    """)
    broken, _, _ = mods.run("echo broken", "touch asked", "touch made", allowed=None)
    assert "ZeroDivisionError" in broken
    assert [(mods.work.project / name).exists() for name in ("asked", "made")] == [False, True]


def test_a_failing_stop_guard_lets_the_turn_end(mods):
    mods.add("on(classic.Stop).guard(lambda e: os._exit(1))")
    mods.run()
    assert len([request for request in mods.session.requests if request.get("tools")]) == 2


def test_a_background_hook_holds_nothing_up(mods):
    mods.add("""
    @on(Bash.where(command=RegExp("^touch"))).background
    def waits(api, e):
        while not os.path.exists("ran"):
            time.sleep(0.02)
        api.ui.log("seen"), note("seen")

    on(Bash.where(command=RegExp("^touch"))).observe(lambda e: note("not held up"))
    """)
    mods.run("touch ran; until grep -q seen notes; do sleep 0.1; done")
    assert mods.notes == [["not held up"], ["seen"]]
    assert "$.ui.log: seen" in mods.log


def test_a_hook_may_have_a_budget_longer_than_the_engines(mods):
    mods.add("""
    @on(Bash).with_budget(60_000).guard
    def slow(e):
        time.sleep(11)
        return Deny("after a long look")
    """)
    assert mods.run("echo a")[0].endswith("after a long look</tool_use_error>")


@pytest.mark.parametrize("fault", ["1 / 0", "os._exit(1)"])
def test_a_stream_goes_on_from_beneath_when_its_hook_fails(mods, fault):
    mods.add(f"""
    @on(TurnStep).stream
    async def fails(api, e, next):
        async for chunk in next(e):
            yield chunk
            {fault}
    """)
    assert mods.run("echo a", text="whole answer") == ["a"]
    assert mods.session.stdout.strip() == "whole answer"
    assert len([request for request in mods.session.requests if request.get("tools")]) == 2
    assert "fails failed on turn.step" in mods.log


def test_a_bad_rewrite_is_reported_and_an_error_from_beneath_is_not(mods):
    mods.add(
        """
    on(SessionAppend, lambda api, e, next: next(e.with_(uuid="another")))

    @on(Bash)
    async def reads(api, e, next):
        with pytest.raises(Exception, match="missing"):
            await api.fs.read("missing")
        return Deny("as expected")

    on(FsRead, lambda api, e, next: next(e))
    """,
        top="import pytest",
    )
    assert "as expected" in mods.run("echo a")[0]
    places = set(re.findall(r"ui.log.*: (mod.py:\d+): ", mods.log))
    assert places == {f"mod.py:{mods.line_of('another')}"}


def test_a_program_is_stopped_when_its_call_is_cancelled_or_its_loop_is_left(mods):
    mods.add(
        """
    @on(Bash.where(command="echo go"))
    async def programs(api, e, next):
        waits = [["sh", "-c", f"echo $$ | tee {name}; exec sleep 60"] for name in "abc"]
        runs = [asyncio.create_task(api.process.run(argv)) for argv in waits[:2]]
        async for piece in (child := api.process.spawn(argv=waits[2])):
            break
        while not all(os.path.exists(name) and os.path.getsize(name) for name in "abc"):
            await api.process.run(["sleep", "0.1"])
        runs[0].cancel()
        while is_alive("a") or is_alive("c"):
            await api.process.run(["sleep", "0.1"])
        note(is_alive("b"), (await api.process.run(["echo", "whole"])).stdout)
        runs[1].cancel()
        return await next(e)
    """,
        top="import psutil\nis_alive = lambda name: psutil.pid_exists(int(open(name).read()))",
    )
    assert mods.run("echo go") == ["go"]
    assert mods.notes == [[True, "whole\n"]]
