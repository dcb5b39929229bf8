"""What `asgi_app` and the SDK share: many dispatches in one process, and files that outlive it."""

import asyncio
import json
import threading
import time

import pytest
import trio

from hooktypes import Atom, Chain, Deny, update
from hooktypes.events.pre_tool_use import Bash, Read
from hooktypes.hosts import SdkRegistry, asgi_app, sdk_hooks
from hooktypes.hosts.watchdog import Watchdog
from tests.workspace import call, denial


def callback_of(register, **settings):
    [callback] = sdk_hooks(register, **settings)["PreToolUse"][0].hooks
    return lambda payload: callback(payload, None, None)


async def in_a_task(work):
    async def task():
        work()

    await asyncio.create_task(task())


@pytest.mark.parametrize(
    "block", [lambda: time.sleep(60), lambda: in_a_task(lambda: time.sleep(60))]
)
def test_a_hook_that_blocks_the_loop_fails_alone(block):
    async def waits(e):
        await gate.wait()

    def register(on):
        on(Bash).with_budget(1000).guard(waits)
        on(Read).with_budget(1500)(lambda api, e, next: block()).refuse_on_failure("blocked")

    async def main():
        answer = callback_of(register)
        waiting = [asyncio.ensure_future(answer(call(command="ls"))) for _ in range(100)]
        await asyncio.sleep(0)
        blocked = await answer(call("Read", file_path="/a"))
        gate.set()
        return blocked, await asyncio.gather(*waiting)

    gate = asyncio.Event()
    blocked, others = asyncio.run(main())
    assert (denial(blocked), others) == ("blocked", [{}] * 100)


def test_a_sync_short_form_holds_nobody_up():
    def register(on):
        on(Read).guard(lambda e: Deny(str(released.wait(5))))
        on(Bash).observe(lambda e: released.set())

    async def main():
        answer = callback_of(register)
        return await asyncio.gather(answer(call("Read", file_path="/a")), answer(call(command="x")))

    released = threading.Event()
    assert denial(asyncio.run(main())[0]) == "True"


async def waits_and_denies(e):
    await asyncio.sleep(0.001)
    return Deny("no")


def test_under_trio():
    def register(on):
        on(Bash).guard(waits_and_denies)

    async def over_asgi():
        sent = []

        async def receive():
            return {"type": "http.request", "body": json.dumps(call()).encode()}

        async def send(message):
            sent.append(message)

        await asgi_app(register)({"type": "http", "method": "POST", "headers": []}, receive, send)
        return json.loads(sent[-1]["body"])

    assert denial(trio.run(callback_of(register), call())) == "no"
    assert denial(trio.run(SdkRegistry(sdk_hooks(register)).run, "hook_0", call())) == "no"
    assert denial(trio.run(over_asgi)) == "no"


def test_atoms_in_a_file_outlive_the_host(tmp_path):
    count = Atom[int]("count", 0)

    async def counts(api, e):
        return Deny(str(await update(api, count, lambda n: n + 1)))

    def restarted():
        return callback_of(lambda on: on(Bash).guard(counts), state_file=tmp_path / "state")

    assert [denial(asyncio.run(restarted()(call()))) for _ in range(3)] == ["1", "2", "3"]


def test_nothing_waits_for_a_background_hook():
    async def main():
        gate, done = asyncio.Event(), asyncio.Event()

        async def later(e):
            await gate.wait()
            done.set()

        assert await callback_of(lambda on: on(Bash).background(later))(call()) == {}
        gate.set()
        await asyncio.wait_for(done.wait(), 30)

    asyncio.run(main())


def test_a_long_budget_sets_the_sdks_timeout():
    hooks = sdk_hooks(lambda on: on("classic.Stop").with_budget(300_000).observe(print))
    assert 300 < hooks["Stop"][0].timeout < 330


def test_the_alarm_spares_a_call_that_the_chain_is_making():
    finished = threading.Event()
    chain = Chain(api={"ui.log": finished.wait}, on_failure=lambda failure: None)
    chain.load(lambda on: on(Bash).with_budget(10).guard(lambda api, e: api.ui.log(60)))
    top = chain.start("classic.PreToolUse", {"tool": "Bash"})
    top.dispatch.monitor = Watchdog()
    threading.Timer(0.3, finished.set).start()
    assert "timed out" in asyncio.run(top.call(None, top.e)).deny
    assert finished.is_set()
