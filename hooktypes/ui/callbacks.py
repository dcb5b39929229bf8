"""Runs the functions that hooks leave behind, in trees and in timers, for mods and for the kit."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from contextvars import Context
from functools import partial

from hooktypes.chain.hook import Hook
from hooktypes.chain.invoke import invoke_callback
from hooktypes.chain.link import Dispatch, HookFailed, Link, running_link
from hooktypes.events.classes import Event
from hooktypes.events.frozen import data_of, thaw
from hooktypes.events.results import Result, core_result
from hooktypes.events.returned import hook_result
from hooktypes.matching.errors import brief
from hooktypes.ui.drawings import Drawings, arguments_for
from hooktypes.ui.elements import Element
from hooktypes.ui.tasks import HookTask
from hooktypes.ui.timers import Timer

# For each callback prop: the event that runs it, and the field that it is given before the event.
EVENTS: dict[str, tuple[str, str | None]] = {
    "onPress": ("ui.press", None),
    "onLinkPress": ("ui.press", "link"),
    "onInput": ("ui.input", "value"),
    "onSubmit": ("ui.input", "value"),
    "onSelect": ("ui.select", "value"),
}


def draws(hook: Hook) -> bool:
    """A glob does not hear `ui.render`, or Python would be asked about all that is drawn."""
    return any(clause.pattern.text == "ui.render" for clause in hook.clauses)


class Controls:
    """The buttons, fields and selects that one chain's hooks have drawn."""

    def __init__(self) -> None:
        self._drawings = Drawings[Hook]()

    def keep_tree(self, link: Link, tree: object) -> Result:
        """Checks what a `ui.render` hook returned, and keeps its callbacks. Raises TypeError."""
        # The constructors have checked an Element already.
        is_checked = type(tree) is Element
        if not isinstance(tree, Mapping) or "type" not in tree:
            gave = "nothing" if tree is None else brief(tree)
            raise TypeError(f"returned {gave}; return one element, or what next(e) gives")
        e = data_of(link.e)
        place = (e.get("surface"), e.get("component"), e.get("requestId"), e.get("plugin"))
        plain = self._drawings.keep(link.hook, place, thaw(tree), link.hook.plugin.name)
        return core_result(link.e.Result, plain) if is_checked else hook_result(link.e, plain)

    async def run(self, dispatch: Dispatch, handle: int, prop: str, e: Event) -> bool:
        """Runs one callback of an element. False if its tree is no longer kept."""
        if (found := self._drawings.get(handle)) is None:
            return False
        hook, callbacks = found
        if callback := callbacks.get(prop):
            field = EVENTS[prop][1]
            arguments = arguments_for(callback, [e[field], e] if field else [e])
            await _run(_link(dispatch, hook, e, "callback"), callback, *arguments)
        return True


def _set_timer(ms: object, callback: Callable[[], object], *, repeats: bool) -> Timer:
    if not callable(callback):
        raise TypeError(f"a timer needs a function, but found {brief(callback)}; write lambda: ...")
    setter = running_link.get()
    if setter is None:
        raise RuntimeError("a timer can be set only in a hook, a callback or a task of theirs")

    def ring(on_end: Callable[[], None]) -> None:
        link = _link(setter.dispatch, setter.hook, setter.e, "timer")
        task = HookTask(
            link, _run(link, callback), loop=asyncio.get_running_loop(), context=Context()
        )
        task.add_done_callback(lambda _: on_end())

    return Timer(setter.dispatch.clock, ms, ring, repeats=repeats)


TIMER_CALLS: dict[str, Callable[..., object]] = {
    "clock.after": partial(_set_timer, repeats=False),
    "clock.every": partial(_set_timer, repeats=True),
}


def _link(dispatch: Dispatch, hook: Hook, e: Event, stage: str) -> Link:
    link = Link(dispatch, hook, e, hook.seconds(dispatch.budgets))
    link.stage = stage
    return link


async def _run(link: Link, callback: Callable[..., object], *arguments: object) -> None:
    with suppress(HookFailed):  # The host has been told.
        await invoke_callback(link, callback, *arguments)
    link.outcome = link.outcome or "returned"
