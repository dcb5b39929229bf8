from hooktypes import Deny
from hooktypes.events.pre_tool_use import Bash


def register(on, options):
    @on(Bash.where(command="echo forbidden"))
    async def guard(api, e, next):
        return Deny(options["reason"])

    guard.refuse_on_failure()
