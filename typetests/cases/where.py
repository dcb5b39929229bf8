"""`where` narrows by value, and accepts what it cannot narrow."""

import re
from typing import Final, assert_type

from hooktypes import Api, Block, Deny, Matcher, Next, On
from hooktypes.events import PromptSubmit, ToolCall, UiRender, post_tool_use, tool_call, ui_render
from hooktypes.events.classic import PermissionRequest, PostToolUse, PreToolUse
from hooktypes.events.pre_tool_use import Agent, Bash, Edit, Write

TOOLS = ["Edit", "Write"]
SHELLS = ("Bash", "mcp__ssh__run")
TOOL: Final = "Bash"


def by_tag(on: On) -> None:
    assert_type(PreToolUse.where(tool="Bash"), Matcher[Bash])
    assert_type(PreToolUse.where(tool=TOOL, command=re.compile("rm")), Matcher[Bash])
    assert_type(ToolCall.where(tool="Read"), Matcher[tool_call.Read])
    assert_type(PostToolUse.where(tool_name="Bash"), Matcher[post_tool_use.Bash])
    assert_type(UiRender.where(component="AbovePrompt"), Matcher[ui_render.AbovePrompt])
    assert_type(PreToolUse.where(tool=["Write", "Edit"]), Matcher[Edit | Write])
    on(PreToolUse.where(tool="Bash"))(lambda api, e, next: Deny(e.command))
    on(PermissionRequest.where(tool_name="Bash")).guard(lambda e: Deny(e.tool_input.command))
    on(PreToolUse.where(tool="Bash"))(lambda api, e, next: Deny(e.file_path))  # error

    @on(PreToolUse.where(tool="Bash"))
    async def annotated_wider(api: Api, e: PreToolUse, next: Next[PreToolUse]) -> PreToolUse.Result:
        return await next(e)


def wider(on: On) -> None:
    assert_type(PreToolUse.where(tool=["Bash", "mcp__db__drop"]), Matcher[PreToolUse])
    assert_type(PreToolUse.where(tool=TOOLS), Matcher[PreToolUse])
    assert_type(PreToolUse.where(tool=SHELLS), Matcher[PreToolUse])
    assert_type(PreToolUse.where(tool=re.compile("^B")), Matcher[PreToolUse])
    assert_type(PreToolUse.where({"tool": "Bash"}), Matcher[PreToolUse])
    on("classic.PreToolUse", {"tool": TOOLS})(lambda api, e, next: next(e))


def by_a_tag_inside_a_field(on: On) -> None:
    text = post_tool_use.Read.where(tool_response={"type": "text"})
    on(text)(lambda api, e, next: Block(assert_type(e.tool_response.file.content, str)))
    on(text)(lambda api, e, next: next(e.with_(duration_ms=1)))
    on(text).observe(lambda e: Block(e.tool_response.file.base64))  # error
    on(post_tool_use.Read.where(cwd="/")).observe(lambda e: Block(e.tool_response.file.content))  # error
    post_tool_use.Read.where(tool_response={"type": "txt"})  # error
    by_plugin = PromptSubmit.where(origin={"kind": "plugin"})
    on(by_plugin)(lambda api, e, next: next(e.with_(text=e.origin.name)))


def shadowed(e: PreToolUse, bash: Bash, agent: Agent) -> None:
    """The Agent tool has an argument that hides the session's `effort`."""
    if e.effort:
        print(e.effort.level)  # error
    if agent.effort:
        print(agent.effort.level)  # error
    if bash.effort and e.envelope.effort:
        print(bash.effort.level, e.envelope.effort.level)
    assert_type(e.session_id, str)
