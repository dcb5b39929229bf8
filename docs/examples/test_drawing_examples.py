"""Tests of the two examples that draw."""

from pathlib import Path

from hooktypes import Deny
from hooktypes.events import CommandRun, SessionStart, tool_call
from hooktypes.events.pre_tool_use import Bash
from hooktypes.events.ui_render import AbovePrompt, Pane
from hooktypes.testing import Hooks, event

HERE = Path(__file__).parent


def test_the_band_shows_the_last_decision_until_it_is_hidden(hooks: Hooks) -> None:
    band = hooks.load(HERE / "decision_band.py").render(AbovePrompt)
    assert band.text == ""

    hooks.dispatch(event(Bash, command="ls"))
    assert band.text == "passed ls [ Hide ]"

    band.press("hide")
    hooks.dispatch(event(Bash, command="pwd"))
    assert band.text == ""

    assert hooks.dispatch(event(Bash, command="git push -f")).result == Deny("no force pushes")
    assert band.text == "denied git push -f [ Hide ]"


def test_the_pane_lists_calls_until_it_is_cleared(hooks: Hooks) -> None:
    hooks.load(HERE / "tool_calls_pane.py").dispatch(event(SessionStart))
    opened = hooks.dispatch(event(CommandRun, command="tool-calls"))
    assert [name for name, _ in opened.calls] == ["ui.open"]

    pane = hooks.render(Pane, requestId="tool-calls")
    hooks.dispatch(event(tool_call.Read, tool_use_id="1"))
    hooks.dispatch(event(tool_call.Bash, tool_use_id="2"), core=Deny("no"))
    assert pane.text.splitlines() == ["[ Clear ]", "failed  Bash", "done    Read"]

    pane.press("clear")
    assert pane.text == "No tool calls yet."
