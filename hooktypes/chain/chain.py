"""`Chain`: plugins in tiers, and the dispatch of an event through their hooks."""

from __future__ import annotations

from functools import cached_property

from hooktypes.catalog import current
from hooktypes.catalog.pattern import Pattern
from hooktypes.chain.budgets import Budgets, Clock
from hooktypes.chain.hook import TIERS, Plugin
from hooktypes.chain.places import error_place
from hooktypes.chain.registration import On, RegistrationError, close_registration, refused
from hooktypes.chain.routing import Plan
from hooktypes.chain.signatures import names_options, takes
from hooktypes.events.classes import Event, name_of
from hooktypes.events.frozen import thaw
from hooktypes.matching.errors import MatcherError
from hooktypes.matching.values import Unchecked

TYPE_CHECKING = False
if TYPE_CHECKING:
    import asyncio
    from collections.abc import Awaitable, Callable, Coroutine, Mapping
    from typing import Any

    from hooktypes.catalog import Catalog
    from hooktypes.chain.link import Calls
    from hooktypes.chain.stream import Chunks, HookStream
    from hooktypes.chain.values import Failure, Origin
    from hooktypes.chain.walk import Core, Walk
    from hooktypes.events.results import Result


class Chain:
    """Holds plugins' hooks, and runs events through them as the engine does."""

    def __init__(
        self,
        *,
        catalog: Catalog | None = None,
        budgets: Budgets | None = None,
        clock: Clock | None = None,
        api: Calls | None = None,
        on_failure: Callable[[Failure], object] | None = None,
    ) -> None:
        self.catalog = catalog or current()
        self.budgets = budgets or Budgets()
        self.clock = clock or Clock()
        self._given_calls = api or {}
        self.plugins: list[Plugin] = []
        self._on_failure = on_failure or _log_failure
        self._plans: dict[str, Plan] = {}
        # Async `register` functions that are still waiting on something.
        self._loading: list[asyncio.Task[None]] = []

    @cached_property
    def calls(self) -> Calls:
        """What serves `api` in every dispatch. Most events run no hook, and never need it."""
        from hooktypes.chain.defaults import in_process_calls

        return {**in_process_calls(self.clock), **self._given_calls}

    def load(
        self,
        register: Callable[..., Any],
        *,
        plugin: str = "plugin",
        tier: str = "user",
        options: Mapping[str, object] | None = None,
        manifest: Mapping[str, Any] | None = None,
        root: str | None = None,
    ) -> Chain:
        """Adds a plugin by calling its `register`. A plugin that fails to load adds nothing."""
        added = Plugin(plugin, tier, root)
        if tier not in TIERS:
            raise refused(
                added, "bad-tier", f"{tier!r} is no tier", f"use one of {', '.join(TIERS)}"
            )
        arguments: list[object] = [On(added, self.catalog)]
        wants_options = takes(register, 2) and (not takes(register, 1) or names_options(register))
        if wants_options or options or manifest:
            from hooktypes.chain.options import resolve_options

            try:
                resolved = resolve_options(options or {}, (manifest or {}).get("userConfig", {}))
            except (TypeError, ValueError) as error:
                raise RegistrationError("bad-option", str(error), (), f"plugin {plugin}") from None
            if wants_options:
                arguments.append(resolved)
        self.plugins.append(added)
        try:
            pending = register(*arguments)
        except BaseException as error:
            self._end_load(added, error)
            raise
        if hasattr(type(pending), "__await__"):
            self._load_async(added, pending)
        else:
            self._end_load(added)
        return self

    def _load_async(self, plugin: Plugin, pending: Awaitable[object]) -> None:
        from hooktypes.chain.stepping import run_or_start

        async def finish() -> None:
            try:
                await pending
            except BaseException as error:
                self._end_load(plugin, error)
                raise
            self._end_load(plugin)

        if task := run_or_start(finish()):
            self._loading.append(task)

    def _end_load(self, plugin: Plugin, error: BaseException | None = None) -> None:
        close_registration(plugin)
        self._plans = {}
        if error is not None:
            self.plugins.remove(plugin)
        if type(error) is MatcherError:
            place = f"{error_place(error)}: plugin {plugin.name}"
            raise RegistrationError(
                error.kind, error.cause, error.path, place, fix=error.fix
            ) from None

    async def loaded(self) -> None:
        """Returns when every async `register` has, and raises what one of them raised."""
        # A task that failed stays in the list, so every later event fails too. Otherwise events
        # would pass without that plugin's guards.
        for task in list(self._loading):
            import asyncio

            await asyncio.shield(task)
            if task in self._loading:
                self._loading.remove(task)

    def dispatch(
        self,
        name: str | Unchecked,
        e: object,
        *,
        core: Core | None = None,
        origin: Origin | None = None,
        api: Calls | None = None,
    ) -> Coroutine[object, None, Result]:
        """Awaited, gives the event's result. `core` answers beneath the last hook."""

        async def once_loaded() -> Result:
            await self.loaded()
            return await self.dispatch(name, e, core=core, origin=origin, api=api)

        if self._loading:
            return once_loaded()
        top = self.start(name, e, core, origin, api)
        if not top.dispatch.plan.chunk:
            return top.call(None, top.e)
        return top.stream(None, top.e).drain()

    def stream(
        self,
        name: str | Unchecked,
        e: object,
        *,
        core: Core | None = None,
        origin: Origin | None = None,
        api: Calls | None = None,
    ) -> HookStream:
        """Dispatches a streaming event. `core` is an async generator that ends with `Done`."""
        from hooktypes.chain.stream import Done, HookStream, OpenStream

        async def chunks() -> Chunks:
            await self.loaded()
            top = self.start(name, e, core, origin, api)
            stream = top.stream(None, top.e)
            try:
                async for chunk in stream:
                    yield chunk
            finally:
                await stream.aclose()
            yield Done(await stream)

        return HookStream(OpenStream(chunks()))

    def start(
        self,
        name: str | Unchecked,
        e: object,
        core: Core | None = None,
        origin: Origin | None = None,
        api: Calls | None = None,
    ) -> Walk:
        """Sets a dispatch up without running it. Returns the root node of the walk."""
        # Most events match no hook, and a command hook then never needs the code that runs them.
        from hooktypes.chain.link import Dispatch
        from hooktypes.chain.walk import Walk

        plan = self.plan(name)
        if not isinstance(e, plan.event_class):
            data = e if type(e) is dict else thaw(e)
            if isinstance(e, Event) or not isinstance(data, dict):
                raise TypeError(f"{plan.name} takes its own event or a mapping, not {type(e)}")
            e = plan.event_from(data)
        calls = {**self.calls, **api} if api else self.calls
        dispatch = Dispatch(self, plan, calls, self._on_failure)
        dispatch.origin = origin
        if not plan.chunk:
            return Walk(dispatch, core or _no_core, e)
        from hooktypes.chain.walk_stream import StreamWalk

        return StreamWalk(dispatch, core or _no_core, e)

    def plan(self, name: str | Unchecked) -> Plan:
        """The hooks of one event. Only the plans of known events are kept."""
        text = str(name.value) if isinstance(name, Unchecked) else name
        if text in self._plans:
            return self._plans[text]
        if text is name and type(Pattern(text, self.catalog.event_names)) is not Pattern:
            raise MatcherError("bad-pattern", f"a dispatch takes one event's name, not {name!r}")
        plan = Plan(self.catalog, self.plugins, text)
        if text in self.catalog.event_names:
            self._plans[text] = plan
        return plan


def _log_failure(failure: Failure) -> None:
    import logging

    logging.getLogger("hooktypes").error("%s", f"{failure}\n{failure.traceback}".rstrip())


def _no_core(e: Event) -> object:
    if name_of(e).startswith("classic."):
        return {}
    raise NotImplementedError(f"{name_of(e)} reached the core, but the dispatch has no core=")
