"""What a command starts: another command, or a piece of shell text."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hooktypes.shell.effects.job import Job
from hooktypes.shell.effects.listing import started
from hooktypes.shell.limits import Budget, filled
from hooktypes.shell.nodes import UNKNOWN, UnknownWords
from hooktypes.shell.options import Arguments
from hooktypes.shell.programs import Usage, program_for, resolve


class Launch(NamedTuple):
    """What a wrapper starts: the command in `argv`, or shell text with `argv` as `$0 $1 …`.

    The text is `script`, or is read from `script_file`, where `-` is the standard input.
    `own_words` are the wrapper's arguments that it does not hand on.
    """

    argv: Sequence[str] = ()
    script: str | None = None
    script_file: str | None = None
    folder: str = ""
    environment: Sequence[str] = ()
    own_words: Sequence[str] = ()
    remote: bool = False
    guessed: bool = False


def launches(
    argv: Sequence[str],
    stdin: str = UNKNOWN,
    folder: str | None = None,
    budget: Budget | None = None,
) -> Iterable[Launch]:
    """What the command in `argv` starts. Given its `folder`, `find` is judged by the disk."""
    usage = resolve(argv)
    name, program, words, _ = usage
    if program.is_shell:
        return _shell(words)
    if program.lists in ("find", "fd"):
        commands = started(Job(usage, folder), budget or Budget())
        return (Launch(command, own_words=words) for command in commands)
    if name == "xargs":
        return _xargs(program.split(words, until_operand=1), stdin)
    if name == "parallel":
        return _parallel(program.split(words, until_operand=1).operands, stdin)
    if program is program_for("python"):
        return _python_module(words)
    if name.startswith("git ") and (alias := _git_alias(usage.outer)):
        return [alias]
    if program.wraps is not None:
        return [each._replace(remote=program.remote) for each in _wrapped(usage, program.wraps)]
    scripts = program.split(words).values(program.scripts) if program.scripts else []
    return [Launch(script=text) for text in scripts]


def _wrapped(usage: Usage, own_operands: int) -> list[Launch]:
    name, wrapper, words, _ = usage
    if name in ("su", "runuser"):
        words = [word for word in words if word != "-"]
    if wrapper.after_dashes and "--" in words:
        words = words[words.index("--") :]
    given = wrapper.split(words, own_operands + 1)
    if given.has(wrapper.inert):
        return []
    folder = os.path.join(usage.folder, *given.values(wrapper.folder)[-1:])
    command = given.operands[0 if name == "runuser" and given.has("-u") else own_operands :]
    own = words[: len(words) - len(command)]
    if scripts := given.values(wrapper.scripts):
        if name == "env":
            # `env -S` splits its text, and the words after it go on as further arguments.
            end = next(i for i, word in enumerate(words, 1) if word.endswith(scripts[0]))
            return [Launch([name, *words[end:]], f'env {scripts[0]} "$@"', folder=folder)]
        return [Launch(script=script, folder=folder) for script in scripts]
    start = 0
    while start < len(command) and (command[start] == "-" or _is_assignment(command[start])):
        start += 1
    if start == len(command):
        return [Launch(script_file="-")] if wrapper.opens_shell else []
    if wrapper.joins and not (name == "watch" and given.has("-x")):
        return [Launch(script=" ".join(command), folder=folder, own_words=own)]
    if wrapper.versioned:
        command[start] = re.sub(r"(?<=\w)(@|==)[^/]*$", "", command[start][:500])
    return [Launch(command[start:], folder=folder, environment=command[:start], own_words=own)]


def _is_assignment(word: str) -> bool:
    name, equals, value = word.partition("=")
    return bool(equals) and "/" not in name and not value.startswith("=")


def _shell(words: Sequence[str]) -> list[Launch]:
    letters, index = "", 0
    while index < len(words) and words[index].startswith(("-", "+")):
        word = words[index]
        index += 1
        if word in ("-", "--"):
            break
        if word.startswith("--"):
            if word in ("--rcfile", "--init-file"):
                index += 1
            elif word == "--command":
                letters += "c"
        else:
            index += word.count("o") + word.count("O")
            letters += word
    operands = words[index:]
    if "n" in letters and "+" not in letters:
        return []
    if "c" in letters:
        return [Launch(operands[1:], operands[0])] if operands else []
    if operands and "s" not in letters:
        return [Launch(operands, script_file=operands[0], own_words=operands)]
    return [Launch(["sh", *operands], script_file="-")]


def _xargs(given: Arguments, stdin: str) -> Iterator[Launch]:
    command, own = given.operands or ["echo"], given.values("-a")
    marks = given.values("-I -J -i") or (["{}"] if given.has("-i") else [])
    items = _xargs_items(UNKNOWN if own else stdin, given, bool(marks))
    if marks:
        for item in items or [UNKNOWN]:
            yield Launch(filled(command, marks[-1], item), own_words=own)
        return
    items = [UnknownWords(item) if UNKNOWN in item else item for item in items]
    sizes = [int(size) for size in given.values("-n") if re.fullmatch("[1-9]", size)]
    size = sizes[-1] if sizes else len(items) or 1
    for start in range(0, len(items) or 1, size):
        yield Launch([*command, *items[start : start + size]], own_words=own)


def _xargs_items(text: str, given: Arguments, by_line: bool) -> list[str]:
    if delimiters := given.values("-d") or (["\n"] if given.has("-0") else []):
        delimiter = delimiters[-1].replace("\\n", "\n")
        return [item for item in text.removesuffix("\n").split(delimiter) if item]
    ends = r"\n" if by_line else r"\s"
    items = re.findall(rf"""(?:[^{ends}'"\\]+|'[^'\n]*'|"[^"\n]*"|\\.)++""", text)
    unquote = r"""'([^']*)'|"([^"]*)"|\\(.)"""
    return [re.sub(unquote, r"\1\2\3", item.lstrip(" \t")) for item in items]


def _parallel(rest: list[str], stdin: str) -> Iterable[Launch]:
    end = rest.index(":::") if ":::" in rest else len(rest)
    template = " ".join(rest[:end])
    items = [item for item in rest[end:] if item != ":::"] or stdin.splitlines() or [UNKNOWN]
    template = template if "{}" in template else template + " {}"
    return (Launch(script=filled([template], "{}", item)[0]) for item in items)


def _python_module(words: Sequence[str]) -> list[Launch]:
    """`python -m pip install` is `pip install`."""
    for index, word in enumerate(words):
        if found := re.fullmatch(r"-[bBEIOPqsSu]*m(.*)", word):
            command = [*filter(None, found.groups()), *words[index + 1 :]]
            return [Launch(command)] if command else []
        if not word.startswith("-") or word == "-c":
            break
    return []


def _git_alias(given: Arguments) -> Launch | None:
    """The command behind `git -c alias.p='push -f' p`."""
    name, *rest = given.operands
    for setting in given.values("-c"):
        key, _, text = setting.partition("=")
        if key.lower() == f"alias.{name.lower()}":
            script = text[1:] if text.startswith("!") else f"git {text}"
            return Launch(["git", *rest], f'{script} "$@"')
    return None
