"""What a command starts: another command, or a piece of shell text."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product, takewhile

from hooktypes.shell.effects.job import Job
from hooktypes.shell.effects.listing import started
from hooktypes.shell.limits import Budget, filled
from hooktypes.shell.nodes import NO_NAME, UNKNOWN, UnknownWords
from hooktypes.shell.options import Arguments, Options, is_option
from hooktypes.shell.parameters import single_quoted
from hooktypes.shell.programs import PROGRAMS, Usage, program_for, program_name, resolve, usages
from hooktypes.shell.programs.record import UNFAMILIAR
from hooktypes.shell.records import NamedTuple

# `guessing` finds a command that has more, if a spec looks for it.
_MOST_WORDS_BEFORE_SUBCOMMAND = 30
_PARALLEL_MARK = r"(?<!\$)\{[\d./#%]+\}"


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
    text_of: Callable[[str], str | None] = lambda path: None,
) -> Iterator[Launch]:
    """What the command in `argv` starts. Given its `folder`, `find` is judged by the disk.

    `text_of` gives what a file holds, where that is known.
    """
    for usage in usages(argv):
        name, program, words, _ = usage
        if program.is_shell:
            yield from _shell(words)
        elif program.lists in ("find", "fd"):
            commands = started(Job(usage, folder), budget or Budget())
            yield from (Launch(command, own_words=words) for command in commands)
        elif program is program_for("python"):
            yield from _python_module(program.options, words)
        elif name.startswith("git ") and (alias := _git_alias(usage.outer)):
            yield alias
        elif program.wraps is not None:
            for launch in _wrapped(usage, program.wraps, stdin, text_of):
                yield launch._replace(remote=program.remote)
        elif program.scripts:
            given = program.split(words)
            timed = given.operands if name == "hyperfine" else []
            for text in (*given.values(program.scripts), *timed):
                yield Launch(script=text, own_words=words, remote=program.remote)


def may_be_wrapper(argv: Sequence[str]) -> bool:
    """Whether the program is unfamiliar, or is known to run what it is given in ways of its own."""
    (_, program, words, _), name = resolve(argv), program_name(argv[0])
    if program.may_wrap and program.own_options_first:
        # `python wrap.py` is as unfamiliar as its script.
        return "." in "".join(program.split(words, until_operand=1).operands[:1])
    return (program_for(name) is UNFAMILIAR or program.may_wrap) and ";" not in name


def guesses(argv: Sequence[str]) -> Iterator[Launch]:
    """What a program may start if it is a wrapper, though nothing says so.

    That is the command after `--`, `sudo` or `sh -c`, or one that is known by its subcommand, as
    in `rtk git push`.
    """
    is_unfamiliar = program_for(program_name(argv[0])) is UNFAMILIAR
    for index, word in enumerate(argv[1:], 1):
        if word == "--" and is_unfamiliar:
            environment, command = _after_assignments(argv[index + 1 :])
            if command and not is_option(command[0]):
                yield Launch(command, environment=environment, guessed=True)
            return
        row, following = program_for(program_name(word)), "".join(argv[index + 1 : index + 2])
        if (word == "sudo" and following) or (row.is_shell and is_option(following)):
            yield Launch(argv[index:], guessed=True)
            return
        if row.subcommands:
            usage = resolve(argv[index : index + _MOST_WORDS_BEFORE_SUBCOMMAND])
            if usage.levels and usage.name in PROGRAMS:
                yield Launch(argv[index:], guessed=True)


def _wrapped(
    usage: Usage, own_operands: int, stdin: str, text_of: Callable[[str], str | None]
) -> Iterator[Launch]:
    """What a wrapper starts, whether or not its unlisted options take a value."""
    name, wrapper, words, _ = usage
    if name in ("su", "runuser"):
        words = [word for word in words if word != "-"]
    if name.startswith("nix "):
        start = next((i for i, word in enumerate(words) if word in ("-c", "--command")), len(words))
        words = [*words[:start], "--", *words[start + 1 :]]
    if wrapper.after_dashes:
        readings: Iterable[Arguments] = [wrapper.split(words)]
    else:
        until_operand = own_operands if wrapper.own_options_first else own_operands + 1
        readings = wrapper.options.readings(words, until_operand)
    for given in readings:
        if name in ("xargs", "parallel"):
            files = given.values("-a")
            # The file may hold more than this text put there.
            items = (text_of(files[-1]) or "") + UNKNOWN if files else stdin
            yield from (_xargs if name == "xargs" else _parallel)(given, items)
        elif not given.has(wrapper.inert):
            yield from _one_reading(usage._replace(words=words), given, own_operands)


def _one_reading(usage: Usage, given: Arguments, own_operands: int) -> list[Launch]:
    name, wrapper, words, _ = usage
    if wrapper.after_dashes:
        own_operands = len(given.operands) if given.dashes is None else given.dashes
    elif name == "runuser" and given.has("-u"):
        own_operands = 0
    folder = os.path.join(usage.folder, *given.values(wrapper.folder)[-1:])
    command = given.operands[own_operands:]
    own = words[: len(words) - len(command)]
    if scripts := given.values(wrapper.scripts):
        if name == "env":
            # `env -S` splits its text, and the words after it go on as further arguments.
            end = next(i for i, word in enumerate(words, 1) if word.endswith(scripts[0]))
            return [Launch([name, *words[end:]], f'env {scripts[0]} "$@"', folder=folder)]
        return [Launch(script=script, folder=folder, own_words=own) for script in scripts]
    environment, command = _after_assignments(command)
    if wrapper.remote:
        command = [*" ".join(given.values("--entrypoint")[-1:]).split(), *command]
    if not command:
        return [Launch(script_file="-", own_words=own)] if wrapper.opens_shell else []
    if (wrapper.joins and not (name == "watch" and given.has("-x"))) or (
        wrapper.takes_text and " " in command[0]
    ):
        return [Launch(script=" ".join([*environment, *command]), folder=folder, own_words=own)]
    if wrapper.versioned:
        head, slash, last = command[0].rpartition("/")
        command[0] = head + slash + re.split(r"(?<=\w)(?:@|==)", last)[0]
    return [Launch(command, folder=folder, environment=environment, own_words=own)]


def _after_assignments(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """The assignments that come first, and the command after them."""
    before = list(takewhile(lambda word: word in ("-", "--") or _is_assignment(word), words))
    return [word for word in before if "=" in word], list(words[len(before) :])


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
            elif word.startswith("--command="):
                return [Launch(words[index:], word.partition("=")[2])]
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
    items = _xargs_items(stdin, given, bool(marks))
    if marks:
        for item in items or [NO_NAME]:
            yield Launch(filled(command, marks[-1], item), own_words=own)
        return
    items = [UnknownWords(item) if UNKNOWN in item else item for item in items]
    if given.has("-L -l"):
        # Each line may be a command of its own.
        for line in stdin.splitlines():
            yield Launch([*command, *_xargs_items(line, given, False)], own_words=own)
    sizes = [int(size) for size in given.values("-n") if re.fullmatch(r"[1-9]\d{0,8}", size)]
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


def _parallel(given: Arguments, stdin: str) -> Iterator[Launch]:
    """A shell runs the template, with one item from each `:::` quoted in place of `{}`."""
    groups: list[list[str]] = [[]]
    for word in given.operands:
        if word.startswith(":::"):
            groups.append([UNKNOWN] if word.startswith("::::") else [])
        else:
            groups[-1].append(word)
    words, *sources = groups
    template = " ".join(map(single_quoted, words) if given.has("-q") else words)
    mark = "".join(given.values("-I")[-1:]) or "{}"
    template = template.replace(single_quoted(mark), mark) if given.has("-q") else template
    if mark not in template and not re.search(_PARALLEL_MARK, template):
        template = f"{template} {mark}".lstrip()
    # Items that stand where the program does are whole commands.
    quoted = str if template.startswith(mark) else single_quoted
    for items in product(*sources or [stdin.splitlines() or [NO_NAME]]):
        script = filled([template], mark, " ".join(map(quoted, items)))
        for number, item in enumerate(items[:9], 1):
            script = filled(script, f"{{{number}}}", quoted(item))
        yield Launch(script=re.sub(_PARALLEL_MARK, UNKNOWN, script[0]))


def _python_module(known: Options, words: Sequence[str]) -> list[Launch]:
    """`python -m pip install` is `pip install`."""
    remaining = iter(words)
    for word in takewhile(is_option, remaining):
        (*_, last), value = known.read(word)
        if value is None and known.takes_value(last):
            value = next(remaining, None)
        if last in ("-c", "-m"):
            return [Launch([value, *remaining])] if last == "-m" and value else []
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
