"""What a check of code can ask for, beside one `Run`."""

from dataclasses import dataclass
from pathlib import Path

from hooktypes.analysis.scripts.runs import Run
from hooktypes.settings.model import CommandHandler, Configuration


@dataclass(frozen=True)
class Start:
    """A handler with all the code that it starts, its own command first."""

    handler: CommandHandler
    runs: list[Run]
    # None for a file that serves every project.
    project: Path | None
    configuration: Configuration


@dataclass(frozen=True)
class SharedCode:
    """One piece of code, as each of its handlers runs it."""

    runs: list[Run]
