"""Drawing, timers and tasks, as a user tests them. `tests/engine/` holds the engine to the same."""

import asyncio
import gc
import time
import weakref

import pytest

from hooktypes import Atom, Budgets, read, update
from hooktypes.events import SessionStart, UiPress, UiRender, ui_render
from hooktypes.events.ui_render import AbovePrompt, AssistantMessage, Pane
from hooktypes.testing import Hooks, event
from hooktypes.ui import Box, Button, Input, Markdown, Select, Text

count = Atom[int]("count", 0)


def more(api):
    return update(api, count, lambda n: n + 1)


def drawing(hooks, draw, component=AbovePrompt, **fields):
    hooks.load(lambda on: on(component, lambda api, e, next: draw(api)))
    return hooks.render(component, **fields)


def started(hooks, start, **settings):
    def register(on):
        @on(SessionStart).observe
        def starts(api, e):
            start(api)

    return hooks.load(register).dispatch(event(SessionStart), **settings)


@pytest.mark.parametrize("name", ui_render.__all__)
def test_every_component_can_be_drawn(hooks, name):
    assert drawing(hooks, lambda api: Text("mine"), getattr(ui_render, name)).text == "mine"


def test_a_press_changes_an_atom_and_the_drawing_follows(hooks):
    async def draw(api):
        again = Button(key="more", label="Again", onPress=lambda: more(api))
        return Box(Text(f"presses {await read(api, count)}"), again, gap="sm")

    band = drawing(hooks, draw)
    assert band.text == "presses 0 [ Again ]"
    band.press("more")
    band.press("more")
    assert band.text == "presses 2 [ Again ]"
    assert band.tree.children[1] == band.find("more")
    with pytest.raises(AssertionError, match="Did you mean 'more'"):
        band.press("mor")


def test_other_state_is_drawn_only_after_an_invalidation(hooks):
    seen = []

    def draw(api):
        return Box(
            len(seen),
            Button("add", onPress=lambda: seen.append(1)),
            Button("show", onPress=lambda: api.ui.invalidate("ui.render")),
        )

    band = drawing(hooks, draw)
    band.press("add")
    assert band.text.startswith("0")
    band.press("show")
    assert band.text.startswith("1")


def test_inputs_selects_and_links_get_their_values(hooks):
    got = []
    tree = Box(
        Input(key="i", onInput=got.append, onSubmit=lambda text, e: got.append((text, e.kind))),
        Select(key="s", options=[{"value": "a"}], onSelect=got.append),
        Markdown(key="m", text="[a](https://a)", onLinkPress=lambda link: got.append(link.href)),
    )
    form = drawing(hooks, lambda api: tree, Pane, requestId="form")
    form.type("i", "h")
    form.submit("i", "hi")
    form.select("s", "a")
    form.press("m", link="https://a")
    assert got == ["h", ("hi", "submit"), "a", "https://a"]
    with pytest.raises(AssertionError, match="no option 'b'"):
        form.select("s", "b")


def test_hooks_change_props_wrap_each_other_and_hear_presses(hooks):
    pressed = []

    def register(on):
        on("*", lambda api, e, next: Text("a glob") if next.event == "ui.render" else next(e))
        on(UiPress.where(element="inner")).observe(lambda e: pressed.append("heard"))

        @on(AssistantMessage)
        async def outer(api, e, next):
            return Box("<", await next(e.with_(props=e.props.with_(text="changed"))), ">")

        @on(AssistantMessage)
        async def inner(api, e, next):
            return Box(await next(e), Button("inner", onPress=lambda: pressed.append("ran")))

    row = hooks.load(register).render(AssistantMessage, props={"text": "original"})
    assert row.text == "<[ inner ]>"
    assert row.outcome.reached.props.text == "changed"
    row.press("inner")
    assert pressed == ["heard", "ran"]


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        (lambda api: Text(Box()), "put Box in a Box"),
        (lambda api: "text", "return one element"),
        (more, "cannot update an atom"),
    ],
)
def test_a_wrong_drawing_fails_with_the_users_line(hooks, draw, words):
    with pytest.raises(AssertionError, match=rf"test_in_kit.py:\d+.*{words}"):
        drawing(hooks, draw)


def test_a_callback_has_a_budget_that_api_calls_do_not_spend():
    async def slow_answer(*_):
        hooks.clock.advance(5000)
        return "yes"

    def draw(api):
        asks = Button("asks", onPress=lambda: api.ui.ask("sure?"))
        return Box(asks, Button("sleeps", onPress=lambda: api.clock.sleep(5000)))

    hooks = Hooks(budgets=Budgets(hook_ms=4000))
    band = drawing(hooks, draw)
    hooks.stand_in("ui.ask", slow_answer)
    assert band.press("asks").calls == (("ui.ask", ("sure?",)),)
    [failure] = band.press("sleeps", advance=5000, expect_failure=True).failures
    assert "a callback of hook" in str(failure)
    assert "overran its budget of 4000 ms" in str(failure)


