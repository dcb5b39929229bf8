"""An audit hook on a glob: one line for each classic event, with what the hooks beneath decided."""

import json

from hooktypes import Api, Next, On, to_wire
from hooktypes.events import AnyClassic
from hooktypes.events.pre_tool_use import Bash


def register(on: On) -> None:
    @on(AnyClassic)
    async def audit(api: Api, e: AnyClassic, next: Next[AnyClassic]) -> AnyClassic.Result:
        result = await next(e)
        line = {"event": next.event, "result": to_wire(result)}
        if next.is_(e, Bash):
            line["command"] = e.command
        api.ui.log(json.dumps(line))
        return result
