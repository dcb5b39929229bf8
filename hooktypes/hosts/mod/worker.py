"""The resident process of a mod. Built plugins call `serve`, so it must keep its signature."""

import asyncio
import faulthandler
import os
from contextlib import suppress

from hooktypes.hosts.isolation import contain_exits
from hooktypes.hosts.mod.runtime.channel import Channel, Message
from hooktypes.hosts.mod.runtime.edits import Edits
from hooktypes.hosts.mod.runtime.exchange import Exchange
from hooktypes.hosts.mod.runtime.loaded import LoadedMod
from hooktypes.loading import LoadError
from hooktypes.ui.tasks import watch_tasks

_PULSE_SECONDS = 1
_SPARE_SECONDS = 10


def serve(root: str) -> None:
    """Answers the plugin in the folder `root` until the engine closes the pipes."""
    channel = Channel()
    # As the leader of a process group, it can end the hooks' children when it ends.
    with suppress(AttributeError, OSError):
        os.setpgid(0, 0)
    asyncio.run(_Worker(channel, LoadedMod(root)).run())


class _Worker:
    def __init__(self, channel: Channel, mod: LoadedMod) -> None:
        self._channel, self._mod = channel, mod
        self._running: dict[int, tuple[Exchange, asyncio.Task[None]]] = {}
        self._loads: asyncio.Queue[Message] = asyncio.Queue()
        self._edits = Edits()

    async def run(self) -> None:
        watch_tasks()
        contain_exits()
        self._channel.listen(self._hear)
        while not await self._load(await self._loads.get()):
            pass  # The bridge reads the error, and then ends this process.
        patience = min(self._mod.longest_budget_ms() / 1000 + _SPARE_SECONDS, 86_400)
        while True:
            # Code that never lets the interpreter go would keep the process alive after its
            # engine was killed. This timer runs in C, and ends the process unless it is renewed.
            faulthandler.dump_traceback_later(patience, exit=True, file=2)
            await asyncio.sleep(_PULSE_SECONDS)
            if self._edits.is_new(quiet_seconds=0.5):
                self._channel.send(0, edited=True)

    async def _load(self, order: Message) -> bool:
        try:
            await self._mod.load(order)
        except Exception as error:
            summary = error.summary if isinstance(error, LoadError) else type(error).__name__
            text, summary = map(self._mod.in_authors_terms, (str(error), summary))
            self._channel.send(order["id"], error=text, summary=summary)
            return False
        places = {
            id: self._mod.in_authors_terms(hook.place) for id, hook in self._mod.hooks.items()
        }
        self._channel.send(order["id"], places=places)
        return True

    def _hear(self, message: Message) -> None:
        id = message["id"]
        os.environ.update(message.get("env", ()))
        if "load" in message:
            self._loads.put_nowait(message)
        elif "run" in message and "error" not in message and self._edits.is_new():
            self._channel.send(id, edited=True)
        elif "run" in message or "press" in message:
            exchange = Exchange(self._channel, self._mod, message)
            task = asyncio.create_task(exchange.run())
            self._running[id] = exchange, task
            task.add_done_callback(lambda _: self._running.pop(id))
        elif id in self._running:
            exchange, task = self._running[id]
            if "more" in message:
                return exchange.want_more()
            exchange.abort()
            if "close" in message:
                task.cancel()
