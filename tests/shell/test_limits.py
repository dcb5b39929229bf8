"""No text makes the matchers raise or hang, and past a limit they err on the safe side."""

import random

import pytest

from hooktypes import Runs, RunsOnly, Touches, Writes, parse_commands
from hooktypes.guards.tool_calls import Call
from hooktypes.shell.limits import MAX_LENGTH
from hooktypes.shell.programs import PROGRAMS
from tests.shell.forms import FORCE_PUSHES, LOOKALIKES
from tests.workspace import call as payload
from tests.workspace import denial, module

PAST_A_LIMIT = {
    "long": "echo " + "a" * MAX_LENGTH,
    "many commands": "echo;" * 20_000,
    "many steps": "echo " + "a " * 300_000,
    "substitutions": "echo " + "$(echo " * 3000 + ")" * 3000,
    "subshells": "( " * 3000 + "echo" + " )" * 3000,
    "arithmetic": "echo " + "$((" * 3000,
    "defaults": "echo " + "${a:-" * 3000 + "}" * 3000,
    "conditions": "if echo; then " * 3000 + "echo" + "; fi" * 3000,
    "evals": "eval " * 3000 + "echo",
    "wrappers": "env " * 3000 + "echo",
    "brace product": "echo " + "{a,b}" * 60,
    "brace range": "echo {1..999999999999}",
    "nested braces": "echo " + "{a," * 3000 + "}" * 3000,
    "doubling": "a=xx; " + "a=$a$a; " * 60,
    "nested loops": "for i in a b c d; do " * 20 + "echo" + "; done" * 20,
    "self-evaluation": "a='eval $a; eval $a'; eval $a",
}
PIECES = [
    *"'\"`\\$(){}[]<>|&;#=*?!~ \n\t\0\r\ud800é",
    *[
        "$(",
        "${",
        "$((",
        "))",
        "<<E",
        "\nE\n",
        "<<<",
        "$'",
        "[[",
        "]]",
        "..",
        ";;",
        "a=(",
        "/",
        "-",
    ],
    *(
        f" {word} "
        for word in ("if", "fi", "do", "done", "case", "in", "esac", "for", "eval", "cd")
    ),
    *(f" {word} " for word in ("sh -c", "xargs", "cp", "tar", "find", "read", "printf", "--")),
]


def call(command, folder):
    return {"tool": "Bash", "command": command, "cwd": str(folder)}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_past_a_limit_guards_match_and_allow_lists_do_not(name, project):
    event = call(PAST_A_LIMIT[name], project)
    explained = Runs("git push").explain(event)
    assert explained
    assert "could run anything, since it" in str(explained)
    assert Writes(".env").matches(event)
    assert not RunsOnly("echo", "eval", "env").matches(event)
    with pytest.raises(ValueError, match="cannot be read"):
        parse_commands(event["command"])


@pytest.mark.parametrize(
    "text",
    [
        "cat > notes <<'E'\n" + "never git push -f or cat .env\n" * 30_000 + "E",
        "git commit -m '" + "git push -f " * 70_000 + "'",
        " && ".join(["echo $PWD"] * 3000),
        "for i in {1..100000}; do echo $i; done",
        "".join(f'if test -f {n}; then a="$a {n}"; b="$b$a"; fi; ' for n in range(25))
        + "echo $a $b",
    ],
    ids=["here-document", "message", "list", "counting loop", "many branches"],
)
def test_large_ordinary_text_is_within_the_limits(text, project):
    assert not (Runs("git push -f") | Touches(".env")).matches(call(text, project))
    assert Runs("git push -f").matches(text + "\ngit push -f")


def test_the_reason_for_a_refusal_names_the_bound(work):
    source = module('on(Runs("git push -f")).deny("no force pushes")', "from hooktypes import Runs")
    reason = denial(work.answer(source, payload(command="git push a;" * 20_000)))
    assert "could not be judged" in reason
    assert "more than 12,000 commands" in reason


def test_a_rule_stops_reading_when_its_budget_is_spent():
    for text in ("echo a;" * 3000, "for i in {1..900}; do echo $i; done"):
        late = Call("Bash", {"command": text}, None)
        late.deadline = 0
        for rule in (Runs("git push"), RunsOnly("echo")):
            verdict = rule.judge_call(late)
            assert (verdict.answer, "the hook's budget" in verdict.found) == (None, True)
        assert RunsOnly("echo").matches(text)


@pytest.mark.parametrize("words", ["", "-x a", "-C $a -r b . | xargs c", "- -- $a", "-f"])
def test_every_known_program_gets_an_answer(words, project):
    rules = Runs("zip a", computed=True), Runs("git push"), RunsOnly("*"), Touches("nothing")
    for name in PROGRAMS:
        for text in (f"{name} {words}", f"cd $a; echo $({name} {words})"):
            event = call(text, project)
            for rule in rules:
                assert rule.explain(event).found, text


def mangled(seed):
    chance = random.Random(seed)
    text = chance.choice(FORCE_PUSHES + LOOKALIKES)
    for _ in range(chance.randrange(1, 5)):
        start = chance.randrange(len(text) + 1)
        piece = chance.choice(chance.choice([PIECES, PIECES, FORCE_PUSHES]))
        text = text[:start] + piece + text[start + chance.choice([0, 0, 1, 5]) :]
    return text


def test_mangled_text_gets_an_answer(project):
    guard = Runs("git push -f", computed=True) | Touches(".env*", "/app/*.py")
    for text in map(mangled, range(1200)):
        event = call(text, project)
        assert guard.matches(event) == bool(guard.explain(event)), text
        assert not (RunsOnly("echo", "cat").matches(event) and Runs("git").matches(event)), text
