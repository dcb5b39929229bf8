from hooktypes import Atom, Deny, update
from hooktypes.events.pre_tool_use import Bash

calls = Atom[int]("calls", 0)
commands = Atom[list[str]]("commands", [], shape="2")


def register(on):
    @on(Bash)
    async def count(api, e, next):
        number = await update(api, calls, lambda before: before + 1)
        seen = await update(api, commands, lambda before: [*before, e.command])
        return Deny(f"{number}: {', '.join(seen)}")
