"""What the reader asks of a program that finds files: what it prints, and what it runs on them."""

from collections.abc import Iterable
from importlib import import_module

from hooktypes.shell.effects.job import Job
from hooktypes.shell.limits import Budget


def printed(job: Job, budget: Budget) -> str | None:
    """One path on each line, or None if it prints something else or the disk does not tell."""
    lines = import_module(f"{__package__}.{job.program.lists}").listed(job, budget)
    if lines is None:
        return None
    text = "".join(f"{line}\n" for line in lines)
    budget.spend(0, len(text))
    return text


def started(job: Job, budget: Budget) -> Iterable[list[str]]:
    """The commands of `find -exec` and `fd --exec`."""
    module = import_module(f"{__package__}.{job.program.lists}")
    commands: Iterable[list[str]] = module.commands(job, budget)
    return commands
