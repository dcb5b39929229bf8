from typing import assert_type

from hooktypes.events import PromptSubmit
from hooktypes.events.pre_tool_use import Bash
from hooktypes.testing import Hooks, event


def typed(hooks: Hooks) -> None:
    outcome = hooks.load("guard.py").dispatch(assert_type(event(Bash, command="ls"), Bash))
    assert_type(outcome.result, Bash.Result)
    assert_type(outcome.reached, Bash | None)
    assert_type(hooks.dispatch(event(PromptSubmit), advance=5).result.drop, str | None)
    event(Bash, comand="ls")  # error
    event(Bash, command=5)  # error
