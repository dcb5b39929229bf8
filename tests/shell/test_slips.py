"""Natural ways to write a rule that would otherwise leave it off in silence."""

import asyncio

import pytest

from hooktypes import Chain, MatcherError, RegistrationError, Runs, Touches, Writes
from hooktypes.events.pre_tool_use import Bash
from hooktypes.testing import event
from tests.workspace import module


@pytest.mark.parametrize("spec", ["git push:*", "git:*", "git push.*--force"])
def test_a_spec_spelt_as_a_permission_rule_or_a_regex_is_refused(spec):
    with pytest.raises(MatcherError, match="plain words"):
        Runs(spec)


@pytest.mark.parametrize(
    ("spec", "text"),
    [
        ("rm -rf .", "rm -rf ./"),
        ("rm -rf build", "rm -rf build//"),
        ("rm -rf build/", "rm -rf build"),
        ("git push *:*", "git push origin a:b"),
        ("git push -f", "mise exec node@20 -- git push -f"),
        ("git push -f", "tmux new-session -d -s work 'git push -f'"),
    ],
)
def test_other_spellings_of_a_command(spec, text):
    assert Runs(spec).matches(text)


def test_the_root_is_no_empty_operand():
    assert not Runs("rm -rf /").matches("rm -rf ''")


def test_a_path_built_from_the_projects_root_is_absolute(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(tmp_path))
    call = {"tool": "Read", "file_path": str(tmp_path / "key"), "cwd": str(tmp_path)}
    assert Touches(str(tmp_path / "key")).matches(call)


def test_two_rules_are_joined_only_by_a_bar():
    with pytest.raises(RegistrationError, match=r"join them with \|"):
        Chain().load(lambda on: on(Runs("git push"), Touches(".env")).deny("no"))
    with pytest.raises(TypeError, match=r"with &, \| or ~"):
        Chain().load(lambda on: on(Runs("git push") or Touches(".env")).deny("no"))


def test_a_command_and_a_path_together(hooks):
    hooks.load(lambda on: on(Bash.where(command=Runs("rm")), Touches("*.db")).deny("no"))
    commands = ("rm a.db", "rm a.txt", "cat a.db")
    verdicts = [hooks.dispatch(event(Bash, command=each)).result.deny for each in commands]
    assert verdicts == ["no", None, None]


def test_a_rule_that_was_never_given_its_verdict(work, hooks):
    file = work.write("hooks.py", module("on(Runs('npm publish')).deny\non(Bash).allow()"))
    assert "hooks.py:7: this call" in work.hooktypes("install", "hooks.py", status=1).stderr
    with pytest.warns(UserWarning, match="given no hook"):
        hooks.load(file)


def test_the_kit_warns_of_a_task_that_a_command_hook_would_drop(hooks):
    async def starts(e):
        kept.append(asyncio.create_task(asyncio.sleep(0.01)))

    kept = []
    with pytest.warns(UserWarning, match=r"\.background"):
        hooks.load(lambda on: on(Bash).observe(starts)).dispatch(event(Bash))


@pytest.mark.parametrize("path", ["/p/.env ", " .env", "/p/.env\n", "\ufeff.env"])
def test_a_path_is_judged_as_the_engine_trims_it(path):
    assert Touches(".env").matches({"tool": "Grep", "path": path, "cwd": "/p"})


@pytest.mark.parametrize(
    ("matcher", "command", "matches"),
    [
        (Touches("/secrets/"), "cat secrets/key", True),
        (Touches("/secrets/"), "cat /p/secrets/key", True),
        (Writes("config/*.yml"), "rm -r config", True),
        (Writes("/.claude/"), "touch main.py", False),
        (Writes("/.claude/"), "touch .claude/settings.json", True),
        (Writes("/.claude/worktrees/"), "touch main.py", True),
    ],
)
def test_a_worktree_of_the_engines_is_a_copy_of_the_project(matcher, command, matches, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", "/p")
    call = {"tool": "Bash", "command": command, "cwd": "/p/.claude/worktrees/w"}
    assert matcher.matches(call) is matches


def test_a_bar_between_the_values_of_a_field_names_the_list():
    with pytest.raises(MatcherError, match=r"\[Runs"):
        Bash.where(command=Runs("rm") | Runs("mv"))


@pytest.mark.parametrize("pattern", [r"\.env$", "^secrets/", r".*\.pem"])
def test_a_path_pattern_spelt_as_a_regex_is_refused(pattern):
    with pytest.raises(MatcherError, match="regex"):
        Touches(pattern)
