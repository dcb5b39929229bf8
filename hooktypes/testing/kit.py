"""`Hooks`: loads hooks modules and dispatches events to them, on a manual clock."""

from __future__ import annotations

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from hooktypes.catalog import Catalog
from hooktypes.chain.budgets import Budgets
from hooktypes.chain.chain import Chain
from hooktypes.chain.hook_stream import Done
from hooktypes.chain.link import Next
from hooktypes.chain.streams import StreamNext
from hooktypes.events.classes import Event
from hooktypes.events.samples import sample, sample_event
from hooktypes.loading import load
from hooktypes.narrowing.schema import branches
from hooktypes.state.atoms import Atom, Derived, read
from hooktypes.testing.clock import ManualClock
from hooktypes.testing.outcome import Outcome, account_of

if TYPE_CHECKING:
    from hooktypes.chain.facts import Failure, Origin
    from hooktypes.loading import Source

# How long a dispatch may wait on the real world before the test gives up.
_PATIENCE_SECONDS = 30
# Of the latest dispatches, by any kit, for the plugin to print under a failed test.
accounts: deque[str] = deque(maxlen=10)


def event(cls: type[Event], /, *changes: Mapping[str, object], **fields: object) -> Event:
    """An event with these fields, and a default for each other required one."""
    return sample_event(
        cls, {key: value for each in (*changes, fields) for key, value in each.items()}
    )


