"""`next`, as a hook and a catch handler receive it. Each class is a view of a link."""

from __future__ import annotations

from types import GenericAlias

from hooktypes.catalog.pattern import Negation
from hooktypes.chain.budgets import INFINITY, Expired
from hooktypes.chain.clauses import clauses
from hooktypes.events.classes import Event
from hooktypes.matching.errors import MatcherError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hooktypes.chain.clauses import Clause
    from hooktypes.chain.hook import Hook
    from hooktypes.chain.link import Link
    from hooktypes.chain.signal import Signal
    from hooktypes.chain.stream import HookStream
    from hooktypes.chain.values import HookFailure, NextBudget, Origin, TraceEntry
    from hooktypes.events.results import Result

_NO_EVENT = object()
# Here `next` runs the tool, so guards must judge a rewritten call before it.
_RUN_A_CALL = ("tool.call", "tool.run")


class AnyNext:
    """What every kind of `next` can tell about its dispatch."""

    __class_getitem__: object = classmethod(GenericAlias)

    def __init__(self, link: Link) -> None:
        self._link = link

    @property
    def event(self) -> str:
        """The name of the event being dispatched."""
        return self._link.dispatch.plan.name

    @property
    def origin(self) -> Origin:
        """The plugin and the tier that raised the event."""
        from hooktypes.chain.values import Origin

        return self._link.dispatch.origin or Origin()

    @property
    def signal(self) -> Signal:
        """Aborts when nobody waits for this hook any more."""
        return self._link.controller.signal

    @property
    def trace(self) -> tuple[TraceEntry, ...]:
        """What has answered beneath the latest `next` call, nearest first."""
        return self._link.downstream.trace()

    @property
    def budget(self) -> NextBudget:
        """This hook's whole budget, and what is left of it."""
        from hooktypes.chain.values import NextBudget

        remaining = self._link.watch.remaining()
        if remaining == INFINITY:
            return NextBudget(0, INFINITY)
        whole = remaining + self._link.watch.elapsed()
        whole = self._link.watch.allowance if self._link.dispatch.deadline == INFINITY else whole
        return NextBudget(round(max(whole, 0) * 1000, 3), round(max(remaining, 0) * 1000, 3))

    def is_(self, e: object, pattern: object, /) -> bool:
        """Whether a pattern, a class or a matcher selects this dispatch."""
        if not isinstance(e, Event):
            raise TypeError("the event goes first: write next.is_(e, pattern)")
        hook = self._link.hook
        if pattern not in hook.asked:
            hook.asked[pattern] = asked_clauses(hook, pattern)
        return any(
            (each.pattern.text == "*" or each.pattern.selects(self.event)) and each.holds(e)
            for each in hook.asked[pattern]
        )

    def _outgoing(self, e: object) -> Event:
        """Checks what the hook gave to `next`, and returns it as an event."""
        link = self._link
        if link.outcome is not None:
            raise RuntimeError("next was called after its hook had ended")
        if e is _NO_EVENT:
            raise TypeError("next needs the event: write next(e)")
        # A hook that blocked for too long has failed, and may not set a real action off.
        if link.watch.is_overdue():
            raise Expired
        if e is link.e:
            link.passed = None
            return link.e
        if link.passed is not None and e is link.passed:
            return link.passed
        from hooktypes.events.rewrites import rewritten

        changed = rewritten(link.e, e)
        if link.dispatch.check_rewrite is not None:
            link.dispatch.check_rewrite(link.e, changed)
        link.passed = changed
        return changed


class Next(AnyNext):
    """The rest of the chain, as a hook receives it."""

    async def __call__(self, e: object = _NO_EVENT, tier: str | None = None, /) -> Result:
        link, event = self._link, self._outgoing(e)
        result = None
        link.watch.pause()
        try:
            if event is not link.e and self.event in _RUN_A_CALL:
                from hooktypes.chain.rejudging import objection_to_action

                result = await objection_to_action(link, event)
            if result is None:
                result = await link.downstream.call(link, event, tier)
        finally:
            link.watch.resume()
        link.results.append(result)
        return result

    async def to(self, e: object, tier: str, /) -> Result:
        """`next(e)` that goes on at a lower tier."""
        return await self(e, str(tier))


class StreamNext(AnyNext):
    """The rest of the chain, as a streaming hook receives it."""

    def __call__(self, e: object = _NO_EVENT, tier: str | None = None, /) -> HookStream:
        from hooktypes.chain.stream import HookStream

        link = self._link
        link.stream = link.downstream.stream(link, self._outgoing(e), tier)
        return HookStream(link.stream, link.watch)

    def to(self, e: object, tier: str, /) -> HookStream:
        """`next(e)` that goes on at a lower tier."""
        return self(e, str(tier))


class AfterFailure(AnyNext):
    """What the `next` of a catch handler can tell about the failure."""

    @property
    def error(self) -> HookFailure | None:
        """Why the hook failed."""
        return self._link.failure

    @property
    def called(self) -> bool:
        """Whether the failed hook had called `next`."""
        return self._link.called_next


class Caught(AfterFailure, Next):
    """The `next` of a catch handler: it says why the hook failed, and runs nothing twice."""


class StreamCaught(AfterFailure, StreamNext):
    """The `next` of a streaming catch handler, which goes on where the hook stopped."""


def asked_clauses(hook: Hook, pattern: object) -> list[Clause]:
    """Reads the pattern given to `next.is_`, which must select some event of the hook's."""
    asked = clauses(hook.catalog, pattern)
    for each in asked:
        is_broad = isinstance(each.pattern, Negation) or each.pattern.text == "*"
        if not is_broad and not any(map(each.pattern.selects, hook.event_names)):
            heard = ", ".join(dict.fromkeys(repr(one.pattern.text) for one in hook.clauses))
            message = f"next.is_ asks for {each.pattern.text!r}, but this hook hears only {heard}"
            raise MatcherError("outside-pattern", message)
    return asked
