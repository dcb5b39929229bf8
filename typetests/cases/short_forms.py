import re
from typing import assert_type

from hooktypes import (
    Allow,
    Api,
    Ask,
    Block,
    Deny,
    Matcher,
    Next,
    On,
    Runs,
    RunsOnly,
    Touches,
    Writes,
)
from hooktypes.events import PromptSubmit, ToolCall, TurnComplete, post_tool_use, tool_call
from hooktypes.events.classic import PermissionRequest, PreToolUse, Stop
from hooktypes.events.pre_tool_use import Bash, Edit, Monitor, PowerShell, Write


def rules(on: On) -> None:
    on(Runs("git push -f|--force")).deny("no force pushes")
    on(Runs("git push", computed=True)).ask("this may push")
    on(RunsOnly("ls", "git status")).allow()
    on(Touches(".env*", "!.env.example")).deny("those files hold secrets")
    on(Writes("*.lock") | Touches("secrets/") | Runs("rm")).ask("sure?")
    on(Bash.where(command=Runs("rm -r"))).deny("no")
    on(Bash.where(command=[Runs("rm"), re.compile("x")])).deny("no")
    on("classic.PreToolUse", {"tool": "Bash", "command": Runs("rm")}).deny("no")
    on(tool_call.Bash.where(command=RunsOnly("ls"))).deny("no")
    on("tool.call", Touches(".env")).deny("no")
    on(ToolCall, Writes(".env")).deny("no")
    on(Edit | Write).ask("sure?")
    on(PermissionRequest).allow()
    on(PromptSubmit.where(text="x")).deny("no")
    on("classic.Stop").with_budget(5).deny("go on")

    on(TurnComplete).deny("no")  # error
    on("turn.complete").deny("no")  # error
    on(Stop).ask("sure?")  # error
    on("classic.Stop").allow()  # error
    on(Bash | Stop).ask("sure?")  # error
    on(Bash).deny(5)  # error
    on(Bash).with_budget("long")  # error
    Runs("git push", True)  # error
    Touches()  # error


def functions(on: On) -> None:
    @on(Write.where(file_path=re.compile(r"\.py$"))).guard
    def no_debugger(e: Write) -> Deny | None:
        return Deny("remove breakpoint()") if "breakpoint()" in e.content else None

    @on(Runs("git push")).guard
    async def pushes(api: Api, e: Bash | Monitor | PowerShell) -> Ask | Allow | None:
        return None

    @on(Touches(".env")).guard
    async def secrets(e: PreToolUse) -> PreToolUse.Result:
        return Deny(e.tool)

    @on(Stop).with_budget(300_000).guard
    def tests_pass(api: Api, e: Stop) -> Block | None:
        return None

    @on(post_tool_use.Edit).observe
    @on(post_tool_use.Write).observe
    def formats(e: post_tool_use.Edit | post_tool_use.Write) -> None: ...

    @on("classic.Stop").background
    async def notifies(api: Api, e: Stop) -> None: ...

    @on(Edit)
    @on(Write)
    async def stacked(api: Api, e: Edit | Write, next: Next[Edit | Write]) -> Edit.Result:
        return await next(e)

    on(Runs("rm")).guard(lambda e: Deny(assert_type(e, Bash | Monitor | PowerShell).tool))
    on(Touches(".env")).guard(lambda api, e: Deny(assert_type(e, PreToolUse).tool))  # error but on mypy, ty
    on("tool.call", {"tool": "Bash"}).guard(lambda e: Deny(e.command) if e.timeout else None)
    on(TurnComplete).observe(lambda e: None)

    on(TurnComplete).guard(lambda e: None)  # error
    on(Bash).guard(lambda e: Block("no"))  # error
    on(Bash).guard(lambda e: "no")  # error
    on(Bash).observe(lambda api, e: Deny(e.file_path))  # error

    @on(Runs("rm")).guard  # error: narrow
    def too_narrow(e: Bash) -> None: ...  # error: narrow

    @on(Bash).observe  # error: other
    def of_another(api: Api, e: Write) -> None: ...  # error: other

    @on("classic.Stop").guard  # error: result
    async def wrong_result(e: Stop) -> Deny | None: ...  # error: result

    @on(Bash).guard  # error: next
    def takes_next(api: Api, e: Bash, next: Next[Bash]) -> None: ...  # error: next


def standalone(e: ToolCall) -> None:
    call = {"tool": "Bash", "command": "cat .env", "cwd": "/p"}
    assert_type(Touches(".env").explain(call).matched, bool)
    if Touches(".env").matches(e) and Matcher({"command": Runs("cat")}).matches(call):
        assert_type(e, ToolCall)
        assert_type(call, dict[str, str])
