"""Streaming hooks in process."""

import asyncio
import math
import sys

import pytest

from hooktypes import Budgets, Chain, Done
from hooktypes.events import TurnStep
from hooktypes.events.shapes import TurnStepTextChunk
from hooktypes.testing import event
from tests.chain.rig import Rig, forever, in_a_loop, turns

STEP = event(TurnStep)
RESULT = {
    **{"turnId": "t", "index": 0, "answer": "core"},
    **{"toolUses": [], "stopReason": "end_turn", "usage": None},
}


class Streams(Rig):
    def __init__(self):
        super().__init__("turn.step")
        self.opened = self.closed = 0

    async def core(self, e):
        self.opened += 1
        try:
            for text in "abc":
                yield {"kind": "text", "index": 0, "text": text}
            yield Done(RESULT)
        finally:
            self.closed += 1

    def open(self):
        return self.chain.stream("turn.step", STEP, core=self.core)

    async def read(self):
        stream = self.open()
        text = "".join([chunk.text async for chunk in stream])
        return text, (await stream.result).answer


async def forwards(api, e, next):
    async for chunk in next(e):
        yield chunk


async def shouts(api, e, next):
    stream = next(e)
    async for chunk in stream:
        yield chunk.with_(text=chunk.text.upper())
    yield TurnStepTextChunk(index=0, text="!")
    yield Done((await stream.result).with_(answer="loud"))


async def fails_after_one(api, e, next):
    async for chunk in next(e):
        yield chunk.with_(text="1")
        raise ValueError("broken")


@in_a_loop
async def test_chunks_and_results_are_changed_and_counted():
    rig = Streams().add(forwards).add(shouts)
    assert await rig.read() == ("ABC!", "loud")
    assert [(each.outcome, each.chunks) for each in rig.trace] == [
        ("passed", 4),
        ("returned", 4),
        ("returned", 3),
    ]


@in_a_loop
async def test_each_next_opens_a_fresh_stream():
    async def twice(api, e, next):
        for _ in range(2):
            async for chunk in next(e):
                yield chunk

    assert await Streams().add(twice).read() == ("abcabc", "core")


@in_a_loop
async def test_after_a_failure_the_rest_comes_from_beneath():
    rig = Streams().add(fails_after_one)
    assert await rig.read() == ("1bc", "core")
    assert (rig.outcomes[0], rig.opened) == ("kept", 1)


@in_a_loop
async def test_a_handler_continues_the_stream():
    rig = Streams().add(fails_after_one, shouts)
    assert await rig.read() == ("1BC!", "loud")
    assert (rig.outcomes[0], rig.opened) == ("caught", 1)


@pytest.mark.parametrize("wrong", ["text", {"kind": "text"}, Done(5)])
@in_a_loop
async def test_a_wrong_chunk_or_result_fails_the_hook(wrong):
    async def misyields(api, e, next):
        yield wrong

    rig = Streams().add(misyields)
    assert await rig.read() == ("abc", "core")
    assert rig.outcomes[0] == "skipped"


@in_a_loop
async def test_closing_early_reaches_the_core_and_fails_the_result():
    signals = []

    async def listens(api, e, next):
        signals.append(next.signal)
        async for chunk in next(e):
            yield chunk

    rig = Streams().add(listens, shouts)
    stream = rig.open()
    await anext(stream)
    await stream.aclose()
    assert (rig.closed, signals[0].aborted, rig.failures) == (1, True, [])
    with pytest.raises(RuntimeError, match="closed before its end"):
        await stream.result


@in_a_loop
async def test_time_at_a_yield_is_free():
    rig = Streams().add(forwards)
    async for _ in rig.open():
        await rig.advance(60_000)
    assert rig.failures == []


@in_a_loop
async def test_a_hook_that_hangs_in_mid_stream_expires():
    async def stalls(api, e, next):
        async for chunk in next(e):
            yield chunk.with_(text="1")
            await forever()

    rig = Streams().add(stalls)
    reading = asyncio.ensure_future(rig.read())
    await turns()
    await rig.advance(10_000)
    assert await reading == ("1bc", "core")
    assert rig.outcomes[0] == "expired"


@in_a_loop
async def test_next_to_passes_a_streaming_hook():
    async def skips(api, e, next):
        async for chunk in next.to(e, "core"):
            yield chunk

    rig = Streams().add(skips, tier="prepend").add(shouts)
    assert await rig.read() == ("abc", "core")
    assert rig.trace[1].reason == "bypassed by skips"


@in_a_loop
async def test_a_spawned_process_streams_and_dispatch_drains_it():
    async def child(e):
        yield {"stream": "stdout", "text": e.argv[0]}
        yield Done({"value": {"code": 0, "signal": None}})

    rig = Rig("process.spawn").add(forwards)
    assert (await rig.start({"argv": ["ls"]}, core=child)).value.code == 0
    assert rig.trace[0].chunks == 1


@in_a_loop
async def test_memory_is_flat_over_a_million_chunks():
    async def core(e):
        for _ in range(1_000_000):
            yield {"kind": "text", "index": 0, "text": "x"}
        yield Done(RESULT)

    chain, count, blocks = Chain(budgets=Budgets(hook_ms=math.inf)), 0, []
    chain.load(lambda on: on(TurnStep, forwards))
    async for _ in chain.stream("turn.step", STEP, core=core):
        count += 1
        if count % 100_000 == 0:
            blocks.append(sys.getallocatedblocks())
    assert count == 1_000_000
    assert max(blocks) - blocks[0] < 1000
