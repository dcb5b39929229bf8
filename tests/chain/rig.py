"""A chain of one plugin for each hook, on a manual clock, beneath a hook that keeps the trace."""

import asyncio
import functools

from hooktypes import Chain
from hooktypes.testing import ManualClock

CALL = {"tool": "Bash", "tool_use_id": "toolu_1", "command": "ls"}


def in_a_loop(test):
    """Runs an async test, which must leave no task behind."""

    @functools.wraps(test)
    def run(*arguments, **fixtures):
        async def main():
            await asyncio.wait_for(test(*arguments, **fixtures), 120)
            await turns()
            assert asyncio.all_tasks() == {asyncio.current_task()}

        asyncio.run(main())

    return run


async def turns():
    """Lets every task reach its next wait."""
    for _ in range(20):
        await asyncio.sleep(0)


def forever():
    return asyncio.Event().wait()


class Rig:
    def __init__(self, event="tool.call", **settings):
        self.event, self.clock, self.failures, self.trace = event, ManualClock(), [], ()
        self.chain = Chain(clock=self.clock, on_failure=self.failures.append, **settings)

        async def top(api, e, next):
            try:
                return await next(e)
            finally:
                self.trace = next.trace

        self.chain.load(lambda on: on("*", top), plugin="top", tier="prepend")

    def add(self, hook, catch=None, tier="user", pattern=None):
        def register(on):
            registration = on(pattern or self.event, hook)
            return catch and registration.catch(catch)

        self.chain.load(register, plugin=hook.__name__, tier=tier)
        return self

    def start(self, e=CALL, core=lambda e: {"result": "core"}, **settings):
        return asyncio.ensure_future(self.chain.dispatch(self.event, e, core=core, **settings))

    async def advance(self, ms):
        await turns()
        self.clock.advance(ms)
        await turns()

    @property
    def outcomes(self):
        return [entry.outcome for entry in self.trace]
