"""An event loop that adopts code which is already running.

It uses the calls that asyncio documents for custom loops and tasks ("Extending").
"""

import asyncio
from typing import Any


class EnteredLoop:
    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._rest: tuple[Any, Any] | None = None
        self._task = self._loop.create_task(self._go_on())
        asyncio._set_running_loop(self._loop)
        asyncio._enter_task(self._loop, self._task)
        self._is_entered = True

    async def _go_on(self) -> Any:
        if self._rest is None:
            return None
        from hooktypes.chain.waiting import resumed

        return await resumed(*self._rest)

    def _leave(self) -> None:
        if self._is_entered:
            self._is_entered = False
            asyncio._leave_task(self._loop, self._task)
            asyncio._set_running_loop(None)

    def finish(self, coroutine: Any, waited_for: Any) -> Any:
        self._rest = coroutine, waited_for
        self._leave()
        while not self._task.done():
            try:
                self._loop.run_until_complete(self._task)
            except BaseException:
                # An exit in a task of a hook's stops the loop, yet is for that hook to hear of.
                if self._task.done():
                    raise
        return self._task.result()

    def close(self) -> None:
        self._leave()
        if tasks := asyncio.all_tasks(self._loop):
            for task in tasks:
                task.cancel()
            # Not for ever, as asyncio.run would: a hook may refuse to be cancelled.
            self._loop.run_until_complete(asyncio.wait(tasks, timeout=0.1))
        self._loop.close()
