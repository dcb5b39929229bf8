"""A guard that keeps its last decision in an atom, and a band above the prompt that shows it."""

from typing import Literal, TypedDict

from hooktypes import Api, Atom, Deny, Next, On, Runs, read, update
from hooktypes.events.pre_tool_use import Bash
from hooktypes.events.ui_render import AbovePrompt
from hooktypes.ui import Box, Button, Text


class Decision(TypedDict):
    command: str
    verdict: Literal["passed", "denied"]


FORCE_PUSH = Bash.where(command=Runs("git push -f|--force"))

last = Atom[Decision | None]("last", None, shape="1")
is_hidden = Atom[bool]("isHidden", False)


def register(on: On) -> None:
    @on(Bash).guard
    async def decide(api: Api, e: Bash) -> Deny | None:
        is_denied = FORCE_PUSH.matches(e)
        # The engine draws no control characters, and the band has one row.
        command = "".join(c if c.isprintable() else " " for c in e.command[:200])
        decision = Decision(command=command, verdict="denied" if is_denied else "passed")
        await update(api, last, lambda _: decision)
        await update(api, is_hidden, lambda was_hidden: was_hidden and not is_denied)
        return Deny("no force pushes") if is_denied else None

    @on(AbovePrompt)
    async def band(api: Api, e: AbovePrompt, next: Next[AbovePrompt]) -> AbovePrompt.Result:
        decision = await read(api, last)
        if decision is None or e.props.hasSurvey or await read(api, is_hidden):
            return await next(e)
        color = "error" if decision["verdict"] == "denied" else "success"
        return Box(
            Text(decision["verdict"], color=color, bold=True),
            Text(decision["command"], dimColor=True, wrap="truncate-end"),
            Button(
                key="hide", label="Hide", onPress=lambda: update(api, is_hidden, lambda _: True)
            ),
            gap="sm",
        )
