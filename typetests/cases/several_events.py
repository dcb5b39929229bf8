"""Hooks on several events, on globs and on negations."""

from typing import assert_type

from hooktypes import Api, Block, Caught, Deny, Next, On, Pattern, Result
from hooktypes.events import AnyClassic, AnyEvent, AnyTool, PromptSubmit, ToolCall, post_tool_use
from hooktypes.events.classic import PreCompact, PreToolUse, Stop
from hooktypes.events.pre_tool_use import Bash, Edit, Write

Ran = post_tool_use.Bash


def several(on: On) -> None:
    @on(Edit | Write)
    async def tools(api: Api, e: Edit | Write, next: Next[Edit | Write]) -> Edit.Result | Write.Result:
        if e.cwd:
            return Block("x")  # error
        return Deny("no") if e.file_path else await next(e)

    @on(Stop | Bash)
    async def mixed(api: Api, e: Stop | Bash, next: Next[Stop | Bash]) -> Stop.Result | Bash.Result:
        if e.agent_id:
            return PromptSubmit.Result(drop="x")  # error
        if e.cwd:
            beneath = await next(e)
            return beneath
        return Block("go on") if isinstance(e, Stop) else Deny("no")

    @mixed.catch
    def failed(api: Api, e: Stop | Bash, next: Caught[Stop | Bash]) -> Stop.Result | Bash.Result:
        return next(e)

    @on(Ran | PromptSubmit).guard
    def short(e: Ran | PromptSubmit) -> Ran.Result | PromptSubmit.Result | None: ...

    @on(Stop | Bash).guard  # error: other
    def of_another(e: Stop | Bash) -> Stop.Result | PromptSubmit.Result | None: ...  # error: other

    @on(Stop | Bash).guard
    def unchecked(e: Stop | Bash) -> Result | None: ...


def globs(on: On) -> None:
    on("tool.*")(lambda api, e, next: Deny("no"))
    on("tool.*")(lambda api, e, next: Block("x"))  # error
    on(AnyTool)(lambda api, e, next: PromptSubmit.Result(drop="x"))  # error
    on("prompt.*")(lambda api, e, next: PromptSubmit.Result(drop="x"))

    @on("tool.*")
    async def tools(api: Api, e: AnyTool, next: Next[AnyTool]) -> AnyTool.Result:
        if next.event == "tool.check":
            return Block("x")  # error
        return Deny("no") if isinstance(e, ToolCall) else await next(e)

    @on(AnyClassic)
    def classic(api: Api, e: AnyClassic, next: Next[AnyClassic]) -> AnyClassic.Result:
        if isinstance(e, PreToolUse):
            return Deny("no")
        return Block("no") if isinstance(e, PreCompact) else next(e)


def narrowed(on: On) -> None:
    @on("!tool.*")
    async def others(api: Api, e: AnyEvent, next: Next[AnyEvent]) -> AnyEvent.Result:
        if isinstance(e, PromptSubmit):
            assert_type((await next(e)).text, str | None)
            return await next(e.with_(text="hi"))
        if next.is_(e, Stop):
            assert_type(await next.to(e, "core"), Stop.Result)
        return await next(e)


def names(e: AnyEvent, next: Next[AnyEvent], one: Next[Bash]) -> None:
    next.is_(e, "tool.call")
    next.is_(e, "!classic.*")
    next.is_(e, Pattern.parse(next.event))
    next.is_(e, "tool.cal")  # error
    next.is_(e, "tol.*")  # error
    print(next.event == "tool.call", next.event.upper())
    print(next.event == "tool.cal")  # error but on ty, pyrefly
    assert_type(one.trace[0].received, Bash)
