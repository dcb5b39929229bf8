"""A plugin that keeps its last decision in one atom, and reminds the model of a refusal."""

from typing import Literal, TypedDict

from hooktypes import Api, Atom, Deny, On, Runs, read, update
from hooktypes.events.classic import UserPromptSubmit
from hooktypes.events.pre_tool_use import Bash

RISKY = Bash.where(command=Runs("sudo"))


class Decision(TypedDict):
    command: str
    verdict: Literal["passed", "denied"]


last = Atom[Decision | None]("last", None, shape="1")


def register(on: On) -> None:
    @on(Bash).guard
    async def decide(api: Api, e: Bash) -> Deny | None:
        is_risky = RISKY.matches(e)
        decision = Decision(command=e.command, verdict="denied" if is_risky else "passed")
        await update(api, last, lambda _: decision)
        return Deny("no sudo") if is_risky else None

    @on(UserPromptSubmit).observe
    async def remind(api: Api, e: UserPromptSubmit) -> UserPromptSubmit.Result | None:
        decision = await read(api, last)
        if decision is None or decision["verdict"] == "passed":
            return None
        reminder = f"The last command was denied: {decision['command']}"
        return UserPromptSubmit.Result(additionalContext=[reminder])
