"""What programs do with their words: one `Program` for each, in a table for each family."""

import os
import sys
from collections.abc import Iterator, Sequence
from functools import lru_cache

from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.options import Arguments
from hooktypes.shell.programs import files, git, tools, wrappers
from hooktypes.shell.programs.record import UNFAMILIAR, Program
from hooktypes.shell.records import NamedTuple

PROGRAMS = {**files.ROWS, **git.ROWS, **tools.ROWS, **wrappers.ROWS}
# The names that longer ones start with, such as `docker` and `docker compose`.
_GROUPS = {name.rsplit(" ", cut)[0] for name in PROGRAMS for cut in (1, 2, 3) if " " in name}


class Usage(NamedTuple):
    """A command, as far down as its subcommands are known. `words` are those after `name`."""

    name: str
    program: Program
    words: Sequence[str]
    # For each subcommand, the program before it and the options that stand between the two.
    levels: tuple[tuple[Program, Arguments], ...] = ()

    @property
    def outer(self) -> Arguments:
        """The options before the first subcommand."""
        return self.levels[0][1] if self.levels else self.program.split(())

    @property
    def folder(self) -> str:
        """Where the options before the subcommand move it, as `git -C app` does."""
        moves = [each for program, given in self.levels for each in given.values(program.folder)]
        return os.path.join("", *moves)


def program_name(word: str) -> str:
    """The program that `word` starts: without its folder, and with unknown text read as empty."""
    name = word.rpartition("/")[2].replace(UNKNOWN, "")
    if sys.platform in ("darwin", "win32"):
        name = name.lower()
    return name.removesuffix(".exe")


@lru_cache(maxsize=256)
def program_for(*names: str) -> Program:
    """The row of a program or a subcommand, with the options that it takes from those before it."""
    name = _joined(*names)
    if len(names) == 1:
        return PROGRAMS.get(name) or PROGRAMS.get(name.rstrip("0123456789."), UNFAMILIAR)
    outer = program_for(*names[:-1])
    if outer.own_options_first:
        return PROGRAMS.get(name, UNFAMILIAR)
    if name in PROGRAMS:
        return PROGRAMS[name].with_options_of(outer)
    return outer._replace(subcommands=False, wraps=None) if outer.subcommands else outer


def _joined(*names: str) -> str:
    """A blank inside one word must not look like the gap before a subcommand."""
    return " ".join(name.replace(" ", "_") for name in names)


def usages(argv: Sequence[str]) -> Iterator[Usage]:
    """Every way to read the command. An unlisted option before a subcommand may take a value."""
    name = program_name(argv[0])
    program = program_for(name)
    words = program.options.with_dashes(argv[1:]) if program.dashless else argv[1:]
    return _within(Usage(_joined(name), program, words))


def resolve(argv: Sequence[str]) -> Usage:
    """The reading of the command in which no unlisted option takes a value."""
    return next(usages(argv))


def _within(usage: Usage) -> Iterator[Usage]:
    name, program, words, levels = usage
    if not program.subcommands and name not in _GROUPS:
        yield usage
        return
    for given in program.options.readings(words, until_operand=1):
        names = [*name.split(" "), *given.operands[:1]]
        inner = _joined(*names)
        if given.operands and (program.subcommands or inner in PROGRAMS or inner in _GROUPS):
            deeper = (*levels, (program, given))
            yield from _within(Usage(inner, program_for(*names), given.operands[1:], deeper))
        else:
            yield usage
