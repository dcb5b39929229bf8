import json
from pathlib import Path

import last_decision
import pytest

from hooktypes import Deny
from hooktypes.events import TurnStep
from hooktypes.events.classic import Stop, UserPromptSubmit
from hooktypes.events.pre_tool_use import Bash, Read, Write
from hooktypes.events.shapes import TurnStepStopChunk, TurnStepTextChunk
from hooktypes.testing import event

HERE = Path(__file__).parent


def test_the_guard_reads_commands_paths_and_content(hooks):
    hooks.load(HERE / "guard.py")
    assert hooks.dispatch(event(Bash, command="git push -f")).result == Deny("no force pushes")
    assert hooks.dispatch(event(Bash, command="git commit -m 'git push -f'")).reached
    assert hooks.dispatch(event(Read, file_path="/app/.env.local")).result.deny
    assert hooks.dispatch(event(Write, file_path="/a.py", content="breakpoint()")).result.deny


def test_the_audit_sees_what_a_guard_beneath_it_decided(hooks):
    lines = []
    hooks.load(HERE / "guard.py").load(HERE / "audit.py", tier="prepend")
    hooks.stand_in("ui.log", lambda text: lines.append(json.loads(text)))
    hooks.dispatch(event(Bash, command="git push --force"))
    hooks.dispatch(event(Stop))
    denied = {"result": {"deny": "no force pushes"}, "command": "git push --force"}
    assert lines == [
        {"event": "classic.PreToolUse", **denied},
        {"event": "classic.Stop", "result": {}},
    ]


@pytest.mark.parametrize("size", [1, 7, 100])
@pytest.mark.parametrize("ending", [[], [TurnStepStopChunk(stopReason="end_turn", usage=None)]])
def test_a_key_is_redacted_however_it_is_split(hooks, size, ending):
    text = "Use sk-abcdef123456 or sk-0123456789"
    pieces = [text[at : at + size] for at in range(0, len(text), size)]
    chunks = [TurnStepTextChunk(index=0, text=piece) for piece in pieces]
    result = TurnStep.Result(
        turnId="t", index=0, answer=text, toolUses=[], stopReason="end_turn", usage=None
    )
    hooks.load(HERE / "redactor.py")
    outcome = hooks.dispatch(event(TurnStep), chunks=chunks + ending, core=result)
    shown = "".join(chunk.text for chunk in outcome.chunks if chunk.kind == "text")
    assert shown == outcome.result.answer == "Use [redacted] or [redacted]"


def test_the_last_decision_is_kept(hooks):
    hooks.load(last_decision)
    hooks.dispatch(event(Bash, command="sudo ls"))
    assert hooks.read(last_decision.last) == {"command": "sudo ls", "verdict": "denied"}
    assert "sudo ls" in hooks.dispatch(event(UserPromptSubmit)).result.additionalContext[0]
    hooks.dispatch(event(Bash, command="ls"))
    assert hooks.dispatch(event(UserPromptSubmit)).result.additionalContext is None
