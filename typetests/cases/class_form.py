import re
from collections.abc import Mapping
from typing import Literal, assert_type

from hooktypes import (
    Allow,
    Api,
    Ask,
    Block,
    Caught,
    Deny,
    Matcher,
    Next,
    On,
    RegExp,
    Result,
    Unchecked,
)
from hooktypes.events import (
    AnyClassic,
    AnyEvent,
    AnyTool,
    PromptSubmit,
    ToolCall,
    post_tool_use,
    tool_call,
)
from hooktypes.events.classic import PreCompact, PreToolUse, SessionStart, Stop
from hooktypes.events.pre_tool_use import AskUserQuestion, Bash, Edit, Grep, Mcp, Write
from hooktypes.events.shapes import BashOutput


def register(on: On) -> None:
    @on(Bash.where(command=re.compile(r"\bgit\s+push\b")))
    async def guard(api: Api, e: Bash, next: Next[Bash]) -> Bash.Result:
        assert_type(e.command, str)
        assert_type(e.timeout, float | None)
        assert_type(e.cwd, str)
        assert_type(e.envelope.permission_mode, str | None)
        assert_type(e.with_(timeout=5), Bash)
        assert_type(next.budget.remaining_ms, float)
        assert_type(next.signal.aborted, bool)
        assert_type(next.trace[0].ms, float)
        if "--force" in e.command:
            return Deny("no force pushes")
        result = await next.to(e, "builtin")
        assert_type(result, Bash.Result)
        assert_type(result.deny, str | None)
        return await next(e.with_(command=e.command + " --dry-run"))

    guard.catch(lambda api, e, next: next(e) if next.called else Deny("guard failed"))
    guard.catch(lambda api, e, next: Deny(assert_type(e, Bash).command + next.error.kind))
    guard.catch(lambda api, e, next: None)

    @guard.catch
    async def failed(api: Api, e: Bash, next: Caught[Bash]) -> Bash.Result | None:
        return await next(e) if next.called else None

    on(Bash)(lambda api, e, next: next(assert_type(e, Bash))).refuse_on_failure()
    on(Bash, lambda api, e, next: Deny(e.command))
    on(Bash, {"command": "ls"}, lambda api, e, next: next(e.with_(command="pwd")))
    on(Edit | Write)(lambda api, e, next: next(assert_type(e, Edit | Write)))
    on(Edit | Write, lambda api, e, next: Deny(e.file_path))
    on(Edit | Write)(lambda api, e, next: Deny("no") if e.file_path.endswith(".env") else next(e))
    on(Edit.where() | Write.where())(lambda api, e, next: next(assert_type(e, Edit | Write)))
    on(Edit.where() | Write)(lambda api, e, next: next(assert_type(e, Edit | Write)))
    on(Bash.where(command=["ls", RegExp("^git")], timeout=(1, 2)))(lambda api, e, next: Allow())
    on(AskUserQuestion.where(questions={"options": {"label": ["a", "b"]}}))(lambda a, e, n: Ask("?"))
    on(Grep.where({"-i": True}))(lambda api, e, next: Deny(str(assert_type(e["-i"], bool))))
    on(Mcp.where(tool="mcp__db__query", table="users"))(lambda api, e, next: Deny(e.tool))
    on(Mcp)(lambda api, e, next: Deny(str(assert_type(e.table, object))))
    on(PreToolUse.where(tool=Unchecked("Newer")))(lambda api, e, next: next(assert_type(e, PreToolUse)))
    on(SessionStart.where(source=["startup", "resume"]))(lambda api, e, next: next(e))
    on(Stop)(lambda api, e, next: Block("go on"))
    on(Stop)(lambda api, e, next: Stop.Result(additionalContext=["note"]))
    on(Stop | PreCompact)(lambda api, e, next: Block("no") if e.cwd else next(e))
    on(PromptSubmit)(lambda api, e, next: PromptSubmit.Result(drop="no"))
    on(AnyTool)(lambda api, e, next: next(assert_type(e, AnyTool)))
    on(AnyClassic)(lambda api, e, next: Block(assert_type(e.session_id, str)))
    on(tool_call.Edit | tool_call.Write)(lambda api, e, next: Deny("no") if e.file_path else next(e))

    @on(Bash)
    def wider(api: Api, e: PreToolUse, next: Next[PreToolUse]) -> PreToolUse.Result:
        return Deny(e.tool)

    @on(tool_call.Bash)
    async def wraps(api: Api, e: tool_call.Bash, next: Next[tool_call.Bash]) -> tool_call.Bash.Result:
        ran = await next(e)
        assert_type(ran.result, BashOutput | None)
        return ran.with_(context=["seen"]) if ran.result else Deny("no")

    @on(post_tool_use.Bash.where(tool_response={"interrupted": False}))
    def after(api: Api, e: post_tool_use.Bash, next: Next[post_tool_use.Bash]) -> post_tool_use.Bash.Result:
        assert_type(e.tool_input.command, str)
        return post_tool_use.Bash.Result(updatedToolOutput=e.tool_response.with_(stdout=""))

    @on(AnyEvent)
    async def audit(api: Api, e: AnyEvent, next: Next[AnyEvent]) -> AnyEvent.Result:
        assert_type(await next(e), Result)
        if next.is_(e, Bash.where(command="ls")):
            assert_type(e, Bash)
        elif next.is_(e, Edit | Write):
            assert_type(e.file_path, str)
        elif next.is_(e, ToolCall):
            return Deny(e.tool)
        assert_type(next.is_(e, "tool.*"), bool)
        return await next(e)


def standalone(value: object, e: PreToolUse, start: SessionStart) -> None:
    if Bash.where(command="ls").matches(e):
        assert_type(e, Bash)
    if Matcher({"a": 1}).matches(value):
        assert_type(value, Mapping[str, object])
    assert_type(start.source, Literal["compact", "fork", "clear", "resume", "startup"])


def by_class(e: PreToolUse) -> None:
    match e:
        case Bash(command=command):
            assert_type(command, str)
        case Edit():
            assert_type(e.old_string, str)
        case _:
            assert_type(e.tool, str)
