import re
from typing import assert_type

from hooktypes import Api, Deny, Next, On, Pattern, Unchecked
from hooktypes.events import AnyEvent, AnyTool, PromptSubmit, ToolCall, pre_tool_use
from hooktypes.events.tool_call import Bash


def register(on: On) -> None:
    on("prompt.submit")(lambda api, e, next: next(assert_type(e, PromptSubmit)))
    on("prompt.submit", lambda api, e, next: next(e.with_(text=e.text)))
    on("prompt.submit", {"text": "hi"})(lambda api, e, next: next(assert_type(e, PromptSubmit)))
    on("prompt.submit", {"text": "hi"}, lambda api, e, next: next(e.with_(text=e.text)))
    on("tool.call", {"tool": "Bash"})(lambda api, e, next: next(assert_type(e, Bash)))
    on("tool.call", {"tool": "Bash"}, lambda api, e, next: Deny(e.command))
    on("tool.call", {"tool": "Bash", "command": re.compile("rm")})(lambda a, e, n: Deny(e.command))
    on("tool.call", {"tool": ["Edit", "Write"]})(lambda a, e, n: n(assert_type(e, ToolCall)))
    on("tool.call", {"tool": "mcp__a__b"})(lambda api, e, next: next(assert_type(e, ToolCall)))
    on("classic.PreToolUse", {"tool": "Read"})(lambda a, e, n: n(assert_type(e, pre_tool_use.Read)))
    on("tool.*")(lambda api, e, next: next(assert_type(e, AnyTool)))
    on("*")(lambda api, e, next: next(assert_type(e, AnyEvent)))
    on("!tool.*")(lambda api, e, next: next(assert_type(e, AnyEvent)))
    on(Pattern.parse("tool.*"))(lambda api, e, next: next(assert_type(e, AnyEvent)))
    on(Unchecked("classic.Newer"))(lambda api, e, next: next(assert_type(e, AnyEvent)))

    @on("tool.call", {"tool": "Bash", "command": ["ls", "pwd"]})
    async def hook(api: Api, e: Bash, next: Next[Bash]) -> Bash.Result:
        return await next(e)
