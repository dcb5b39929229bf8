"""Keeps a command hook's process answering, however a hook blocks or ends it.

The hooks run in a forked worker, which keeps the parent told of the hook that is running and of
when that must be over. A hook that blocks is interrupted by an alarm. If the worker dies, or
cannot be interrupted, the parent starts another in which that hook fails at once.
"""

from __future__ import annotations

import _signal as signal  # type: ignore[import-not-found]  # `signal` would import `enum`.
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

    # For each function that took an earlier worker with it, the failure that stands for it.
    Casualties = dict[int, BaseException]

# A note is the number of the running function, or one of these, and then a deadline.
_NO_HOOK, _ANSWERED = -1, -2
_GRACE_SECONDS = 1.0
_LOOK_IN_SECONDS = 0.05
_NEVER = float("inf")


class ProcessEnded(BaseException):
    """A hook ended the process that it ran in, or tried to."""


class Watch:
    """The worker's side. With no `notes` to write to, it only stands in for `os._exit`."""

    def __init__(self, notes: int | None, casualties: Casualties) -> None:
        self._notes, self._casualties = notes, casualties
        self._running: list[tuple[int, Link]] = []
        self._pid = os.getpid()

    def guard(self, plugin: Plugin) -> None:
        for at, hook in enumerate(plugin.hooks):
            hook._runs = self._watched(2 * at, hook.hook)
            hook._catches = hook._handler and self._watched(2 * at + 1, hook._handler)
        real_exit = os._exit

        def refuse_exit(status: int) -> Any:
            if self.is_in_worker():
                raise ProcessEnded(f"it called os._exit({status})")
            real_exit(status)

        os._exit = refuse_exit
        if self._notes is not None:
            signal.signal(signal.SIGALRM, self._on_alarm)

    def is_in_worker(self) -> bool:
        """False in a process that a hook has forked."""
        return os.getpid() == self._pid

    def _watched(self, number: int, function: Callable[..., Any]) -> Callable[..., Any]:
        async def watched(api: object, e: object, next: Link) -> Any:
            if number in self._casualties:
                raise self._casualties[number]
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
        running = [each for each in self._running if each[1]._outcome is None]
        number, remaining = (
            (running[-1][0], running[-1][1]._remaining()) if running else (_NO_HOOK, _NEVER)
        )
        delay = 0 if remaining == _NEVER else max(remaining, _LOOK_IN_SECONDS / 10)
        self._note(number, remaining + _GRACE_SECONDS, min(delay, 1e6))
        return remaining <= 0

    def _note(self, number: int, seconds: float, alarm: float = 0) -> None:
        if self._notes is not None and self.is_in_worker():
            signal.setitimer(signal.ITIMER_REAL, alarm)
            os.write(self._notes, b"%d %f\n" % (number, monotonic() + seconds))

    def _on_alarm(self, number: int, frame: FrameType | None) -> None:
        if not self._look():
            return
        # A hook that is merely waiting is not on the stack, and the chain expires it by itself.
        while frame is not None:
            if frame.f_code is self._watched_code:
                raise Expired
            if frame.f_globals.get("__name__") == "hooktypes.chain.link":
                return
            frame = frame.f_back

    def answered(self, status: int) -> None:
        self._running.clear()
        self._note(_ANSWERED - status, _GRACE_SECONDS)
        self._notes = None


def supervise(work: Callable[[Watch], int]) -> int:
    """Returns in the worker with what `work` gave. The parent exits with that status itself."""
    casualties: Casualties = {}
    if not hasattr(os, "fork"):
        return work(Watch(None, casualties))
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    while True:
        notes, writing = os.pipe()
        worker = os.fork()
        if not worker:
            os.close(notes)
            return work(Watch(writing, casualties))
        os.close(writing)
        number, failure = _wait_for(worker, notes)
        os.close(notes)
        if number <= _ANSWERED:
            os._exit(_ANSWERED - number)
        if number == _NO_HOOK or number in casualties:
            raise failure
        casualties[number] = failure


def _wait_for(worker: int, notes: int) -> tuple[int, BaseException]:
    """The worker's last note, and how the worker ended."""
    os.set_blocking(notes, False)
    last = [b"%d" % _NO_HOOK, b"inf"]
    was_killed = False

    def read_notes() -> None:
        try:
            while lines := os.read(notes, 1 << 20):
                last[:] = lines.split()[-2:]
        except BlockingIOError:
            return

    def look_in(number: int, frame: object) -> None:
        nonlocal was_killed
        read_notes()
        if monotonic() > float(last[1]) and not was_killed:
            was_killed = True
            try:
                os.kill(worker, signal.SIGKILL)
            except ProcessLookupError:
                return

    signal.signal(signal.SIGALRM, look_in)
    signal.setitimer(signal.ITIMER_REAL, _LOOK_IN_SECONDS, _LOOK_IN_SECONDS)
    status = os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])
    signal.setitimer(signal.ITIMER_REAL, 0)
    read_notes()
    how = f"signal {-status}" if status < 0 else f"exit status {status}"
    return int(last[0]), Expired() if was_killed else ProcessEnded(f"the process ended with {how}")
