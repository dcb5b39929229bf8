"""Programs as a new user writes them from the manual. A mark is a limit of a checker."""

import asyncio
import re
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypedDict

from hooktypes import (
    SECRETS,
    Allow,
    Api,
    Ask,
    Atom,
    Block,
    Caught,
    Chain,
    Deny,
    Done,
    EngineError,
    Matcher,
    Next,
    On,
    PluginOptions,
    Reads,
    Runs,
    RunsOnly,
    StreamNext,
    Writes,
    derive,
    mcp_tool,
    parse_commands,
    read,
    to_wire,
    update,
)
from hooktypes.events import (
    AnyClassic,
    AnyEvent,
    AnyTool,
    CommandRun,
    PromptSubmit,
    ToolCall,
    TurnStep,
    permission_request,
    post_tool_use,
    tool_call,
)
from hooktypes.events.classic import (
    Notification,
    PostToolUse,
    PreToolUse,
    SessionStart,
    Stop,
    SubagentStop,
    UserPromptSubmit,
)
from hooktypes.events.pre_tool_use import Bash, Edit, Mcp, Monitor, PowerShell, WebFetch, Write
from hooktypes.events.ui_render import Pane
from hooktypes.testing import Hooks, event
from hooktypes.ui import Box, Button, Input, Select, Text

RULES = [(Runs("rm -r"), "too wide"), (Reads(SECRETS), "secret"), (Edit & Writes("*.lock"), "generated")]


def a_table_of_rules(on: On, options: PluginOptions) -> None:
    for matcher, reason in RULES:
        on(matcher).deny(reason)
    for tool in (Edit, Write):
        on(tool).ask(str(options["reason"]))
    on(RunsOnly("pytest", "ruff check") & ~Writes("/src/")).allow()


def refusing(on: On, matcher: Matcher[PreToolUse]) -> None:
    on(matcher).deny()


def helpers(on: On) -> None:
    refusing(on, Runs("rm") | Writes("*.lock"))
    refusing(on, Bash.where(run_in_background=True))


def untyped(on: On, matcher: Any) -> None:
    on(matcher).deny()
    on(matcher).guard(print)
    on(matcher)(print)


def reading_commands(on: On) -> None:
    @on(Runs("git commit")).guard
    def needs_a_ticket(e: Bash | Monitor | PowerShell) -> Deny | None:
        for command in parse_commands(e.command or ""):
            if command.subcommand == "commit" and not re.search(r"\d+", " ".join(command.arguments)):
                return Deny(f"line {command.line}: {sorted(command.options)} names no ticket")
        return None


def rewriting(on: On) -> None:
    on(Bash).guard(lambda e: Allow(updatedInput=e.with_(command=e.command.replace("pip ", "uv pip "))))

    @on(Edit | Write).guard
    def into_the_sandbox(e: Edit | Write) -> Ask | None:
        return Ask("moved", updatedInput=e.with_(file_path=f"/sandbox/{e.file_path}"))

    @on(permission_request.Bash).guard
    def dry(e: permission_request.Bash) -> permission_request.Bash.Result | None:
        return Allow(updatedInput=e.tool_input.with_(command=e.tool_input.command + " -n"))

    @on(Mcp.where(tool=mcp_tool("db", "query"))).guard
    def limited(e: Mcp) -> Mcp.Result | None:
        return Allow(updatedInput=e.with_(limit=100)) if "limit" not in e else None


def formatting(on: On) -> None:
    @on(Writes("*.py") & (post_tool_use.Edit | post_tool_use.Write)).observe
    def run_ruff(e: post_tool_use.Edit | post_tool_use.Write) -> PostToolUse.Result | None:
        done = subprocess.run(["ruff", "check", e.tool_input.file_path], capture_output=True, text=True)
        return PostToolUse.Result(additionalContext=[done.stdout]) if done.returncode else None

    @on(post_tool_use.Bash).observe
    def redact(e: post_tool_use.Bash) -> post_tool_use.Bash.Result:
        return e.Result(updatedToolOutput=e.tool_response.with_(stdout=e.tool_response.stdout[:80]))


def stopping(on: On) -> None:
    @on(Stop | SubagentStop).with_budget(60_000).guard
    async def tests_pass(e: Stop | SubagentStop) -> Stop.Result | SubagentStop.Result | None:
        tests = await asyncio.create_subprocess_exec("pytest", cwd=e.cwd)
        return Block("mend the tests") if not e.stop_hook_active and await tests.wait() else None

    @on(SessionStart | UserPromptSubmit).observe
    def notes(e: SessionStart | UserPromptSubmit) -> SessionStart.Result | UserPromptSubmit.Result:
        return e.Result(additionalContext=Path("NOTES").read_text().splitlines())

    on(Notification).background(lambda e: print(e.message))


