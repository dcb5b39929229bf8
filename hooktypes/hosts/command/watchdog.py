"""The worker's side of supervision: which hook is running, and an alarm for when it is overdue."""

from __future__ import annotations

import _signal as signal  # type: ignore[import-not-found]  # `signal` takes long to import.
import os
from time import monotonic

from hooktypes.chain.budgets import Expired

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

    from hooktypes.chain.link import Link
    from hooktypes.chain.registration import Plugin

# A note is a line: the number of the running function, or one of these, and then a deadline.
NO_HOOK, ANSWERED, EXITING = -1, -2, -3
_GRACE_SECONDS = 1.0
_SOONEST_ALARM = 0.005
_NEVER = float("inf")
end_process = os._exit


class ProcessEnded(BaseException):
    """A hook ended the process that it ran in, or tried to."""


class Watch:
    def __init__(self) -> None:
        # Where notes go, if a parent supervises this process.
        self.notes: int | None = None
        self.pid = os.getpid()
        # For each function that took an earlier worker with it, the failure that stands for it.
        self.casualties: dict[int, BaseException] = {}
        self._running: list[tuple[int, Link]] = []
        os._exit = self._refuse_exit  # type: ignore[assignment]

    def _refuse_exit(self, status: int) -> None:
        if self.is_in_worker():
            raise ProcessEnded(f"it called os._exit({status})")
        end_process(status)

    def is_in_worker(self) -> bool:
        """False in a process that a hook has forked."""
        return os.getpid() == self.pid

    def guard(self, plugin: Plugin) -> None:
        for at, hook in enumerate(plugin.hooks):
            hook.run = self._watched(2 * at, hook.hook)
            hook.catch = hook._handler and self._watched(2 * at + 1, hook._handler)

    def _watched(self, number: int, function: Callable[..., Any]) -> Callable[..., Any]:
        async def watched(api: object, e: object, next: Link) -> Any:
            if number in self.casualties:
                raise self.casualties[number]
            self._running.append((number, next))
            try:
                self._look()
                result = function(api, e, next)
                while hasattr(type(result), "__await__"):
                    result = await result
                return result
            finally:
                self._running.remove((number, next))
                self._look()

        self._watched_code = watched.__code__
        return watched

    def _look(self) -> bool:
        """Notes the innermost running hook, sets its alarm, and says whether it is overdue."""
        number, remaining = NO_HOOK, _NEVER
        for each, link in self._running:
            if link._outcome is None:
                number, remaining = each, link._remaining()
        self._set_alarm(0 if remaining == _NEVER else min(max(remaining, _SOONEST_ALARM), 1e6))
        self.note(number, remaining + _GRACE_SECONDS)
        return remaining <= 0

    def _set_alarm(self, seconds: float) -> None:
        if hasattr(signal, "setitimer"):
            signal.signal(signal.SIGALRM, self._on_alarm)
            signal.setitimer(signal.ITIMER_REAL, seconds)

    def note(self, number: int, seconds: float = _GRACE_SECONDS) -> None:
        if self.notes is not None and self.is_in_worker():
            try:
                os.write(self.notes, b"%d %f\n" % (number, monotonic() + seconds))
            except BrokenPipeError:  # The parent was killed, so nobody waits for an answer.
                end_process(1)

    def _on_alarm(self, number: int, frame: FrameType | None) -> None:
        if not self._look():
            return
        # A hook that is merely waiting is not on the stack, and the chain expires it by itself.
        while frame is not None and frame.f_globals.get("__name__") != "hooktypes.chain.link":
            if frame.f_code is self._watched_code:
                raise Expired
            frame = frame.f_back
