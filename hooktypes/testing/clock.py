"""A clock that moves only when a test says so."""

from collections.abc import Callable
from dataclasses import dataclass

from hooktypes.chain.budgets import Clock


@dataclass(eq=False)
class _Timer:
    due: float
    callback: Callable[[], object]
    pending: dict["_Timer", None]

    def cancel(self) -> None:
        self.pending.pop(self, None)


class ManualClock(Clock):
    """Give it to `Chain(clock=…)`, and `advance` it in place of sleeping."""

    def __init__(self) -> None:
        self._ms = 0.0
        self._pending: dict[_Timer, None] = {}
        self.now = lambda: self._ms / 1000

    def call_later(self, seconds: float, callback: Callable[[], object]) -> _Timer:
        timer = _Timer(round(self._ms + seconds * 1000, 6), callback, self._pending)
        self._pending[timer] = None
        return timer

    def advance(self, ms: float) -> None:
        """Moves time on, and rings the timers that fall due."""
        if ms < 0:
            raise ValueError("a clock does not go back")
        self._ms += ms
        for timer in sorted(self._pending, key=lambda timer: timer.due):
            if timer.due <= self._ms:
                timer.cancel()
                timer.callback()

    def _until_next(self) -> float | None:
        return min((timer.due - self._ms for timer in self._pending), default=None)
