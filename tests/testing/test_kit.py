import os
import subprocess
import sys
from typing import TYPE_CHECKING

import pytest
from beartype import beartype

from hooktypes import Api, Deny, Next
from hooktypes.catalog import current
from hooktypes.events import tool_call
from hooktypes.events.classes import event_class
from hooktypes.events.pre_tool_use import Bash, Edit, Write
from hooktypes.testing import Hooks, event
from tests.workspace import GUARD, module

if TYPE_CHECKING:
    from collections.abc import Sized


def test_every_event_has_defaults_and_a_default_result():
    hooks = Hooks()
    for name in current().event_names:
        made = event_class(current(), name)
        outcome = hooks.dispatch(event(made))
        assert outcome.reached == event(made), name
        assert isinstance(outcome.result, made.Result), name


def test_a_field_that_does_not_fit_is_refused():
    with pytest.raises(TypeError, match="Did you mean 'command'"):
        event(Bash, comand="ls")
    with pytest.raises(TypeError, match="command"):
        event(Bash, command=3)


def test_a_hook_that_raises_fails_the_test_unless_expected(hooks):
    hooks.load(lambda on: on(Bash.where(command="x"))(lambda api, e, next: 1 / 0))
    with pytest.raises(AssertionError, match="ZeroDivisionError"):
        hooks.dispatch(event(Bash, command="x"))
    expected = hooks.dispatch(event(Bash, command="x"), expect_failure=True)
    assert isinstance(expected.failures[0].error, ZeroDivisionError)
    with pytest.raises(AssertionError, match="no hook failed"):
        hooks.dispatch(event(Bash, command="y"), expect_failure=True)


def test_stand_ins_answer_and_calls_are_recorded(hooks):
    async def which(api, e, next):
        return Deny(await api.session.model())

    hooks.load(lambda on: on(Bash)(which))
    with pytest.raises(AssertionError, match="has no stand-in"):
        hooks.dispatch(event(Bash))
    outcome = hooks.stand_in("session.model", "large").dispatch(event(Bash))
    assert (outcome.result, outcome.calls) == (Deny("large"), (("session.model", ()),))
    with pytest.raises(ValueError, match=r"Did you mean 'session\.model'"):
        hooks.stand_in("session.modle")


def test_the_core_can_be_a_value_or_a_function(hooks):
    hooks.load(lambda on: on(Bash)(lambda api, e, next: next(e)))
    assert hooks.dispatch(event(Bash), core=Deny("no")).result == Deny("no")
    assert (
        hooks.dispatch(event(Bash, command="x"), core=lambda e: Deny(e.command)).result.deny == "x"
    )


@pytest.mark.parametrize("decorate", [lambda hook: hook, beartype])
def test_a_hook_is_held_to_its_annotations(hooks, decorate):
    @decorate
    async def edits(api: Api, e: Edit, next: Next[Edit]) -> Edit.Result:
        return Deny("no") if e.file_path == "/etc" else await next(e)

    hooks.load(lambda on: on(Edit | Write)(edits))
    assert hooks.dispatch(event(Edit, file_path="/etc")).result == Deny("no")
    assert hooks.dispatch(event(Edit)).reached is not None
    with pytest.raises(AssertionError, match="Beartype"):
        hooks.dispatch(event(Write))


def test_an_annotation_for_checkers_only_is_a_warning(hooks):
    async def hook(api, e: "Sized", next):
        return Deny("no")

    with pytest.warns(UserWarning, match="not checked"):
        hooks.load(lambda on: on(Bash)(hook))
    assert hooks.dispatch(event(Bash)).result == Deny("no")


def test_a_failed_assertion_prints_the_trace_and_why(work):
    work.write("guard.py", GUARD)
    work.write(
        "test_it.py",
        "from hooktypes.events.pre_tool_use import Bash\n"
        "from hooktypes.testing import event\n"
        "def test_it(hooks):\n"
        "    assert hooks.load('guard.py').dispatch(event(Bash, command='ls')).reached is None\n",
    )
    argv = [sys.executable, "-m", "pytest", "-q"]
    done = subprocess.run(argv, cwd=work.project, capture_output=True, text=True)
    assert done.returncode == 1
    assert "trace:\n  0 " in done.stdout
    assert "guard.py:8): did not match: command: wanted" in done.stdout


@pytest.mark.parametrize(
    ("command", "decision", "reason"),
    [("a", "allow", None), ("b", "ask", "sure?"), ("c", "deny", "no"), ("d", "pass", None)],
)
def test_the_decision(hooks, command, decision, reason):
    def register(on):
        on(Bash.where(command="a")).allow()
        on(Bash.where(command="b")).ask("sure?")
        on(Bash.where(command="c")).deny("no")

    outcome = hooks.load(register).dispatch(event(Bash, command=command))
    assert (outcome.decision, outcome.reason) == (decision, reason)


@pytest.mark.parametrize("place", ["guard.py", ".claude/hooks/guard.py", "tools/guard.py"])
def test_the_root_is_the_modules_project(work, hooks, place):
    work.write(".claude/settings.json", {})
    body = "on(Writes('/.claude/')).deny('no')\non('tool.call', Writes('/.claude/')).deny('no')"
    hooks.load(work.write(place, module(body)))
    real, below = str(work.project / ".claude/x"), str(work.project / "web")
    decisions = {
        "deny": [
            event(Write, file_path=real),
            event(Write, file_path=real, cwd=below),
            event(tool_call.Write, file_path=real),
            event(Bash, command="touch .claude/x"),
            event(Write, file_path="/elsewhere/.claude/x", cwd="/elsewhere"),
            event(Write, file_path="/project/.claude/x"),
        ],
        "pass": [event(Write), event(Bash, command="touch .claude/x", cwd=below)],
    }
    for decision, events in decisions.items():
        assert [hooks.dispatch(e).decision for e in events] == [decision] * len(events)
    assert hooks.project == work.project


def test_hooks_see_the_project_and_the_environment_is_put_back(hooks, tmp_path):
    def where(e):
        return Deny(f"{e.cwd} {e.file_path} {os.environ['CLAUDE_PROJECT_DIR']}")

    before = dict(os.environ)
    hooks.project = tmp_path
    outcome = hooks.load(lambda on: on(Write).guard(where)).dispatch(event(Write))
    assert outcome.reason == f"{tmp_path} {tmp_path}/file.txt {tmp_path}"
    assert os.environ == before


def test_each_module_is_tested_with_its_own_neighbours(tmp_path):
    for word in ("first", "second"):
        (tmp_path / word).mkdir()
        (tmp_path / word / "wording.py").write_text(f"REASON = {word!r}")
        (tmp_path / word / "hooks.py").write_text(
            "import wording\ndef register(on): on('classic.PreToolUse').deny(wording.REASON)"
        )
        hooks = Hooks().load(tmp_path / word / "hooks.py")
        assert hooks.dispatch(event(Bash, command="ls")).reason == word
        hooks.close()
