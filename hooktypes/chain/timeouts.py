"""Keeps a waiting hook within its budget.

A hook runs in its caller's task, so `asyncio.timeout` would not do: a hook that swallows the
cancellation would hold the dispatch for ever. `drive` therefore steps the hook's coroutine as a
task would, and waits for each future on its behalf. When the budget ends, the coroutine is
cancelled and left to finish in the background, while the dispatch goes on.
"""

from __future__ import annotations

import asyncio
import types
from collections.abc import Generator
from typing import NoReturn

from hooktypes.chain.budgets import INFINITY, Expired
from hooktypes.chain.failures import expire, report
from hooktypes.chain.link import Link
from hooktypes.chain.signal import INTERRUPTED
from hooktypes.chain.stepping import Steps, in_background, resumed

# What a coroutine yields to its task. None only gives the event loop a turn.
_Awaited = asyncio.Future[object] | None


class _Wake(asyncio.Future[None]):
    """Done when what a hook waits for is, or when its budget needs another look."""

    def ring(self, _: object = None) -> None:
        if not self.done():
            self.set_result(None)


@types.coroutine
def drive(link: Link, steps: Steps, waited_for: _Awaited) -> Generator[object, None, object]:
    """Takes over a coroutine that has just yielded `waited_for`, and returns its result."""
    controller = link.controller
    controller.follow(link.above.controller if link.above else None, asyncio.current_task())
    try:
        while True:
            error = yield from _wait(link, steps, waited_for)
            waited_for = steps.send(None) if error is None else steps.throw(error)
    except StopIteration as stop:
        if controller.reason is None and controller.is_cancelled():
            raise asyncio.CancelledError from None
        return stop.value
    except GeneratorExit:
        link.is_interrupted = True
        steps.close()
        raise
    finally:
        if controller.is_cancelled():
            link.is_interrupted = True
            controller.abort(INTERRUPTED)


def _wait(
    link: Link, steps: Steps, future: _Awaited
) -> Generator[object, None, BaseException | None]:
    """Waits for one future, and returns the error to throw into the hook, if any."""
    watch = link.watch
    if future is not None and not asyncio.isfuture(future):
        return RuntimeError(f"it awaited {future!r}, but hooks run on asyncio")
    # While a hook beneath waits, that one keeps the time and this one's watch is paused.
    is_beneath = type(future) is _Wake and watch.pauses and watch.deadline == INFINITY
    if watch.remaining() <= 0 and not is_beneath:
        _abandon(link, steps, future)
    if future is None or is_beneath:
        watch.begin_wait(None)
        try:
            yield future
        except asyncio.CancelledError as cancelled:
            return cancelled
        finally:
            watch.end_wait()
        return None
    # A task clears this flag when it takes a future over, as asyncio's protocol asks.
    future._asyncio_future_blocking = False
    while not future.done():
        if watch.remaining() <= 0:
            _abandon(link, steps, future)
        wake = _Wake()
        watch.begin_wait(wake.ring)
        future.add_done_callback(wake.ring)
        try:
            yield from wake
        except asyncio.CancelledError as cancelled:
            # The hook hears of it through its future, unless that is done already.
            if not future.cancel(*cancelled.args[:1]):
                return cancelled
        finally:
            watch.end_wait()
            future.remove_done_callback(wake.ring)
    return None


def _abandon(link: Link, steps: Steps, future: _Awaited) -> NoReturn:
    """Cancels an overdue hook, leaves it to end in the background, and raises Expired."""
    expire(link)
    try:
        if future is None or not future.cancel() or future.done():
            future = steps.throw(asyncio.CancelledError())
        else:
            future._asyncio_future_blocking = True
    except BaseException as error:
        # The traceback shows the line at which the hook was waiting.
        raise Expired().with_traceback(error.__traceback__) from None
    in_background(_linger(link, steps, future))
    raise Expired


async def _linger(link: Link, steps: Steps, future: _Awaited) -> None:
    ms = link.dispatch.budgets.linger_ms
    cause = f"it is lingering: still running {ms:g} ms after its abort"
    timer = link.dispatch.clock.call_later(
        min(ms / 1000, 1e6), lambda: report(link, cause, None, "lingering")
    )
    try:
        await resumed(steps, future)
    except (Exception, SystemExit):
        pass  # Its failure was reported when it expired.
    finally:
        timer.cancel()
