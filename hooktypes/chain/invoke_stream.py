"""Runs one hook, or its catch handler, on a streaming event."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from typing import Any

from hooktypes.chain.invoke import call_function, finish, metered, raise_failure
from hooktypes.chain.link import Link
from hooktypes.chain.next import AfterFailure, Next, StreamCaught, StreamNext
from hooktypes.chain.signal import INTERRUPTED
from hooktypes.chain.stream import Chunks, Done
from hooktypes.events.frozen import thaw
from hooktypes.events.records import wrap
from hooktypes.events.results import Result
from hooktypes.matching.diagnose import misfit_text
from hooktypes.schemas.validate import misfit

_END = object()


async def invoke_stream(link: Link) -> Chunks:
    """Yields the function's chunks and then `Done`, which a catch handler may leave out.

    Raises HookFailed.
    """
    # Time at a `yield` is free, so the watch runs only while the function's own code does.
    link.watch.pause()
    generator: Any = None
    try:
        next = (StreamCaught if link.failure else StreamNext)(link)
        generator = call_function(link, next) if link.hook.streams else _plain_as_stream(link, next)
        while (item := await _pull(link, generator)) is not _END and type(item) is not Done:
            is_forwarded = link.stream is not None and item is link.stream.last_chunk
            yield item if is_forwarded else _checked_chunk(link, item)
        if item is _END and link.stream is not None:
            # It gave no result, so the one from beneath stands. What it left unread is dropped.
            item = Done(await link.stream.drain())
        if item is _END and link.failure:
            return
        if link.stream is not None and link.stream.result is not None:
            link.results.append(link.stream.result)
        done = Done(finish(link, item.result if isinstance(item, Done) else None))
    except BaseException as error:
        task = asyncio.current_task()
        is_cancelled = isinstance(error, asyncio.CancelledError) and task and task.cancelling()
        if is_cancelled or isinstance(error, GeneratorExit):
            link.is_interrupted = True
            link.controller.abort(INTERRUPTED)
        raise_failure(link, error)
    finally:
        # An expired generator may still be running in the background, and cannot be closed.
        if generator is not None:
            with suppress(RuntimeError):
                await generator.aclose()
    yield done


async def _pull(link: Link, generator: Chunks) -> object:
    # A child process may print for ever, so there the budget is for each chunk.
    if link.dispatch.plan.name == "process.spawn":
        link.watch.restart()
    link.watch.resume()
    try:
        return await metered(link, _next_item, generator)
    finally:
        link.watch.pause()


async def _next_item(generator: Chunks) -> object:
    return await anext(generator, _END)


def _checked_chunk(link: Link, item: object) -> object:
    plan, data = link.dispatch.plan, thaw(item)
    if wrong := misfit(plan.chunk, data, plan.catalog.lookup):
        raise TypeError(f"yielded a wrong chunk: {misfit_text(wrong)}")
    return wrap(data, plan.chunk, plan.catalog)


class _PlainNext(Next):
    """The `next` of a plain hook on a stream: the chunks pass it by, and it gets the result."""

    def __init__(self, link: Link, next: StreamNext, passing: asyncio.Queue[object]) -> None:
        super().__init__(link)
        self._next, self._passing = next, passing

    async def __call__(self, *arguments: object) -> Result:
        stream = self._next(*arguments)  # type: ignore[arg-type]
        async for chunk in stream:
            await self._passing.put(chunk)
            await self._passing.join()
        return await stream.result


class _PlainCaught(AfterFailure, _PlainNext):
    pass


async def _plain_as_stream(link: Link, next: StreamNext) -> Chunks:
    """Runs a plain hook, which a glob has put on a streaming event, in a task beside the stream."""
    passing: asyncio.Queue[object] = asyncio.Queue()
    plain_next = (_PlainCaught if link.failure else _PlainNext)(link, next, passing)

    async def run() -> None:
        try:
            answer = call_function(link, plain_next)
            while hasattr(type(answer), "__await__"):
                answer = await answer  # type: ignore[misc]
            passing.put_nowait(Done(answer))
        except BaseException as error:
            passing.put_nowait(error)

    task = asyncio.ensure_future(run())
    try:
        while not isinstance(item := await passing.get(), Done | BaseException):
            yield item
            passing.task_done()
        if isinstance(item, BaseException):
            raise item
        if item.result is not None or not link.failure:
            yield item
    finally:
        if task.cancel():
            await asyncio.wait([task], timeout=1)
