"""One of the words before each mark must be in the first message about its line."""

from typing import Any, assert_type

from hooktypes import Allow, Deny, On
from hooktypes.events import PromptSubmit, ToolCall, post_tool_use, tool_call
from hooktypes.events.classic import PostToolUse, PreToolUse, SessionStart, Stop
from hooktypes.events.pre_tool_use import Artifact, Bash


def register(on: On) -> None:
    on(ToolCall.where(tool="bash"))(lambda api, e, next: Deny("no"))  # tool|bash # error
    on(PreToolUse.where(tool="Wirte")).deny("no")  # tool|Wirte # error
    on(PostToolUse.where(tool_name="Bsah")).observe(lambda e: None)  # tool_name|Bsah # error
    on(ToolCall.where(tol="Bash"))(lambda api, e, next: Deny("no"))  # tol # error
    on(PreToolUse.where(tool="Bash", comand="ls")).deny("no")  # comand # error
    on(Bash.where(comand="ls"))(lambda api, e, next: Deny("no"))  # comand # error
    on(Artifact.where(acton="list")).deny("no")  # acton # error
    on(post_tool_use.Bash.where(tool_inpt={})).observe(lambda e: None)  # tool_inpt # error
    on(post_tool_use.Read.where(tool_inpt={})).observe(lambda e: None)  # tool_inpt # error
    on(SessionStart.where(sorce="startup")).observe(lambda e: None)  # sorce # error
    on(Bash).guard(lambda e: Deny(e.comand))  # comand # error
    on(Bash).guard(lambda e: Allow(updatedInpt={}))  # updatedInpt # error
    on(Bash).guard(lambda e: Bash.Result(dney="no"))  # dney # error
    on(Stop).guard(lambda e: Stop.Result(blok="no"))  # blok # error
    on(tool_call.Bash).guard(lambda e: tool_call.Bash.Result(dney="no"))  # dney # error
    on(PromptSubmit).guard(lambda e: PromptSubmit.Result(dorp="no"))  # dorp # error


def lost(e: Any) -> None:
    """The other cases rest on `assert_type` rejecting Any, which missing stubs would give."""
    assert_type(e.x, str)  # error
