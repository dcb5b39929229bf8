"""Keeps a command hook answering, however a hook blocks its process or ends it.

The process forks. The child runs the hooks, and writes notes to a pipe that say which function is
running and when that must be over. If the child dies or overstays, the parent forks again from the
same point. In the new child that function fails at once, so that its catch handler decides.
"""

from __future__ import annotations

import gc
import os
import signal
from select import select
from time import monotonic

from hooktypes.chain.budgets import INFINITY, Expired
from hooktypes.hosts.classic.host import say
from hooktypes.hosts.exits import Exited, end_process, how_it_ended, refuse_os_exit
from hooktypes.hosts.watchdog import GRACE_SECONDS, NO_HOOK, SupervisedWatchdog

# A note is one line: the number of the running function, or one of these, and then a deadline.
# EXITING is ANSWERED with nothing left to clean up.
GAVE_UP, ANSWERED, EXITING, LACKS_PACKAGE = -2, -3, -4, -5
_EXIT_STATUS = {GAVE_UP: 1, LACKS_PACKAGE: 3, ANSWERED: 0, EXITING: 0}
_POLL_SECONDS = 0.05


class Supervisor(SupervisedWatchdog):
    """The child's monitor. Making one forks, and only the child returns."""

    def __init__(self) -> None:
        super().__init__()
        # The collector would otherwise visit, and so copy, every page that the child shares.
        gc.freeze()
        gc.enable()
        self._notes = self._fork() if hasattr(os, "fork") else None
        self._pid = os.getpid()
        refuse_os_exit()

    def _fork(self) -> int:
        while True:
            reading, writing = os.pipe()
            child = os.fork()
            os.close(writing if child else reading)
            if not child:
                return writing
            number, error = _wait_for(child, reading)
            os.close(reading)
            if number in _EXIT_STATUS:
                end_process(_EXIT_STATUS[number])
            if number == NO_HOOK or number in self.crashed_hooks:
                say(f"hooktypes: no answer was given: {error}")
                end_process(1)
            self.crashed_hooks[number] = error

    def finish(self, status: int, is_tidy: bool) -> None:
        """Tells the parent the exit status. It gives an untidy child a moment to clean up."""
        note = next(note for note, each in _EXIT_STATUS.items() if each == status)
        self.note(EXITING if is_tidy and not status else note, GRACE_SECONDS)

    def note(self, number: int, seconds: float) -> None:
        if os.getpid() != self._pid:  # A hook has forked, and its own child came back here.
            end_process(0)
        if self._notes is not None:
            try:
                os.write(self._notes, b"%d %f\n" % (number, monotonic() + seconds))
            except BrokenPipeError:  # The parent was killed, so nobody waits for an answer.
                end_process(1)


def _wait_for(child: int, notes: int) -> tuple[int, BaseException]:
    """The child's last note, and how the child ended."""
    number, deadline, pid, status = NO_HOOK, INFINITY, 0, 0
    while number != EXITING:
        # The pipe's end is not enough: a process that a hook forked may hold it open.
        lines = select([notes], [], [], _POLL_SECONDS)[0] and os.read(notes, 1 << 20)
        if lines:
            number, deadline = int(lines.split()[-2]), float(lines.split()[-1])
        elif pid:
            break
        # Notes may still be coming: a hook that swallows its interruption sends one at each alarm.
        if not pid and monotonic() > deadline:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
            return number, Expired()
        if not lines:
            pid, status = os.waitpid(child, os.WNOHANG)
    return number, Exited(how_it_ended(os.waitstatus_to_exitcode(status)))
