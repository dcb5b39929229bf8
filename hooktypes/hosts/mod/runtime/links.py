"""`next` in a mod: what lies beneath a hook is the engine's own chain."""

from __future__ import annotations

from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from hooktypes.chain.facts import TraceEntry
from hooktypes.chain.hook_stream import Done, HookStream
from hooktypes.chain.link import NOTHING, Link, Next
from hooktypes.chain.recovery import Caught
from hooktypes.chain.streams import StreamCaught, StreamNext
from hooktypes.events.classes import changed_keys, make_event
from hooktypes.events.records import wrap
from hooktypes.hosts.mod.runtime.channel import EngineError

if TYPE_CHECKING:
    from hooktypes.hosts.mod.runtime.channel import Channel, Message


class RemoteLink(Link):
    _channel: Channel
    _id: int
    _entries: list[Message] | None = None

    def _connect(self, channel: Channel, id: int) -> None:
        self._channel, self._id = channel, id
        # Each result from beneath with its number, by which the engine gets its own object back.
        self._results: list[tuple[object, int]] = []

    @property
    def trace(self) -> tuple[TraceEntry, ...]:
        if self._results and self._entries is None:
            raise RuntimeError("a mod is sent the trace only where `next.trace` is written out")
        return tuple(map(self._entry, self._entries or ()))

    def _entry(self, facts: Message) -> TraceEntry:
        received = make_event(self._received._catalog, self.event, facts["received"])
        returned = facts.get("returned")
        plain = ("index", "plugin", "tier", "event", "outcome", "reason", "ms", "chunks")
        own: Message = {key: facts.get(key) for key in plain}
        return TraceEntry(
            **own,
            received=received,
            returned=None if returned is None else received.Result._trusted(returned),
        )

    def _request(self, e: object, tier: str | None) -> tuple[Message, Link]:
        """What to tell the engine of a call on `next`, and the link that stands for it."""
        event = self._way_down(e, None)[2]
        request: Message = {"tier": tier} if tier else {}
        if event is not self._received:
            data = event._data
            keys = changed_keys(self._received._data, data)
            request["changed"] = {key: data[key] for key in keys if key in data}
            request["removed"] = [key for key in keys if key not in data]
        below = self._below = Link()
        below._received, below._returned = event, NOTHING
        return request, below

    async def _ask(self, ask: str, request: Message) -> Message:
        reply: Message = {}
        try:
            reply = await self._channel.ask(self._id, ask, **request)
        except EngineError as error:
            reply = error.reply
            raise
        finally:
            self._entries = reply.get("trace", self._entries)
        return reply

    def _settle(self, below: Link, reply: Message) -> Any:
        kind, value = below._received.Result, reply.get("value")
        below._returned = kind._trusted({} if value is None and not kind._boxed else value)
        self._results.append((below._returned, reply["reply"]))
        return below._returned


class ModNext(RemoteLink, Next):
    async def __call__(self, e: Any = NOTHING, _tier: str | None = None, /) -> Any:
        request, below = self._request(e, _tier)
        self._pause()
        try:
            return self._settle(below, await self._ask("next", request))
        finally:
            self._resume()


class ModStreamNext(RemoteLink, StreamNext):
    def __call__(self, e: Any = NOTHING, _tier: str | None = None, /) -> HookStream:
        stream = HookStream(self, self._pulled(*self._request(e, _tier)))
        self._opened = (*self._opened, stream)
        return stream

    async def _pulled(self, request: Message, below: Link) -> AsyncGenerator[Any, None]:
        plan, own = self._run.plan, {"stream": next(self._channel.numbers)}
        reply = await self._ask("pull", own | request)
        try:
            while "chunk" in reply:
                yield wrap(reply["chunk"], plan.chunk, plan.chain._catalog)
                reply = await self._ask("pull", own)
        except GeneratorExit:
            with suppress(EngineError):
                await self._channel.ask(self._id, "close", **own)
            raise
        yield Done(self._settle(below, reply))


# In a handler the engine does the replaying. The second base is for users' annotations.
class ModCaught(ModNext, Caught):
    pass


class ModStreamCaught(ModStreamNext, StreamCaught):
    pass
