import asyncio

import pytest

from hooktypes import Chain, Deny
from hooktypes.testing import ManualClock
from tests.conformance import rows


def hook_for(kind, name, clock):
    async def hook(api, e, next):
        action = kind.removesuffix("-after-next")
        if action != kind:
            await next(e.with_(path=e.path + name))
        match action:
            case "pass":
                return await next(e)
            case "rewrite":
                return await next(e.with_(path=e.path + name))
            case "wrap":
                return Deny(f"{name}({(await next(e)).deny})")
            case "answer":
                return Deny(name)
            case "caught-answer":
                return Deny(f"{name}:{next.error.kind}:{str(next.called).lower()}")
            case "twice" | "replay":
                first, second = "12" if action == "twice" else "!?"
                await next(e.with_(path=e.path + first))
                return await next(e.with_(path=e.path + second))
            case "throw":
                raise RuntimeError(name)
            case "misreturn":
                return 5
            case "hang":
                asyncio.get_running_loop().call_soon(clock.advance, next.budget.remaining_ms)
                await asyncio.Event().wait()
            case "to-append" | "to-builtin":
                return await next.to(e, action.removeprefix("to-"))

    return hook


def reported(entry):
    found = {"index": entry.index, "plugin": entry.plugin, "tier": entry.tier}
    found["outcome"] = "returned" if entry.outcome == "passed" else entry.outcome
    found |= {"reason": entry.reason, "received": entry.received.path}
    found["returned"] = entry.returned and entry.returned.deny
    return {key: value for key, value in found.items() if value is not None}


@pytest.mark.parametrize("row", rows("chains"))
def test_recorded_chain(row):
    clock, trace, core_saw = ManualClock(), [], []
    chain = Chain(clock=clock, on_failure=lambda failure: None)

    async def top(api, e, next):
        result = await next(e)
        trace.extend(next.trace)
        return result

    async def core(e):
        core_saw.append(e.path)
        return {"deny": "core:" + e.path}

    chain.load(lambda on: on("tool.call", top), plugin="top", tier="prepend")
    for link in row["links"]:

        def register(on, *, link=link):
            registration = on("tool.call", hook_for(link["hook"], link["plugin"], clock))
            if catch := link.get("catch"):
                kind = "caught-answer" if catch == "answer" else catch
                registration.catch(hook_for(kind, link["plugin"], clock))

        chain.load(register, plugin=link["plugin"], tier=link["tier"])

    result = asyncio.run(chain.dispatch("tool.call", {"tool": "mcp__p__t", "path": ""}, core=core))
    assert result.deny == row["result"]
    assert [reported(entry) for entry in trace] == row["trace"]
    assert core_saw == row["core_saw"]