def at_most(limit: int, e: WebFetch) -> Deny | None:
    return Deny("too long") if len(e.url) > limit else None


def longer_than(limit: int) -> Callable[[WebFetch], Deny | None]:
    return partial(at_most, limit)


class Audit:
    def __init__(self) -> None:
        self.lines: list[object] = []

    def note(self, e: AnyClassic) -> None:
        self.lines.append((e.session_id, to_wire(e)))

    def __call__(self, e: Bash) -> None:
        self.note(e)


def other_callables(on: On) -> None:
    on(WebFetch).guard(partial(at_most, 200))  # error but on pyright, ty, pyrefly
    on(WebFetch).guard(longer_than(200))
    on(AnyClassic).observe(Audit().note)
    on(Bash).observe(Audit())
    on(Stop | Bash).observe(print)


def globs(on: On) -> None:
    @on("tool.*")
    async def timed(api: Api, e: AnyTool, next: Next[AnyTool]) -> AnyTool.Result:
        result = await next(e)
        if isinstance(result, Deny):
            api.ui.log(f"{next.event}: {result.deny}")
        return result

    @timed.catch
    def failed(api: Api, e: AnyTool, next: Caught[AnyTool]) -> AnyTool.Result | None:
        return None if next.called else Deny(next.error.message or "failed")

    @on("*")
    async def routed(api: Api, e: AnyEvent, next: Next[AnyEvent]) -> AnyEvent.Result:
        match e:
            case tool_call.Bash(command=command):
                ran = await next(e.with_(command=command.strip()))
                return ran.with_(context=[ran.result.stdout]) if ran.result else ran
            case PromptSubmit(text=text):
                return await next(e.with_(text=text.strip()))
            case _:
                return await next(e)

    @on(ToolCall)
    async def twice(api: Api, e: ToolCall, next: Next[ToolCall]) -> ToolCall.Result:
        first, second = await asyncio.gather(next(e), asyncio.wait_for(next(e), 5))
        print([(entry.received.tool, entry.ms) for entry in next.trace])
        return second if first.deny else first

    @on(Bash)
    async def in_a_task(api: Api, e: Bash, next: Next[Bash]) -> Bash.Result:
        result = await asyncio.create_task(next(e))
        return result.with_(additionalContext=[*(result.additionalContext or ()), "seen"])


class Todo(TypedDict):
    text: str
    done: bool


todos = Atom[list[Todo]]("todos", [])
left = derive((todos,), lambda items: sum(not each["done"] for each in items))


def a_pane(on: On) -> None:
    @on(CommandRun.where(command="todo"))
    async def show(api: Api, e: CommandRun, next: Next[CommandRun]) -> CommandRun.Result:
        try:
            await api.ui.open(id="todo", title="To do")
        except EngineError as error:
            return CommandRun.Result(text=str(error))
        return CommandRun.Result(text=(await api.process.run(["git", "status"])).stdout)

    @on(Pane.where(requestId="todo"))
    async def draw(api: Api, e: Pane, next: Next[Pane]) -> Pane.Result:
        async def add(text: str) -> None:
            await update(api, todos, lambda items: [*items, Todo(text=text, done=False)])

        rows = [Button(key=each["text"], label=each["text"], onPress=partial(add, "again")) for each in await read(api, todos)]
        order = Select(key="order", options=[{"label": "New", "value": "new"}], onSelect=add)
        return Box(Text(f"{await read(api, left)} left"), rows, Input(key="new", onSubmit=add), order, await next(e))


def streaming(on: On) -> None:
    @on(TurnStep).stream
    async def counted(api: Api, e: TurnStep, next: StreamNext[TurnStep]) -> TurnStep.Stream:
        stream = next(e)
        async for chunk in stream:
            yield chunk
        yield Done(await stream.result)


def test_rules(hooks: Hooks) -> None:
    hooks.load(rewriting).expect({"pip install x": "allow", event(Write, file_path="a"): "ask"})
    outcome = hooks.dispatch(event(Bash, command="pip install x"))
    assert outcome.result.updatedInput == {"command": "uv pip install x"}
    assert outcome.result.updatedInput and outcome.result.updatedInput["command"]
    assert outcome.reached and outcome.reached.command and outcome.trace[0].outcome == "returned"


async def without_the_kit() -> str | None:
    result = await Chain().load(helpers).dispatch("classic.PreToolUse", event(Bash, command="rm x"))
    return result.deny
