"""What lies beneath a hook in a mod: the engine's own chain."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from hooktypes.chain.api import EngineError
from hooktypes.chain.stream import Chunks, Done, OpenStream
from hooktypes.chain.values import TraceEntry
from hooktypes.events.classes import make_event
from hooktypes.events.frozen import changed_keys, data_of
from hooktypes.events.records import wrap
from hooktypes.events.results import core_result
from hooktypes.hosts.mod.runtime.channel import reply_in

if TYPE_CHECKING:
    from hooktypes.chain.link import Link
    from hooktypes.chain.routing import Plan
    from hooktypes.events.classes import Event
    from hooktypes.events.results import Result
    from hooktypes.hosts.mod.runtime.channel import Channel, Message


class EngineDownstream:
    """The `Downstream` of one run of a hook. In a catch handler the bridge does the replaying."""

    def __init__(self, channel: Channel, id: int, plan: Plan, received: Event) -> None:
        self._channel, self._id, self._plan, self._received = channel, id, plan, received
        self._entries: list[Message] | None = None
        # Each result from beneath with its number, by which the engine gets its own object back.
        self.results: list[tuple[Result, int]] = []

    async def call(self, caller: Link | None, e: Event, tier: str | None, /) -> Result:
        return self._result(e, await self._ask(caller, "next", self._request(e, tier)))

    def stream(self, caller: Link | None, e: Event, tier: str | None, /) -> OpenStream:
        return OpenStream(self._pulled(caller, e, self._request(e, tier)))

    def reached(self) -> None:
        """Each hook beneath has put its rewrite in its result."""

    def trace(self) -> tuple[TraceEntry, ...]:
        if self.results and self._entries is None:
            raise RuntimeError("a mod is sent the trace only where `next.trace` is written out")
        return tuple(map(self._entry, self._entries or ()))

    def _entry(self, facts: Message) -> TraceEntry:
        received = make_event(self._plan.catalog, self._plan.name, facts["received"])
        returned = facts.get("returned")
        plain = ("index", "plugin", "tier", "event", "outcome", "reason", "ms", "chunks")
        own: Message = {key: facts.get(key) for key in plain}
        result = None if returned is None else core_result(received.Result, returned)
        return TraceEntry(**own, received=received, returned=result)

    def _request(self, e: Event, tier: str | None) -> Message:
        """What to tell the engine of a call on `next`."""
        request: Message = {"tier": tier} if tier else {}
        if e is not self._received:
            data = data_of(e)
            keys = changed_keys(data_of(self._received), data)
            request["changed"] = {key: data[key] for key in keys if key in data}
            request["removed"] = [key for key in keys if key not in data]
        return request

    async def _ask(self, caller: Link | None, ask: str, request: Message) -> Message:
        reply: Message = {}
        try:
            reply = await self._channel.ask(self._id, ask, **request)
        except EngineError as error:
            reply = reply_in(error)
            if caller is not None and reply.get("isBeneath"):
                caller.rejection = error
            raise
        finally:
            self._entries = reply.get("trace", self._entries)
        return reply

    def _result(self, e: Event, reply: Message) -> Result:
        result: Result = core_result(e.Result, reply.get("value"))
        self.results.append((result, reply["reply"]))
        return result

    async def _pulled(self, caller: Link | None, e: Event, request: Message) -> Chunks:
        own = {"stream": next(self._channel.numbers)}
        reply = await self._ask(caller, "pull", own | request)
        try:
            while "chunk" in reply:
                yield wrap(reply["chunk"], self._plan.chunk, self._plan.catalog)
                reply = await self._ask(caller, "pull", own)
        except GeneratorExit:
            with suppress(EngineError):
                await self._channel.ask(self._id, "close", **own)
            raise
        yield Done(self._result(e, reply))
