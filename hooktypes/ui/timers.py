"""`api.clock.after` and `api.clock.every`."""

from __future__ import annotations

import math

from hooktypes.matching.errors import brief

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hooktypes.chain.budgets import Clock

    # Starts the callback, and calls its argument when the callback has ended.
    Ring = Callable[[Callable[[], None]], object]


class Timer:
    """A callback that is due later. It runs until `cancel()`, or until the mod is unloaded."""

    def __init__(self, clock: Clock, ms: object, ring: Ring, *, repeats: bool) -> None:
        if isinstance(ms, bool) or not isinstance(ms, int | float) or not 0 <= ms < math.inf:
            raise ValueError(f"a timer needs a number of milliseconds, 0 or more; got {brief(ms)}")
        self._clock, self._ring, self._repeats = clock, ring, repeats
        self._seconds = (max(ms, 1) if repeats else ms) / 1000
        self._is_running = False
        self._next = clock.call_later(self._seconds, self._fall_due)

    def cancel(self) -> None:
        """Stops the timer. A callback that has started runs to its end."""
        self._next.cancel()

    def _fall_due(self) -> None:
        if self._repeats:
            self._next = self._clock.call_later(self._seconds, self._fall_due)
        # A slow callback misses its next turns, so that its runs cannot pile up.
        if not self._is_running:
            self._is_running = True
            self._ring(self._finish)

    def _finish(self) -> None:
        self._is_running = False
