"""The resident process of a mod. Built plugins call `serve`, so it must keep its signature."""

from __future__ import annotations

import asyncio
import faulthandler
import os
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from hooktypes.chain.budgets import Budgets
from hooktypes.chain.chain import Chain
from hooktypes.hosts.mod.record import hooks_as_built, read_record
from hooktypes.hosts.mod.runtime.channel import Channel
from hooktypes.hosts.mod.runtime.dispatch import Dispatch
from hooktypes.loading import LoadError, load

if TYPE_CHECKING:
    from hooktypes.chain.values import Failure
    from hooktypes.hosts.mod.runtime.channel import Message

_PULSE_SECONDS = 5


def serve(root: str) -> None:
    """Answers the plugin in the folder `root` until the engine closes the pipes."""
    channel = Channel()
    # As a group's leader it can take the hooks' children along when it ends.
    with suppress(AttributeError, OSError):
        os.setpgid(0, 0)
    asyncio.run(_Worker(channel, root).run())


class _Worker:
    def __init__(self, channel: Channel, root: str) -> None:
        self._channel, self._root = channel, root
        self._running: dict[int, tuple[Dispatch, asyncio.Task[None]]] = {}
        self._order: asyncio.Future[Message]

    async def run(self) -> None:
        self._order = asyncio.get_running_loop().create_future()
        self._channel.listen(self._hear)
        order = await self._order
        try:
            await self._load(order["load"])
        except Exception as error:
            self._channel.send(order["id"], error=str(error))
            return await asyncio.Event().wait()  # type: ignore[return-value]
        self._channel.send(order["id"])
        budgets = self._chain.budgets
        patience = min(max(budgets.hook_ms, budgets.catch_ms) / 1000 + 2 * _PULSE_SECONDS, 3600)
        while True:
            # Code that holds the interpreter would outlive a killed engine; this timer is in C.
            faulthandler.dump_traceback_later(patience, exit=True, file=2)
            await asyncio.sleep(_PULSE_SECONDS)

    async def _load(self, options: dict[str, object]) -> None:
        record = read_record(self._root)
        if record is None:
            raise LoadError(f"{self._root}: not a whole plugin; run `hooktypes build` again")
        budgets = Budgets(*(ms or float("inf") for ms in record["budgets"]))

        def chain() -> Chain:
            return Chain(budgets=budgets, on_failure=_print_failure)

        loaded = load(os.path.join(self._root, record["module"]), options=options, chain=chain)
        await loaded.chain.loaded()
        self._chain, self._calls = loaded.chain, record["calls"]
        self._hooks = hooks_as_built(loaded.plugin, record)

    def _hear(self, message: Message) -> None:
        id = message["id"]
        if "load" in message:
            self._order.set_result(message)
        elif "run" in message:
            dispatch = Dispatch(self._channel, self._chain, self._calls, message)
            task = asyncio.ensure_future(dispatch.run(self._hooks.get(message["run"])))
            self._running[id] = dispatch, task
            task.add_done_callback(self._forgetting(id))
        elif id in self._running:
            dispatch, task = self._running[id]
            if "more" in message:
                return dispatch.want_more()
            dispatch.abort()
            if "close" in message:
                task.cancel()

    def _forgetting(self, id: int) -> Callable[[asyncio.Task[None]], None]:
        def forget(task: asyncio.Task[None]) -> None:
            del self._running[id]
            if not task.cancelled() and (error := task.exception()):
                self._channel.send(id, error=repr(error), failure=f"hooktypes failed: {error!r}")

        return forget


def _print_failure(failure: Failure) -> None:
    print(failure)
