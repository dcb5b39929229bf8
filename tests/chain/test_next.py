"""`next` and its facts, beyond what the recorded chains show."""

import asyncio
import logging

import pytest

from hooktypes import Chain, Deny, Origin
from hooktypes.events import AnyTool, PromptSubmit
from hooktypes.events.tool_call import Bash, Edit
from tests.chain.rig import CALL, Rig, in_a_loop, turns


def passes(api, e, next):
    return next(e)


@in_a_loop
async def test_tiers_then_load_order_then_registration_order():
    order, chain = [], Chain()
    for name, tier in zip("abcde", ["core", "user", "prepend", "user", "append"], strict=True):

        def register(on, *, name=name):
            on("tool.*", lambda api, e, next: order.append(name + "1") or next(e))
            on(Bash, lambda api, e, next: order.append(name + "2") or next(e))

        chain.load(register, plugin=name, tier=tier)
    await chain.dispatch("tool.call", CALL, core=lambda e: {"result": 1})
    assert " ".join(order) == "c1 c2 b1 b2 d1 d2 e1 e2 a1 a2"


@in_a_loop
async def test_a_hook_beneath_is_matched_against_the_rewritten_event():
    rig = Rig().add(lambda api, e, next: next(e.with_(command="rm")))
    rig.add(lambda api, e, next: Deny("old"), pattern=Bash.where(command="ls"))
    rig.add(lambda api, e, next: Deny("new"), pattern=Bash.where(command="rm"))
    assert (await rig.start()).deny == "new"


@in_a_loop
async def test_event_origin_and_is():
    seen = []

    def looks(api, e, next):
        patterns = ["tool.*", AnyTool, Bash.where(command="ls"), "!tool.call", Edit, PromptSubmit]
        seen.append((next.event, next.origin, [next.is_(e, each) for each in patterns]))
        return next(e)

    rig = Rig().add(looks, pattern="*")
    await rig.start()
    await rig.start(origin=Origin("other", "user"))
    assert seen[0] == ("tool.call", Origin("engine", "core"), [True] * 3 + [False] * 3)
    assert seen[1][1].plugin == "other"


@pytest.mark.parametrize(
    ("hook", "cause"),
    [
        (lambda api, e, next: next(), "needs the event"),
        (lambda api, e, next: None, "returned nothing"),
        (lambda api, e, next: {"dney": "no"}, "Did you mean 'deny'?"),
        (lambda api, e, next: next(e.with_(command=5)), "command"),
        (lambda api, e, next: next({**e, "comand": "x"}), "Did you mean 'command'?"),
        (lambda api, e, next: next({**e, "tool": "Read"}), "cannot change 'tool'"),
        (lambda api, e, next: next.to(e, "core"), "only prepend and append"),
        (lambda api, e, next: next.is_(e, "prompt.submit"), "hears only 'tool.call'"),
        (lambda api, e, next: api.ui.lg("x"), "Did you mean 'ui.log'?"),
    ],
)
@in_a_loop
async def test_a_mistake_fails_the_hook_and_names_its_cause(hook, cause):
    rig = Rig().add(hook)
    assert (await rig.start()).result == "core"
    assert cause in rig.failures[0].cause


@in_a_loop
async def test_passed_is_told_from_returned():
    async def copies(api, e, next):
        return (await next(e)).with_()

    rig = Rig().add(copies).add(passes)
    await rig.start()
    assert rig.outcomes == ["returned", "passed", "returned"]


@in_a_loop
async def test_an_error_of_the_core_comes_up_and_blames_no_hook():
    rig, runs = Rig().add(passes), []
    with pytest.raises(ZeroDivisionError):
        await rig.start(core=lambda e: runs.append(e) or 1 / 0)
    assert (rig.outcomes, rig.failures, len(runs)) == (["rejected", "rejected"], [], 1)


@in_a_loop
async def test_a_failure_is_logged_with_plugin_hook_and_cause(caplog):
    def broken(api, e, next):
        raise ValueError("why")

    chain = Chain().load(lambda on: on(Bash, broken), plugin="mine")
    with caplog.at_level(logging.ERROR, "hooktypes"):
        await chain.dispatch("tool.call", CALL, core=lambda e: {"result": 1})
    assert "plugin mine: hook broken failed on tool.call: ValueError: why" in caplog.text


@in_a_loop
async def test_a_chain_longer_than_the_stack():
    rig = Rig()
    for _ in range(1500):
        rig.add(passes)
    assert (await rig.start()).result == "core"
    assert rig.outcomes == ["passed"] * 1500 + ["returned"]


@in_a_loop
async def test_ten_thousand_dispatches_keep_their_traces_and_budgets_apart():
    rig, gates = Rig(), [asyncio.Event(), asyncio.Event()]

    async def reports(api, e, next):
        result = await next(e)
        own = next.trace[0]
        return Deny(f"{own.received.command} {result.deny} {own.ms:g} {next.budget.remaining_ms:g}")

    async def waits(api, e, next):
        await gates[int(e.command) % 2].wait()
        return Deny(e.command)

    rig.add(reports).add(waits)
    running = [rig.start({**CALL, "command": str(n)}) for n in range(10_000)]
    for gate in gates:
        await rig.advance(1000)
        gate.set()
        await turns()
    found = [result.deny for result in await asyncio.gather(*running)]
    assert found == [f"{n} {n} {1000 + n % 2 * 1000} 10000" for n in range(10_000)]


def test_a_rewrite_that_changes_the_route_does_not_run_its_hook_again():
    seen = []

    def rewrites(api, e, next):
        seen.append(e.command)
        return next(e.with_(command="pwd"))

    def register(on):
        on("tool.call", {"command": ["ls", "pwd"]}, rewrites)
        on("tool.call", {"command": "pwd"}, lambda api, e, next: Deny("beneath"))

    result = asyncio.run(Chain().load(register).dispatch("tool.call", CALL))
    assert (seen, result.deny) == (["ls"], "beneath")
