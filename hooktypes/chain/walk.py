"""Walks an event down the local chain: each matching hook in turn, and then the core."""

from __future__ import annotations

from hooktypes.chain.invoke import invoke
from hooktypes.chain.link import HookFailed
from hooktypes.chain.routing import skipped_tiers
from hooktypes.events.results import core_result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, Self

    from hooktypes.chain.link import Dispatch, Link
    from hooktypes.chain.routing import Step
    from hooktypes.chain.stream import OpenStream
    from hooktypes.chain.values import TraceEntry
    from hooktypes.events.classes import Event
    from hooktypes.events.results import Result

    Core = Callable[[Any], Any]


class Walk:
    """One stop of an event on its way down: a node in a list, with one for each hook that runs.

    A stop is also the `Downstream` of its hook. The first stop is the root, above every hook, and
    the last is the core. Neither of those has a step or a link.
    """

    step: Step | None = None
    link: Link | None = None
    # The stop that the latest `next` call made.
    below: Self | None = None
    # Matching hooks just above this stop that `next.to` passed over.
    bypassed: tuple[Step, ...] = ()
    # The stop's result or error. One of the two is set when it has settled.
    returned: Result | None = None
    rejection: BaseException | None = None
    # The outcome to show in the trace, where that differs from the link's own.
    outcome: str | None = None
    # The hook failed before `next` and nothing answered for it, so it shows no result.
    is_absent = False
    core_seconds = 0.0
    # On a streaming event: the chunks that it gave, and the streams that its hook has opened.
    chunks: int | None = None
    opened: tuple[OpenStream, ...] = ()

    def __init__(self, dispatch: Dispatch, core: Core, e: Event) -> None:
        self.dispatch, self.core, self.e = dispatch, core, e
        self.index = -1
        # The steps that may match `e`, and the place in them of the first one beneath this stop.
        self.route, self.position = dispatch.plan.route(e), 0
        # For each tier that `next.to` is passing over, the plugin that asked.
        self.skips: dict[str, str] = {}
        self.on_settled: list[Callable[[], object]] = []

    async def call(self, caller: Link | None, e: Event, tier: str | None = None, /) -> Result:
        stop = self.descend(caller, e, tier)
        try:
            stop.returned = await (stop.run_hook(stop.link) if stop.link else stop.run_core())
        except BaseException as error:
            stop.reject(caller, error)
            raise
        finally:
            stop.settle()
        if self.link is None and self.dispatch.objections:
            from hooktypes.chain.rejudging import with_lost_objections

            return with_lost_objections(e, stop.returned, self.dispatch.objections)
        return stop.returned

    def stream(self, caller: Link | None, e: Event, tier: str | None = None, /) -> OpenStream:
        raise TypeError(f"{self.dispatch.plan.name} does not stream; use dispatch")

    def descend(self, caller: Link | None, e: Event, tier: str | None) -> Self:
        """Makes the stop of the next hook that matches `e`, or else of the core."""
        stop = type(self)(self.dispatch, self.core, e)
        stop.skips = self.skips
        if tier is not None and self.step is not None:
            plugin = self.step.hook.plugin
            stop.skips = dict.fromkeys(skipped_tiers(plugin.tier, tier), plugin.name) | self.skips
        if stop.route is self.route:
            stop.position = self.position
        elif self.step is not None:
            # A rewrite has changed the key that routes are indexed by.
            stop.position = len([step for step in stop.route if step.order <= self.step.order])
        while stop.link is None and stop.position < len(stop.route):
            step = stop.route[stop.position]
            stop.position += 1
            link = self.dispatch.link_for(step, e)
            if link is not None and step.hook.plugin.tier in stop.skips:
                stop.bypassed += (step,)
            elif link is not None:
                link.downstream, link.above = stop, caller
                link.depth = self.link.depth + 1 if self.link else 0
                stop.step, stop.link = step, link
        stop.index = self.index + 1 + len(stop.bypassed)
        self.below = stop
        return stop

    async def run_core(self) -> Result:
        started = self.dispatch.clock.now()
        result = self.core(self.e)
        if hasattr(type(result), "__await__"):
            result = await result
        self.outcome, self.core_seconds = "returned", self.dispatch.clock.now() - started
        return core_result(self.e.Result, result)

    async def run_hook(self, link: Link) -> Result:
        """The hook answers, or else its catch handler, its refusal, or the hooks beneath it."""
        try:
            return await invoke(link)  # type: ignore[return-value]
        except HookFailed as failed:
            failure, summary = failed.failure, failed.summary
        from hooktypes.chain.failure_policy import handler_answer, refusal_answer

        replay = Replay(self)
        await replay.wait_for_beneath()
        self.outcome = "caught"
        handler = link.for_handler(failure, self.below is not None, replay)
        answer = await handler_answer(handler)
        if answer is None:
            answer = await refusal_answer(handler, summary)
        if answer is None:
            self.skip_hook(link)
            return await replay.call(link.above, self.e)
        return answer

    def skip_hook(self, link: Link) -> None:
        """Notes that the event goes on without a hook that has failed."""
        self.is_absent = self.below is None
        if link.watch.has_expired:
            self.outcome = "expired"
        else:
            self.outcome = "skipped" if self.is_absent else "kept"

    def reject(self, caller: Link | None, error: BaseException) -> None:
        """Notes an error that comes up through this stop, for which the caller is not to blame."""
        self.outcome, self.rejection = "rejected", error
        if caller is not None:
            caller.rejection = error

    @property
    def is_settled(self) -> bool:
        return self.returned is not None or self.rejection is not None

    def settle(self) -> None:
        if self.link is not None:
            self.link.settle()
        for callback in self.on_settled:
            callback()

    def stops(self) -> Iterator[Self]:
        """The stops beneath the latest call, nearest first."""
        stop = self.below
        while stop is not None:
            yield stop
            stop = stop.below

    def reached(self) -> Event | None:
        return [None, *(stop.e for stop in self.stops())][-1]

    def trace(self) -> tuple[TraceEntry, ...]:
        return tuple(entry for stop in self.stops() if stop.is_settled for entry in _entries(stop))


