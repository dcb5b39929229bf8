"""The kit's event loop. It lasts across dispatches, so that tasks outlive their hooks."""

import asyncio
import weakref
from collections.abc import Coroutine
from contextvars import copy_context
from time import monotonic
from typing import TypeVar

from hooktypes.chain.stepping import has_running_loop
from hooktypes.testing.clock import KitClock
from hooktypes.ui.tasks import HookTask

# How long a new task may wait on the real world before the test goes on without it.
_TASK_SECONDS = 1.0
# Enough turns of the loop for a task that was woken to reach its next wait.
_TURNS = 25

T = TypeVar("T")


class KitLoop:
    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self._waited_for: weakref.WeakSet[HookTask] = weakref.WeakSet()

    def run(self, work: Coroutine[object, None, T]) -> T:
        __tracebackhide__ = True
        if has_running_loop():
            work.close()
            raise AssertionError("in an async test, await hooks.adispatch and hooks.aadvance")
        if self._loop is None or self._loop.is_closed():
            self._loop = asyncio.new_event_loop()
            weakref.finalize(self, _close, self._loop)
        return self._loop.run_until_complete(self._loop.create_task(work, context=copy_context()))

    def close(self) -> None:
        if self._loop is not None:
            _close(self._loop)

    async def settle(self, clock: KitClock) -> None:
        """Lets timers' callbacks and tasks run until they end, or wait for the manual clock."""
        give_up = monotonic() + _TASK_SECONDS
        while tasks := [task for task in asyncio.all_tasks() if isinstance(task, HookTask)]:
            for _ in range(_TURNS):
                await asyncio.sleep(0)
            busy = [
                task
                for task in asyncio.all_tasks()
                if isinstance(task, HookTask)
                and task.link not in clock.sleepers
                and task not in self._waited_for
            ]
            # A timer's callback is waited for to its end, which its budget makes sure of.
            is_timed = any(task.link.stage and task.link.outcome is None for task in busy)
            if not busy or (monotonic() > give_up and not is_timed):
                return self._waited_for.update(busy)
            await asyncio.wait(tasks, timeout=0.005, return_when=asyncio.FIRST_COMPLETED)
        # The error of a task that has just ended is reported a turn or two later.
        for _ in range(3):
            await asyncio.sleep(0)


def _close(loop: asyncio.AbstractEventLoop) -> None:
    if loop.is_closed():
        return
    for task in (tasks := asyncio.all_tasks(loop)):
        task.cancel()
    if tasks:
        loop.run_until_complete(asyncio.wait(tasks, timeout=_TASK_SECONDS))
    loop.close()
