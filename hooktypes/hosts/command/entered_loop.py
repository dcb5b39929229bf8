"""An event loop that adopts code which is already running.

It uses the calls that asyncio documents for custom loops and tasks, under "Extending".
"""

import asyncio
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any
from weakref import WeakKeyDictionary

from hooktypes.chain.places import error_place, is_users_frame, package_of
from hooktypes.chain.stepping import Steps, resumed


class EnteredLoop:
    def __init__(self, warn: Callable[[str], object]) -> None:
        self._warn = warn
        self._loop = asyncio.new_event_loop()
        self._rest: tuple[Steps, object] | None = None
        self._task = self._loop.create_task(self._go_on())
        # For each task that the user's own code started, the place where it did.
        self._users_tasks: WeakKeyDictionary[asyncio.Task[object], str] = WeakKeyDictionary()
        self._loop.set_task_factory(self._make_task)
        self._loop.set_exception_handler(self._on_unseen_error)
        asyncio._set_running_loop(self._loop)
        asyncio._enter_task(self._loop, self._task)
        self._is_entered = True

    async def _go_on(self) -> object:
        return self._rest and await resumed(*self._rest)

    def _make_task(self, loop: asyncio.AbstractEventLoop, work: Any, /, **given: Any) -> Any:
        task = asyncio.Task(work, loop=loop, **given)
        frame: FrameType | None = sys._getframe(1)
        while frame and package_of(frame) == "asyncio":
            frame = frame.f_back
        if frame and is_users_frame(frame):
            self._users_tasks[task] = f"{frame.f_code.co_filename}:{frame.f_lineno}"
        return task

    def _on_unseen_error(self, loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        loop.default_exception_handler(context)
        if place := error_place(context.get("exception")):
            # The line above has written the error's text to stderr. This one may reach the model.
            self._warn(f"{place}: a task failed: {type(context['exception']).__name__}")

    def _leave(self) -> None:
        if self._is_entered:
            self._is_entered = False
            asyncio._leave_task(self._loop, self._task)
            asyncio._set_running_loop(None)

    def finish(self, steps: Steps, waited_for: object) -> object:
        """Runs the loop until a coroutine that has just yielded `waited_for` has its result."""
        self._rest = steps, waited_for
        self._leave()
        while not self._task.done():
            try:
                self._loop.run_until_complete(self._task)
            except BaseException:
                # `sys.exit` in a hook's task stops the loop, but only that hook should fail.
                if self._task.done():
                    raise
        return self._task.result()

    def close(self) -> None:
        self._leave()
        tasks = asyncio.all_tasks(self._loop)
        for task in tasks:
            if task in self._users_tasks and not task.cancelling():
                cause = "this task was dropped unfinished, since the process ends with its answer"
                fix = "await it, or do the work in a hook under @on(...).background"
                self._warn(f"{self._users_tasks[task]}: {cause}; {fix}")
            task.cancel()
        if tasks:
            # Not for ever, as asyncio.run would: a hook may refuse to be cancelled.
            self._loop.run_until_complete(asyncio.wait(tasks, timeout=0.1))
        self._loop.close()
