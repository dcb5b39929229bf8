"""Streaming events: hooks are async generators, and `next(e)` opens the stream beneath."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from typing import TYPE_CHECKING, Any

from hooktypes.chain.hook_stream import Done, HookStream
from hooktypes.chain.link import NOTHING, Link, conclude, metered
from hooktypes.chain.plain_on_stream import as_stream_hook
from hooktypes.chain.plan import CORE
from hooktypes.chain.recovery import StandIn, stand_in_for, without
from hooktypes.chain.reports import report_error
from hooktypes.chain.signal import INTERRUPTED, signal_of
from hooktypes.events.frozen import thaw
from hooktypes.events.records import wrap
from hooktypes.narrowing.diagnose import misfit_text
from hooktypes.narrowing.validate import misfit

if TYPE_CHECKING:
    from hooktypes.chain.chain import Chain

_Chunks = AsyncGenerator[Any, None]


class StreamNext(Link):
    """The rest of the chain, as a streaming hook receives it."""

    _opened: tuple[HookStream, ...] = ()

    def to(self, e: object, tier: str, /) -> HookStream:
        """`next(e)` that goes on at a lower tier."""
        return self(e, str(tier))

    def __call__(self, e: Any = NOTHING, _tier: str | None = None, /) -> HookStream:
        run, (step, rest), e = self._way_down(e, _tier)
        while step.test is not None and not step.test(e):
            step, rest = rest
        link = self._below = StreamNext()
        link._start(run, step, rest, e, self._index + 1)
        # Its clock runs only while its own code does.
        link._out, link._chunks = 1, 0
        stream = HookStream(self, _link_chunks(link, self))
        self._opened = (*(each for each in self._opened if not each._ended.is_set()), stream)
        return stream


class StreamCaught(StandIn, StreamNext):
    def __call__(self, e: Any = NOTHING, _tier: str | None = None, /) -> HookStream:
        if not self._opened:
            return super().__call__(e, _tier)
        self._opened[-1]._reader = self
        return self._opened[-1]


def open_stream(chain: Chain, make_top: Callable[[StreamNext], StreamNext]) -> HookStream:
    async def chunks() -> _Chunks:
        await chain._loaded()
        top = make_top(StreamNext())
        if top._run.plan.chunk is None:
            raise TypeError(f"{top.event} does not stream; use dispatch")
        async with aclosing(top(top._received)._chunks) as beneath:
            async for item in beneath:
                yield item

    return HookStream(None, chunks())


async def _link_chunks(link: StreamNext, above: Link) -> _Chunks:
    """One link's chunks, and then `Done` with its result."""
    is_core = link._step is CORE
    try:
        async with aclosing(_core_chunks(link) if is_core else _hook_chunks(link, above)) as items:
            async for item in items:
                if type(item) is Done:
                    link._returned = item.result
                    break
                link._chunks = (link._chunks or 0) + 1
                yield item
    except BaseException as error:
        link._outcome, link._rejection = "rejected", error
        raise
    finally:
        if link._signal is not None:
            link._signal._settled()
    yield Done(link._returned)


async def _core_chunks(link: StreamNext) -> _Chunks:
    plan, e = link._run.plan, link._received
    source = link._run.core(e)
    started = link._run.now()
    async with aclosing(source):
        async for item in source:
            if type(item) is Done:
                link._outcome, link._used = "returned", link._run.now() - started
                yield Done(e.Result._trusted(item.result))
            yield wrap(item, plan.chunk, plan.chain._catalog)
    raise TypeError(f"the core of {plan.name} must end with `yield Done(result)`")


async def _hook_chunks(link: StreamNext, above: Link) -> _Chunks:
    hook, current = link._step.registration, link
    assert hook is not None
    function, handler = link._step.function, hook._catches
    if link._step.bypassed_by:
        handler = None
    elif not hook._streams:
        function, handler = as_stream_hook(function), handler and as_stream_hook(handler)
    try:
        try:
            async with aclosing(own_chunks(link, function, above)) as items:
                async for item in items:
                    yield item
            return
        except BaseException as error:
            current = caught = stand_in_for(link, error, StreamCaught)
            caught._opened, caught._out = link._opened, 1
        if handler:
            try:
                async with aclosing(own_chunks(caught, handler, above)) as items:
                    async for item in items:
                        if type(item) is Done:
                            link._outcome = "caught"
                        yield item
            except BaseException as second:
                if caught._interrupted:
                    raise
                report_error(caught, "catch", second)
        current = rest = without(link, caught, above)
        rest._opened = caught._opened
        stream = rest(link._received)
        async for chunk in stream:
            yield chunk
        yield Done(await stream.result)
    finally:
        link._below = current._below
        for stream in current._opened:
            await stream.aclose()


async def own_chunks(link: StreamNext, function: Any, above: Link | None) -> _Chunks:
    """Runs a hook or a handler within its budget, and holds what it yields to the schema."""
    generator = function(link._api(), link._received, link)
    try:
        while True:
            # A child may print for ever, so there the budget is for each piece.
            if link.event == "process.spawn":
                link._used = 0.0
            link._resume()
            try:
                item = await metered(link, _pulled(generator), above)
            finally:
                link._pause()
            if item is NOTHING or type(item) is Done:
                break
            yield item if link._opened and item is link._opened[-1]._last else _checked(link, item)
        if item is NOTHING and link._opened:
            # It gave no result, so the one from beneath stands. What it left unread is dropped.
            item = Done(await link._opened[-1]._drained())
        if item is NOTHING and isinstance(link, StandIn):
            return
        yield Done(await conclude(link, None if item is NOTHING else item.result, above))
    except GeneratorExit:
        link._interrupted = True
        if link._outcome is None:
            signal_of(link)._abort(INTERRUPTED)
        raise
    except asyncio.CancelledError:
        task = asyncio.current_task()
        link._interrupted = link._interrupted or bool(task and task.cancelling())
        raise
    finally:
        # An expired generator may still be running in the background, and cannot be closed.
        with suppress(RuntimeError):
            await generator.aclose()


async def _pulled(generator: _Chunks) -> Any:
    return await anext(generator, NOTHING)


def _checked(link: Link, item: object) -> object:
    plan = link._run.plan
    data = thaw(item)
    if wrong := misfit(plan.chunk, data, plan.chain._catalog.lookup):
        raise TypeError(f"yielded a wrong chunk: {misfit_text(wrong)}")
    return wrap(data, plan.chunk, plan.chain._catalog)
