"""The commands that an unfamiliar program may run, if it is a wrapper as `rtk` is.

`launching` finds those that need no spec to be seen. Here a spec with a subcommand says what to
look for. One without would be too easy to find: `gsutil rm -r` is no `rm`.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from hooktypes.shell import Spec
from hooktypes.shell.fitting import programs_of, words_of
from hooktypes.shell.limits import Budget
from hooktypes.shell.options import is_option
from hooktypes.shell.programs import program_for, program_name
from hooktypes.shell.reader import read
from hooktypes.shell.reading import Invocation

_BEFORE_SHELL_TEXT = ("--", "-c", "-e", "-x", "--command", "--cmd", "--exec", "--run", "--script")


def guessed_commands(spec: Spec, command: Invocation, budget: Budget) -> Iterator[Sequence[str]]:
    if not command.may_wrap or not _has_subcommand(spec):
        return
    # A script in Python is more often given a command as data than to run it.
    runs_text = not program_for(program_name(command.argv[0])).own_options_first
    for index, (before, word) in enumerate(pairwise(command.argv), 1):
        if any(programs_of(spec, word, False)):
            budget.spend(len(command.argv) - index)
            yield command.argv[index:]
        is_text = " " in word and (before in _BEFORE_SHELL_TEXT or not is_option(before))
        if runs_text and is_text and not spec.cannot_be_in(word, False):
            inner = read(word, None, budget.deadline).invocations
            budget.spend(len(word) // 10 + len(inner))
            yield from (each.argv for each in inner if not each.guessed)


def _has_subcommand(spec: Spec) -> bool:
    row = program_for(spec.programs[0])
    operands, _ = words_of(spec, spec.programs[0])
    is_verb = bool(operands) and all(each[0].isalpha() and "/" not in each for each in operands[0])
    return is_verb and (row.subcommands or row.conventions)
