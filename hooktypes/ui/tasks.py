"""Reports the error of a task that a hook started, unless some other code takes that error up."""

import asyncio
import weakref
from collections.abc import Coroutine, Generator
from typing import Any

from hooktypes.chain.failures import describe, report
from hooktypes.chain.link import Link, running_link

# The event loop holds its tasks only weakly, and a hook need not keep the ones that it starts.
_unfinished: set["HookTask"] = set()


class HookTask(asyncio.Task[object]):
    """A task that knows which hook started it, and whether anything has asked for its outcome."""

    def __init__(self, link: Link, work: Coroutine[Any, Any, object], **settings: Any) -> None:
        super().__init__(work, **settings)
        self.link, self._is_heard = link, False
        self._starter = asyncio.current_task()
        _unfinished.add(self)
        self.add_done_callback(HookTask._ended)

    def __await__(self) -> Generator[Any, None, object]:
        try:
            return (yield from super().__await__())
        finally:
            self._is_heard = self.done()

    def result(self) -> object:
        self._is_heard = self.done()
        return super().result()

    def exception(self) -> BaseException | None:
        self._is_heard = self.done()
        return super().exception()

    def _ended(self) -> None:
        _unfinished.discard(self)
        starter, self._starter = self._starter, None
        if self.cancelled() or super().exception() is None:
            return
        if starter is None or starter.done():
            self.get_loop().call_soon(self._report_if_unheard)
            return
        # The starter may yet await it. If the starter drops it instead, `__del__` reports.
        check = weakref.WeakMethod(self._report_if_unheard)
        starter.add_done_callback(lambda _: (method := check()) and method())

    def _report_if_unheard(self) -> None:
        if not self._is_heard and (error := self.exception()):
            report(self.link, describe(error), error, "task")

    def __del__(self) -> None:
        if self.done() and not self.cancelled():
            self._report_if_unheard()


def watch_tasks() -> None:
    """From now on, what hooks start in the running loop is a HookTask."""
    loop = asyncio.get_running_loop()
    if loop.get_task_factory() is None:
        loop.set_task_factory(_make_task)


def _make_task(loop: asyncio.AbstractEventLoop, work: Any, /, **settings: Any) -> asyncio.Task[Any]:
    link = running_link.get()
    if link is None or link.watch.has_expired:
        return asyncio.Task(work, loop=loop, **settings)
    return HookTask(link, work, loop=loop, **settings)
