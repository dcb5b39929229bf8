import json
from typing import Any, assert_type

from hooktypes import Allow, Api, Ask, Block, Deny, Next, On
from hooktypes.events import AnyClassic, PromptSubmit, ToolCheck, post_tool_use, tool_call
from hooktypes.events.classic import (
    CwdChanged,
    Elicitation,
    PermissionRequest,
    PreToolUse,
    SessionStart,
    Stop,
    SubagentStop,
)
from hooktypes.events.pre_tool_use import Bash, Read

Ran = post_tool_use.Bash
Changed = post_tool_use.Edit | post_tool_use.Write


def plain(api: Api, e: Bash, next: Next[Bash]) -> Bash.Result:
    return Deny("no") if e.command else next(e)


def plain_on_a_call(api: Api, e: tool_call.Bash, next: Next[tool_call.Bash]) -> tool_call.Bash.Result:
    return next(e)


def plain_on_a_prompt(api: Api, e: PromptSubmit, next: Next[PromptSubmit]) -> PromptSubmit.Result:
    return next(e)


def of_another_event(api: Api, e: Bash, next: Next[Bash]) -> Stop.Result:
    return next(e)  # error


async def not_awaited(e: Bash, next: Next[Bash]) -> None:
    print(next(e).deny)  # error


async def alike(e: Stop | SubagentStop, next: Next[Stop | SubagentStop]) -> Stop.Result:
    return await next(e)


async def of_two_tools(e: Changed, next: Next[Changed]) -> post_tool_use.Edit.Result:
    return await next(e)


async def outputs(e: Ran, next: Next[Ran]) -> None:
    Ran.Result(updatedToolOutput=e.tool_response.with_(stdout=""))
    Ran.Result(updatedToolOutput={"stdout": "", "stderr": "", "interrupted": False})
    Ran.Result(updatedToolOutput=dict[str, Any](json.loads("{}")))
    Ran.Result(updatedToolOutput="text")  # error
    Ran.Result(updatedToolOutput={"stdot": ""})  # error
    Ran.Result(updatedToolOutput=e.tool_input)  # error
    (await next(e)).with_(updatedToolOutput="text")  # error
    post_tool_use.Mcp.Result(updatedToolOutput="text")
    e.tool_response.with_(stdot="")  # error


def rewrites(e: Bash, ran: Ran, read: Read, lines: list[str]) -> None:
    e.with_(tool_use_id="another")  # error
    ran.with_(tool_use_id="another")  # error
    ran.with_(tool_input={"command": "ls"})
    ran.with_(tool_input={"comand": "ls"})  # error
    assert_type(lines[read.offset or 0 :], list[str])


def answer_fields(on: On) -> None:
    Deny("no", systemMessage="hi", preventContinuation=True)
    Block("no", systemMessage="hi")
    Allow("read-only", suppressOutput=True)
    PreToolUse.Result(defer=True)
    Elicitation.Result(action="accept", content={"name": "x"})
    CwdChanged.Result(watchPaths=["/p"])
    Ran.Result(classifierContext="note")
    PermissionRequest.Result(decision={"behavior": "allow"})
    on(PermissionRequest)(lambda api, e, next: Allow() if e.cwd else Deny("no", interrupt=True))
    on(ToolCheck).guard(lambda e: Ask("sure?"))
    Stop.Result(defer=True)  # error
    Stop.Result(watchPaths=["/p"])  # error
    PromptSubmit.Result(systemMessage="hi")  # error
    on(PermissionRequest).guard(lambda e: Ask("sure?"))  # error
    on(SessionStart).deny("the engine ignores it")  # error
    on(AnyClassic)(lambda api, e, next: Deny("only PreToolUse takes it"))  # error