class Hooks:
    """A chain for one test. A hook that fails makes the dispatch raise AssertionError."""

    def __init__(self, *, catalog: Catalog | None = None, budgets: Budgets | None = None) -> None:
        self.clock = ManualClock()
        self._settings: dict[str, Any] = {
            "catalog": catalog,
            "budgets": budgets,
            "clock": self.clock,
        }
        self._chain: Chain | None = None
        self._stand_ins: dict[str, Callable[..., object]] = {}
        self._failures: list[Failure] = []

    def _the_chain(self) -> Chain:
        # Made at the first load, by when the module's own catalogue is the one in use.
        if self._chain is None:
            self._chain = Chain(**self._settings, on_failure=self._failures.append)
        return self._chain

    def load(
        self,
        source: Source,
        *,
        plugin: str | None = None,
        tier: str = "user",
        options: Mapping[str, object] | None = None,
    ) -> Hooks:
        """Adds a file, a module or a `register` function."""
        from hooktypes.testing.annotations import hold_to_annotations

        loaded = load(source, plugin=plugin, tier=tier, options=options, chain=self._the_chain)
        hold_to_annotations(loaded.plugin)
        return self

    def stand_in(self, call: str, answer: object = None) -> Hooks:
        """Answers `api.<call>` with a value, or with a function of the call's arguments."""
        known = self._the_chain()._catalog.entry("api")
        if known and call not in known:
            from hooktypes.matching.suggest import hint

            raise ValueError(f"api has no {call!r}.{hint(call, known)}")
        self._stand_ins[call] = answer if callable(answer) else lambda *_: answer
        return self

    def dispatch(self, e: Event, /, **settings: Any) -> Outcome:
        """Runs `adispatch` to its end."""
        __tracebackhide__ = True
        return asyncio.run(self.adispatch(e, **settings))

    async def adispatch(
        self,
        e: Event,
        /,
        *,
        core: object = None,
        chunks: Iterable[object] = (),
        origin: Origin | None = None,
        advance: float = 0,
        expect_failure: bool = False,
    ) -> Outcome:
        """`core` is the result beneath the hooks, or a function of `e`; `chunks` its stream.

        The clock is advanced by `advance` milliseconds, a timer at a time, whenever the hooks wait.
        """
        __tracebackhide__ = True
        chain, calls, reached, seen = self._the_chain(), [], [None], []  # type: ignore[var-annotated]
        await chain._loaded()
        already = len(self._failures)

        async def answer(arrived: Any) -> object:
            reached[0] = arrived
            given = core(arrived) if callable(core) else core
            given = await given if hasattr(given, "__await__") else given
            return _default_result(arrived) if given is None else given

        async def stream(arrived: Any) -> AsyncIterator[object]:
            for chunk in chunks:
                yield chunk
            yield Done(await answer(arrived))

        streams = "chunk" in chain._catalog.event(e._pattern)
        link, beneath = (StreamNext(), stream) if streams else (Next(), answer)
        top = chain._top(link, e._pattern, e, beneath, origin, self._recorded(calls))

        async def run() -> object:
            if not streams:
                return await top(e)
            opened = top(e)
            seen.extend([chunk async for chunk in opened])
            return await opened.result

        try:
            result = await self._advancing(asyncio.ensure_future(run()), advance)
        finally:
            failures = self._failures[already:]
            accounts.append(account_of(chain, top, failures))
        if failures and not expect_failure:
            advice = "pass expect_failure=True if it should"
            raise AssertionError(f"a hook failed ({advice}): {failures[0]}") from failures[0].error
        if expect_failure and not failures:
            raise AssertionError("expect_failure=True, but no hook failed")
        parts = (top.trace, tuple(seen), tuple(calls), tuple(failures), accounts[-1])
        return Outcome(result, reached[0], *parts)

    def read(self, source: Atom | Derived, /, plugin: str | None = None) -> Any:
        """The value that the hooks would read now; `plugin` is by default the last one loaded."""
        from types import SimpleNamespace

        from hooktypes.chain.running import begin

        chain, values = self._the_chain(), []

        async def get(ref: object) -> object:
            return chain._own_calls()["state.get"](ref)

        async def fetch() -> None:
            own = SimpleNamespace(name=plugin or chain._plugins[-1].name)
            values.append(
                await read(SimpleNamespace(plugin=own, state=SimpleNamespace(get=get)), source)
            )

        begin(fetch())
        return values[0]

    async def _advancing(self, task: asyncio.Future[object], ms: float) -> object:
        while ms > 0 and not task.done():
            # Hooks get the turns of the loop that they need to reach their next wait.
            await asyncio.wait([task], timeout=0.005)
            step = 0 if task.done() else min(ms, self.clock._until_next() or ms)
            self.clock.advance(step)
            ms -= step
        try:
            return await asyncio.wait_for(task, _PATIENCE_SECONDS)
        except TimeoutError:
            if not task.cancelled():
                raise
        raise AssertionError("the hooks are still waiting; pass advance=MS to move the clock")

    def _recorded(
        self, calls: list[tuple[str, tuple[Any, ...]]]
    ) -> dict[str, Callable[..., object]]:
        chain = self._the_chain()
        known = chain._catalog.entry("api")
        served = {**chain._own_calls(), **self._stand_ins}

        def recording(name: str) -> Callable[..., object]:
            def call(*arguments: object) -> object:
                calls.append((name, arguments))
                if name in served:
                    return served[name](*arguments)
                if chain._catalog.entry(f"api/{name}")[0]["returns"] is not False:
                    raise LookupError(
                        f"api.{name} has no stand-in; call hooks.stand_in({name!r}, …)"
                    )
                return None

            return call

        return {name: recording(name) for name in (*known, *served)}


def _default_result(e: Event) -> object:
    """The plainest result that is no refusal, with the event's own values where it shares keys."""
    from hooktypes.events.refusals import REFUSING_KEYS

    catalog = e._catalog
    options = branches(catalog.event(e._pattern)["result"], catalog.lookup)
    odd = {*REFUSING_KEYS, "isError", "consumed", "unknown"}
    member = min(
        options, key=lambda o: (bool(odd & {*o.get("required", ())}), len(o.get("required", ())))
    )
    result = sample(member, catalog.lookup)
    if not isinstance(result, dict):
        return result
    if "result" in result and e._tag and catalog.tool_tag(e._pattern):
        result["result"] = sample(catalog.entry(f"tool/{e._tag}")["output"], catalog.lookup)
    return result | {key: e._data[key] for key in result if key in e._data}
