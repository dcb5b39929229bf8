"""`next.signal`: tells a hook that nobody waits for it any more."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    import asyncio
    from collections.abc import Callable

INTERRUPTED, SUPERSEDED, EXPIRED = "interrupted", "a hook above settled", "out of budget"


class AbortController:
    """The chain's side of one hook's signal. An abort spreads to the waiting hooks beneath."""

    def __init__(self) -> None:
        self.reason: str | None = None
        self.callbacks: list[Callable[[], object]] = []
        self.signal = Signal(self)
        self._above: AbortController | None = None
        self.beneath: set[AbortController] = set()
        # The task that the hook waits in, and how often it had been cancelled by then.
        self._task: asyncio.Task[object] | None = None
        self._cancellations = 0

    def follow(self, above: AbortController | None, task: asyncio.Task[object] | None) -> None:
        """From now on, aborts when the hook above aborts or settles, or `task` is cancelled."""
        if above is not None and self._above is None:
            self._above = above
            above.beneath.add(self)
            if above.reason is not None:
                self.abort(above.reason)
        if task is not None and task is not self._task:
            self._task, self._cancellations = task, task.cancelling()

    def is_cancelled(self) -> bool:
        """Whether the task is being cancelled. The hook's own `asyncio.timeout` does that too."""
        return self._task is not None and self._task.cancelling() > self._cancellations

    def abort(self, reason: str) -> None:
        if self.reason is not None:
            return
        self.reason = reason
        for callback in self.callbacks:
            try:
                callback()
            except Exception:
                import logging

                logging.getLogger("hooktypes").exception("a callback on next.signal failed")
        for controller in list(self.beneath):
            controller.abort(reason)

    def settle(self) -> None:
        """The hook has answered, so whatever still runs beneath it is aborted."""
        self._task = None
        for controller in list(self.beneath):
            controller.abort(SUPERSEDED)
        if self._above is not None:
            self._above.beneath.discard(self)


class Signal:
    """Aborts on interruption, when a hook above settles first, or when the budget ends."""

    def __init__(self, controller: AbortController) -> None:
        self._controller = controller

    @property
    def reason(self) -> str | None:
        """Why it aborted, or None."""
        return self._controller.reason or (INTERRUPTED if self._controller.is_cancelled() else None)

    @property
    def aborted(self) -> bool:
        """Whether nobody waits for the hook any more."""
        return self.reason is not None

    def on_abort(self, callback: Callable[[], object], /) -> None:
        """Calls `callback` when the signal aborts; at once if it has."""
        if self.aborted:
            callback()
        else:
            self._controller.callbacks.append(callback)

    async def wait(self) -> None:
        """Returns when the signal aborts."""
        import asyncio

        aborted = asyncio.Event()
        self.on_abort(aborted.set)
        await aborted.wait()
