"""What a rule makes of a path matcher: its reason, its doubt and its approval."""

import os

import pytest

from hooktypes import SECRETS, Reads, Removes, Touches, Writes
from hooktypes.guards import call_effects
from hooktypes.guards.tool_calls import Call
from hooktypes.shell import limits
from tests.guards.scene import bash
from tests.workspace import call, denial, module

NAMES = "from hooktypes import OUTSIDE, SECRETS, Reads, Removes, Touches, Writes"


@pytest.fixture
def decide(hooks, project):
    """Loads these rules, and gives the function that says what they make of a call."""

    def load(rules):
        (project.parent / "rules.py").write_text(module(rules, NAMES))
        hooks.load(project.parent / "rules.py")
        hooks.project = project
        return lambda tool="Bash", **arguments: hooks.dispatch(
            call(tool, **arguments) | {"cwd": str(project)}
        )

    return load


@pytest.mark.parametrize(
    "command, kinds",
    [
        ("cat .env", "reads"),
        ("cp .env.example .env", "writes"),
        ("echo A=1 >> .env", "writes"),
        ("rm .env", "writes removes"),
        ("mv .env kept", "reads writes removes"),
        ("gzip .env", "reads writes removes"),
        ("ls .env", ""),
    ],
)
def test_four_filters_on_one_reading(project, command, kinds):
    event = bash(command, project)
    matching = [each for each in (Reads, Writes, Removes) if each(".env").matches(event)]
    assert [each.__name__.lower() for each in matching] == kinds.split()
    assert Touches(".env").matches(event) is bool(kinds)


def test_all_rules_share_one_reading(project, monkeypatch):
    read, real = [], call_effects.effects_of
    monkeypatch.setattr(call_effects, "effects_of", lambda each: read.append(each) or real(each))
    one = Call("Bash", {"command": "cat *.md"}, str(project))
    answers = [each("*.md").judge_call(one).answer for each in (Reads, Writes, Removes, Touches)]
    assert (answers, len(read)) == ([True, False, False, True], 1)


def test_a_rule_with_no_reason_says_what_it_found(work):
    work.write("app/.env", "KEY=hidden")
    source = module("on(Reads(SECRETS)).deny()", NAMES)
    reason = denial(work.answer(source, call(command="grep -r KEY .") | {"cwd": str(work.project)}))
    assert "`grep -r KEY .` reads" in reason and "app/.env" in reason and "hidden" not in reason


@pytest.mark.parametrize(
    "command, why",
    [
        ('grep -r "$WORD" .', "its pattern is known only at run time"),
        (r"rg -uu '\p{Greek}'", "its pattern cannot be tested"),
        ("cat .env; if", "not parsed"),
        ("echo " + "a" * limits.MAX_LENGTH, "1,000,000 characters"),
    ],
    ids=["computed", "untestable", "invalid", "long"],
)
def test_it_cannot_tell(project, command, why):
    verdict = Reads(SECRETS).explain(bash(command, project))
    assert not verdict.is_certain and why in verdict.found
    assert Reads(SECRETS).matches(bash(command, project))


@pytest.mark.parametrize(
    "command",
    [
        "ssh -i ~/.ssh/id_ed25519 host uptime",
        "scp -i ~/.ssh/id_ed25519 README.md host:",
        "kubectl --kubeconfig ~/.kube/config get pods",
    ],
)
def test_a_key_to_log_in_with_is_touched_and_not_read(project, command):
    assert Touches(SECRETS).matches(bash(command, project))
    assert not Reads(SECRETS).matches(bash(command, project))


@pytest.mark.parametrize("rest", [">/dev/null | cat", "| tee /dev/stderr | wc -l", ">&2 | wc -l"])
def test_a_search_is_seen_on_stderr_and_through_both_outputs_of_zsh(project, rest):
    assert Reads(SECRETS).matches(bash(f"grep -r KEY . {rest}", project))


def test_a_folder_that_is_named_like_a_file_of_variables_is_no_secret(project):
    (project / "py.env").mkdir()
    assert not Reads(SECRETS).matches(bash("cat py.env/a.py", project))
    assert Reads(SECRETS).matches(bash("cat py.env/.env", project))
    assert Reads(SECRETS).matches(bash("cat prod.env", project))


def test_an_unknown_pattern_is_no_doubt_where_nothing_is_covered(project):
    assert not Reads(SECRETS).matches(bash('grep -r --include="*.py" "$WORD" .', project))


def test_a_walk_past_its_limit_cannot_tell(project, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILES", 5)
    verdict = Reads("*.csv").explain(bash("grep -r KEY .", project))
    assert not verdict.is_certain and "more than 5 files" in verdict.found


def test_a_search_does_not_wait_for_a_pipe(project):
    os.mkfifo(project / "app" / ".env.pipe")
    assert not Reads(SECRETS).matches(bash("grep -r TODO .", project))


def test_an_approval_covers_a_file_tool_and_all_its_paths(decide, project):
    (project / "app" / "out").symlink_to("../README.md")
    made = decide('on(Writes("/app/", "!/app/.env")).allow()\non(Reads("*.md")).allow()')

    def is_approved(tool, **arguments):
        return made(tool, **arguments).decision == "allow"

    assert is_approved("Write", file_path=f"{project}/app/new.py", content="")
    for path in ("app/.env", "app/../new.py", "app/out"):
        assert not is_approved("Write", file_path=f"{project}/{path}", content="")
    assert not is_approved("Read", file_path=f"{project}/app/environment.py")
    assert not is_approved("Bash", command="touch app/new.py")
    assert is_approved("SendUserFile", files=["README.md"], status="normal")
    assert not is_approved("SendUserFile", files=["README.md", ".env"], status="normal")
    assert not is_approved("Grep", pattern="KEY", output_mode="content")


def test_a_removal_cannot_be_approved(decide):
    with pytest.raises(Exception, match="cannot approve"):
        decide('on(Removes("/build/")).allow()')


def test_a_name_with_a_quote_can_be_a_link(project):
    (project / "it's").symlink_to(".env")
    assert Reads(".env").matches(bash('cat "it\'s"', project))


def test_many_files_are_no_reason_to_refuse(decide, project):
    (project / "data").mkdir()
    for number in range(16_000):
        (project / "data" / f"{number}.csv").touch()
    made = decide("on(Touches(SECRETS)).deny()")
    assert made(command="wc -l data/*.csv").decision == "pass"
    assert made(command="wc -l data/*.csv .env").decision == "deny"


@pytest.mark.parametrize(
    "prompt, matches",
    [
        ("@.env", True),
        ("compare @README.md with @link#L1-3, please", True),
        ('see @"app/.env"', True),
        ("what is in @.env?", True),
        ("see @~/project/.env", True),
        ("see @.env.example, and never .env", False),
        ("write to me@.env", False),
        ("list @app", False),
    ],
)
def test_a_file_that_a_prompt_mentions(project, prompt, matches):
    event = {"hook_event_name": "UserPromptSubmit", "prompt": prompt, "cwd": str(project)}
    assert Reads(SECRETS).matches(event) is matches
