"""`next.signal`: tells a hook that nobody waits for it any more."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import asyncio

    from hooktypes.chain.link import Link

INTERRUPTED, SUPERSEDED, EXPIRED = "interrupted", "a hook above settled", "out of budget"


class Signal:
    """Aborts on interruption, when a hook above settles first, or when the budget ends."""

    def __init__(self) -> None:
        self._reason: str | None = None
        self._on_abort: list[Callable[[], object]] = []
        self._on_settled: list[Callable[[], object]] = []
        # Signals of the links beneath that are waiting on something.
        self._beneath: set[Signal] = set()
        self._above: Signal | None = None
        # The task that the hook waits in, and how often it had been cancelled by then.
        self._task: asyncio.Task[object] | None = None
        self._cancellations = 0

    @property
    def reason(self) -> str | None:
        # A cancelled task reads as aborted at once, but is not recorded so until the error has
        # left the hook: the hook's own asyncio.timeout() cancels the task as well.
        if self._reason is None and self._task and self._task.cancelling() > self._cancellations:
            return INTERRUPTED
        return self._reason

    @property
    def aborted(self) -> bool:
        return self.reason is not None

    def on_abort(self, callback: Callable[[], object], /) -> None:
        """Calls `callback` when the signal aborts; at once if it has."""
        if self.aborted:
            callback()
        else:
            self._on_abort.append(callback)

    async def wait(self) -> None:
        """Returns when the signal aborts."""
        import asyncio

        aborted = asyncio.Event()
        self.on_abort(aborted.set)
        await aborted.wait()

    def _abort(self, reason: str) -> None:
        if self._reason is not None:
            return
        self._reason = reason
        for callback in self._on_abort:
            try:
                callback()
            except Exception:
                import logging

                logging.getLogger("hooktypes").exception("a callback on next.signal failed")
        for signal in list(self._beneath):
            signal._abort(reason)

    def _settled(self) -> None:
        self._task = None
        for signal in list(self._beneath):
            signal._abort(SUPERSEDED)
        if self._above is not None:
            self._above._beneath.discard(self)
        for callback in self._on_settled:
            callback()


def signal_of(link: Link) -> Signal:
    if link._signal is None:
        link._signal = Signal()
    return link._signal


def join(above: Link, below: Link) -> None:
    """Makes `below` hear of it when `above` aborts or settles."""
    upper, lower = signal_of(above), signal_of(below)
    lower._above = upper
    upper._beneath.add(lower)
    if upper._reason is not None:
        lower._abort(upper._reason)
