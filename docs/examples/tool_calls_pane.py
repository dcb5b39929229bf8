"""A pane that lists the session's tool calls. `/tool-calls` opens it."""

from typing import Literal, TypedDict

from hooktypes import Api, Atom, Next, On, read, update
from hooktypes.events import CommandRun, SessionStart, ToolCall
from hooktypes.events.ui_render import Pane
from hooktypes.ui import Box, Button, Element, Text

PANE = "tool-calls"
KEPT = 100

Status = Literal["running", "done", "failed"]


class Call(TypedDict):
    tool: str
    status: Status


calls = Atom[dict[str, Call]]("calls", {}, shape="1")


async def record(api: Api, e: ToolCall, status: Status) -> None:
    call = {e.tool_use_id: Call(tool=e.tool, status=status)}
    await update(api, calls, lambda known: dict(list((known | call).items())[-KEPT:]))


def row(call: Call) -> Element:
    color = "error" if call["status"] == "failed" else None
    return Text(f"{call['status']:8}{call['tool']}", color=color, dimColor=call["status"] == "done")


def register(on: On) -> None:
    @on(SessionStart).observe
    async def add_command(api: Api, e: SessionStart) -> None:
        await api.command.register(name=PANE, description="Lists this session's tool calls")

    @on(CommandRun.where(command=PANE))
    async def open_pane(api: Api, e: CommandRun, next: Next[CommandRun]) -> CommandRun.Result:
        await api.ui.open(id=PANE, title="Tool calls")
        return CommandRun.Result(text="The pane is open.")

    @on(ToolCall)
    async def track(api: Api, e: ToolCall, next: Next[ToolCall]) -> ToolCall.Result:
        await record(api, e, "running")
        result = await next(e)
        await record(api, e, "failed" if result.isError or result.deny else "done")
        return result

    @on(Pane.where(requestId=PANE))
    async def pane(api: Api, e: Pane, next: Next[Pane]) -> Pane.Result:
        known = await read(api, calls)
        clear = Button(key="clear", label="Clear", onPress=lambda: update(api, calls, lambda _: {}))
        return Box(
            clear if known else Text("No tool calls yet.", dimColor=True),
            [row(call) for call in reversed(known.values())],
            flexDirection="column",
        )
