"""Gives each call a worker process to itself, so that a slow one holds up no other.

Threads would not do: `re` keeps the interpreter's lock while it matches. The server's own process
runs none of the user's code. A worker is used again for as long as the module stays the same.
"""

import asyncio
import multiprocessing
import os
import socket
from collections.abc import Callable
from importlib import import_module
from time import monotonic
from typing import Any

from hooktypes.chain.budgets import INFINITY
from hooktypes.chain.stepping import in_background
from hooktypes.hosts.classic.host import say
from hooktypes.hosts.classic.wire import PayloadError
from hooktypes.hosts.exits import how_it_ended
from hooktypes.hosts.resident import sessions_in_memory
from hooktypes.hosts.server.wire import Message, Wire
from hooktypes.hosts.server.worker import Assignment, work
from hooktypes.hosts.watchdog import NO_HOOK
from hooktypes.loading import LoadError
from hooktypes.state.memory import MemoryState

MOST_CALLS, MOST_BACKGROUND_CALLS = 128, 16
# A worker that has had no job for this long is ended, unless it is one of the last two.
_IDLE_SECONDS, _FEWEST_WORKERS = 60, 2
# Most calls end sooner than a new worker could load the module. So a call waits this long for a
# free one, and a little longer for each call that is waiting ahead of it.
_PATIENCE_SECONDS, _SECONDS_FOR_EACH_AHEAD = 0.05, 0.002
# A module that never finishes loading would otherwise cost a process for each call.
_LOAD_SECONDS = 120
# A fork is ready at once, and is safe here because the server has no threads.
_PROCESSES: Any = multiprocessing.get_context("fork" if hasattr(os, "fork") else "spawn")
# Importing these is most of a new worker's work, and a fork has them already.
_PRELOADED = (
    *("analysis.hooks.scan", "chain.walk", "chain.timeouts", "schemas.validate", "shell.reader"),
    *("guards.runs", "guards.touches", "guards.repository", "guards.path_verdicts"),
)


class _Broken(LoadError):
    """A worker's LoadError, as it arrives here."""

    def __init__(self, text: str, summary: str) -> None:
        super().__init__(text)
        self._summary = summary

    @property
    def summary(self) -> str:
        return self._summary


