"""Runs a coroutine from plain code, and pays for asyncio only if something imports it.

Importing asyncio takes longer than all the rest of a command hook, and most hooks never wait. So
the coroutine is stepped by hand, and is put in a task of a real loop as soon as asyncio appears.
"""

from __future__ import annotations

from hooktypes.hosts.command.import_watch import ImportWatch
from hooktypes.hosts.watchdog import is_main_thread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Coroutine
    from typing import TypeVar

    from hooktypes.hosts.command.entered_loop import EnteredLoop

    _T = TypeVar("_T")


def run_to_end(coroutine: Coroutine[object, None, _T], warn: Callable[[str], object]) -> _T:
    """`warn` hears of each task that a hook left unfinished, or whose error nobody saw."""
    loops: list[EnteredLoop] = []

    def enter_loop() -> None:
        if not loops and is_main_thread():
            from hooktypes.hosts.command.entered_loop import EnteredLoop

            loops.append(EnteredLoop(warn))

    ImportWatch("asyncio", enter_loop)
    result: _T
    try:
        waited_for = coroutine.send(None)
    except StopIteration as stop:
        result = stop.value
    else:
        enter_loop()
        result = loops[0].finish(coroutine, waited_for)  # type: ignore[assignment]
    for loop in loops:
        loop.close()
    return result
