"""`Hooks`: loads hooks modules and dispatches events to them, on a manual clock."""

from __future__ import annotations

import asyncio
import os
import sys
import warnings
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple

from hooktypes.catalog import Catalog
from hooktypes.chain.budgets import Budgets, Expired
from hooktypes.chain.chain import Chain
from hooktypes.chain.link import Dispatch
from hooktypes.chain.stepping import start_now
from hooktypes.chain.stream import Done
from hooktypes.events.classes import Event, event_class, name_of
from hooktypes.events.delivery import check_rewrite, context_overflow
from hooktypes.events.frozen import thaw
from hooktypes.events.samples import sample_event
from hooktypes.guards.tool_calls import call_in
from hooktypes.hosts.classic.support import unserved_events
from hooktypes.hosts.classic.wire import checked_payload, event_of
from hooktypes.hosts.isolation import contain_exits
from hooktypes.hosts.watchdog import Watchdog
from hooktypes.importing import forget_folder
from hooktypes.loading import load
from hooktypes.matching.suggest import hint
from hooktypes.matching.values import Unchecked
from hooktypes.state.atoms import Atom, Derived, read
from hooktypes.testing.clock import KitClock
from hooktypes.testing.core import check_result, default_result
from hooktypes.testing.decisions import check_decisions
from hooktypes.testing.drawing import Drawing, component_event, is_asked
from hooktypes.testing.loop import KitLoop
from hooktypes.testing.outcome import Outcome, account_of
from hooktypes.testing.project import ROOT, placed_in, project_of
from hooktypes.testing.restarting import SavedGlobals
from hooktypes.testing.stand_ins import ApiUse, StandIns
from hooktypes.ui.callbacks import TIMER_CALLS, Controls
from hooktypes.ui.tasks import HookTask, watch_tasks

if TYPE_CHECKING:
    from hooktypes.chain.hook import Hook
    from hooktypes.chain.values import Failure, Origin
    from hooktypes.events.results import Result
    from hooktypes.loading import Loaded, Source

_PATIENCE_SECONDS = 30
_ENDINGS = ("session.end", "classic.SessionEnd")
# Of the latest dispatches, by any kit, for the plugin to print under a failed test.
accounts: deque[str] = deque(maxlen=10)
_WATCHDOG = Watchdog()


def event(cls: type[Event], /, *changes: Mapping[str, object], **fields: object) -> Event:
    """An event with these fields, and a default for each other required one."""
    return sample_event(
        cls, {key: value for each in (*changes, fields) for key, value in each.items()}
    )


class _Callback(NamedTuple):
    """As a `core`: what the engine does beneath the hooks on `ui.press` and its like."""

    handle: int
    prop: str


class _Repeat(NamedTuple):
    """As a `core`: what `session.start` first came to, for the hooks that a restart runs again."""

    result: Result


