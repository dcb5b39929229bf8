"""Messages between the server and a worker: some JSON, and the bytes of a payload if it has one."""

import asyncio
import json
import socket
import struct
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

Message = dict[str, Any]

_SIZES = struct.Struct("!QQ")


class Wire:
    """One end of a pair of sockets. What is sent before `messages` is called waits for that."""

    def __init__(self, end: socket.socket) -> None:
        self._end, self._unsent = end, bytearray()
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    def send(self, message: Message, body: bytes = b"") -> None:
        text = json.dumps(message).encode()
        write = self._streams[1].write if self._streams else self._unsent.extend
        write(_SIZES.pack(len(text), len(body)) + text + body)

    async def messages(self) -> AsyncIterator[tuple[Message, bytes]]:
        """Ends when the other side has."""
        if self._streams is None:
            self._streams = await asyncio.open_connection(sock=self._end)
            self._streams[1].write(bytes(self._unsent))
            self._unsent.clear()
        read = self._streams[0].readexactly
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                text, body = _SIZES.unpack(await read(_SIZES.size))
                yield json.loads(await read(text)), await read(body)

    def close(self) -> None:
        (self._streams[1] if self._streams else self._end).close()
