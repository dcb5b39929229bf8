"""Whether one command certainly fits a spec: to approve it, or to exempt it from a rule."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from hooktypes.shell import Choices, Spec, is_plain
from hooktypes.shell.effects.job import Job
from hooktypes.shell.effects.named import operand_effects
from hooktypes.shell.fitting import own_words_of_find, programs_of, without_slash, words_of
from hooktypes.shell.globs import glob_fits, is_glob
from hooktypes.shell.nodes import UNKNOWN, Glob
from hooktypes.shell.options import is_one_of, is_option, spellings
from hooktypes.shell.programs import program_for, usages
from hooktypes.shell.programs.record import Access, Program
from hooktypes.shell.reading import Invocation
from hooktypes.shell.records import NamedTuple

_OFF = ("false", "none", "no", "off", "0")
_NO_FILE = ("-", "/dev/null", "/dev/stdout", "/dev/stderr")
_DEEPEST_SUBCOMMAND = 3
# A glob with a wildcard at its start, or in the name of an option.
_MAY_BECOME_OPTION = r"(?:-[^=]*?)?(?:[*?]|[@+!]\(|\[(?=[^\]]*+\]))"


class _Option(NamedTuple):
    name: str
    value: str | None
    program: Program
    operands_before: int = 0

    def is_in(self, options: str) -> bool:
        return is_one_of(self.name, list(map(self.program.options.name_of, spellings(options))))


def is_exempt(spec: Spec, argv: Sequence[str]) -> bool:
    """Whether the command has all the words of one of the spec's `unless`."""
    return any(
        _has_exception(spec, each, program, argv[1:])
        for each in spec.exceptions
        for program in programs_of(each, argv[0], False)
    )


def _has_exception(spec: Spec, exception: Spec, program: str, words: Sequence[str]) -> bool:
    wanted, anywhere = words_of(exception, program)
    options, operands = _split(program, words, len(wanted))
    if any(UNKNOWN in each.name for each in options):
        return False
    if not _has_words(wanted, anywhere, options, operands):
        return False
    # `unless="build"` must not exempt `rm -r build src`.
    row = program_for(program, *operands[:1])
    spared = [each for word in (*wanted, *anywhere) if word not in spec.words for each in word]
    spared = [each for each in spared if not is_option(each)]
    if not spared or row.operands not in (Access.WRITE, Access.REPLACE, Access.REMOVE):
        return True
    own = len(words_of(spec, program)[0])
    return all(_fits_operand(spared, word) for word in operands[own:])


def fits_as_written(spec: Spec, argv: Sequence[str]) -> bool:
    """Whether the command is certainly one that `spec` describes. A glob fits in its own place."""
    program = argv[0]
    by_glob = "/" not in program and any("*" in p and glob_fits(p, program) for p in spec.programs)
    if not (program in spec.programs or by_glob) or is_glob(program.strip("[")):
        return False
    # A lone `*` only says that something follows.
    wanted, anywhere = words_of(spec, program, lambda each: each != "*" and not is_option(each))
    options, operands = _split(program, argv[1:], len(wanted))
    row = program_for(program)
    if row.subcommands and operands and not wanted and spec.words and is_plain(spec.words[-1][0]):
        # In the spec `git -C status` the last word is a value, which leaves the subcommand open.
        return False
    for word, choices in zip(operands, wanted, strict=False):
        if isinstance(word, Glob) and not any("*" in each for each in choices):
            return False
    for option in options:
        is_early = option.operands_before < len(wanted)
        if is_early and not _may_precede(option, anywhere, wanted[option.operands_before]):
            return False
    if row.own_options_first and not wanted:
        # In `node a.js --version` the option is the script's.
        options = [each for each in options if not each.operands_before]
    return _has_words(wanted, anywhere, options, operands)


def _may_precede(option: _Option, anywhere: Sequence[Choices], operand: Choices) -> bool:
    """An option before an operand could take that as its value, or change what it means."""
    row = option.program
    if _is_named(option, anywhere) or option.is_in(row.neutral):
        return True
    takes_commands = row.subcommands or row.own_options_first or row.wraps is not None
    is_understood = row.options.is_listed(option.name) or not row.conventions
    return is_understood and not takes_commands and all("*" in each for each in operand)


def unsafe_word(spec: Spec, command: Invocation) -> str | None:
    """What could make the command write or run something, where the spec does not name it."""
    for word in takewhile("--".__ne__, command.argv[1:]):
        is_named = any(word in choices for choices in spec.words)
        if isinstance(word, Glob) and re.match(_MAY_BECOME_OPTION, word) and not is_named:
            return f"`{word}` could become an option"
    for usage in usages(command.argv):
        job = Job(command.own_part(usage), None)
        if unsafe := _unsafe_option(spec, command.argv[0], job) or _unsafe_operand(spec, job):
            return unsafe
    return None


