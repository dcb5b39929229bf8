"""The reader finds the commands that real bash and zsh run."""

import random
import shlex
from itertools import pairwise

import pytest

from hooktypes import Runs, RunsOnly, parse_commands
from tests.shell.forms import FORCE_PUSHES, LOOKALIKES, ZSH_FORCE_PUSHES, ZSH_LOOKALIKES
from tests.shell.real_shell import RealShell

FORCE = Runs("git push -f|--force")


@pytest.fixture
def bash(tmp_path):
    return RealShell("bash", tmp_path)


@pytest.fixture
def zsh(tmp_path):
    return RealShell("zsh", tmp_path)


def forced(calls):
    return any(FORCE.matches(shlex.join(["git", *call])) for call in calls)


@pytest.mark.parametrize("texts, runs", [(FORCE_PUSHES, True), (LOOKALIKES, False)])
def test_written_forms(bash, texts, runs):
    assert [text for text in texts if forced(bash.git_calls(text)) != runs] == []
    assert [text for text in texts if FORCE.matches(text) != runs] == []


@pytest.mark.parametrize("texts, runs", [(ZSH_FORCE_PUSHES, True), (ZSH_LOOKALIKES, False)])
def test_forms_of_zsh(zsh, texts, runs):
    assert [text for text in texts if forced(zsh.git_calls(text)) != runs] == []
    assert [text for text in texts if FORCE.matches(text) != runs] == []


def test_no_allow_list_without_git_lets_a_force_push_through():
    others = "echo printf cat true false : [ [[ test let sh bash eval env xargs find tee head wait"
    everything_else = RunsOnly(*others.split(), "source", "trap", "sudo", "command", "git status")
    texts = FORCE_PUSHES + ZSH_FORCE_PUSHES
    assert [text for text in texts if everything_else.matches(text)] == []


def spelled(word, chance):
    """One of the many ways to write a word."""
    cuts = sorted({0, len(word), *(chance.randrange(len(word)) for _ in range(2))})
    styles = [
        *[shlex.quote] * 5,
        lambda text: "'" + text.replace("'", "'\\''") + "'",
        double_quoted,
        lambda text: "".join("\\" + each for each in text),
        lambda text: "$'" + "".join(f"\\x{ord(each):02x}" for each in text) + "'",
        lambda text: shlex.quote(text) + "\\\n",
        lambda text: f'"$(printf %s {shlex.quote(text)})"',
    ]
    return "".join(chance.choice(styles)(word[a:b]) for a, b in pairwise(cuts))


def double_quoted(text):
    return '"' + "".join("\\" * (each in '\\"$`') + each for each in text) + '"'


def command(chance):
    words = ["git", *chance.sample(["push", "-f", "a b", "it's", "#", "$x", "*", ";", '"'], 3)]
    words = [spelled(word, chance) for word in words]
    if chance.random() < 0.3:
        words.insert(chance.randrange(5), chance.choice(["2>&1", ">/dev/null", "</dev/null"]))
        return " ".join(words)
    text = " ".join(words)
    return chance.choice(
        [
            *(f"{wrapper} {text}" for wrapper in ("", "A=1", "env A=1", "timeout 9", "sudo -u a")),
            *(f"{wrapper} {text}" for wrapper in ("command", "nice -n 1 nohup", "time")),
            f"g={words[0]}; $g {' '.join(words[1:])}",
            f'a=({text}); "${{a[@]}}"',
            f'set -- {text}; "$@"',
            f"find . -maxdepth 0 -exec bash -c {shlex.quote(text)} \\;",
        ]
    )


def enclosed(text, level, chance):
    """`text` in a place where it runs, or in one where it is only data."""
    quoted, end = chance.choice([shlex.quote, double_quoted])(text), f"END{level}"
    backticks = text.replace("\\", "\\\\").replace("`", "\\`")
    return chance.choice(
        [
            f"true; {text}",
            f"true\n{text}\n# it's done",
            f"true && {{ {text}\n}}",
            f"false || ( {text}\n)",
            f"{{ {text}\n}} 2>&1 | cat",
            f"if true; then {text}\nfi",
            f"for i in 1; do {text}\ndone",
            f"while true; do {text}\nbreak; done",
            f"case a in b) ;; a) {text}\n;; esac",
            f"f{level}() {{ {text}\n}}; f{level}",
            f'echo "at $( {text}\n)"',
            f"v=`{backticks}\n`",
            f"cat <( {text}\n)",
            f": ${{unset:-$( {text}\n)}}",
            f"cat <<{end}\nsee $( {text}\n)\n{end}",
            f"eval {quoted}",
            f"bash -ec {quoted}",
            f"bash <<< {quoted}",
            f"printf '%s\\n' {quoted} | bash",
            f"cat <<'{end}' | bash\n{text}\n{end}",
            f"( trap {quoted} EXIT )",
            f'c={quoted}; eval "$c"',
            f"echo {quoted}",
            f"v={quoted}",
            f"cat <<'{end}'\n{text}\n{end}",
            f"true # {text.replace(chr(10), ' ')}",
        ]
    )


def zsh_command(chance):
    words = ["git", *chance.sample(["push", "-f", "a b", "it's", "#", "$x", "*", ";", '"'], 3)]
    text = " ".join(spelled(word, chance) for word in words)
    return chance.choice(
        [
            *(f"{prefix} {text}" for prefix in ("", "repeat 2", "noglob", "for i (1)")),
            *(f"a=({text}); {use}" for use in ("$a", "${a[1,-1]}", "$a[1] $a[3]", '"${(@)a}"')),
            *(f"v={shlex.quote(words[1])}; git {use}" for use in ("$v", "${v}x", "$v[1]", "$v:u")),
            f"v={shlex.quote(words[1].replace('*', ''))}; git $=v",
            f"print -r -- {shlex.quote(words[1])} | read -r v; git $v",
            f"{{ {text} }}",
            f"{text} >! out",
            f"cat =({text}\n)",
        ]
    )


def composed(seed, command=command):
    chance = random.Random(seed)
    text = command(chance)
    for level in range(chance.randrange(4)):
        text = enclosed(text, level, chance)
    return text


def test_composed_texts_give_the_very_arguments_that_bash_passes(bash):
    ran = 0
    for text in map(composed, range(400)):
        calls = bash.git_calls(text)
        ran += bool(calls)
        found = {each.arguments for each in parse_commands(text) if each.program == "git"}
        assert found == calls, text
    assert 250 < ran < 380


def test_composed_texts_give_all_the_arguments_that_zsh_passes(zsh):
    """What Bash would pass is found as well, so there may be more."""
    ran = 0
    for seed in range(300):
        text = composed(seed, zsh_command).replace("bash", "zsh")
        calls = zsh.git_calls(text)
        ran += bool(calls)
        found = {each.arguments for each in parse_commands(text) if each.program == "git"}
        assert found >= calls, text
    assert 190 < ran < 290
