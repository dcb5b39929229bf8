from typing import Literal, assert_type

from hooktypes.events import PromptSubmit, TurnStep, post_tool_use, ui_render
from hooktypes.events.classic import PreToolUse, Stop
from hooktypes.events.pre_tool_use import Agent, Bash
from hooktypes.testing import Hooks, event


def typed(hooks: Hooks) -> None:
    outcome = hooks.load("guard.py").dispatch(assert_type(event(Bash, command="ls"), Bash))
    assert_type(outcome.result, Bash.Result)
    assert_type(outcome.reached, Bash | None)
    assert_type(outcome.decision, Literal["allow", "ask", "deny", "pass"])
    hooks.project = "."
    hooks.expect({"git push -f": "deny", event(Bash, command="ls"): "pass"})
    hooks.expect({"git push -f": "denied"})  # error
    assert_type(hooks.dispatch(event(PromptSubmit), advance=5).result.drop, str | None)
    event(Bash, comand="ls")  # error
    event(Bash, command=5)  # error
    event(Bash, cwd="/p", tool_use_id="toolu_1")
    event(Bash, cdw="/p")  # error
    event(Agent, effort="low", cwd="/p")
    event(PreToolUse, tool="Newer", level=5)
    event(Stop, effort={"level": "high"})
    assert_type(event(post_tool_use.Bash, tool_input={"command": "ls"}), post_tool_use.Bash)
    event(post_tool_use.Bash, tool_input={"comand": "ls"})  # error
    event(post_tool_use.Read, tool_response={"type": "text", "file": {"content": "x"}})
    print(hooks.dispatch(event(TurnStep)).chunks[0].text)
    print(hooks.dispatch({"hook_event_name": "Stop"}).result.block)
    hooks.dispatch(event(Stop), advnce=5)  # error
    assert_type(hooks.render(ui_render.AbovePrompt).text, str)
    hooks.render(Bash)  # error
