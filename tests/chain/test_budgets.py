"""Budgets and signals, on a manual clock."""

import asyncio
import math

import pytest

from hooktypes import Budgets, Deny
from tests.chain.rig import Rig, forever, in_a_loop, turns


def hangs(api, e, next):
    return forever()


def says_why(api, e, next):
    return Deny(f"{next.error.kind} {next.error.budget} {next.budget.ms:g}")


@in_a_loop
async def test_a_hook_expires_at_its_budget_and_not_before():
    rig = Rig(budgets=Budgets(hook_ms=50, catch_ms=7)).add(hangs, says_why)
    running = rig.start()
    await rig.advance(49)
    assert not running.done()
    await rig.advance(1)
    assert running.result().deny == "timeout 7 7"


@in_a_loop
async def test_a_handler_has_a_budget_of_its_own():
    rig = Rig().add(lambda api, e, next: 1 / 0, hangs)
    running = rig.start()
    await rig.advance(1000)
    assert running.result().result == "core"
    assert [failure.stage for failure in rig.failures] == ["hook", "catch"]


@in_a_loop
async def test_the_clock_stops_during_next_and_api_calls():
    async def slowly(*_):
        await rig.clock.sleep(60)
        return {"result": "core"}

    async def patient(api, e, next):
        await api.clock.sleep(3000)
        await api.store.get("key")
        await next(e)
        return Deny(f"{next.budget.remaining_ms:g}")

    rig = Rig(api={"store.get": slowly}).add(patient)
    running = rig.start(core=slowly)
    for ms in (3000, 60_000, 60_000):
        await rig.advance(ms)
    assert running.result().deny == "7000"
    assert [round(entry.ms) for entry in rig.trace] == [3000, 60_000]


@in_a_loop
async def test_blocking_code_answers_too_late():
    rig = Rig()
    rig.add(lambda api, e, next: rig.clock.advance(10_001) or Deny("late"))
    assert (await rig.start()).result == "core"
    assert rig.outcomes[0] == "expired"


@in_a_loop
async def test_unmetered_reads_zero_and_infinity():
    rig = Rig(budgets=Budgets(hook_ms=math.inf))
    rig.add(lambda api, e, next: Deny(f"{next.budget.ms} {next.budget.remaining_ms}"))
    assert (await rig.start()).deny == "0 inf"


@in_a_loop
async def test_on_session_end_one_bound_covers_the_whole_chain():
    left = []

    async def takes_a_second(api, e, next):
        left.append(next.budget.remaining_ms)
        await api.clock.sleep(1000)
        return await next(e)

    rig = Rig("session.end").add(takes_a_second).add(takes_a_second)
    running = rig.start({}, core=lambda e: {})
    await rig.advance(1000)
    await rig.advance(500)
    assert running.done()
    assert left == [1500, 500]


@in_a_loop
async def test_a_hook_that_runs_on_after_its_abort_is_reported():
    release = asyncio.Event()

    async def stubborn(api, e, next):
        try:
            await forever()
        except asyncio.CancelledError:
            reasons.append(next.signal.reason)
            await release.wait()

    rig, reasons = Rig().add(stubborn), []
    running = rig.start()
    await rig.advance(10_000)
    assert (running.result().result, reasons) == ("core", ["out of budget"])
    await rig.advance(5000)
    assert [failure.stage for failure in rig.failures] == ["hook", "lingering"]
    release.set()


@in_a_loop
async def test_cancelling_a_dispatch_aborts_every_link():
    aborted = []

    async def listens(api, e, next):
        next.signal.on_abort(lambda: aborted.append(next.signal.reason))
        return await next(e)

    rig = Rig().add(listens, says_why).add(listens).add(listens, says_why)
    running = rig.start(core=lambda e: forever())
    await turns()
    running.cancel()
    with pytest.raises(asyncio.CancelledError):
        await running
    assert (aborted, rig.failures) == (["interrupted"] * 3, [])


@in_a_loop
async def test_the_signal_aborts_when_a_hook_above_settles_first():
    beneath = []

    async def races(api, e, next):
        beneath.append(asyncio.ensure_future(next(e)))
        await turns()
        return Deny("first")

    async def listens(api, e, next):
        await next.signal.wait()
        return Deny(next.signal.reason)

    assert (await Rig().add(races).add(listens).start()).deny == "first"
    assert (await beneath[0]).deny == "a hook above settled"


@in_a_loop
async def test_a_hooks_own_timeout_is_no_interruption():
    async def gives_up(api, e, next):
        try:
            async with asyncio.timeout(0):
                await forever()
        except TimeoutError:
            return Deny(f"aborted: {next.signal.aborted}")

    assert (await Rig().add(gives_up).start()).deny == "aborted: False"
