"""A clock that moves only when a test says so."""

from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter

from hooktypes.chain.budgets import INFINITY, Clock, Stopwatch
from hooktypes.chain.link import Link, running_link
from hooktypes.chain.stepping import has_running_loop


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

    def stopwatch(self, allowance: float, deadline: float = INFINITY) -> Stopwatch:
        return _ManualStopwatch(self, allowance, deadline)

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

    def ms_to_next_timer(self) -> float | None:
        return min((timer.due - self._ms for timer in self._pending), default=None)


class _ManualStopwatch(Stopwatch):
    """No other code can hold a manual clock up, so one look at the budget's end is enough."""

    def __init__(self, clock: ManualClock, allowance: float, deadline: float) -> None:
        super().__init__(clock.now, allowance, deadline)
        self._clock = clock
        self._manual_timer: _Timer | None = None

    def begin_wait(self, wake: Callable[[], object] | None) -> None:
        if wake and self.remaining() < INFINITY:
            delay = max(self.remaining(), 0.005 if self.pauses else 1e-6)
            self._manual_timer = self._clock.call_later(delay, wake)

    def end_wait(self) -> None:
        if self._manual_timer is not None:
            self._manual_timer.cancel()


class KitClock(ManualClock):
    """A manual clock on which a hook also expires when it spends its budget in real time."""

    def __init__(self, run_timers: Callable[[float], None]) -> None:
        super().__init__()
        self._run_timers = run_timers
        # Whose code is waiting for this clock.
        self.sleepers: list[Link | None] = []

    def stopwatch(self, allowance: float, deadline: float = INFINITY) -> Stopwatch:
        return _KitStopwatch(self, allowance, deadline)

    def advance(self, ms: float) -> None:
        """Moves time on, and runs the timers that fall due."""
        __tracebackhide__ = True
        if has_running_loop():
            super().advance(ms)
        else:
            self._run_timers(ms)

    def drop_timers(self) -> None:
        self._pending.clear()

    async def sleep(self, seconds: float) -> None:
        self.sleepers.append(link := running_link.get())
        try:
            await super().sleep(seconds)
        finally:
            self.sleepers.remove(link)


class _KitStopwatch(_ManualStopwatch):
    """Reads as manual time until real time has run out, so that a test's figures are exact."""

    def __init__(self, clock: ManualClock, allowance: float, deadline: float) -> None:
        super().__init__(clock, allowance, deadline)
        self._real = Stopwatch(perf_counter, allowance, perf_counter() + deadline - clock.now())

    def remaining(self) -> float:
        return super().remaining() if self._real.remaining() > 0 else self._real.remaining()

    def is_overdue(self) -> bool:
        return super().is_overdue() or self._real.is_overdue()

    def pause(self) -> None:
        super().pause()
        self._real.pause()

    def resume(self) -> None:
        super().resume()
        self._real.resume()

    def restart(self) -> None:
        super().restart()
        self._real.restart()

    def begin_wait(self, wake: Callable[[], object] | None) -> None:
        super().begin_wait(wake)
        self._real.begin_wait(wake)

    def end_wait(self) -> None:
        super().end_wait()
        self._real.end_wait()
