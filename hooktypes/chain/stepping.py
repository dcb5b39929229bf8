"""Runs an awaitable by hand as far as it goes, and hands the rest to asyncio."""

from __future__ import annotations

import asyncio
import types
from collections.abc import Awaitable, Coroutine, Generator
from typing import Any

# A coroutine, or the iterator of any other awaitable.
Steps = Generator[Any, None, Any] | Coroutine[Any, None, Any]
# The event loop holds its tasks only weakly.
_tasks: set[asyncio.Task[None]] = set()


@types.coroutine
def resumed(steps: Steps, waited_for: object) -> Generator[object, None, object]:
    """Awaits a coroutine that was started by hand and has yielded `waited_for`."""
    try:
        while True:
            try:
                yield waited_for
            except BaseException as error:
                waited_for = steps.throw(error)
            else:
                waited_for = steps.send(None)
    except StopIteration as stop:
        return stop.value


def in_background(work: Coroutine[object, None, None]) -> asyncio.Task[None]:
    task = asyncio.ensure_future(work)
    _tasks.add(task)
    task.add_done_callback(_tasks.discard)
    return task


def start_now(work: Awaitable[object]) -> asyncio.Task[None] | None:
    """Runs an awaitable until it waits. If it does, returns the task that goes on with it."""
    steps = work.__await__()
    try:
        waited_for = steps.send(None)
    except StopIteration:
        return None

    async def rest() -> None:
        await resumed(steps, waited_for)

    return in_background(rest())


def has_running_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def run_or_start(work: Coroutine[object, None, None]) -> asyncio.Task[None] | None:
    """Runs a coroutine to its end from plain code. Inside an event loop it can only be started."""
    if has_running_loop():
        return start_now(work)
    asyncio.run(work)
    return None


async def on_fresh_stack(work: Awaitable[object]) -> object:
    """Awaits `work` in a task of its own, and so on an empty call stack."""

    async def outcome() -> tuple[object, BaseException | None]:
        try:
            return await work, None
        except (SystemExit, KeyboardInterrupt) as error:  # A task would let these stop the loop.
            return None, error

    result, error = await asyncio.ensure_future(outcome())
    if error is not None:
        raise error
    return result
