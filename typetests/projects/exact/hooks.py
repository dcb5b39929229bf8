import re
from typing import Literal, assert_type

from _hooks import (
    AuditEvent,
    AuditNext,
    GuardEvent,
    GuardNext,
    On,
    Options,
    OthersEvent,
    OthersNext,
)

from hooktypes import Api, Block, Deny, Result, StreamNext
from hooktypes.events import AnyEvent, AnyTool, PromptSubmit, ToolCall, TurnStep
from hooktypes.events.classic import SessionStart, Stop
from hooktypes.events.pre_tool_use import Bash as PreBash
from hooktypes.events.shapes import AskUserQuestionInputQuestionsItem as Question
from hooktypes.events.tool_call import Bash, Edit, Write


def register(on: On, options: Options) -> None:
    assert_type(options.mode, Literal["warn", "deny"])
    assert_type(options.limit, float)
    assert_type(options.paths, tuple[str, ...] | None)

    on("tool.call", {"tool": ["Edit", "Write"]})(lambda a, e, n: n(assert_type(e, Edit | Write)))
    on("tool.call", {"tool": ["Edit"]})(lambda a, e, n: n(assert_type(e, Edit)))
    on("tool.call", {"tool": ("Bash", "Edit")}, lambda a, e, n: Deny(e.tool))
    on("tool.call", {"tool": ("Bash", "Edit")}, lambda a, e, n: Deny(e.command))  # error
    on("tool.call", {"tool": re.compile("^B")})(lambda a, e, n: n(assert_type(e, ToolCall)))
    on("tool.call", {"tool": "mcp__a__b"})(lambda a, e, n: Deny(assert_type(e.tool, Literal["mcp__a__b"])))
    on("prompt.submit")(lambda a, e, n: n(assert_type(e, PromptSubmit)))
    on("classic.SessionStart", {"source": ["startup", "resume"]})(
        lambda a, e, n: Block(assert_type(e.source, Literal["startup", "resume"]))
    )
    on("classic.Stop", {"effort": {"level": "high"}})(
        lambda a, e, n: Block(assert_type(e.effort.level, Literal["high"])) if e.effort else n(e)
    )
    on("tool.call", {"tool": "AskUserQuestion", "questions": {"multiSelect": True}})(
        lambda a, e, n: Deny(str(assert_type(e.questions, tuple[Question, *tuple[Question, ...]])))
    )
    on("session.*", {"cwd": "/"})(lambda a, e, n: (assert_type(e.cwd, Literal["/"]), n(e))[1])
    on("!tool.*")(lambda a, e, n: n(e))
    on("!classic.*", {"turnId": "t"})(lambda a, e, n: (e.turnId, n(e))[1])
    on(PreBash)(lambda a, e, n: n(assert_type(e, PreBash)))
    on("classic.Stop")(lambda a, e, n: Deny(assert_type(e, Stop).cwd))  # error

    @on("tool.call", {"tool": "Bash", "command": ["ls", "pwd"]})
    async def guard(api: Api, e: GuardEvent, next: GuardNext) -> Bash.Result:
        assert_type(e.command, Literal["ls", "pwd"])
        # `next` takes the variant as declared, so a rewrite may change what the matcher pinned.
        return await next(assert_type(e.with_(command="true"), Bash))

    guard.catch(lambda a, e, n: n(e) if n.called else Deny(assert_type(e.command, Literal["ls", "pwd"])))

    @on("*")
    async def audit(api: Api, e: AuditEvent, next: AuditNext) -> AnyEvent.Result:
        if next.is_(e, "classic.SessionStart"):
            assert_type(e, SessionStart)
        elif next.is_(e, "tool.*"):
            assert_type(e, AnyTool)
        return await next(e)

    @on("!prompt.submit")
    async def others(api: Api, e: OthersEvent, next: OthersNext) -> Result:
        if isinstance(e, ToolCall):
            assert_type((await next(e)).deny, str | None)
        return await next(e)

    @on("turn.step", {"model": "m"}).stream
    async def step(api: Api, e: TurnStep, next: StreamNext[TurnStep]) -> TurnStep.Stream:
        async for chunk in next(e):
            yield chunk


def subtracted(on: On, prompt: PromptSubmit, stop: Stop, next: OthersNext) -> list[OthersEvent]:
    _ = next(stop)
    _ = next(prompt)  # error
    on("!prompt.submit")(lambda a, e, n: Block("no"))
    on("!prompt.submit")(lambda a, e, n: PromptSubmit.Result(drop="no"))  # error
    return [stop, prompt]  # error


def stale(on: On) -> None:
    """Registrations that the generated module has not seen."""
    on("tool.call", {"tool": "Read"})(lambda a, e, n: Deny("no"))  # error
    on("tool.call", {"tool": ["Edit", "Read"]})(lambda a, e, n: Deny("no"))  # error
    on("tool.call", {"tool": "Bash"})(lambda a, e, n: Deny("no"))  # error
    on("tool.call", {"tool": "Bash", "command": re.compile("ls")})(lambda a, e, n: Deny("no"))  # error
    on("tool.call")(lambda a, e, n: Deny("no"))  # error
    on("tool.call", {"tool": "Read"}, lambda a, e, n: Deny("no"))  # error
