"""A glob's plain hook on a streaming event: it hears the call and the result, not the chunks."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncGenerator, Callable
from typing import Any

from hooktypes.chain.hook_stream import Done
from hooktypes.chain.link import NOTHING, Next
from hooktypes.chain.recovery import StandIn


class _PlainNext(Next):
    """Shares all its state with a stream's link, but answers a call with the result alone."""

    _stream_link: Any
    _handover: asyncio.Queue[Any]

    async def __call__(self, e: Any = NOTHING, _tier: str | None = None, /) -> Any:
        stream = self._stream_link(e, _tier)
        async for chunk in stream:
            await self._handover.put(chunk)
            await self._handover.join()
        return await stream.result


class _PlainCaught(StandIn, _PlainNext):
    pass


def as_stream_hook(plain: Callable[..., Any]) -> Callable[..., AsyncGenerator[Any, None]]:
    async def hook(api: object, e: object, link: Any) -> AsyncGenerator[Any, None]:
        handover: asyncio.Queue[Any] = asyncio.Queue()
        plain_next = _PlainCaught() if isinstance(link, StandIn) else _PlainNext()
        plain_next.__dict__ = link.__dict__
        plain_next._stream_link, plain_next._handover = link, handover

        async def run() -> None:
            try:
                result = plain(api, e, plain_next)
                while hasattr(type(result), "__await__"):
                    result = await result
                handover.put_nowait(Done(result))
            except BaseException as error:
                handover.put_nowait(error)

        task = asyncio.ensure_future(run())
        try:
            while not isinstance(item := await handover.get(), Done | BaseException):
                yield item
                handover.task_done()
            if isinstance(item, BaseException):
                raise item
            if item.result is not None or not isinstance(link, StandIn):
                yield item
        finally:
            if task.cancel():
                await asyncio.wait([task], timeout=1)

    return hook
