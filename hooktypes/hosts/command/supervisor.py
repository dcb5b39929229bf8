"""Keeps a command hook's process answering, however a hook blocks or ends it.

The hooks run in a forked worker, which keeps the parent told of the hook that is running and of
when that must be over. If the worker dies, or its alarm cannot interrupt it, the parent forks
another in which that hook fails at once.
"""

from __future__ import annotations

import _thread
import os
from time import monotonic

from hooktypes.chain.budgets import Expired
from hooktypes.hosts.command.watchdog import (
    ANSWERED,
    EXITING,
    NO_HOOK,
    ProcessEnded,
    Watch,
    end_process,
)

_LOOK_IN_SECONDS = 0.05
_SIGKILL = 9


def fork_worker(watch: Watch) -> None:
    """Returns in the worker. The parent exits with 0 once that has answered, or raises."""
    # A fork would lose the threads that the module started as it loaded.
    if not hasattr(os, "fork") or _thread._count():
        return
    while True:
        notes, writing = os.pipe()
        worker = os.fork()
        if not worker:
            os.close(notes)
            watch.notes, watch.pid = writing, os.getpid()
            return
        os.close(writing)
        number, failure = _wait_for(worker, notes)
        os.close(notes)
        if number in (ANSWERED, EXITING):
            end_process(0)
        if number == NO_HOOK or number in watch.casualties:
            raise failure
        watch.casualties[number] = failure


def _wait_for(worker: int, notes: int) -> tuple[int, BaseException]:
    """The worker's last note, and how the worker ended."""
    from select import select

    number, deadline, pid, status = NO_HOOK, float("inf"), 0, 0
    while number != EXITING:
        # Not the pipe's end alone: a process that a hook forked may hold it open.
        lines = select([notes], [], [], _LOOK_IN_SECONDS)[0] and os.read(notes, 1 << 20)
        if lines:
            number, deadline = int(lines.split()[-2]), float(lines.split()[-1])
        elif pid:
            break
        # Even while notes come: a hook that swallows its interruption sends one at each alarm.
        if not pid and monotonic() > deadline:
            os.kill(worker, _SIGKILL)
            os.waitpid(worker, 0)
            return number, Expired()
        if not lines:
            pid, status = os.waitpid(worker, os.WNOHANG)
    code = os.waitstatus_to_exitcode(status)
    how = f"signal {-code}" if code < 0 else f"exit status {code}"
    return number, ProcessEnded(f"the process ended with {how}")
