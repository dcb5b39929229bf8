"""Runs a hook that waits: in its caller's task, but never beyond its budget."""

from __future__ import annotations

import asyncio
import types
from collections.abc import Awaitable, Generator
from typing import TYPE_CHECKING, Any

from hooktypes.chain.budgets import Expired
from hooktypes.chain.link import INFINITY
from hooktypes.chain.reports import report
from hooktypes.chain.signal import EXPIRED, INTERRUPTED, join, signal_of

if TYPE_CHECKING:
    from hooktypes.chain.link import Link

# While a call is out the clock stands, and the timer only looks in now and then.
_LOOK_IN = 0.005
_abandoned: set[asyncio.Task[Any]] = set()


class _Wake(asyncio.Future[None]):
    """Done when what a hook waits for is, or when its budget may have run out."""

    def ring(self, _: object = None) -> None:
        if not self.done():
            self.set_result(None)


@types.coroutine
def drive(link: Link, steps: Any, waited_for: Any, above: Link | None) -> Generator[Any, None, Any]:
    """Takes over a coroutine that has just yielded `waited_for`, as its task would."""
    signal = signal_of(link)
    if above is not None and signal._above is None:
        join(above, link)
    task = asyncio.current_task()
    if task is not None and signal._task is not task:
        signal._task, signal._cancellations = task, task.cancelling()
    try:
        while True:
            error = yield from _wait(link, steps, waited_for)
            waited_for = steps.send(None) if error is None else steps.throw(error)
    except StopIteration as stop:
        if signal._reason is None and signal.aborted:
            raise asyncio.CancelledError from None
        return stop.value
    except GeneratorExit:
        link._interrupted = True
        steps.close()
        raise
    finally:
        if task is not None and task.cancelling() > signal._cancellations:
            link._interrupted = True
            signal._abort(INTERRUPTED)


def _wait(link: Link, steps: Any, future: Any) -> Generator[Any, None, BaseException | None]:
    """Waits for one future, and gives the error to throw into the hook, if any."""
    # The link beneath keeps its own time, and this one's stands meanwhile.
    is_beneath = type(future) is _Wake and link._out and link._run.deadline == INFINITY
    if link._remaining() <= 0 and not is_beneath:
        _abandon(link, steps, future)
    if future is None or is_beneath:
        try:
            yield future
        except asyncio.CancelledError as cancelled:
            return cancelled
        return None
    future._asyncio_future_blocking = False
    while not future.done():
        wake, remaining, timer = _Wake(), link._remaining(), None
        if remaining <= 0:
            _abandon(link, steps, future)
        if remaining < INFINITY:
            delay = max(remaining, _LOOK_IN if link._out else 1e-6)
            timer = link._run.plan.chain._clock.call_later(delay, wake.ring)
        future.add_done_callback(wake.ring)
        try:
            yield from wake
        except asyncio.CancelledError as cancelled:
            # As a task does: the hook hears of it through its future, unless that is too late.
            if not future.cancel(*cancelled.args[:1]):
                return cancelled
        finally:
            future.remove_done_callback(wake.ring)
            if timer is not None:
                timer.cancel()
    return None


def _abandon(link: Link, steps: Any, future: Any) -> None:
    """Cancels an overdue hook, leaves it to end in the background, and raises Expired."""
    link._outcome = "expired"
    signal_of(link)._abort(EXPIRED)
    try:
        if future is None or not future.cancel() or future.done():
            future = steps.throw(asyncio.CancelledError())
        else:
            future._asyncio_future_blocking = True
    except BaseException:
        raise Expired from None
    task = asyncio.ensure_future(_linger(link, steps, future))
    _abandoned.add(task)
    task.add_done_callback(_abandoned.discard)
    raise Expired


async def _linger(link: Link, steps: Any, future: Any) -> None:
    chain = link._run.plan.chain
    ms = chain._budgets.linger_ms
    cause = f"it is lingering: still running {ms:g} ms after its abort"
    timer = chain._clock.call_later(min(ms / 1000, 1e6), lambda: report(link, "lingering", cause))
    try:
        await resumed(steps, future)
    except (Exception, SystemExit):
        pass  # Its failure was reported when it expired.
    finally:
        timer.cancel()


@types.coroutine
def resumed(steps: Any, waited_for: Any) -> Generator[Any, None, Any]:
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


async def on_fresh_stack(work: Awaitable[Any]) -> Any:
    async def outcome() -> tuple[Any, BaseException | None]:
        try:
            return await work, None
        except (SystemExit, KeyboardInterrupt) as error:  # A task would let these stop the loop.
            return None, error

    result, error = await asyncio.ensure_future(outcome())
    if error is not None:
        raise error
    return result


async def settled(link: Link) -> None:
    """Returns when a link that runs in another task has settled."""
    done = asyncio.Event()
    signal_of(link)._on_settled.append(done.set)
    await done.wait()
