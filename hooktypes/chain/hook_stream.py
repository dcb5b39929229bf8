"""A stream as its reader sees it: chunks, and a result at the end."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass
from types import GenericAlias
from typing import Any, Self

from hooktypes.chain.link import NOTHING, Link


@dataclass(frozen=True)
class Done:
    """The last thing that a streaming hook or core yields: its result."""

    result: Any
    __class_getitem__ = classmethod(GenericAlias)  # type: ignore[var-annotated]


class HookStream:
    """The chunks from beneath, and then `await stream.result`."""

    __class_getitem__: Any = classmethod(GenericAlias)

    def __init__(self, reader: Link | None, chunks: AsyncGenerator[Any, None]) -> None:
        self._reader, self._chunks = reader, chunks
        self._last: object = NOTHING
        self._result: Any = NOTHING
        self._error: BaseException | None = None
        self._ended = asyncio.Event()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Any:
        reader = self._reader
        if reader is not None and reader._outcome == "expired":
            raise RuntimeError("a stream was read after its hook had expired")
        if self._ended.is_set():
            raise StopAsyncIteration
        if reader is not None:
            reader._pause()
        try:
            item = await anext(self._chunks)
            if type(item) is not Done:
                self._last = item
                return item
            self._result = item.result
            await self.aclose()
        except BaseException as error:
            self._error = error
            self._ended.set()
            raise
        finally:
            if reader is not None:
                reader._resume()
        raise StopAsyncIteration

    async def aclose(self) -> None:
        """Stops the stream, and everything beneath it."""
        self._ended.set()
        await self._chunks.aclose()

    @property
    def result(self) -> Awaitable[Any]:
        """Settles at the stream's end, and fails if it was closed before that."""
        return _Eventually(self._settled)

    async def _settled(self) -> Any:
        await self._ended.wait()
        if self._result is NOTHING:
            raise self._error or RuntimeError("the stream was closed before its end")
        return self._result

    async def _drained(self) -> Any:
        async with aclosing(self):
            async for _ in self:
                pass
        return await self.result


@dataclass(frozen=True)
class _Eventually:
    """An awaitable that may be awaited often, or never."""

    work: Callable[[], Awaitable[Any]]

    def __await__(self) -> Any:
        return self.work().__await__()
