"""Runs a coroutine from plain code, and pays for asyncio only if something imports it."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_begun: set[object] = set()


def has_running_loop() -> bool:
    return "asyncio" in sys.modules and sys.modules["asyncio"]._get_running_loop() is not None


def begin(work: Any) -> Any:
    """Runs an awaitable as far as it goes now. If it then waits, gives the task that goes on."""
    steps = work.__await__()
    try:
        waited_for = steps.send(None)
    except StopIteration:
        return None
    import asyncio

    from hooktypes.chain.waiting import resumed

    async def rest() -> None:
        await resumed(steps, waited_for)

    task = asyncio.ensure_future(rest())
    _begun.add(task)
    task.add_done_callback(_begun.discard)
    return task


class _LateLoop:
    """An import hook: the moment asyncio is imported, the running code is in a task of a loop."""

    host: Any = None

    def find_spec(self, name: str, path: object, target: object = None) -> Any:
        if name != "asyncio":
            return None
        from importlib.machinery import PathFinder

        spec: Any = PathFinder.find_spec(name)
        load = spec.loader.exec_module

        def load_and_enter(module: object) -> None:
            load(module)
            self.enter()

        spec.loader.exec_module = load_and_enter
        return spec

    def enter(self) -> None:
        import threading

        if threading.get_ident() == self.thread:
            from hooktypes.chain.late_loop import EnteredLoop

            self.host = EnteredLoop()

    def __init__(self) -> None:
        from _thread import get_ident

        self.thread = get_ident()


def run_to_end(coroutine: Any) -> Any:
    late = _LateLoop()
    if "asyncio" in sys.modules:
        late.enter()
    sys.meta_path.insert(0, late)
    try:
        waited_for = coroutine.send(None)
    except StopIteration as stop:
        return stop.value
    else:
        if late.host is None:
            import asyncio  # noqa: F401  A bare yield: the import enters the loop.
        return late.host.finish(coroutine, waited_for)
    finally:
        sys.meta_path.remove(late)
        if late.host is not None:
            late.host.close()
