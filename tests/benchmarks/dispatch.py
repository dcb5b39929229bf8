"""The cost of a dispatch: against pluggy, and as hooks that do not match pile up."""

import asyncio

import pluggy

from hooktypes import Chain
from tests.benchmarks.timing import medians

CALLS = 1000
EVENT = {"tool": "Bash", "tool_use_id": "toolu_1", "command": "command 0"}


async def passes(api, e, next):
    return await next(e)


async def core(e):
    return {"result": "ok"}


def dispatches(loop, matchers):
    chain = Chain()
    for number, matcher in enumerate(matchers):
        chain.load(
            lambda on, matcher=matcher: on("tool.call", matcher, passes), plugin=f"p{number}"
        )

    async def many():
        for _ in range(CALLS):
            result = await chain.dispatch("tool.call", EVENT, core=core)
        assert result == {"result": "ok"}

    return lambda: loop.run_until_complete(many())


def pluggy_calls():
    spec, implementation = pluggy.HookspecMarker("bench"), pluggy.HookimplMarker("bench")

    class Spec:
        @spec(firstresult=True)
        def call(self, e): ...

    class Core:
        @implementation
        def call(self, e):
            return {"result": "ok"}

    class Wrapper:
        @implementation(wrapper=True)
        def call(self, e):
            return (yield)

    manager = pluggy.PluginManager("bench")
    manager.add_hookspecs(Spec)
    for plugin in (Core(), *(Wrapper() for _ in range(5))):
        manager.register(plugin)

    def many():
        for _ in range(CALLS):
            result = manager.hook.call(e=EVENT)
        assert result == {"result": "ok"}

    return many


def rows():
    loop = asyncio.new_event_loop()
    commands = [{"tool": "Bash", "command": f"command {number}"} for number in range(1000)]
    contenders = {
        "five": dispatches(loop, [{}] * 5),
        "pluggy": pluggy_calls(),
        "ten": dispatches(loop, commands[:10]),
        "thousand": dispatches(loop, commands),
    }
    time = medians(contenders, 61)
    loop.close()
    yield (
        "five pass-through hooks: time over pluggy's five wrappers",
        time["five"] / time["pluggy"],
        "at most 2",
    )
    yield (
        "one of 1,000 hooks matches: time over one of 10",
        time["thousand"] / time["ten"],
        "at most 2",
    )
