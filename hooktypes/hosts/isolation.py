"""Keeps one hook from taking others down, where many dispatches share a process and its loop."""

from __future__ import annotations

import asyncio
import contextvars
import ctypes
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any

from hooktypes.chain.budgets import Expired
from hooktypes.chain.link import running_link
from hooktypes.chain.signatures import COROUTINE, code_flags
from hooktypes.hosts.exits import Exited
from hooktypes.hosts.watchdog import Watchdog


class _ThreadingWatchdog(Watchdog):
    def call(self, function: Callable[..., object], /, *arguments: object) -> object:
        """A sync short form gets a thread, so that it may run tests or a formatter."""
        if code_flags(function) & COROUTINE:
            return function(*arguments)
        return _in_thread(lambda: function(*arguments))


# A process has one SIGALRM, so every host in it shares one watchdog.
WATCHDOG = _ThreadingWatchdog()


async def _in_thread(function: Callable[[], object]) -> object:
    """As `asyncio.to_thread`, whose pool would fill up with hooks that never return."""
    outcome: Future[tuple[object, BaseException | None]] = Future()

    def work() -> None:
        try:
            outcome.set_result((function(), None))
        except BaseException as error:
            outcome.set_result((None, error))

    outcome.set_running_or_notify_cancel()
    thread = threading.Thread(target=contextvars.copy_context().run, args=[work], daemon=True)
    thread.start()
    try:
        answer, error = await asyncio.wrap_future(outcome)
    except asyncio.CancelledError:
        if not outcome.done():
            # This ends a busy loop at once, and a blocking call when that returns.
            ident, exception = ctypes.c_ulong(thread.ident or 0), ctypes.py_object(Expired)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, exception)
        raise
    if error is not None:
        raise error
    return answer


def contain_exits() -> None:
    """Makes `sys.exit` in a task of a hook's end that task, and not the running event loop."""
    loop = asyncio.get_running_loop()
    if not isinstance(earlier := loop.get_task_factory(), _TaskFactory):
        loop.set_task_factory(_TaskFactory(earlier))


class _TaskFactory:
    def __init__(self, earlier: Callable[..., asyncio.Future[Any]] | None) -> None:
        self._make = earlier or (lambda loop, work, **given: asyncio.Task(work, loop=loop, **given))

    def __call__(self, loop: asyncio.AbstractEventLoop, work: Any, /, **given: object) -> Any:
        if running_link.get() is None:
            return self._make(loop, work, **given)
        task = self._make(loop, _contained(work), **given)
        # A task that is cancelled before it starts would otherwise leave `work` never awaited.
        task.add_done_callback(lambda _: work.close())
        return task


async def _contained(work: Coroutine[object, None, object]) -> object:
    try:
        return await work
    except SystemExit as exit:
        error = Exited(f"a task that it started called sys.exit({exit.code!r})")
        raise error.with_traceback(exit.__traceback__) from None
