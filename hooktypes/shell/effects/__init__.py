"""What a command does to files.

Most programs name their files, and their row in `programs/` says how each word is used. For one
that finds files by itself, the row's `reaches` names a module here, which judges that by the disk.
Those modules are loaded on first use, since most commands need none of them.
"""

import os
from collections.abc import Iterator
from importlib import import_module

from hooktypes.shell.effects.job import Job, absolute
from hooktypes.shell.effects.named import operand_effects, option_effects
from hooktypes.shell.effects.record import Effect
from hooktypes.shell.programs import program_name, resolve
from hooktypes.shell.reading import Invocation

__all__ = ["Effect", "effects_of"]

_FEEDERS = ("find", "gfind", "fd", "fdfind", "xargs", "parallel")


def effects_of(command: Invocation) -> list[Effect]:
    """The effects of the command itself. What it starts is another invocation."""
    effects = [*_of_redirections(command), *(_of_program(command) if command.argv else ())]
    if command.remote:
        return [each._replace(remote=True, contents=None, shows=None) for each in effects]
    return effects


def _of_redirections(command: Invocation) -> Iterator[Effect]:
    for each in command.redirections:
        if each.reads:
            yield Effect(absolute(command.folder, each.target), "read")
        if each.writes:
            replaces = ">>" not in each.operator and not each.reads
            yield Effect(absolute(command.folder, each.target), "write", replaces=replaces)


def _of_program(command: Invocation) -> Iterator[Effect]:
    if "/" in command.argv[0]:
        yield Effect(absolute(command.folder, command.argv[0]), "open")
    usage = command.own_part(resolve(command.argv))
    for program, given in usage.levels:
        yield from option_effects(program, given, command.folder)
    is_elsewhere = command.remote and usage.program.reaches
    job = _job(command, Job(usage, None if is_elsewhere else command.folder))
    if job.program.reaches:
        yield from import_module(f"{__name__}.{job.program.reaches}").effects(job)
    else:
        yield from operand_effects(job)
    yield from option_effects(job.program, job.given, job.folder)


def _job(command: Invocation, job: Job) -> Job:
    inputs = [each for each in command.redirections if each.operator.startswith("<")]
    job.stdin = command.stdin if command.stdin or inputs else None
    if inputs and inputs[-1].reads and not command.stdin:
        job.input_file = absolute(command.folder, inputs[-1].target)
    job.written_texts = {os.path.normpath(word): text for word, text in command.texts}
    job.is_unseen, launcher = command.is_unseen, command.launcher
    while launcher and not job.is_fed:
        job.is_fed, launcher = program_name(launcher.argv[0]) in _FEEDERS, launcher.launcher
    return job