def _unsafe_option(spec: Spec, program: str, job: Job) -> str | None:
    _, anywhere = words_of(spec, program)
    row, words = job.program, job.words
    if row.lists == "find":
        words = own_words_of_find(words)
    # `--` ends nothing where an unlisted option takes it as its value.
    elif any(
        word == "--" and is_option(before) and not row.options.is_listed(before)
        for before, word in pairwise(words)
    ):
        words = [word for word in words if word != "--"]
    for level, given in (*job.usage.levels, (row, job.given), (row, row.split(words))):
        for option in (_Option(*each, level) for each in given.options):
            if _is_unsafe(option) and not _is_named(option, anywhere):
                return f"`{option.name}` writes or runs something"
    return None


def _unsafe_operand(spec: Spec, job: Job) -> str | None:
    row, operands = job.program, job.given.operands
    if row.safe_script:
        scripts = job.given.values(row.pattern) or operands[:1]
        if not row.pattern:
            scripts = [*operands, *(f"{name}={value}" for name, value in job.given.options)]
        if not all(re.fullmatch(row.safe_script, script) for script in scripts):
            return "its script may write or run something"
    named = [each for choices in spec.words for each in choices if not is_option(each)]
    for word in operands if row.runs_operands and named else ():
        # The number in `make -j 4` is no target.
        if not word.isdigit() and not _fits_operand(named, word):
            return f"`{word}` may run something else"
    if row.operands is Access.NONE and not spec.words:
        # `uniq a b` and `dd of=b` write b.
        names = tuple(word.rpartition("=")[2] for word in operands)
        if any(each.kind == "write" and each.path.endswith(names) for each in operand_effects(job)):
            return "an operand is written"
    return None


def _is_unsafe(option: _Option) -> bool:
    row = option.program
    unsafe = f"{row.scripts} {row.in_place} {row.unsafe}"
    unsafe += "" if option.value in _NO_FILE else f" {row.outputs}"
    # Many programs take any start of a long option, as `--in` for `--in-place`.
    is_cut = option.name.startswith("--") and not row.options.is_listed(option.name)
    names = map(row.options.name_of, spellings(unsafe))
    return any(each.startswith(option.name) if is_cut else each == option.name for each in names)


def _split(program: str, words: Sequence[str], depth: int) -> tuple[list[_Option], list[str]]:
    """The options and the operands. The place of an option is known up to `depth` operands."""
    options: list[_Option] = []
    operands: list[str] = []
    while words:
        row, is_last = program_for(program, *operands), len(operands) >= depth + _DEEPEST_SUBCOMMAND
        given = row.split(words, 0 if is_last else 1)
        options += (_Option(*each, row, len(operands)) for each in given.options)
        taken = len(given.operands) if is_last or given.dashes is not None else 1
        operands += given.operands[:taken]
        words = given.operands[taken:]
    return options, operands


def _has_words(
    wanted: Sequence[Choices],
    anywhere: Sequence[Choices],
    options: Sequence[_Option],
    operands: Sequence[str],
) -> bool:
    def is_there(choice: str) -> bool:
        if is_option(choice):
            return _has_option(choice, anywhere, options)
        is_any_option = choice == "*" and bool(options)
        return is_any_option or any(_fits_operand([choice], w) for w in operands[len(wanted) :])

    in_order = len(operands) >= len(wanted) and all(map(_fits_operand, wanted, operands))
    return in_order and all(any(map(is_there, choices)) for choices in anywhere)


def _fits_operand(choices: Sequence[str], word: str) -> bool:
    def fits(choice: str) -> bool:
        if "*" not in choice:
            return without_slash(choice) == without_slash(word)
        # `tests/*` does not mean `tests/../a`.
        return glob_fits(choice, word) and (".." not in word.split("/") or ".." in choice)

    return UNKNOWN not in word and any(map(fits, choices))


def _has_option(choice: str, anywhere: Sequence[Choices], options: Sequence[_Option]) -> bool:
    """Whether all the options in `choice` are given, and nothing takes one of them back."""
    for row in dict.fromkeys(each.program for each in options):
        found = [
            [each for each in options if glob_fits(name, each.name)]
            for name, _ in _options_in(choice, row)
        ]
        given = [each for same in found for each in same]
        negations = {f"--no-{each.name.lstrip('-')}" for each in given}
        if all(found) and not any(each.name in negations for each in options):
            is_named = all(_is_named(each, anywhere) for each in given)
            is_off = any(each.value in _OFF or UNKNOWN in (each.value or "") for each in given)
            if is_named and ("=" in choice or not is_off or row.options.takes_value(choice)):
                return True
    return False


def _is_named(option: _Option, anywhere: Sequence[Choices]) -> bool:
    """Whether the spec has this option, either with no value or with one that this fits."""
    return any(
        glob_fits(name, option.name)
        and (value is None or _fits_operand([value], option.value or ""))
        for choices in anywhere
        for choice in filter(is_option, choices)
        for name, value in _options_in(choice, option.program)
    )


def _options_in(choice: str, row: Program) -> Iterator[tuple[str, str | None]]:
    """The options in a word of a spec, such as `-rf` or `-X=GET`, each with its value."""
    head, equals, wanted = choice.partition("=")
    if "*" in head or (equals and head in row.options.names):
        names, value = [head], wanted if equals else None
    else:
        names, value = row.options.read(choice)
    yield from ((row.options.name_of(name), None) for name in names[:-1])
    yield row.options.name_of(names[-1]), value
