"""A stream as its reader sees it: chunks, and a result at the end."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Generator, Mapping
from contextlib import aclosing, suppress
from dataclasses import dataclass
from types import GenericAlias
from typing import Any, ClassVar, Self

from hooktypes.catalog import Catalog
from hooktypes.chain.budgets import Stopwatch
from hooktypes.events.records import wrap
from hooktypes.events.results import Result

# Chunks, and then one `Done`.
Chunks = AsyncGenerator[Any, None]


@dataclass(frozen=True)
class Done:
    """The last thing that a streaming hook or core yields: its result."""

    result: Any
    __class_getitem__: ClassVar[object] = classmethod(GenericAlias)


class OpenStream:
    """A stream and how far it has been read. A catch handler takes it over from its hook."""

    def __init__(self, chunks: Chunks) -> None:
        self._chunks = chunks
        self._error: BaseException | None = None
        self.last_chunk: object = None
        self.result: Result | None = None
        self.ended = asyncio.Event()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> object:
        if self.ended.is_set():
            raise StopAsyncIteration
        try:
            item = await anext(self._chunks)
            if type(item) is not Done:
                self.last_chunk = item
                return item
            self.result = item.result
            await self.aclose()
        except BaseException as error:
            self._error = error
            self.ended.set()
            raise
        raise StopAsyncIteration

    async def aclose(self) -> None:
        self.ended.set()
        await self._chunks.aclose()

    def __await__(self) -> Generator[object, None, Result]:
        """Waits for the stream's end, and gives its result."""
        yield from self.ended.wait().__await__()
        if self.result is None:
            raise self._error or RuntimeError("the stream was closed before its end")
        return self.result

    async def drain(self) -> Result:
        """Drops the chunks that are left, and gives the result."""
        async with aclosing(self):
            async for _ in self:
                pass
        return await self


class HookStream:
    """The chunks from beneath, and then `await stream.result`."""

    __class_getitem__: object = classmethod(GenericAlias)

    def __init__(self, stream: OpenStream, reader: Stopwatch | None = None) -> None:
        self._stream, self._reader = stream, reader

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> object:
        if self._reader is None:
            return await anext(self._stream)
        if self._reader.has_expired:
            raise RuntimeError("a stream was read after its hook had expired")
        self._reader.pause()
        try:
            return await anext(self._stream)
        finally:
            self._reader.resume()

    async def aclose(self) -> None:
        """Stops the stream, and everything beneath it."""
        await self._stream.aclose()

    @property
    def result(self) -> Awaitable[Result]:
        """Settles at the stream's end, and fails if it was closed before that."""
        return self._stream


class CalledStream(HookStream):
    """What a streaming call on `api` gives. As in TypeScript, leaving its loop ends it."""

    def __init__(
        self, served: Chunks, signature: Mapping[str, Any], catalog: Catalog, watch: Stopwatch
    ) -> None:
        super().__init__(OpenStream(_typed(served, signature, catalog)))
        self._watch = watch

    async def __anext__(self) -> object:
        # A task may go on reading after the hook that made the call has ended.
        self._watch.pause()
        try:
            return await anext(self._stream)
        finally:
            self._watch.resume()

    async def __aiter__(self) -> AsyncIterator[object]:  # type: ignore[override]
        # The event loop closes this generator as soon as the `async for` lets go of it.
        async with aclosing(self):
            with suppress(StopAsyncIteration):
                while True:
                    yield await anext(self)


async def _typed(served: Chunks, signature: Mapping[str, Any], catalog: Catalog) -> Chunks:
    async with aclosing(served):
        async for item in served:
            if type(item) is Done:
                yield Done(wrap(item.result, signature["returns"], catalog))
            else:
                yield wrap(item, signature["chunk"], catalog)