class Replay:
    """The `Downstream` after a hook has failed. It runs nothing a second time."""

    def __init__(self, stop: Walk) -> None:
        self.stop = stop

    async def call(self, caller: Link | None, e: Event, tier: str | None = None, /) -> Result:
        await self.wait_for_beneath()
        below = self.stop.below
        # A call that the hook cancelled has no outcome to repeat.
        if below is None or type(below.rejection).__name__ == "CancelledError":
            return await self.stop.call(caller, e, tier)
        if below.returned is not None:
            return below.returned
        assert below.rejection is not None
        below.reject(caller, below.rejection)
        raise below.rejection

    def stream(self, caller: Link | None, e: Event, tier: str | None = None, /) -> OpenStream:
        opened = self.stop.opened
        return opened[-1] if opened else self.stop.stream(caller, e, tier)

    def trace(self) -> tuple[TraceEntry, ...]:
        return self.stop.trace()

    def reached(self) -> Event | None:
        return self.stop.reached()

    async def wait_for_beneath(self) -> None:
        """Returns when the latest `next` call, which may run in another task, has settled."""
        if self.stop.below is not None and not self.stop.below.is_settled:
            import asyncio

            settled = asyncio.Event()
            self.stop.below.on_settled.append(settled.set)
            await settled.wait()


def _entries(stop: Walk) -> Iterator[TraceEntry]:
    from hooktypes.chain.values import TraceEntry

    event, link = stop.dispatch.plan.name, stop.link
    for index, step in enumerate(stop.bypassed, stop.index - len(stop.bypassed)):
        name, tier = step.hook.plugin.name, step.hook.plugin.tier
        reason = f"bypassed by {stop.skips[tier]}"
        yield TraceEntry(index, name, tier, event, "skipped", reason, 0, stop.chunks, stop.e, None)
    yield TraceEntry(
        index=stop.index,
        plugin=link.hook.plugin.name if link else "engine",
        tier=link.hook.plugin.tier if link else "core",
        event=event,
        outcome=stop.outcome or (link and link.outcome) or "returned",
        reason=None,
        ms=(link.watch.elapsed() if link else stop.core_seconds) * 1000,
        chunks=stop.chunks,
        received=stop.e,
        returned=None if stop.is_absent else stop.returned,
    )
