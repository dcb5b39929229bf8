"""Python mods on the real engine's screen."""

import os
import signal
import sys

import pytest

from tests.engine.model import bash
from tests.engine.screen import on_screen
from tests.engine.test_mods import Mods, eventually, is_running
from tests.wheel import ROOT

TOP = """
from hooktypes.events.ui_render import *
from hooktypes.ui import *
count = Atom[int]("count", 0)
def more(api):
    return update(api, count, lambda n: n + 1)
"""
EXAMPLES = ROOT / "docs/examples"


@pytest.fixture
def mods(work):
    return Mods(work)


def screen_of(mods, *steps, **settings):
    steps = [bash(step) for step in steps]
    log = mods.work.tmp / "debug.log"
    return on_screen(mods.work, *mods.flags, "--debug-file", log, steps=steps, **settings)


def test_the_band_example(mods):
    mods.add("", source=(EXAMPLES / "decision_band.py").read_text())
    with screen_of(mods, "echo fine", "git push -f origin main") as screen:
        screen.submit("go")
        screen.wait_for("denied git push -f origin main [ Hide ]")
        screen.click("Hide")
        screen.wait_for_no("[ Hide ]")
        screen.wait_until(lambda: len(screen.model.results) == 2)
    assert screen.model.results[1]["text"].endswith("no force pushes")


def test_the_pane_example(mods):
    mods.add("", source=(EXAMPLES / "tool_calls_pane.py").read_text())
    with screen_of(mods, "true", "exit 3", columns=170) as screen:
        screen.submit("go")
        screen.wait_for("Ran 2 shell commands")
        screen.submit("/tool-calls")
        screen.wait_for("failed  Bash")
        screen.wait_for("done    Bash")
        screen.click("Clear")
        screen.wait_for("No tool calls yet.")


def test_every_kind_of_callback_runs_and_each_failure_is_shown_with_its_line(mods):
    body = """
    @on(AbovePrompt)
    async def band(api, e, next):
        async def waits():
            await api.clock.sleep(1)
            await more(api)

        def raises():
            return {}["missing"]

        return Box(
            f"count {await read(api, count)}.", None, False,
            Button("Awaitable", onPress=lambda: more(api)),
            Button("Async", onPress=waits),
            Button("Sync", onPress=lambda e: api.ui.log(f"pressed {e.element}")),
            Button("Raises", onPress=raises),
            Button("Slow", onPress=lambda: asyncio.sleep(60)),
        )
    """
    mods.add(body, "--budget-ms", "1500", top=TOP)
    line = mods.line_of('["missing"]')
    with screen_of(mods, columns=200) as screen:
        for label, shown in [
            ("Awaitable", "count 1."),
            ("Async", "count 2."),
            ("Sync ]", "pressed Sync"),
            ("Raises", "KeyError: 'missing'"),
            ("Slow", "overran its budget of 1500 ms"),
            ("Awaitable", "count 3."),
        ]:
            screen.click(label)
            screen.wait_for(shown)
        assert f"mod.py:{line}" in screen.text
        assert "mod-out" not in screen.text


def test_a_pane_with_an_input_and_a_select(mods):
    body = """
    @on(SessionStart).observe
    async def opens(api, e):
        await api.ui.open(id="form", title="Form")

    @on(Pane.where(requestId="form"))
    async def form(api, e, next):
        def keep(name):
            return lambda value: update(api, said.member(name), lambda _: value)

        options = [{"value": "a", "label": "Apple"}, {"value": "b", "label": "Berry"}]
        return Box(
            Input(key="name", placeholder="here", onInput=keep("typed"), onSubmit=keep("sent")),
            Select(key="fruit", options=options, value="a", onSelect=keep("picked")),
            [f"{id}={await read(api, said.member(id))};" for id in ("typed", "sent", "picked")],
            flexDirection="column",
        )
    """
    mods.add(body, top=TOP + 'said = Atom[str]("said", "", keyed=True)')
    with screen_of(mods, columns=170) as screen:
        screen.click("here")
        screen.wait_for("submit")
        screen.type("héllo")
        screen.wait_for("typed=héllo;")
        assert "sent=;" in screen.text
        screen.type("\r")
        screen.wait_for("sent=héllo;")
        screen.click("Apple")
        screen.wait_for("Berry")
        screen.type("\x1b[B\r")
        screen.wait_for("picked=b;")


