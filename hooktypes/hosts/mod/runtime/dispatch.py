"""Runs one hook, or its catch handler, for one dispatch of the engine's."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import aclosing
from functools import partial
from typing import TYPE_CHECKING

from hooktypes.chain.answers import refusal_on_failure
from hooktypes.chain.invoke import invoke
from hooktypes.chain.invoke_stream import invoke_stream
from hooktypes.chain.link import HookFailed
from hooktypes.chain.signal import INTERRUPTED
from hooktypes.chain.stream import Done
from hooktypes.chain.values import Failure, HookFailure, Origin
from hooktypes.events.classes import make_event
from hooktypes.events.delivery import check_mod_result, check_rewrite, delivered
from hooktypes.events.frozen import data_of, to_wire
from hooktypes.hosts.mod.runtime.channel import EngineError
from hooktypes.hosts.mod.runtime.downstream import EngineDownstream
from hooktypes.matching.values import Unchecked

if TYPE_CHECKING:
    from hooktypes.chain.chain import Chain
    from hooktypes.chain.hook import Hook
    from hooktypes.chain.link import Link
    from hooktypes.events.results import Result
    from hooktypes.hosts.mod.runtime.channel import Channel, Message


class Dispatch:
    def __init__(self, channel: Channel, chain: Chain, calls: list[str], order: Message) -> None:
        self._channel, self._chain, self._order = channel, chain, order
        self._id: int = order["id"]
        self._calls = {name: self._caller(name) for name in calls}
        self._link: Link | None = None
        self._is_aborted = False
        self._wants_more = asyncio.Event()
        self._failures: list[Failure] = []

    def _caller(self, name: str) -> Callable[..., object]:
        signatures = self._chain.catalog.entry(f"api/{name}")
        return partial(self._call if signatures[0]["awaited"] else self._tell, name)

    async def _call(self, name: str, *args: object) -> object:
        return (await self._channel.ask(self._id, "call", name=name, args=args)).get("value")

    def _tell(self, name: str, *args: object) -> None:
        self._channel.send(self._id, ask="call", name=name, args=args)

    def abort(self) -> None:
        self._is_aborted = True
        if self._link is not None:
            self._link.controller.abort(INTERRUPTED)

    def want_more(self) -> None:
        self._wants_more.set()

    async def run(self, hook: Hook | None) -> None:
        link = self._link = self._link_for(hook) if hook else None
        if self._is_aborted:
            self.abort()
        if link is None:
            return self._channel.send(self._id, absent=True)
        try:
            answer = self._answer(link, await (self._stream if link.hook.streams else invoke)(link))
        except HookFailed as failed:
            answer = self._answer(link, None) if link.failure else {"absent": True}
            answer = _error_of(failed) if "absent" in answer else answer
        if self._failures:
            answer["failure"] = "\n".join(map(str, self._failures))
        self._channel.send(self._id, **answer)

    def _link_for(self, hook: Hook) -> Link | None:
        """None if the hook does not match: the engine tests only what translates to JavaScript."""
        order, chain = self._order, self._chain
        e = make_event(chain.catalog, order["event"], order["e"], order.get("envelope"))
        origin = Origin(order["origin"]["plugin"], order["origin"]["tier"])
        dispatch = chain.start(Unchecked(order["event"]), e, None, origin, self._calls).dispatch
        dispatch.report = self._report
        dispatch.check_result, dispatch.check_rewrite = check_mod_result, check_rewrite
        if order.get("leftMs") is not None:
            dispatch.deadline = chain.clock.now() + order["leftMs"] / 1000
        step = next((step for step in dispatch.plan.steps if step.hook is hook), None)
        link = dispatch.link_for(step, e) if step else None
        if link is None:
            return None
        link.downstream = self._beneath = EngineDownstream(
            self._channel, self._id, dispatch.plan, e
        )
        if not (error := order.get("error")):
            return link
        failure = HookFailure(error["kind"], error.get("message"), chain.budgets.catch_ms)
        return link.for_handler(failure, order["called"], link.downstream)

    def _report(self, failure: Failure) -> None:
        print(f"{failure}\n{failure.traceback}".rstrip())
        self._failures.append(failure)

    def _answer(self, link: Link, result: Result | None) -> Message:
        if result is None and link.failure:
            result = refusal_on_failure(link, link.failure, link.called_next)
        if result is None:
            return {"absent": True}
        data = delivered(link.e, data_of(result), link.passed)
        for beneath, number in self._beneath.results:
            if result is beneath and data == data_of(result):
                return {"from": number}
        return {"result": data if data != data_of(result) else to_wire(result)}

    async def _stream(self, link: Link) -> Result | None:
        if link.failure and link.hook.catch is None:
            return None
        async with aclosing(invoke_stream(link)) as items:
            async for item in items:
                if type(item) is Done:
                    result: Result = item.result
                    return result
                self._wants_more.clear()
                self._channel.send(self._id, chunk=to_wire(item))
                await self._wants_more.wait()
        return None


def _error_of(failed: HookFailed) -> Message:
    """The bridge tells a timeout by its first words, and an error of the engine's by its number."""
    text, error = failed.failure.message or "it overran its budget", failed.__cause__
    if isinstance(error, EngineError) and error.reply.get("isBeneath"):
        return {"error": text, "from": error.reply["reply"]}
    return {"error": text}
