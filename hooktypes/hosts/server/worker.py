"""A worker: it loads the module, and runs one call at a time in its main thread."""

import asyncio
import os
import signal
import socket
import stat
import sys
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from time import monotonic
from types import SimpleNamespace
from typing import Any

from hooktypes.chain.budgets import INFINITY, Expired
from hooktypes.chain.hook import Hook
from hooktypes.hosts import http
from hooktypes.hosts.classic.wire import PayloadError
from hooktypes.hosts.exits import Exited, end_process, refuse_os_exit
from hooktypes.hosts.isolation import contain_exits
from hooktypes.hosts.resident import ResidentHost
from hooktypes.hosts.server.wire import Message, Wire
from hooktypes.hosts.watchdog import NO_HOOK, SupervisedWatchdog
from hooktypes.importing import is_any_source_changed
from hooktypes.loading import LoadError
from hooktypes.sessions import starting_folder


@dataclass(frozen=True)
class Assignment:
    """What every worker of a server is given."""

    path: str
    # The keywords of its host.
    settings: Mapping[str, Any]
    # What to tell a session that starts in a folder, if the hooks have outgrown its entries.
    reminder: Callable[[str, Path, Iterable[Hook]], str | None]


def work(end: socket.socket, assignment: Assignment) -> None:
    """Serves until the server closes its end."""
    _leave_the_server(end)
    refuse_os_exit()
    worker = _Worker(Wire(end), assignment)
    loop = asyncio.new_event_loop()
    serving = loop.create_task(worker.serve())
    while not serving.done():
        try:
            loop.run_until_complete(serving)
        except BaseException:  # A hook has called `sys.exit` in a callback of the loop.
            traceback.print_exc()
    end_process(0)


def _leave_the_server(own: socket.socket) -> None:
    """A fork has the server's signal handlers, and would keep its port and connections open."""
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGINT, lambda *_: None)
    # A worker is ended by a signal, which would lose what a hook has printed.
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    with open(os.devnull) as null:
        for number in map(int, os.listdir("/dev/fd") if hasattr(os, "fork") else ()):
            with suppress(OSError):
                if number > 2 and number != own.fileno() and stat.S_ISSOCK(os.stat(number).st_mode):
                    # The number stays taken, since an object of the server's may yet close it.
                    os.dup2(null.fileno(), number, inheritable=False)


class _Monitor(SupervisedWatchdog):
    def __init__(self, wire: Wire) -> None:
        super().__init__()
        self._wire, self._pid = wire, os.getpid()

    def note(self, number: int, seconds: float) -> None:
        if os.getpid() != self._pid:  # A hook has forked, and its own child came back here.
            end_process(0)
        self._wire.send({"running": number, "deadline": monotonic() + seconds})


class _Worker:
    def __init__(self, wire: Wire, assignment: Assignment) -> None:
        path, settings = assignment.path, assignment.settings
        self._reminder = partial(assignment.reminder, path)
        self._reminded: set[str] = set()
        self._wire, self._monitor = wire, _Monitor(wire)
        self._awaited_states: deque[asyncio.Future[object]] = deque()
        self._is_new = True
        self._host: ResidentHost | LoadError
        try:
            self._host = ResidentHost(path, name=http.NAME, unserved=http.UNSERVED, **settings)
        except LoadError as error:
            self._host = error
        else:
            self._host.monitor, self._host.memory = self._monitor, self._servers_memory
        self._monitor.note(NO_HOOK, INFINITY)

    async def serve(self) -> None:
        contain_exits()
        running: asyncio.Task[Message] | None = None
        async for message, body in self._wire.messages():
            if "state" in message:
                if not (awaited := self._awaited_states.popleft()).done():
                    awaited.set_result(message["state"])
            elif "cancel" not in message:
                running = asyncio.create_task(self._run(message, body))
                running.add_done_callback(self._send_outcome)
            elif running:
                running.cancel()

    async def _run(self, job: Message, body: bytes) -> Message:
        host, is_new, self._is_new = self._host, self._is_new, False
        if isinstance(host, LoadError):
            raise host
        if not is_new and is_any_source_changed():
            return {"stale": True}
        if "load" in job:
            return {"answer": {}}
        payload = http.payload_of_call(body, job["root"])
        crashed = {number: Exited(how) if how else Expired() for number, how in job["crashed"]}
        self._monitor.crashed_hooks = dict(crashed)
        if job["background"]:
            await host.run_background(payload)
            return {"answer": {}}
        answer = await host.answer(payload)
        if (transcript := str(payload.get("transcript_path"))) not in self._reminded:
            self._reminded.add(transcript)
            start = Path(starting_folder(str(payload.get("cwd") or ""), transcript))
            if text := self._reminder(start, host.loaded.plugin.hooks):
                answer["systemMessage"] = f"{answer.get('systemMessage', '')}\n{text}".lstrip()
        return {"answer": answer, "has_background": host.has_background(payload)}

    def _send_outcome(self, task: asyncio.Task[Message]) -> None:
        try:
            self._wire.send({"cancelled": True} if task.cancelled() else task.result())
        except PayloadError as error:
            self._wire.send({"malformed": str(error)})
        except LoadError as error:
            self._wire.send({"broken": error.summary, "text": str(error)})
        except BaseException as error:
            cause = f"hooktypes failed with {type(error).__name__}; the server's output shows why"
            self._wire.send({"broken": cause, "text": traceback.format_exc()})

    def _servers_memory(self, session: str) -> Any:
        ask = partial(self._ask_server, session)
        return SimpleNamespace(get=partial(ask, "get"), set=partial(ask, "set"))

    async def _ask_server(self, session: str, call: str, *given: object) -> object:
        self._wire.send({"state": call, "session": session, "given": given})
        self._awaited_states.append(awaited := asyncio.Future[object]())
        return await awaited
