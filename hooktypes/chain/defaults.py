"""The calls on `api` that a chain serves itself, unless its host does."""

from __future__ import annotations

import time
from functools import cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hooktypes.chain.budgets import Clock
    from hooktypes.state.memory import MemoryState


def in_process_calls(clock: Clock) -> dict[str, Callable[..., object]]:
    @cache
    def state() -> MemoryState:
        from hooktypes.state.memory import MemoryState

        return MemoryState()

    epoch = time.time() - clock.now()
    return {
        "state.get": lambda *given: state().get(*given),
        "state.set": lambda *given: state().set(*given),
        "clock.now": lambda: (epoch + clock.now()) * 1000,
        "clock.sleep": lambda ms: clock.sleep(ms / 1000),
        "ui.log": _log_line,
    }


def _log_line(text: str, options: object = None) -> None:
    import logging

    logging.getLogger("hooktypes").info("%s", text)
