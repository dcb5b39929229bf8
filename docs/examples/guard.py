import re

from hooktypes import Api, Deny, Next, On
from hooktypes.events.pre_tool_use import Bash


def register(on: On) -> None:
    @on(Bash.where(command=re.compile(r"\bgit\s+push\b")))
    async def guard(api: Api, e: Bash, next: Next[Bash]) -> Bash.Result:
        if "--force" in e.command:
            return Deny("no force pushes")
        return await next(e.with_(command=e.command + " --dry-run"))

    guard.refuse_on_failure()
