"""Python's end of the pipes to the plugin's JavaScript: one JSON message on each line."""

import asyncio
import itertools
import json
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from hooktypes.chain.api import EngineError
from hooktypes.hosts.mod.runtime import mailbox

Message = dict[str, Any]  # JSON


def reply_in(error: BaseException | None) -> Message:
    """The bridge's reply that an EngineError came from. Any other error has none."""
    reply: Message = getattr(error, "_reply", {})
    return reply


class Channel:
    def __init__(self) -> None:
        by_mail = os.environ.pop(mailbox.VARIABLE, None)
        # The pipes move to descriptors that neither `print` nor a child process can reach.
        self._incoming = mailbox.Mailbox() if by_mail else os.fdopen(os.dup(0), "rb")
        self._outgoing = os.fdopen(os.dup(1), "wb")
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._pid = os.getpid()
        self._replies: dict[int, asyncio.Future[Message]] = {}
        self.numbers = itertools.count(1)

    def listen(self, hear: Callable[[Message], None]) -> None:
        """Hands each message that is no reply to `hear`, and ends the process after the last."""
        loop = asyncio.get_running_loop()

        # A thread reads, so that the process ends with its engine even while a hook blocks.
        def read() -> None:
            try:
                for line in self._incoming:
                    loop.call_soon_threadsafe(self._route, json.loads(line), hear)
            except (ValueError, RecursionError) as error:
                print(f"an event cannot be read: {error}", file=sys.stderr, flush=True)
                os._exit(1)
            _end_with_children()

        threading.Thread(target=read, daemon=True).start()

    def _route(self, message: Message, hear: Callable[[Message], None]) -> None:
        if "reply" not in message:
            hear(message)
        elif (reply := self._replies.get(message["reply"])) and not reply.done():
            reply.set_result(message)

    def send(self, id: int, /, **fields: object) -> None:
        if os.getpid() != self._pid:
            os._exit(0)  # A hook forked, and the child came back here.
        line = json.dumps({"id": id, **fields}, separators=(",", ":"), allow_nan=False)
        self._outgoing.write(f"\n{line}\n".encode())
        self._outgoing.flush()

    async def ask(self, id: int, ask: str, /, **fields: object) -> Message:
        op = next(self.numbers)
        self._replies[op] = asyncio.get_running_loop().create_future()
        try:
            self.send(id, ask=ask, op=op, **fields)
            reply = await self._replies[op]
        finally:
            del self._replies[op]
        if "error" in reply:
            error = EngineError(reply["error"])
            vars(error)["_reply"] = reply
            raise error
        return reply


def _end_with_children() -> NoReturn:
    with suppress(AttributeError, OSError):
        if os.getpgrp() == os.getpid():
            os.killpg(0, signal.SIGKILL)
    os._exit(0)
