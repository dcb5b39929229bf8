"""What happens when a hook fails: its catch handler answers, or the chain goes on without it."""

from __future__ import annotations

from typing import Any, TypeVar

from hooktypes.chain.budgets import Expired
from hooktypes.chain.facts import HookFailure
from hooktypes.chain.link import NOTHING, Link, Next, conclude, metered
from hooktypes.chain.reports import describe, report_error
from hooktypes.chain.signal import EXPIRED, signal_of

_StandIn = TypeVar("_StandIn", bound="StandIn")


class StandIn(Link):
    """The `next` of a catch handler: it says why the hook failed, and runs nothing twice."""

    _error: HookFailure
    _called: bool

    @property
    def error(self) -> HookFailure:
        return self._error

    @property
    def called(self) -> bool:
        """Whether the failed hook had called `next`."""
        return self._called


class Caught(StandIn, Next):
    async def __call__(self, e: Any = NOTHING, _tier: str | None = None, /) -> Any:
        below = self._below
        if below is None or _was_cancelled(below):
            return await super().__call__(e, _tier)
        self._pause()
        try:
            await _settled(below)
        finally:
            self._resume()
        if below._rejection is not None:
            raise below._rejection
        return below._returned


def _was_cancelled(link: Link) -> bool:
    return type(link._rejection).__name__ == "CancelledError"


async def _settled(link: Link | None) -> None:
    if link is not None and link._returned is NOTHING and link._rejection is None:
        from hooktypes.chain.waiting import settled

        await settled(link)


def stand_in_for(link: Link, error: BaseException, kind: type[_StandIn]) -> _StandIn:
    """Closes a failed link, reports the failure, and makes the `next` that takes over."""
    if link._interrupted:
        raise error
    is_late = isinstance(error, Expired)
    link._pause()
    link._outcome = "expired" if is_late else "skipped"
    if is_late:
        signal_of(link)._abort(EXPIRED)
    report_error(link, "hook", error)
    stand_in = kind()
    stand_in._start(link._run, link._step, link._rest, link._received, link._index)
    grace_ms = link._run.plan.chain._budgets.catch_ms
    stand_in._grace = grace_ms / 1000
    stand_in._below, stand_in._called = link._below, link._below is not None
    message = None if is_late else describe(error)
    stand_in._error = HookFailure("timeout" if is_late else "throw", message, grace_ms)
    return stand_in


def without(link: Link, stand_in: _StandIn, above: Link) -> _StandIn:
    """The way down once no handler has answered, and the hook is absent."""
    if link._outcome != "expired":
        link._outcome = "kept" if stand_in.called else "skipped"
    # A link with nothing of its own to show is traced with no result.
    link._is_bare = not stand_in.called
    stand_in._outcome = "skipped"
    rest = type(stand_in)()
    rest._start(link._run, link._step, link._rest, link._received, link._index)
    rest._below, rest._signal = stand_in._below, signal_of(above)
    return rest


async def recover(link: Link, error: BaseException, above: Link) -> Any:
    caught = stand_in_for(link, error, Caught)
    hook = link._step.registration
    try:
        await _settled(link._below)
        if hook and hook._catches and not link._step.bypassed_by:
            caught._mark = link._run.now()
            try:
                answer = hook._catches(caught._api(), link._received, caught)
                answer = await metered(caught, answer, above)
                if answer is not None:
                    answer = await conclude(caught, answer, above)
                    link._outcome = "caught"
                    return answer
            except BaseException as second:
                if caught._interrupted:
                    raise
                report_error(caught, "catch", second)
        caught = without(link, caught, above)
        return await caught(link._received)
    finally:
        link._below = caught._below
