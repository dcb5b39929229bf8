"""`updatedInput` has the type of its tool's arguments."""

from typing import Any

from hooktypes import Allow, Api, Ask, Deny, Next, On, to_wire
from hooktypes.events import permission_request
from hooktypes.events.classic import PreToolUse
from hooktypes.events.pre_tool_use import Bash, Edit, Grep, Mcp, Write


def right(e: Bash, grep: Grep, mcp: Mcp, asked: permission_request.Bash, loaded: dict[str, Any]) -> None:
    Allow(updatedInput=e.with_(command="ls"))
    Ask("sure?", updatedInput=e.with_(timeout=None))
    Allow(updatedInput={"command": "ls"})
    Allow(updatedInput=asked.tool_input.with_(command="ls"))
    Bash.Result(updatedInput=e.with_(command="ls"))
    Bash.Result(updatedInput={"command": "ls", "timeout": 5})
    Bash.Result(updatedInput={"command": "ls", "timeout": e.timeout or 5})
    Bash.Result(updatedInput=loaded)
    Bash.Result(updatedInput=to_wire(e))
    Grep.Result(updatedInput={"pattern": grep.pattern, "-i": True})
    Mcp.Result(updatedInput={"anything": 1})
    Mcp.Result(updatedInput=mcp.with_(anything=1))
    PreToolUse.Result(updatedInput={"anything": 1})
    PreToolUse.Result(updatedInput=e)


async def wrong(e: Bash, edit: Edit, next: Next[Bash]) -> None:
    Bash.Result(updatedInput={"comand": "ls"})  # error
    Bash.Result(updatedInput={"command": "ls", "timout": 5})  # error
    Bash.Result(updatedInput={"command": "ls", "timeout": e.timeout})  # error
    Bash.Result(updatedInput={"timeout": 5})  # error
    Bash.Result(updatedInput=edit)  # error
    (await next(e)).with_(updatedInput={"comand": "ls"})  # error
    PreToolUse.Result(updatedInput="ls")  # error
    Allow(updatedInput="ls")  # error


def register(on: On) -> None:
    @on(Bash)
    async def of_one(api: Api, e: Bash, next: Next[Bash]) -> Bash.Result:
        if e.timeout:
            return Allow(updatedInput=e.with_(timeout=None))
        return (await next(e)).with_(updatedInput={"command": "ls"})

    @on(Edit | Write)
    async def as_either(api: Api, e: Edit | Write, next: Next[Edit | Write]) -> Edit.Result:
        return Deny("no") if e.cwd else await next(e)

    @on(Bash).guard
    def as_the_event(e: Bash) -> PreToolUse.Result:
        return Bash.Result(updatedInput={"command": "ls"})
