"""`next`: one hook's place in one dispatch, and the running of all that is beneath it.

A hook that never waits is run to its end on the spot, with no task and no timer. Waiting, failing
and reporting live in other modules, which are imported when first needed.
"""

from __future__ import annotations

from types import CoroutineType, GenericAlias

from hooktypes.chain.api import Api
from hooktypes.chain.plan import CORE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Coroutine, Mapping
    from typing import Any

    from hooktypes.chain.facts import NextBudget, Origin, TraceEntry
    from hooktypes.chain.plan import Plan, Route, Step
    from hooktypes.chain.signal import Signal
    from hooktypes.events.classes import Event

NOTHING: Any = object()
INFINITY = float("inf")
# Links nest on Python's stack, so a long chain moves to a new task every so many.
STACK_RUN = 64
_LAST_OF_RUN = STACK_RUN - 1
_new = object.__new__


class Run:
    """What the links of one dispatch share. Times are in seconds."""

    __slots__ = ("budget", "calls", "core", "deadline", "now", "origin", "plan", "skips")
    plan: Plan
    core: Callable[[Any], Any]
    now: Callable[[], float]
    budget: float
    deadline: float
    origin: Origin | None
    calls: Mapping[str, Callable[..., object]] | None
    # For each tier that `next.to` is passing, the plugin that asked.
    skips: dict[str, str] | None


class Link:
    """The facts that every kind of `next` has."""

    _run: Run
    _step: Step
    _rest: Route
    _received: Event
    _index: int
    # The hook's own time: what it had used when its clock last started, and when that was.
    _used: float
    _mark: float
    # Calls on `next` and `api` that are out. The clock stands while there are any.
    _out: int
    # The link that the latest `next` call made.
    _below: Link | None
    # Set once the hook has no more say.
    _outcome: str | None
    _returned: Any
    _rejection: BaseException | None = None
    _chunks: int | None = None
    _grace: float | None = None
    _signal: Signal | None = None
    # The dispatch was cancelled or closed under this link, which is no failure of its hook.
    _interrupted = False
    _is_bare = False

    __class_getitem__: Any = classmethod(GenericAlias)

    @property
    def event(self) -> str:
        """The name of the event being dispatched."""
        return self._run.plan.name

    @property
    def origin(self) -> Origin:
        from hooktypes.chain.facts import Origin

        return self._run.origin or Origin()

    @property
    def signal(self) -> Signal:
        from hooktypes.chain.signal import signal_of

        return signal_of(self)

    @property
    def trace(self) -> tuple[TraceEntry, ...]:
        """The settled links beneath the latest `next` call, nearest first."""
        from hooktypes.chain.trace import trace_beneath

        return trace_beneath(self)

    @property
    def budget(self) -> NextBudget:
        from hooktypes.chain.trace import budget_of

        return budget_of(self)

    def is_(self, e: object, pattern: object, /) -> bool:
        """Whether a pattern, a class or a matcher selects this dispatch."""
        from hooktypes.chain.steering import selects

        return selects(self, e, pattern)

    def _allowance(self) -> float:
        return self._run.budget if self._grace is None else self._grace

    def _remaining(self) -> float:
        now = self._run.now()
        used = self._used if self._out else self._used + now - self._mark
        # Rounded, so that a budget that is spent exactly does not leave a sliver.
        return round(min(self._allowance() - used, self._run.deadline - now), 9)

    def _pause(self) -> None:
        if not self._out:
            self._used += self._run.now() - self._mark
        self._out += 1

    def _resume(self) -> None:
        self._out -= 1
        if not self._out:
            self._mark = self._run.now()

    def _start(self, run: Run, step: Step, rest: Route, e: Event, index: int) -> None:
        self._run, self._step, self._rest, self._received, self._index = run, step, rest, e, index
        self._used, self._mark, self._out = 0.0, run.now(), 0
        self._below, self._outcome, self._returned = None, None, NOTHING

    def _api(self) -> Api:
        api = _new(Api)
        api._link = self
        return api

    def _way_down(self, e: object, tier: str | None) -> tuple[Run, Route, Event]:
        """Where a call on `next` leads when it is not simply `next` of the event received."""
        if self._outcome is not None:
            raise RuntimeError("next was called after its hook had ended")
        if e is NOTHING:
            raise TypeError("next needs the event: write next(e)")
        old = self._received
        event = old if e is old else old._rewritten(e)
        key = self._run.plan.key
        if tier is None and event._data.get(key) is old._data.get(key):
            return self._run, self._rest, event
        from hooktypes.chain.steering import rerouted

        return *rerouted(self, event, tier), event


