"""How long hooks may take, and the clock that says so."""

from __future__ import annotations

from time import perf_counter

from hooktypes.matching.values import Immutable, put

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Protocol

    class Timer(Protocol):
        def cancel(self) -> object: ...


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


class Clock:
    """Real time, in seconds."""

    now: Callable[[], float] = staticmethod(perf_counter)

    def call_later(self, seconds: float, callback: Callable[[], object]) -> Timer:
        import asyncio

        return asyncio.get_running_loop().call_later(seconds, callback)

    async def sleep(self, seconds: float) -> None:
        import asyncio

        woken = asyncio.Event()
        timer = self.call_later(seconds, woken.set)
        try:
            await woken.wait()
        finally:
            timer.cancel()


class Expired(BaseException):
    """Ends a hook whose budget has run out. `except Exception` does not hold it."""