def test_hooks_change_props_and_wrap_what_others_drew(mods):
    outer = """
    @on(AssistantMessage)
    def shouts(api, e, next):
        return next(e.with_(props=e.props.with_(text=e.props.text.upper() + "!")))

    @on(AssistantMessage)
    async def wraps(api, e, next):
        return Box(await next(e), Button("Outer", onPress=lambda: api.ui.log("outer pressed")))

    @on(Ask | CommandRow)
    async def explains(api, e, next):
        return Text("my label") if e.component == "CommandRow" else await next(e)
    """
    inner = """
    @on(AssistantMessage)
    async def wraps(api, e, next):
        return Box(await next(e), Button("Inner", onPress=lambda: api.ui.log("inner pressed")))
    """
    mods.add(outer, top=TOP, name="outer")
    mods.add(inner, top=TOP, name="inner")
    with screen_of(mods) as screen:
        screen.submit("go")
        screen.wait_for("DONE!")
        screen.click("Inner")
        screen.wait_for("inner pressed")
        screen.click("Outer")
        screen.wait_for("outer pressed")
        screen.type("/he")
        screen.wait_for("my label")


@pytest.mark.parametrize(
    ("tree", "words"),
    [('Text("a", colour="red")', "Did you mean 'color'?"), ("Box(blur=3)", 'prop "blur"')],
)
def test_an_invalid_tree_is_shown_with_its_line(mods, tree, words):
    mods.add(f"on(AbovePrompt, lambda api, e, next: {tree})", top=TOP)
    with screen_of(mods, columns=400) as screen:
        screen.wait_for_match(f"mod.py:{mods.line_of(tree)}.*{words.rstrip('?')}")


def test_timers_are_set_once_in_each_process_and_come_back_after_a_kill(mods):
    body = """
    @on(SessionStart).observe
    def ticks(api, e):
        note(os.getpid())
        api.clock.every(50, lambda: update(api, ticker, lambda _: os.getpid()))

    @on(AbovePrompt)
    async def band(api, e, next):
        return Text(f"ticker {await read(api, ticker)} .")
    """
    mods.add(body, top=TOP + 'ticker = Atom[int]("ticker", 0)')
    with screen_of(mods) as screen:
        [pid] = screen.wait_for_match(r"ticker ([1-9]\d*) ")
        os.kill(int(pid), signal.SIGKILL)
        [second] = screen.wait_for_match(rf"ticker (?!{pid} )(\d+) ")
    assert mods.notes == [[int(pid)], [int(second)]]


def test_a_button_works_after_python_is_killed(mods):
    body = """
    @on(AbovePrompt)
    async def band(api, e, next):
        text = f"count {await read(api, count)} in {os.getpid()} "
        return Box(text, Button("Again", onPress=lambda: more(api)))
    """
    mods.add(body, top=TOP)
    with screen_of(mods) as screen:
        [pid] = screen.wait_for_match(r"count 0 in (\d+) ")
        os.kill(int(pid), signal.SIGKILL)
        assert eventually(lambda: not is_running(int(pid)))
        screen.click("Again")
        screen.wait_for_match(rf"count 1 in (?!{pid} )")


def test_a_rebuilt_mod_is_drawn_and_its_old_process_ends(mods):
    body = 'on(AbovePrompt, lambda api, e, next: Text(f"first {os.getpid()}."))'
    mods.add(body, top=TOP)
    with screen_of(mods) as screen:
        [pid] = screen.wait_for_match(r"first (\d+)\.")
        mods.add(body.replace("first", "second"), top=TOP)
        screen.wait_for("second")
        screen.wait_until(lambda: not is_running(int(pid)))
        assert "failed" not in screen.text


def test_the_user_is_told_of_a_slow_start_and_of_crashes_without_end(mods):
    mods.add("""
    @on(SessionStart).observe
    def start(api, e):
        api.clock.after(300, lambda: os.kill(os.getpid(), 9))
    """)
    lines = f'#!/bin/sh\nmkdir slept 2>/dev/null && sleep 6\nexec {sys.executable} "$@"\n'
    (python := mods.work.write("python", lines)).chmod(0o755)
    with on_screen(mods.work, *mods.flags, env={"HOOKTYPES_PYTHON": str(python)}) as screen:
        screen.wait_for("waiting for Python to start")
        screen.wait_for("Python has ended more than 5 times")