class Next(Link):
    """The rest of the chain, as a hook receives it."""

    def to(self, e: object, tier: str, /) -> Coroutine[Any, Any, Any]:
        """`next(e)` that goes on at a lower tier."""
        return self(e, str(tier))

    async def __call__(self, e: Any = NOTHING, _tier: str | None = None, /) -> Any:
        # This runs for every link of every dispatch, so Link's helpers are spelt out in it.
        if e is self._received and _tier is None and self._outcome is None:
            run = self._run
            step, rest = self._rest
        else:
            run, (step, rest), e = self._way_down(e, _tier)
        while step.test is not None and not step.test(e):
            step, rest = rest
        clock = run.now
        now = clock()
        if self._out:
            self._out += 1
        else:
            self._out = 1
            self._used += now - self._mark
        link = self._below = Next()
        link._run = run
        link._step = step
        link._rest = rest
        link._received = e
        link._index = index = self._index + 1
        link._used = 0.0
        link._mark = now
        link._out = 0
        link._below = None
        link._outcome = None
        link._returned = NOTHING
        try:
            if step is CORE:
                result = run.core(e)
                if type(result) is CoroutineType or hasattr(type(result), "__await__"):
                    result = await result
                if type(result) is not e.Result:
                    result = e.Result._trusted(result)
                now = clock()
                link._used = now - link._mark
                link._outcome = "returned"
            else:
                api = Api()
                api._link = link
                try:
                    result = step.function(api, e, link)
                    if type(result) is CoroutineType and index % STACK_RUN != _LAST_OF_RUN:
                        try:
                            waited_for = result.send(None)
                        except StopIteration as stop:
                            result = stop.value
                        else:
                            from hooktypes.chain.waiting import drive

                            result = await drive(link, result, waited_for, self)
                    now = clock()
                    below = link._below
                    used = link._used + now - link._mark
                    if (
                        below is not None
                        and result is below._returned
                        and used <= run.budget
                        and not link._out
                    ):
                        link._used = used
                        link._outcome = "passed"
                    else:
                        result = await conclude(link, result, self)
                        now = clock()
                except BaseException as error:
                    from hooktypes.chain.recovery import recover

                    result = await recover(link, error, self)
                    now = clock()
        except BaseException as error:
            link._outcome, link._rejection = "rejected", error
            now = clock()
            raise
        else:
            link._returned = result
            return result
        finally:
            self._out -= 1
            self._mark = now
            if link._signal is not None:
                link._signal._settled()


async def metered(link: Link, result: Any, above: Link | None) -> Any:
    """What a hook's call comes to, once it has been awaited within the link's budget."""
    while hasattr(type(result), "__await__"):
        if link._index % STACK_RUN == _LAST_OF_RUN:
            from hooktypes.chain.waiting import on_fresh_stack

            result = on_fresh_stack(result)
        steps = result.__await__()
        try:
            waited_for = steps.send(None)
        except StopIteration as stop:
            result = stop.value
        else:
            from hooktypes.chain.waiting import drive

            result = await drive(link, steps, waited_for, above)
    # Code that blocks cannot be stopped from here, but its answer comes too late.
    if link._allowance() < (link._used if link._out else link._used + link._run.now() - link._mark):
        from hooktypes.chain.budgets import Expired

        raise Expired
    return result


async def conclude(link: Link, result: Any, above: Link | None) -> Any:
    """Holds a hook's answer to the event's result type, and closes its link."""
    result = await metered(link, result, above)
    beneath = NOTHING if link._below is None else link._below._returned
    if result is not beneath:
        result = link._received.Result._accepted(result, None if beneath is NOTHING else beneath)
    link._pause()
    link._outcome = "passed" if result is beneath else "returned"
    return result
