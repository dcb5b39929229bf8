"""`hooktypes run`: one event from stdin, one answer to stdout."""

from __future__ import annotations

import gc
import json
import os
import sys

from hooktypes.catalog.classic import classic_event
from hooktypes.hosts.classic.host import ClassicHost, HostAnswer, say
from hooktypes.hosts.classic.wire import MAX_BYTES, PayloadError, parse_payload
from hooktypes.hosts.command.import_watch import ImportWatch
from hooktypes.hosts.exits import end_process, refuse_os_exit
from hooktypes.loading import LoadError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from hooktypes.chain.link import Link
    from hooktypes.chain.values import Failure
    from hooktypes.hosts.classic.host import Payload
    from hooktypes.hosts.command.supervisor import Supervisor

NAME = "hooktypes run"


class _CommandHost(ClassicHost):
    def report(self, failure: Failure) -> None:
        """`run` writes the failures out once it has answered, so that the model reads none."""


class _LazySupervisor:
    """A monitor that forks only when it must. Most events run no function, and need no fork."""

    started: Supervisor | None = None

    def start(self) -> Supervisor:
        if self.started is None:
            from hooktypes.hosts.command.supervisor import Supervisor

            self.started = Supervisor()
        return self.started

    def enter(self, link: Link, /) -> None:
        self.start().enter(link)

    def leave(self, link: Link, /) -> None:
        self.start().leave(link)

    def call(self, function: Callable[..., object], /, *arguments: object) -> object:
        return function(*arguments)

    def finish(self, status: int, is_tidy: bool = False) -> int:
        if self.started is not None:
            self.started.finish(status, is_tidy)
        return status


def run(path: str, *, background: bool = False, log: str | None = None, **settings: Any) -> int:
    """Gives the exit status, if it returns at all. `settings` go to ClassicHost."""
    # The real stdout moves to a descriptor that children do not inherit.
    stdout = os.dup(1)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    answer, supervisor, descriptors = HostAnswer(background), _LazySupervisor(), _open_descriptors()
    log = log and os.path.abspath(log)
    try:
        payload = parse_payload(_read_stdin())
    except PayloadError as error:
        say(f"hooktypes: {error}")
        return 1
    # The engine sets this. It shows our stderr to the model whenever it gets no answer.
    is_live = "CLAUDE_PROJECT_DIR" in os.environ
    refuse_os_exit()
    # A fork loses threads, and on macOS many system libraries do not survive one. So it comes
    # before the module can start a thread, and there before the module is loaded at all.
    ImportWatch("os" if sys.platform == "darwin" else "threading", supervisor.start)
    try:
        host = _CommandHost(path, name=NAME, **settings)
        host.refuse_foreign(payload)
    except (LoadError, PayloadError) as error:
        say(f"hooktypes: {error.summary if isinstance(error, LoadError) and is_live else error}")
        if log:
            import traceback

            answer.tracebacks.append("".join(traceback.format_exception(error)))
            answer.log(log, payload, was_sent=False)
        # The launcher advises an install only if a package is missing, and asks for this status.
        is_missing = isinstance(error.__cause__, ModuleNotFoundError)
        return supervisor.finish(3 if is_missing and "HOOKTYPES_LAUNCHER" in os.environ else 1)
    if host.may_match(payload, background):
        host.monitor = supervisor
        answer = _dispatch(host, payload, background)
    with open(stdout, "wb", closefd=False) as file:
        file.write(_encode(payload["hook_event_name"], answer.wire))
    for failure in answer.failures:
        if is_live and classic_event(payload["hook_event_name"]).replaces_the_engine:
            say(f"hooktypes: {failure.summary}")
        else:
            ClassicHost.report(host, failure)
    if log:
        answer.log(log, payload)
    # Tearing the interpreter down takes a large part of the run, and matters only if the hooks
    # left a file open, a thread running or an exit handler.
    supervisor_pipes = 1 if supervisor.started else 0
    is_tidy = descriptors and descriptors + supervisor_pipes == _open_descriptors()
    os.close(stdout)
    if not is_tidy or {"atexit", "threading"} & sys.modules.keys():
        gc.unfreeze()
        return supervisor.finish(0)
    if not sys.stderr.closed:
        sys.stderr.flush()
    os.closerange(1, 3)
    end_process(supervisor.finish(0, is_tidy=True))


def _dispatch(host: ClassicHost, payload: Payload, background: bool) -> HostAnswer:
    from hooktypes.hosts.command.lazy_loop import run_to_end

    warnings: list[str] = []
    answer = run_to_end(host.dispatch(payload, background), warnings.append)
    for warning in warnings:
        say(f"hooktypes: {warning}")
        answer.tell_user(warning)
    return answer


def _open_descriptors() -> int:
    try:
        return len(os.listdir("/dev/fd"))
    except OSError:
        return 0


def _read_stdin() -> bytes:
    return sys.stdin.buffer.read(MAX_BYTES + 1) if sys.stdin else b""


def _encode(event: str, answer: dict[str, Any]) -> bytes:
    if not classic_event(event).replaces_the_engine:
        return json.dumps(answer, separators=(",", ":")).encode() + b"\n"
    # Here the engine takes what a command prints as the worktree's path, and refuses if it is none.
    if "reason" in answer:
        say(answer["reason"])
        return b""
    path: str = answer.get("hookSpecificOutput", {}).get("worktreePath", "")
    return os.fsencode(path and path + "\n")