class Pool:
    """The workers of one server, and the atoms that they share unless those have a file."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment, self._path = assignment, assignment.path
        self._memory = sessions_in_memory()
        self._workers: set[_Worker] = set()
        # The latest worker goes first, so calls that come one by one all reach the same one.
        self._idle: asyncio.LifoQueue[_Worker] = asyncio.LifoQueue()
        self._waiting = 0
        self._calls = asyncio.Semaphore(MOST_CALLS)
        self._background_calls = asyncio.Semaphore(MOST_BACKGROUND_CALLS)

    async def start(self) -> None:
        """Raises LoadError if the module cannot be served."""
        for name in _PRELOADED:
            import_module(f"hooktypes.{name}")
        outcome = await self._new_worker().run({"load": True})
        if "answer" not in outcome:
            raise LoadError(outcome.get("text") or f"{self._path}: it ended its process")

    def close(self) -> None:
        for worker in list(self._workers):
            worker.process.kill()

    async def respond(self, body: bytes, root: str) -> dict[str, Any]:
        """The JSON for the engine. Raises PayloadError, or LoadError if no hook can judge it."""
        async with self._calls:
            outcome = await self._run(body, root, background=False)
        if outcome["has_background"]:
            in_background(self._run_background(body, root))
        return dict(outcome["answer"])

    async def _run_background(self, body: bytes, root: str) -> None:
        try:
            async with self._background_calls:
                await self._run(body, root, background=True)
        except LoadError as error:
            say(f"hooktypes: {error}")

    async def _run(self, body: bytes, root: str, background: bool) -> Message:
        # Each function that has taken a worker with it fails at once in the next.
        crashed: dict[int, str | None] = {}
        while True:
            worker = await self._free_worker()
            job = {"root": root, "background": background, "crashed": list(crashed.items())}
            outcome = await worker.run(job, body)
            if "answer" in outcome:
                return outcome
            if "malformed" in outcome:
                raise PayloadError(outcome["malformed"])
            if "broken" in outcome:
                raise _Broken(outcome["text"], outcome["broken"])
            if "crashed" in outcome:
                if outcome["crashed"] in (NO_HOOK, *crashed):
                    raise LoadError("its process ended before it answered", place=self._path)
                crashed[outcome["crashed"]] = outcome["how"]

    async def _free_worker(self) -> "_Worker":
        while True:
            patience = _PATIENCE_SECONDS + self._waiting * _SECONDS_FOR_EACH_AHEAD
            self._waiting += 1
            try:
                async with asyncio.timeout(patience if self._workers else 0):
                    worker = await self._idle.get()
            except TimeoutError:
                # On a busy machine the time may run out just as a worker becomes free.
                if self._idle.empty():
                    return self._new_worker()
            else:
                if worker in self._workers:
                    return worker
            finally:
                self._waiting -= 1

    def _new_worker(self) -> "_Worker":
        ours, theirs = socket.socketpair()
        process = _PROCESSES.Process(target=work, args=(theirs, self._assignment))
        with theirs:
            process.start()
        worker = _Worker(process, Wire(ours), self._memory)
        self._workers.add(worker)
        in_background(self._attend(worker))
        return worker

    async def _attend(self, worker: "_Worker") -> None:
        try:
            while await worker.finishes_a_job():
                self._idle.put_nowait(worker)
                loop = asyncio.get_running_loop()
                worker.retirement = loop.call_later(_IDLE_SECONDS, self._retire, worker)
        finally:
            self._workers.discard(worker)
            await worker.end()

    def _retire(self, worker: "_Worker") -> None:
        if len(self._workers) > _FEWEST_WORKERS:
            self._workers.discard(worker)
            worker.process.kill()


class _Worker:
    """The server's side of one worker, which has one job at a time."""

    retirement: asyncio.TimerHandle | None = None

    def __init__(self, process: Any, wire: Wire, memory: Callable[[str], MemoryState]) -> None:
        self.process, self._wire, self._memory = process, wire, memory
        self._outcome: asyncio.Future[Message] = asyncio.Future()
        # The function that it is running, and the timer that ends it if that overstays.
        self._running, self._is_overdue = NO_HOOK, False
        self._deadline: asyncio.TimerHandle | None = None
        self._expect(NO_HOOK, monotonic() + _LOAD_SECONDS)

    async def run(self, job: Message, body: bytes = b"") -> Message:
        if self.retirement:
            self.retirement.cancel()
        self._outcome = asyncio.Future()
        self._wire.send(job, body)
        try:
            return await self._outcome
        except asyncio.CancelledError:
            if self._outcome.cancelled():
                self._wire.send({"cancel": True})
            raise

    async def finishes_a_job(self) -> bool:
        """Serves the worker until its job is over. False if it can take no other."""
        async for message, _ in self._wire.messages():
            if "running" in message:
                self._expect(message["running"], message["deadline"])
            elif "state" in message:
                serve = getattr(self._memory(message["session"]), message["state"])
                self._wire.send({"state": serve(*message["given"])})
            else:
                self._settle(message)
                return "stale" not in message and "broken" not in message
        return False

    def _expect(self, running: int, deadline: float) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._running = running
        if deadline < INFINITY:
            loop = asyncio.get_running_loop()
            self._deadline = loop.call_later(deadline - monotonic(), self._cut_short)

    def _cut_short(self) -> None:
        self._is_overdue = True
        # That leads to `end`. A kill would not, if a process that the hook forked holds the socket.
        self._wire.close()

    async def end(self) -> None:
        self._expect(self._running, INFINITY)
        self.process.kill()
        self._wire.close()
        while self.process.exitcode is None:
            await asyncio.sleep(0.005)
        how = None if self._is_overdue else how_it_ended(self.process.exitcode)
        self._settle({"crashed": self._running, "how": how})

    def _settle(self, outcome: Message) -> None:
        if not self._outcome.done():
            self._outcome.set_result(outcome)
