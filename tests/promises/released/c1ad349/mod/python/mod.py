import re

from hooktypes import Atom, Deny, RegExp, read, update
from hooktypes.events import SessionEnd, pre_tool_use
from hooktypes.events.tool_call import Bash

calls = Atom[int]("calls", 0)


def register(on):
    @on(pre_tool_use.Bash.where(command=re.compile(r"\bforbidden\b")))
    async def guard(api, e, next):
        return Deny(f"not in {e.cwd}")

    guard.refuse_on_failure()

    @on(Bash.where(command=["echo count", RegExp("^echo COUNT", "i")]))
    async def count(api, e, next):
        number = await update(api, calls, lambda before: before + 1)
        return await next(e.with_(command=f"echo {number} {await api.env.get('WORD')}"))

    @on(Bash.where(command="echo caught"))
    async def caught(api, e, next):
        raise ValueError("broken")

    caught.catch(lambda api, e, next: Deny(f"caught {next.error.kind}"))

    @on(Bash.where(command="echo fails"))
    async def fails(api, e, next):
        raise ValueError("broken")

    fails.refuse_on_failure("it failed")

    @on("turn.step").stream
    async def shout(api, e, next):
        async for chunk in next(e):
            yield chunk.with_(text=chunk.text.upper()) if chunk.kind == "text" else chunk

    @on(SessionEnd)
    async def end(api, e, next):
        await api.fs.write("total", str(await read(api, calls)))
        return await next(e)