def test_callbacks_of_trees_that_are_gone_are_freed(hooks):
    alive = weakref.WeakSet()

    async def draw(api):
        alive.add(callback := lambda: more(api))
        return Button(await read(api, count), key="more", onPress=callback)

    band = drawing(hooks, draw)
    for _ in range(50):
        band.press("more")
    gc.collect()
    assert band.text == "[ 50 ]"
    assert len(alive) <= 5


def test_timers_run_at_their_own_times_as_the_clock_advances(hooks):
    ticks, timers = [], []

    def start(api):
        async def tick():
            await asyncio.sleep(0.001)
            ticks.append(round(hooks.clock.now() * 1000))

        timers.append(api.clock.every(1000, tick))
        api.clock.after(1500, lambda: api.clock.after(0, lambda: ticks.append("once")))

    started(hooks, start)
    hooks.clock.advance(3000)
    assert ticks == [1000, "once", 2000, 3000]
    timers[0].cancel()
    hooks.clock.advance(3000)
    assert len(ticks) == 4


def test_a_slow_timer_misses_turns_and_a_failing_one_goes_on(hooks):
    def start(api):
        async def slow():
            await more(api)
            await api.clock.sleep(250)

        api.clock.every(100, slow)
        api.clock.every(1000, lambda: 1 / 0)

    started(hooks, start)
    hooks.clock.advance(900)
    assert hooks.read(count) == 3
    for _ in range(2):
        with pytest.raises(AssertionError, match=r"test_in_kit.py:\d+.*a timer of hook starts"):
            hooks.clock.advance(1000)


def test_a_timer_that_blocks_is_stopped():
    hooks = Hooks(budgets=Budgets(hook_ms=300))
    started(hooks, lambda api: api.clock.after(1, lambda: time.sleep(60)))
    with pytest.raises(AssertionError, match="overran"):
        hooks.clock.advance(1)


@pytest.mark.parametrize("arguments", [(-1, print), ("1s", print), (float("nan"), print), (1, 2)])
def test_a_malformed_timer_is_refused(hooks, arguments):
    with pytest.raises(AssertionError, match="a timer needs"):
        started(hooks, lambda api: api.clock.every(*arguments))


def test_a_task_outlives_its_hook(hooks):
    async def polls(api):
        while True:
            api.ui.status(str(await more(api)))
            await api.clock.sleep(1000)

    started(hooks, lambda api: asyncio.create_task(polls(api)))
    hooks.clock.advance(2000)
    assert [given for name, given in hooks.calls if name == "ui.status"] == [("1",), ("2",), ("3",)]


def test_timers_run_in_an_async_test(hooks):
    async def main():
        hooks.load(lambda on: on(SessionStart).observe(starts))
        await hooks.adispatch(event(SessionStart))
        await hooks.aadvance(30)

    def starts(api, e):
        api.clock.every(10, lambda: more(api))

    asyncio.run(main())
    assert hooks.read(count) == 3


async def fails():
    raise ValueError("lost")


@pytest.mark.parametrize("is_kept", [True, False])
def test_a_tasks_error_is_reported(hooks, is_kept):
    kept = []
    outcome = started(
        hooks,
        lambda api: (kept.append if is_kept else id)(asyncio.create_task(fails())),
        expect_failure=True,
    )
    assert [(each.stage, each.cause) for each in outcome.failures] == [("task", "ValueError: lost")]


def test_a_tasks_error_that_the_hook_handles_is_not_reported(hooks):
    async def handles(api, e, next):
        early, gathered = asyncio.create_task(fails()), asyncio.create_task(fails())
        await asyncio.sleep(0.001)
        await asyncio.gather(gathered, fails(), return_exceptions=True)
        with pytest.raises(ValueError, match="lost"):
            await early
        return await next(e)

    assert (
        not hooks.load(lambda on: on(SessionStart, handles)).dispatch(event(SessionStart)).failures
    )


def test_the_store_and_the_usual_answers(hooks):
    got = []

    async def uses(api, e):
        await api.store.set("a", {"list": [1]})
        stored = await api.store.get("a", isVersioned=True)
        lost = await api.store.set("a", 2, ifVersion=stored.version + 1)
        got.extend([lost.isSet, await api.store.get("a"), await api.store.get("b")])
        await api.store.delete("a")
        got.append(await api.store.keys())
        got.append((await api.tool.register(name="t", description="d", inputSchema={})).tool)
        got.append((await api.command.register(name="c", description="d")).command)

    hooks.load(lambda on: on(SessionStart).observe(uses), plugin="p").dispatch(event(SessionStart))
    assert got == [False, {"list": [1]}, None, (), "mcp__p__t", "c"]
    assert type(got[1]) is dict


def test_a_hook_hears_other_plugins_bands_and_a_permission_prompt_only_by_name(hooks):
    def register(on):
        on(UiRender, lambda api, e, next: Text("any"))
        on(AbovePrompt.where(plugin="*"), lambda api, e, next: Text("every plugin's"))

    hooks.load(register, plugin="mine")
    assert hooks.render(AbovePrompt).text == "any"
    assert hooks.render(AbovePrompt, plugin="other").text == "every plugin's"
    assert hooks.render(ui_render.Ask).tree.type == "engine"
