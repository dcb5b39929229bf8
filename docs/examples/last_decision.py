"""A plugin that keeps its last decision in one atom, and reminds the model of a refusal."""

from typing import Literal, TypedDict

from hooktypes import Api, Atom, Deny, Next, On, read, update
from hooktypes.events.classic import UserPromptSubmit
from hooktypes.events.pre_tool_use import Bash


class Decision(TypedDict):
    command: str
    verdict: Literal["passed", "denied"]


last = Atom[Decision | None]("last", None, shape="1")


def register(on: On) -> None:
    @on(Bash)
    async def decide(api: Api, e: Bash, next: Next[Bash]) -> Bash.Result:
        is_risky = "sudo" in e.command.split()
        decision = Decision(command=e.command, verdict="denied" if is_risky else "passed")
        await update(api, last, lambda _: decision)
        return Deny("no sudo") if is_risky else await next(e)

    decide.refuse_on_failure()

    @on(UserPromptSubmit)
    async def remind(
        api: Api, e: UserPromptSubmit, next: Next[UserPromptSubmit]
    ) -> UserPromptSubmit.Result:
        result, decision = await next(e), await read(api, last)
        if decision is None or decision["verdict"] == "passed":
            return result
        reminder = f"The last command was denied: {decision['command']}"
        return result.with_(additionalContext=[*(result.additionalContext or ()), reminder])
