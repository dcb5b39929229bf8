"""The kit's event loop. It lasts across dispatches, so that tasks outlive their hooks."""

import asyncio
import weakref
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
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
        if self._loop is None or self._loop.is_closed():
            self._loop = asyncio.new_event_loop()
            weakref.finalize(self, _close, self._loop)
        with _outside_any_loop():
            return self._loop.run_until_complete(
                self._loop.create_task(work, context=copy_context())
            )

    async def cancel_tasks(self) -> None:
        """Ends the tasks that hooks have left running."""
        loops = [asyncio.get_running_loop(), *self._other_loop()]
        for task in (task for loop in loops for task in asyncio.all_tasks(loop)):
            if isinstance(task, HookTask):
                task.cancel()
        for _ in range(_TURNS):
            await asyncio.sleep(0)

    def _other_loop(self) -> list[asyncio.AbstractEventLoop]:
        """The kit's own loop, if an async test has used it beside the test's."""
        is_other = self._loop not in (None, asyncio.get_running_loop())
        return [self._loop] if self._loop and is_other and not self._loop.is_closed() else []

    def close(self) -> None:
        if self._loop is not None:
            _close(self._loop)

    async def settle(self, clock: KitClock) -> None:
        """Lets timers' callbacks and tasks run until they end, or wait for the manual clock."""
        if self._other_loop():
            self.run(self.settle(clock))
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


@contextmanager
def _outside_any_loop() -> Iterator[None]:
    """Sets an async test's loop aside, so that the kit's own can run in the same thread."""
    if not has_running_loop():
        yield
        return
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    if task:
        asyncio._leave_task(loop, task)
    asyncio._set_running_loop(None)
    try:
        yield
    finally:
        asyncio._set_running_loop(loop)
        if task:
            asyncio._enter_task(loop, task)


def _close(loop: asyncio.AbstractEventLoop) -> None:
    if loop.is_closed():
        return
    for task in (tasks := asyncio.all_tasks(loop)):
        task.cancel()
    if tasks:
        with _outside_any_loop():
            loop.run_until_complete(asyncio.wait(tasks, timeout=_TASK_SECONDS))
    loop.close()
