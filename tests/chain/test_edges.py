"""Hooks that outlive their turn, leave work running, or are cut off at an awkward moment."""

import asyncio
import gc
import sys

import pytest

from hooktypes import Chain, Deny, Done
from hooktypes.events.tool_call import Bash
from tests.chain.rig import CALL, Rig, forever, in_a_loop, turns


def replays(api, e, next):
    return next(e)


@in_a_loop
async def test_passing_a_result_on_too_late_is_an_overrun():
    async def dawdles(api, e, next):
        result = await next(e)
        rig.clock.advance(10_001)
        return result

    rig = Rig().add(dawdles)
    await rig.start()
    assert rig.outcomes[0] == "expired"


@in_a_loop
async def test_a_call_that_is_still_out_costs_the_hook_nothing():
    async def leaves_a_call(api, e, next):
        result = await next(e)
        left.append(asyncio.ensure_future(api.store.get("key")))
        await turns()
        rig.clock.advance(5000)
        return result

    left = []
    rig = Rig(api={"store.get": lambda key: forever()}).add(leaves_a_call)
    await rig.start()
    left[0].cancel()
    assert (rig.outcomes[0], rig.trace[0].ms) == ("passed", 0)


@in_a_loop
async def test_next_is_refused_once_its_hook_has_ended():
    kept, runs = [], []
    rig = Rig().add(lambda api, e, next: kept.append((next, e)) or Deny("no"))
    await rig.start(core=runs.append)
    [(next, e)] = kept
    with pytest.raises(RuntimeError, match="after its hook had ended"):
        await next(e)
    assert runs == []


@in_a_loop
async def test_a_handler_runs_afresh_what_its_hook_had_cancelled():
    async def gives_up(api, e, next):
        async with asyncio.timeout(0):
            await next(e)

    answers = [forever, lambda: {"result": "second"}]
    rig = Rig().add(gives_up, replays)
    assert (await rig.start(core=lambda e: answers.pop(0)())).result == "second"


@in_a_loop
async def test_a_handler_waits_for_what_its_hook_had_started():
    async def starts_and_fails(api, e, next):
        started.append(asyncio.ensure_future(next(e)))
        await turns()
        raise ValueError

    async def core(e):
        await gate.wait()
        return {"result": "core"}

    gate, started = asyncio.Event(), []
    rig = Rig().add(starts_and_fails, lambda api, e, next: Deny(str(len(next.trace))))
    running = rig.start(core=core)
    await turns()
    await turns()
    assert not running.done()
    gate.set()
    assert (await running).deny == "1"


@in_a_loop
async def test_a_hook_cannot_swallow_the_cancellation_of_its_dispatch():
    async def swallows(api, e, next):
        try:
            await forever()
        except asyncio.CancelledError:
            return Deny("swallowed")

    running = Rig().add(swallows).start()
    await turns()
    running.cancel()
    with pytest.raises(asyncio.CancelledError):
        await running


@in_a_loop
async def test_closing_a_dispatch_closes_its_hook_and_blames_nobody():
    async def waits(api, e, next):
        try:
            await forever()
        finally:
            closed.append(True)

    closed, failures, kept = [], [], []

    def hook(api, e, next):
        kept.append(waits(api, e, next))
        return kept[0]

    chain = Chain(on_failure=failures.append).load(lambda on: on(Bash, hook))
    dispatch = chain.dispatch("tool.call", CALL)
    dispatch.send(None)
    dispatch.close()
    assert (closed, failures) == ([True], [])


@in_a_loop
async def test_a_cancellation_that_crosses_a_wake_up_still_reaches_the_hook():
    async def waits(api, e, next):
        try:
            await woken
        except asyncio.CancelledError:
            heard.append(True)
            raise
        await forever()

    woken, heard = asyncio.get_running_loop().create_future(), []
    running = Rig().add(waits).start()
    await turns()
    woken.set_result(None)
    running.cancel()
    await turns()
    assert (heard, running.cancelled()) == ([True], True)


@in_a_loop
async def test_an_expired_hook_can_use_neither_api_nor_its_stream():
    async def runs_on(api, e, next):
        stream = next(e)
        try:
            await forever()
        except asyncio.CancelledError:
            for late in (lambda: api.clock.now(), lambda: anext(stream)):
                try:
                    await late()
                except RuntimeError as error:
                    errors.append(str(error))
        yield

    rig, errors = Rig("process.spawn").add(runs_on), []
    running = rig.start({"argv": ["ls"]}, core=child)
    await rig.advance(10_000)
    await running
    assert ["had expired" in error for error in errors] == [True, True]


async def child(e):
    for _ in range(3):
        yield {"stream": "stdout", "text": "x"}
    yield Done({"value": {"code": 0, "signal": None}})


@in_a_loop
async def test_on_a_spawned_process_each_chunk_has_a_whole_budget():
    async def slow(api, e, next):
        async for chunk in next(e):
            rig.clock.advance(6000)
            yield chunk

    rig = Rig("process.spawn").add(slow)
    await rig.start({"argv": ["ls"]}, core=child)
    assert rig.failures == []


@in_a_loop
async def test_a_hook_that_starts_after_an_abort_above_hears_of_it():
    async def races(api, e, next):
        calls.append(asyncio.ensure_future(next(e)))
        await turns()
        return Deny("first")

    async def waits_for_abort(api, e, next):
        await next.signal.wait()
        return await next(e)

    async def listens(api, e, next):
        await next.signal.wait()
        return Deny(next.signal.reason)

    calls = []
    await Rig().add(races).add(waits_for_abort).add(listens).start()
    await turns()
    assert calls[0].result().deny == "a hook above settled"


@in_a_loop
async def test_a_guard_that_fails_after_a_real_action_lets_its_result_stand():
    async def fails_late(api, e, next):
        await next(e)
        raise ValueError

    def register(on):
        for event in ("tool.call", "classic.PreToolUse"):
            on(event, fails_late).refuse_on_failure("refused")

    chain = Chain(on_failure=lambda failure: None).load(register)
    done = await chain.dispatch("tool.call", CALL, core=lambda e: {"result": "ran"})
    assert done == {"result": "ran"}
    assert (await chain.dispatch("classic.PreToolUse", CALL)).deny == "refused"


@in_a_loop
async def test_memory_does_not_grow_with_the_names_of_tools():
    chain, blocks = Chain().load(lambda on: on("tool.call", replays)), []
    for number in range(15_000):
        await chain.dispatch("tool.call", {"tool": f"T{number}"}, core=lambda e: {"result": 1})
        if number in (5000, 14_999):
            gc.collect()
            blocks.append(sys.getallocatedblocks())
    assert blocks[1] - blocks[0] < 1000
