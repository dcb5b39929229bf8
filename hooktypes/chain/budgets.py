"""How long hooks may take, and the stopwatch that measures it."""

from __future__ import annotations

from time import perf_counter

from hooktypes.matching.values import Immutable, put

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Protocol

    class Timer(Protocol):
        def cancel(self) -> object: ...


INFINITY = float("inf")
# The shortest time between two looks at a waiting hook's budget.
_SHORTEST_WAIT = 0.005


class Budgets(Immutable):
    """Milliseconds of a hook's own time. `math.inf` turns a bound off."""

    __slots__ = ("catch_ms", "hook_ms", "linger_ms", "session_end_ms")
    hook_ms: float
    catch_ms: float
    linger_ms: float
    session_end_ms: float

    def __init__(
        self,
        hook_ms: float = 10_000,
        catch_ms: float = 1_000,
        linger_ms: float = 5_000,
        session_end_ms: float = 1_500,
    ) -> None:
        names = ("hook_ms", "catch_ms", "linger_ms", "session_end_ms")
        for name, ms in zip(names, (hook_ms, catch_ms, linger_ms, session_end_ms), strict=True):
            if not ms > 0:
                raise ValueError(f"{name} must be above 0, or math.inf for no bound; got {ms!r}")
            put(self, name, ms)

    def _key(self) -> tuple[object, ...]:
        return self.hook_ms, self.catch_ms, self.linger_ms, self.session_end_ms


class Expired(BaseException):
    """Ends a hook whose budget has run out. `except Exception` does not catch it."""


class Stopwatch:
    """Measures a hook's own time, in seconds. It is paused during `next` and `api` calls."""

    def __init__(self, now: Callable[[], float], allowance: float, deadline: float) -> None:
        self.now, self.allowance = now, allowance
        # A moment that ends the budget, paused or not. Only `session.end` has one.
        self.deadline = deadline
        # Number of unfinished `next` and `api` calls. The watch is paused while it is above zero.
        self.pauses = 0
        # Set once the hook has been failed for running out of time.
        self.has_expired = False
        self._used, self._started = 0.0, now()
        self._wake_due = INFINITY
        self._timer: Timer | None = None

    def elapsed(self) -> float:
        return self._used if self.pauses else self._used + self.now() - self._started

    def remaining(self) -> float:
        # Rounded, so that a budget that is spent exactly does not leave a sliver.
        return round(min(self.allowance - self.elapsed(), self.deadline - self.now()), 9)

    def is_overdue(self) -> bool:
        return self.elapsed() > self.allowance

    def pause(self) -> None:
        self._used = self.elapsed()
        self.pauses += 1

    def resume(self) -> None:
        self.pauses -= 1
        if not self.pauses:
            self._started = self.now()

    def restart(self) -> None:
        self._used, self._started = 0.0, self.now()

    def begin_wait(self, wake: Callable[[], object] | None) -> None:
        """Notes that the hook waits, and calls `wake` when its budget needs another look.

        With no `wake`, the hook only gives the event loop one turn.
        """
        remaining = self.remaining()
        # Looking often shows when the loop was blocked: the look then comes late.
        delay = max(remaining if self.pauses else remaining / 10, _SHORTEST_WAIT) if wake else 0
        self._wake_due = self.now() + delay
        self._timer = _call_later(delay, wake) if wake and delay < INFINITY else None

    def end_wait(self) -> None:
        """Gives back the time by which the wait overran, since other code had blocked the loop."""
        if self._timer is not None:
            self._timer.cancel()
        if not self.pauses:
            self._used -= max(0, self.now() - max(self._wake_due, self._started))


def _call_later(seconds: float, callback: Callable[[], object]) -> Timer:
    import asyncio

    return asyncio.get_running_loop().call_later(seconds, callback)


class Clock:
    """Real time, in seconds."""

    now: Callable[[], float] = staticmethod(perf_counter)

    def stopwatch(self, allowance: float, deadline: float = INFINITY) -> Stopwatch:
        return Stopwatch(self.now, allowance, deadline)

    def call_later(self, seconds: float, callback: Callable[[], object]) -> Timer:
        return _call_later(seconds, callback)

    async def sleep(self, seconds: float) -> None:
        import asyncio

        woken = asyncio.Event()
        timer = self.call_later(seconds, woken.set)
        try:
            await woken.wait()
        finally:
            timer.cancel()
