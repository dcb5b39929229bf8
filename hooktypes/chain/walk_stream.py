"""Walks a streaming event down the local chain, and its chunks back up."""

from __future__ import annotations

from contextlib import aclosing, suppress

from hooktypes.chain.failure_policy import refusal_answer
from hooktypes.chain.invoke_stream import invoke_stream
from hooktypes.chain.link import HookFailed, Link
from hooktypes.chain.stream import Chunks, Done, OpenStream
from hooktypes.chain.walk import Replay, Walk
from hooktypes.events.classes import Event
from hooktypes.events.records import wrap
from hooktypes.events.results import core_result


class StreamWalk(Walk):
    """A stop on the way of a streaming event."""

    def stream(self, caller: Link | None, e: Event, tier: str | None = None, /) -> OpenStream:
        stream = OpenStream(self.descend(caller, e, tier).counted_chunks(caller))
        self.opened = (*(each for each in self.opened if not each.ended.is_set()), stream)
        return stream

    async def counted_chunks(self, caller: Link | None) -> Chunks:
        source = self._hook_chunks(self.link) if self.link else self._core_chunks()
        self.chunks = 0
        try:
            async with aclosing(source):
                async for item in source:
                    if type(item) is Done:
                        self.returned = item.result
                        break
                    self.chunks += 1
                    yield item
        except BaseException as error:
            self.reject(caller, error)
            raise
        finally:
            for stream in self.opened:
                await stream.aclose()
            self.settle()
        yield Done(self.returned)

    async def _core_chunks(self) -> Chunks:
        plan, started = self.dispatch.plan, self.dispatch.clock.now()
        async with aclosing(self.core(self.e)) as source:
            async for item in source:
                if type(item) is Done:
                    self.outcome = "returned"
                    self.core_seconds = self.dispatch.clock.now() - started
                    yield Done(core_result(self.e.Result, item.result))
                yield wrap(item, plan.chunk, plan.catalog)
        raise TypeError(f"the core of {plan.name} must end with `yield Done(result)`")

    async def _hook_chunks(self, link: Link) -> Chunks:
        """As in a plain walk. The reader stops at the first `Done`, so later parts do not run."""
        try:
            async with aclosing(invoke_stream(link)) as items:
                async for item in items:
                    yield item
            return
        except HookFailed as failed:
            failure, summary = failed.failure, failed.summary
        replay = Replay(self)
        self.outcome = "caught"
        handler = link.for_handler(failure, bool(self.opened), replay)
        if link.hook.catch is not None:
            with suppress(HookFailed):
                async with aclosing(invoke_stream(handler)) as items:
                    async for item in items:
                        yield item
        if (refusal := await refusal_answer(handler, summary)) is not None:
            yield Done(refusal)
        self.skip_hook(link)
        stream = replay.stream(link.above, self.e)
        async for chunk in stream:
            yield chunk
        yield Done(await stream)
