"""Runs one hook, or its catch handler, for one dispatch of the engine's."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import aclosing
from functools import partial
from typing import TYPE_CHECKING, Any

from hooktypes.chain.budgets import Expired
from hooktypes.chain.facts import HookFailure, Origin
from hooktypes.chain.hook_stream import Done
from hooktypes.chain.link import Next, conclude, metered
from hooktypes.chain.recovery import StandIn
from hooktypes.chain.reports import cause_of, failure_of
from hooktypes.chain.signal import EXPIRED, INTERRUPTED, signal_of
from hooktypes.chain.streams import own_chunks
from hooktypes.events.classes import make_event
from hooktypes.events.frozen import to_wire
from hooktypes.hosts.mod.runtime.channel import EngineError
from hooktypes.hosts.mod.runtime.links import ModCaught, ModNext, ModStreamCaught, ModStreamNext
from hooktypes.matching.values import Unchecked

if TYPE_CHECKING:
    from hooktypes.chain.chain import Chain
    from hooktypes.chain.registration import Registration
    from hooktypes.hosts.mod.runtime.channel import Channel, Message
    from hooktypes.hosts.mod.runtime.links import RemoteLink

_ABSENT: Message = {"absent": True}


class Dispatch:
    def __init__(self, channel: Channel, chain: Chain, calls: list[str], order: Message) -> None:
        self._channel, self._chain, self._order = channel, chain, order
        self._id: int = order["id"]
        self._calls = {name: self._caller(name) for name in calls}
        self._link: RemoteLink | None = None
        self._is_aborted = False
        self._wants_more = asyncio.Event()

    def _caller(self, name: str) -> Callable[..., object]:
        signatures = self._chain._catalog.entry(f"api/{name}")
        return partial(self._call if signatures[0]["awaited"] else self._tell, name)

    async def _call(self, name: str, *args: object) -> object:
        return (await self._channel.ask(self._id, "call", name=name, args=args)).get("value")

    def _tell(self, name: str, *args: object) -> None:
        self._channel.send(self._id, ask="call", name=name, args=args)

    def abort(self) -> None:
        self._is_aborted = True
        if self._link is not None:
            signal_of(self._link)._abort(INTERRUPTED)

    def want_more(self) -> None:
        self._wants_more.set()

    async def run(self, hook: Registration | None) -> None:
        link = self._link = self._link_for(hook) if hook else None
        if self._is_aborted:
            self.abort()
        if hook is None or link is None:
            self._channel.send(self._id, **_ABSENT)
            return
        function = hook._catches if isinstance(link, StandIn) else hook._runs
        try:
            answer = await (self._stream if hook._streams else self._plain)(link, function)
            self._channel.send(self._id, **answer)
        except BaseException as error:
            if not link._interrupted:
                self._channel.send(self._id, **self._failed(link, error))

    def _link_for(self, hook: Registration) -> RemoteLink | None:
        """None if the hook does not match: the engine tests only what translates."""
        order, chain = self._order, self._chain
        e = make_event(chain._catalog, order["event"], order["e"], order.get("envelope"))
        origin = Origin(order["origin"]["plugin"], order["origin"]["tier"])
        run = chain._top(Next(), Unchecked(order["event"]), e, None, origin, self._calls)._run
        step = next((step for step in run.plan.steps if step.registration is hook), None)
        failure = order.get("error")
        if step is None or (step.test and not step.test(e)) or (failure and not hook._catches):
            return None
        if order.get("leftMs") is not None:
            run.deadline = run.now() + order["leftMs"] / 1000
        link: RemoteLink = ModStreamNext() if hook._streams else ModNext()
        if failure:
            link = ModStreamCaught() if hook._streams else ModCaught()
            grace_ms = chain._budgets.catch_ms
            link._grace, link._called = grace_ms / 1000, order["called"]
            link._error = HookFailure(failure["kind"], failure.get("message"), grace_ms)
        link._start(run, step, run.plan.whole, e, 0)
        link._connect(self._channel, self._id)
        return link

    async def _plain(self, link: RemoteLink, function: Any) -> Message:
        result = await metered(link, function(link._api(), link._received, link), None)
        if result is None and isinstance(link, StandIn):
            return _ABSENT
        return await self._concluded(link, result)

    async def _concluded(self, link: RemoteLink, result: object) -> Message:
        for beneath, number in link._results:
            if result is beneath:
                link._outcome = "passed"
                return {"from": number}
        return {"result": to_wire(await conclude(link, result, None))}

    async def _stream(self, link: Any, function: Any) -> Message:
        link._out = 1
        async with aclosing(own_chunks(link, function, None)) as items:
            async for item in items:
                if type(item) is Done:
                    return await self._concluded(link, item.result)
                self._wants_more.clear()
                self._channel.send(self._id, chunk=to_wire(item))
                await self._wants_more.wait()
        return _ABSENT

    def _failed(self, link: RemoteLink, error: BaseException) -> Message:
        is_late = isinstance(error, Expired)
        link._outcome = "expired" if is_late else "skipped"
        if is_late:
            signal_of(link)._abort(EXPIRED)
        cause = cause_of(link, error)
        if isinstance(error, EngineError) and error.reply.get("isBeneath"):
            return {"error": cause, "from": error.reply["reply"]}
        stage = "catch" if isinstance(link, StandIn) else "hook"
        return {"error": cause, "failure": str(failure_of(link, stage, cause, error))}
