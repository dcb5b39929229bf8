"""The cost of a dispatch as hooks pile up."""

import asyncio

from hooktypes import Chain
from tests.benchmarks.timing import medians

EVENT = {"tool": "Bash", "tool_use_id": "toolu_1", "command": "command 0"}


async def passes(api, e, next):
    return await next(e)


async def core(e):
    return {"result": "ok"}


def dispatches(loop, matchers, calls=1000):
    chain = Chain()
    for number, matcher in enumerate(matchers):
        chain.load(
            lambda on, matcher=matcher: on("tool.call", matcher, passes), plugin=f"p{number}"
        )

    async def many():
        for _ in range(calls):
            result = await chain.dispatch("tool.call", EVENT, core=core)
        assert result == {"result": "ok"}

    return lambda: loop.run_until_complete(many())


def rows():
    loop = asyncio.new_event_loop()
    commands = [{"tool": "Bash", "command": f"command {number}"} for number in range(1000)]
    contenders = {
        "ten pass": dispatches(loop, [{}] * 10, 100),
        "thousand pass": dispatches(loop, [{}] * 1000, 1),
        "ten": dispatches(loop, commands[:10]),
        "thousand": dispatches(loop, commands),
    }
    time = medians(contenders, 61)
    loop.close()
    yield (
        "1,000 hooks that all run: time for each, over each of 10",
        time["thousand pass"] / time["ten pass"],
        "",
    )
    yield (
        "one of 1,000 hooks matches: time over one of 10",
        time["thousand"] / time["ten"],
        "at most 2",
    )
