"""`Chain`: plugins in tiers, and the dispatch of an event through their hooks."""

from __future__ import annotations

from hooktypes.catalog import current
from hooktypes.chain.budgets import Budgets, Clock
from hooktypes.chain.hook import TIERS, Plugin
from hooktypes.chain.link import INFINITY, NOTHING, Next, Run
from hooktypes.chain.plan import CORE, Plan
from hooktypes.chain.registration import On, RegistrationError, refused, takes
from hooktypes.events.classes import Event
from hooktypes.events.frozen import thaw
from hooktypes.matching.errors import MatcherError
from hooktypes.matching.pattern import Pattern
from hooktypes.matching.values import Unchecked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Coroutine, Mapping
    from typing import Any

    from hooktypes.catalog import Catalog
    from hooktypes.chain.facts import Failure, Origin
    from hooktypes.chain.hook_stream import HookStream
    from hooktypes.chain.link import Link

    Calls = Mapping[str, Callable[..., object]]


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
        self._catalog = catalog or current()
        self._budgets = budgets or Budgets()
        self._clock = clock or Clock()
        self._on_failure = on_failure or _log_failure
        self._given_calls = api or {}
        self._calls: Calls | None = None
        self._plugins: list[Plugin] = []
        self._plans: dict[str, Plan] = {}
        # Async `register` functions that are still waiting on something.
        self._loading: list[Any] = []

    def load(
        self,
        register: Callable[..., object],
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
            raise refused(added, "bad-tier", f"{tier!r} is no tier; use one of {', '.join(TIERS)}")
        arguments: list[object] = [On(added, self._catalog)]
        wants_options = takes(register, 2) and (not takes(register, 1) or _names_options(register))
        if wants_options or options or manifest:
            from hooktypes.chain.options import resolve_options

            try:
                resolved = resolve_options(options or {}, (manifest or {}).get("userConfig", {}))
            except (TypeError, ValueError) as error:
                raise RegistrationError("bad-option", str(error), (), f"plugin {plugin}") from None
            arguments += [resolved] * wants_options
        self._plugins.append(added)
        with _Loading(self, added) as loading:
            pending = register(*arguments)
            loading.is_pending = hasattr(type(pending), "__await__")
        if loading.is_pending:
            self._load_async(added, pending)
        return self

    def _load_async(self, plugin: Plugin, pending: Any) -> None:
        from hooktypes.chain.running import begin, has_running_loop, run_to_end

        async def finish() -> None:
            with _Loading(self, plugin):
                await pending

        if not has_running_loop():
            run_to_end(finish())
        elif task := begin(finish()):
            self._loading.append(task)

    def dispatch(
        self,
        name: str | Unchecked,
        e: object,
        *,
        core: Callable[[Any], object] | None = None,
        origin: Origin | None = None,
        api: Calls | None = None,
    ) -> Coroutine[Any, Any, Any]:
        """Awaited, gives the event's result. `core` answers beneath the last hook."""
        if self._loading:
            return self._when_loaded(
                lambda: self.dispatch(name, e, core=core, origin=origin, api=api)
            )
        top: Next = self._top(Next(), name, e, core, origin, api)
        if top._run.plan.chunk is None:
            return top(top._received)
        return self.stream(name, e, core=core, origin=origin, api=api)._drained()

    def stream(
        self,
        name: str | Unchecked,
        e: object,
        *,
        core: Callable[[Any], object] | None = None,
        origin: Origin | None = None,
        api: Calls | None = None,
    ) -> HookStream:
        """Dispatches a streaming event. `core` is an async generator that ends with `Done`."""
        from hooktypes.chain.streams import open_stream

        return open_stream(self, lambda top: self._top(top, name, e, core, origin, api))

    async def _when_loaded(self, work: Callable[[], Any]) -> Any:
        await self._loaded()
        return await work()

    async def _loaded(self) -> None:
        # One that failed stays listed, so that no event goes by without its plugin's guards.
        for task in list(self._loading):
            import asyncio

            await asyncio.shield(task)
            if task in self._loading:
                self._loading.remove(task)

    def _top(
        self, top: Any, name: Any, e: Any, core: Any, origin: Origin | None, api: Calls | None
    ) -> Any:
        """Makes `top` the unmetered link above every hook."""
        plan = self._plans.get(name) or self._plan(name)
        if type(e) is dict:
            e = plan.class_of(e)._view(e)
        elif not isinstance(e, plan.event_class):
            if isinstance(e, Event) or not isinstance(data := thaw(e), dict):
                raise TypeError(f"{plan.name} takes its own event or a mapping, not {type(e)}")
            e = plan.class_of(data)._view(data)
        run = Run()
        run.plan = plan
        run.core = core or _no_core
        run.now = now = self._clock.now
        run.budget = self._budgets.hook_ms / 1000
        is_cut_short = plan.name == "session.end"
        run.deadline = now() + self._budgets.session_end_ms / 1000 if is_cut_short else INFINITY
        run.origin = origin
        run.calls = api
        run.skips = None
        link: Link = top
        link._run = run
        link._step = CORE
        link._rest = plan.route(e._data)
        link._received = e
        link._index = -1
        link._used = link._mark = 0.0
        link._out = 1
        link._below = link._outcome = None
        link._returned = NOTHING
        return top

    def _plan(self, name: str | Unchecked) -> Plan:
        if isinstance(name, Unchecked):
            name = str(name.value)
        elif type(Pattern(name, self._catalog.event_names)) is not Pattern:
            raise MatcherError("bad-pattern", f"a dispatch takes one event's name, not {name!r}")
        plan = self._plans.get(name) or Plan(self, name)
        if name in self._catalog.event_names:
            self._plans[name] = plan
        return plan

    def _own_calls(self) -> Calls:
        if self._calls is None:
            from hooktypes.chain.defaults import in_process_calls

            self._calls = {**in_process_calls(self._clock), **self._given_calls}
        return self._calls


class _Loading:
    """Ends a plugin's registration, and takes the plugin out again if that failed."""

    is_pending = False

    def __init__(self, chain: Chain, plugin: Plugin) -> None:
        self.chain, self.plugin = chain, plugin

    def __enter__(self) -> _Loading:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: Any) -> None:
        self.plugin.is_registering = self.is_pending
        self.chain._plans = {}
        if error is None:
            return
        self.chain._plugins.remove(self.plugin)
        if type(error) is MatcherError:
            place = f"{user_place(error)}: plugin {self.plugin.name}"
            raise RegistrationError(error.kind, error.message, error.path, place) from None


def _names_options(register: Callable[..., object]) -> bool:
    """A second parameter with a default is often there to bind a loop's variable."""
    import inspect

    return list(inspect.signature(register).parameters)[1:2] == ["options"]


def user_place(error: BaseException) -> str:
    """`file:line` of the innermost frame of an error that is not the toolkit's."""
    place, traceback = "", error.__traceback__
    while traceback:
        frame = traceback.tb_frame
        if not frame.f_globals.get("__name__", "").startswith("hooktypes."):
            place = f"{frame.f_code.co_filename}:{traceback.tb_lineno}"
        traceback = traceback.tb_next
    return place


def _no_core(e: Event) -> object:
    if e._pattern.startswith("classic."):
        return {}
    raise NotImplementedError(f"{e._pattern} reached the core, but the dispatch has no core=")


def _log_failure(failure: Failure) -> None:
    from hooktypes.chain.defaults import log_failure

    log_failure(failure)
