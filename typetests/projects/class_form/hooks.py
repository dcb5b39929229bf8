import re
from dataclasses import dataclass
from typing import Literal, assert_type

from _hooks import GuardEvent, GuardNext, Matcher, On, ToolCall, classic, pre_tool_use
from pets import Cat, Dog

from hooktypes import Api, Block, Deny, Runs, Touches, events
from hooktypes.events import tool_call
from hooktypes.events.classic import PreToolUse
from hooktypes.events.pre_tool_use import Bash, Grep, Read

TOOLS = ["Edit", "Write"]
COMMANDS = ["ls", "pwd"]
PROMPT = {"text": "hi"}


@dataclass
class Fish:
    kind: Literal["fish"]


cats = Matcher({"kind": "cat"}, of=Cat | Dog | Fish)
others = Matcher({"kind": ["dog", "fish"]}, of=Cat | Dog | Fish)


def pets(pet: Cat | Dog | Fish, anything: object, fish: Fish) -> None:
    if cats.matches(pet):
        assert_type(pet, Cat)
    if others.matches(anything):
        assert_type(anything, Dog | Fish)
    if others.matches(fish):
        assert_type(fish, Fish)
    unseen = Matcher({"kind": "dog"}, of=Cat | Dog | Fish)
    assert_type(unseen, Matcher[Cat | Dog | Fish])


def register(on: On) -> None:
    on(classic.PreToolUse.where(tool=["Read", "Grep"])).guard(lambda e: Deny(assert_type(e, Grep | Read).tool))
    on(classic.PreToolUse.where(tool="mcp__db__drop")).guard(lambda e: Deny(assert_type(e.tool, Literal["mcp__db__drop"])))
    on(classic.PreToolUse.where(tool=TOOLS)).guard(lambda e: Deny(assert_type(e.tool, str)))
    on(classic.PreToolUse.where(tool="Bash", command=COMMANDS)).guard(lambda e: Deny(assert_type(e, Bash).command))
    on(classic.SessionStart.where(source=["startup", "resume"]))(
        lambda a, e, n: Block(assert_type(e.source, Literal["startup", "resume"]))
    )
    on(ToolCall.where(tool=("Read", "Edit")))(lambda a, e, n: n(assert_type(e, tool_call.Edit | tool_call.Read)))
    on(Bash.where(command=re.compile("rm"))).deny("no")
    on(Runs("git push")).deny("no")
    on(Touches(".env")).guard(lambda e: Deny(assert_type(e, PreToolUse).tool))
    classic.SessionStart.where(source="start")  # error

    @on(pre_tool_use.Bash.where(command=["ls", "pwd"]))
    async def guard(api: Api, e: GuardEvent, next: GuardNext) -> Bash.Result:
        assert_type(e.command, Literal["ls", "pwd"])
        return await next(e.with_(command="true"))

    # A value from a variable narrows nothing, and the rest of the matcher still does.
    on("tool.call", {"tool": TOOLS})(lambda a, e, n: n(assert_type(e, events.ToolCall)))
    on("tool.call", {"tool": "Bash", "command": COMMANDS}).guard(lambda e: Deny(assert_type(e.command, str)))
    on("prompt.submit", PROMPT)(lambda a, e, n: n(assert_type(e, events.PromptSubmit)))
    on("classic.PreToolUse", {"tool": "Bash", "command": Runs("rm")}).guard(lambda e: Deny(e.command))
    on("tool.check", {"tool": "Bash"}).with_budget(5).ask("sure?")
    on("classic.PreToolUse", Touches(".env")).deny("no")
    on("classic.Stop").deny("go on")


def unseen(on: On) -> None:
    """A `where` that the generated module has not seen gives the whole class."""
    on("classic.Stop").ask("sure?")  # error
    on(classic.PreToolUse.where(tool=["Read", "Bash"])).guard(lambda e: Deny(assert_type(e, PreToolUse).tool))