class Hooks:
    """A chain for one test. A hook that fails makes the dispatch raise AssertionError."""

    def __init__(
        self,
        *,
        catalog: Catalog | None = None,
        budgets: Budgets | None = None,
        project: str | os.PathLike[str] | None = None,
    ) -> None:
        self.clock = KitClock(lambda ms: self._loop.run(self.aadvance(ms)))
        self._settings: dict[str, Any] = {
            "catalog": catalog,
            "budgets": budgets,
            "clock": self.clock,
        }
        self._chain: Chain | None = None
        self._stand_ins = StandIns()
        self._loop, self._controls = KitLoop(), Controls()
        # Failures that the test has not been told of yet.
        self._failures: list[Failure] = []
        self.calls = self._stand_ins.calls
        self._project = None if project is None else Path(project).absolute()
        # The steps that a restart takes, and the `session.start` that it repeats, with its result.
        self._reloads: list[Callable[[], object]] = []
        self._start: tuple[Event, Result] | None = None
        self._is_exiting = False
        # What loading has added to `sys.path`.
        self._folders: list[str] = []

    @property
    def project(self) -> Path:
        """The root for path matchers: as given, or else that of the first module loaded."""
        return ROOT.chosen_by_test() or self._project or project_of(None)

    @project.setter
    def project(self, folder: str | os.PathLike[str]) -> None:
        self._project = Path(folder).absolute()

    def _the_chain(self) -> Chain:
        # Made at the first load, by when the module's own catalogue is the one in use.
        if self._chain is None:
            served, report = self._stand_ins.state_calls, self._failures.append
            self._chain = Chain(**self._settings, api=served, on_failure=report)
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

        def add(source: Source) -> Loaded:
            loaded = load(source, plugin=plugin, tier=tier, options=options, chain=self._the_chain)
            hold_to_annotations(loaded.plugin)
            return loaded

        path_before = {*sys.path}
        try:
            loaded = add(source)
        finally:
            self._folders += [folder for folder in sys.path if folder not in path_before]
        if loaded.module and not self._project:
            self._project = project_of(loaded.module.__file__)
        for fault in loaded.faults():
            warnings.warn(str(fault), stacklevel=2)
        namespace = vars(loaded.module) if loaded.module else getattr(source, "__globals__", None)
        saved = SavedGlobals(namespace or {})
        self._reloads += [partial(add, loaded.module or source), saved.restore]
        return self

    def restart(self) -> None:
        """Starts Python afresh, as after a crash of a mod's process.

        Globals, tasks and timers are lost. Atoms and the store stay, and each `session.start` hook
        that sets timers runs again.
        """
        __tracebackhide__ = True
        self._loop.run(self._restart())

    async def _restart(self, is_exit: bool = False) -> None:
        __tracebackhide__ = True
        await self._loop.cancel_tasks()
        self.clock.drop_timers()
        self._controls = Controls()
        self._stand_ins.redraws += 1
        self._the_chain().plugins.clear()
        for step in self._reloads:
            step()
        if self._start and not is_exit:
            await self.adispatch(self._start[0], core=_Repeat(self._start[1]))

    def clear(self) -> None:
        """Does what `/clear` does. Atoms are emptied, and globals, timers and the store stay.

        The hooks hear the session's end and `classic.SessionStart`, but no `session.start`.
        """
        __tracebackhide__ = True
        catalog = self._the_chain().catalog

        def tell(name: str, **fields: object) -> None:
            __tracebackhide__ = True
            self.dispatch(sample_event(event_class(catalog, name), fields))

        tell("classic.SessionEnd", reason="clear", session_id=self._stand_ins.session_id)
        tell("session.end", reason="clear", sessionId=self._stand_ins.session_id)
        self._stand_ins.start_session()
        tell("classic.SessionStart", source="clear", session_id=self._stand_ins.session_id)

    def _is_mod(self) -> bool:
        """Whether each module that is loaded has an event that only a mod hears."""
        return all(any(unserved_events(each.hooks, "")) for each in self._the_chain().plugins)

    def stand_in(self, call: str, answer: object = None) -> Hooks:
        """Answers `api.<call>` with a value, or with a function of the call's arguments."""
        known = self._the_chain().catalog.entry("api")
        if known and call not in known:
            raise ValueError(f"api has no {call!r}.{hint(call, known)}")
        self._stand_ins.given[call] = answer if callable(answer) else lambda *_: answer
        return self

    def expect(self, table: Mapping[str | Event, str], /) -> None:
        """Asserts the decision on each Bash command or event: `{"git push -f": "deny"}`."""
        __tracebackhide__ = True
        check_decisions(self.dispatch, table, str(self.project))

    def dispatch(self, e: Event | Mapping[str, object], /, **settings: Any) -> Outcome:
        """Runs `adispatch` to its end."""
        __tracebackhide__ = True
        return self._loop.run(self.adispatch(e, **settings))

    async def adispatch(
        self,
        e: Event | Mapping[str, object],
        /,
        *,
        core: object = None,
        chunks: Iterable[object] = (),
        origin: Origin | None = None,
        advance: float = 0,
        expect_failure: bool = False,
    ) -> Outcome:
        """`e` is an event, or a classic payload as the engine sends it.

        `core` is the result beneath the hooks, or a function of `e`; `chunks` its stream.

        The clock is advanced by `advance` milliseconds, a timer at a time, whenever the hooks wait.
        """
        __tracebackhide__ = True
        chain = self._the_chain()
        calls: list[ApiUse] = []
        reached: list[Event | None] = [None]
        seen: list[object] = []
        from_core: list[object] = []
        await chain.loaded()
        watch_tasks()
        contain_exits()
        if isinstance(e, Event):
            made, e = e, placed_in(self.project, e)
        else:
            made = e = event_of(chain.catalog, checked_payload(thaw(e)))
        name = name_of(e)
        # By the events of its exit, the engine has ended a mod's process. They get a new one.
        was_exiting = self._is_exiting
        self._is_exiting = name in _ENDINGS and e["reason"] not in ("clear", "resume")
        if self._is_exiting and not was_exiting and self._is_mod():
            await self._restart(is_exit=True)
            await chain.loaded()

        async def answer(arrived: Event) -> object:
            if not top.dispatch.is_refused:
                reached[0] = made if arrived is top.e else arrived
            given = core(arrived) if callable(core) else core
            given = await given if hasattr(given, "__await__") else given
            from_core.append(default_result(arrived) if given is None else given)
            return from_core[-1]

        async def stream(arrived: Event) -> AsyncIterator[object]:
            for chunk in chunks:
                yield chunk
            yield Done(await answer(arrived))

        streams = "chunk" in chain.catalog.event(name)
        served = self._stand_ins.served(chain, calls, isinstance(core, _Repeat), call_in(e).cwd)
        top = chain.start(Unchecked(name), e, stream if streams else answer, origin, served)
        top.dispatch.monitor, top.dispatch.check_rewrite = _WATCHDOG, check_rewrite
        top.dispatch.check_result = partial(check_result, self._is_mod(), from_core)
        top.dispatch.keep_tree = self._controls.keep_tree
        if name == "ui.render":
            top.dispatch.includes = partial(is_asked, top.e)
        if isinstance(core, _Repeat):
            core, top.dispatch.includes = core.result, _sets_timers
        if isinstance(core, _Callback):
            core = partial(self._run_callback, top.dispatch, core)

        async def run() -> Result:
            if not streams:
                result = await top.call(None, top.e)
                _warn_of_dropped_tasks(top.dispatch)
                return result
            opened = top.stream(None, top.e)
            seen.extend([chunk async for chunk in opened])
            return await opened

        try:
            with ROOT.at(self.project, e):
                result = await self._advancing(asyncio.ensure_future(run()), advance)
                await self._loop.settle(self.clock)
        finally:
            failures = self._take_failures()
            accounts.append(account_of(chain, top, failures))
        if failures and not expect_failure:
            advice = "pass expect_failure=True if it should"
            if isinstance(failures[0].error, Expired) and not advance:
                advice += ", or advance=MS if it waits on api.clock"
            raise AssertionError(f"a hook failed ({advice}): {failures[0]}") from failures[0].error
        if expect_failure and not failures:
            raise AssertionError("expect_failure=True, but no hook failed")
        if name == "session.start":
            self._start = e, result
        if overflow := context_overflow(result):
            warnings.warn(overflow, stacklevel=2)
        parts = (top.trace(), tuple(seen), tuple(calls), tuple(failures), accounts[-1])
        return Outcome(result, reached[0], *parts)

    def render(self, component: type[Event], /, **fields: object) -> Drawing:
        """Draws a component of `ui_render`, with these fields and a default for each other."""
        __tracebackhide__ = True
        chain = self._the_chain()
        e = component_event(component, chain.plugins[-1].name if chain.plugins else "", fields)

        def inputs_of(drawn: Outcome) -> object:
            atoms = (given[0] for name, given in drawn.calls if name == "state.get")
            return self._stand_ins.redraws, [chain.calls["state.get"](atom) for atom in atoms]

        def use(e: Event, handle: int, prop: str, **settings: object) -> Outcome:
            __tracebackhide__ = True
            return self.dispatch(e, core=_Callback(handle, prop), **settings)

        draw = partial(self.dispatch, e, core={"type": "engine", "ref": 0})
        return Drawing(e, draw, inputs_of, use)

    async def _run_callback(self, dispatch: Dispatch, callback: _Callback, e: Event) -> None:
        if not await self._controls.run(dispatch, callback.handle, callback.prop, e):
            raise AssertionError("this component was rendered again; use the latest Drawing")

    async def aadvance(self, ms: float, /) -> None:
        """`clock.advance` for async tests: it runs each timer at its own time."""
        __tracebackhide__ = True
        while True:
            step = min(ms, due) if (due := self.clock.ms_to_next_timer()) is not None else ms
            with ROOT.at(self.project):
                self.clock.advance(step)
                await self._loop.settle(self.clock)
            if failures := self._take_failures():
                raise AssertionError(f"a hook failed: {failures[0]}") from failures[0].error
            if due is None or due > ms:
                return
            ms -= step

    def close(self) -> None:
        """Cancels the hooks' tasks, and forgets their neighbours. The `hooks` fixture calls it."""
        self._loop.close()
        while self._folders:
            forget_folder(self._folders.pop())

    def _take_failures(self) -> list[Failure]:
        taken, self._failures[:] = self._failures[:], []
        return taken

    def read(self, source: Atom | Derived, /, plugin: str | None = None) -> Any:
        """The value that the hooks would read now; `plugin` is by default the last one loaded."""
        chain, values = self._the_chain(), []

        async def get(ref: object) -> object:
            return chain.calls["state.get"](ref)

        async def fetch() -> None:
            own = SimpleNamespace(name=plugin or chain.plugins[-1].name)
            values.append(
                await read(SimpleNamespace(plugin=own, state=SimpleNamespace(get=get)), source)
            )

        start_now(fetch())
        return values[0]

    async def _advancing(self, task: asyncio.Future[Result], ms: float) -> Result:
        while ms > 0 and not task.done():
            # Hooks get the turns of the loop that they need to reach their next wait.
            await asyncio.wait([task], timeout=0.005)
            step = 0 if task.done() else min(ms, self.clock.ms_to_next_timer() or ms)
            self.clock.advance(step)
            ms -= step
        try:
            return await asyncio.wait_for(task, self._patience())
        except TimeoutError:
            if not task.cancelled():
                raise
        raise AssertionError("the hooks are still waiting; pass advance=MS to move the clock")

    def _patience(self) -> float:
        """Seconds that a dispatch may wait on the real world before the test gives up."""
        hooks = (hook for plugin in self._the_chain().plugins for hook in plugin.hooks)
        own = (hook.budget_ms / 1000 for hook in hooks if hook.budget_ms)
        return _PATIENCE_SECONDS + sum(own)


def _sets_timers(hook: Hook) -> bool:
    from hooktypes.analysis.hooks.scan import scan

    found = scan(hook)
    return any(call.name in TIMER_CALLS for call in (*found.api_calls, *found.api_guesses))


def _warn_of_dropped_tasks(dispatch: Dispatch) -> None:
    """Only a warning, since a mod or a server lets such a task finish."""
    for task in asyncio.all_tasks() if dispatch.plan.name.startswith("classic.") else ():
        if isinstance(task, HookTask) and task.link.dispatch is dispatch and not task.cancelling():
            cause = "a task outlives this hook, and a command hook would drop it"
            fix = "await it, or use @on(...).background"
            warnings.warn(f"{task.link.hook.place}: {cause}; {fix}", stacklevel=1)
