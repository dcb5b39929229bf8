"""Mistakes that every checker must reject."""

from hooktypes import Allow, Api, Block, Deny, Next, On
from hooktypes.events import ToolCall, TurnStep
from hooktypes.events.classic import PostToolUse, PreCompact, SessionStart, Stop
from hooktypes.events.tool_call import Bash, Edit


def patterns(on: On) -> None:
    on("tool.cal")(lambda api, e, next: Deny("no"))  # error
    on("tol.*")(lambda api, e, next: Deny("no"))  # error
    on("!*")(lambda api, e, next: Deny("no"))  # error
    on("tool.cal", {"tool": "Bash"})(lambda api, e, next: Deny("no"))  # error


def matchers() -> None:
    ToolCall.where(tool="bash")  # error
    Bash.where(comand="ls")  # error
    ToolCall.where(tol="Bash")  # error
    Bash.where(command=5)  # error
    Bash.where(command={"startsWith": "x"})  # error
    Bash.where(file_path="x")  # error
    ToolCall.where(tool="Bash", comand="ls")  # error
    SessionStart.where(source="startup", sorce="x")  # error
    SessionStart.where(source="start")  # error
    Stop.where(effort={"levl": "high"})  # error


def bodies(e: Bash, next: Next[Bash], after: PostToolUse, edit: Edit) -> None:
    print(e.file_path)  # error
    print(after.tool_result)  # error
    e.command = "x"  # error
    e.with_(command=5)  # error
    e.with_(comand="x")  # error
    _ = next.to(e, "prepend")  # error
    _ = next(edit)  # error
    _ = next()  # error


def results(on: On) -> None:
    Deny(reasn="no")  # error
    Allow(updatedInpt={})  # error
    Stop.Result(blok="no")  # error
    Stop.Result(additionalContext="one string")  # error
    PreCompact.Result(additionalContext=["x"])  # error
    on(Bash)(lambda api, e, next: None)  # error
    on(Bash)(lambda api, e, next: Block("no"))  # error
    on(Bash)(lambda api, e, next: Allow())  # error
    on(Stop)(lambda api, e, next: Deny("no"))  # error
    on(Stop).guard(lambda e: Deny("no"))  # error
    on(PreCompact)(lambda api, e, next: Stop.Result(additionalContext=["x"]))  # error
    on(Bash)(lambda api, e, next: next(e)).catch(lambda api, e, next: Block("no"))  # error
    on(Bash)(lambda api, e, next: Deny(e.file_path))  # error
    on("tool.call", {"tool": "Bash"})(lambda api, e, next: Deny(e.file_path))  # error
    on(TurnStep)(lambda api, e, next: next(e))  # error
    on("turn.step")(lambda api, e, next: next(e))  # error
    on(TurnStep).stream(lambda api, e, next: next(e))  # error

    @on(ToolCall)  # error: narrow
    def too_narrow(api: Api, e: Bash, next: Next[Bash]) -> Bash.Result:  # error: narrow
        return Deny("no")

    @on(Bash)  # error: nothing
    async def nothing(api: Api, e: Bash, next: Next[Bash]) -> None:  # error: nothing
        await next(e)
