"""The commands of a call, for the body of a hook."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import cached_property

from hooktypes.guards.reading import reading_of
from hooktypes.guards.tool_calls import call_in
from hooktypes.shell.effects import effects_of
from hooktypes.shell.effects.job import absolute
from hooktypes.shell.effects.record import Kind
from hooktypes.shell.limits import Budget, PastLimit, Unparsable
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.programs import Usage, program_name, resolve
from hooktypes.shell.reader import read
from hooktypes.shell.reading import Invocation, Redirection, shown
from hooktypes.shell.records import NamedTuple


class FileEffect(NamedTuple):
    """One thing that a command does to one path. To "open" is to list a folder or to run a file."""

    path: str
    kind: Kind
    recursive: bool


class _Words(NamedTuple):
    program: str
    arguments: tuple[str, ...]
    redirections: tuple[Redirection, ...]
    computed: bool
    line: int


class Command(_Words):
    """One command that shell text may run.

    `program` has no folder, and is empty where there are only redirections, as after `done`.
    Quotes are removed from `arguments`, and known variables are filled in. Text that is known
    only at run time stands as `…`, and makes `computed` true. `line` counts from 1.
    """

    _invocation: Invocation | None = None
    _is_on_disk = False

    @cached_property
    def _usage(self) -> Usage:
        found = self._invocation
        if not found or not found.argv:
            return resolve((self.program, *self.arguments))
        return found.own_part(resolve(found.argv))

    @property
    def subcommand(self) -> str:
        """Such as "push" or "compose up". It is empty if the program is not known to have any."""
        return shown(self._usage.name.partition(" ")[2])

    @property
    def options(self) -> Mapping[str, tuple[str, ...]]:
        """The values of each option that is given, under every spelling that is known."""
        _, program, words, levels = self._usage
        found: dict[str, tuple[str, ...]] = {}
        for row, given in (*levels, (program, program.split(words))):
            for name, value in given.options:
                values = () if value is None else (shown(value),)
                for each in map(shown, row.options.spellings_of(name)):
                    found[each] = found.get(each, ()) + values
        return found

    @property
    def operands(self) -> tuple[str, ...]:
        """The arguments after the subcommand that are neither options nor their values."""
        return tuple(map(shown, self._usage.program.split(self._usage.words).operands))

    @property
    def folder(self) -> str:
        """Where it works, after `cd` and `git -C`. Raises ValueError if only text was parsed."""
        start, (_, program, words, _) = self._on_disk("folder").folder, self._usage
        moves = program.split(words).values(program.folder)
        return _plain(absolute(start, os.path.join(self._usage.folder, *moves)))

    @cached_property
    def effects(self) -> tuple[FileEffect, ...]:
        """What it does to this machine's files. Raises ValueError if only text was parsed."""
        found: list[FileEffect] = []
        for each in effects_of(self._on_disk("effects")):
            if each.contents and not each.shows:
                found += (FileEffect(_plain(p), each.kind, False) for p in each.files(Budget()))
            elif not each.remote:
                is_deep = each.recursive or each.contents is not None
                found.append(FileEffect(_plain(each.path), each.kind, is_deep))
        return tuple(dict.fromkeys(found))

    def _on_disk(self, wanted: str) -> Invocation:
        if not (self._invocation and self._is_on_disk):
            cause = f"bare text does not say where it runs, so a command of it has no {wanted}"
            raise ValueError(f"{cause}; write parse_commands(e) for parse_commands(e.command)")
        return self._invocation


def parse_commands(text: object) -> list[Command]:
    """Every command that a tool call, or its bare text, may run on any branch.

    A wrapper comes before what it starts: `sudo git push` gives `sudo`, then `git`. Raises
    ValueError if the text is not valid Bash or is past a limit, so a guard that calls it refuses.
    """
    reading = read(text) if isinstance(text, str) else reading_of(call_in(text))
    if reading.past_limit:
        raise PastLimit(f"the command cannot be read: {reading.past_limit}")
    if reading.unparsed:
        raise Unparsable(f"the command cannot be read: {reading.unparsed[0].reason}")
    commands = {}
    for invocation in reading.invocations:
        command = _command(invocation)
        command._invocation, command._is_on_disk = invocation, not isinstance(text, str)  # noqa: SLF001
        commands[command, invocation.folder] = command
    return list(commands.values())


def _command(invocation: Invocation) -> Command:
    program, *arguments = invocation.argv or ("",)
    targets = [each.target for each in invocation.redirections]
    return Command(
        program_name(shown(program)),
        tuple(map(shown, arguments)),
        tuple(each._replace(target=shown(each.target)) for each in invocation.redirections),
        any(UNKNOWN in word for word in (*invocation.argv, *targets)),
        invocation.line,
    )


def _plain(path: str) -> str:
    return shown(path.rstrip("/") if UNKNOWN in path else os.path.normpath(path))
