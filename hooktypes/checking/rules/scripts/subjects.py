"""What a check of code can ask for, beside one `Run`."""

from collections.abc import Mapping
from dataclasses import dataclass

from hooktypes.analysis.scripts.runs import Run
from hooktypes.settings.model import CommandHandler, Configuration


@dataclass(frozen=True)
class Start:
    """A handler with all the code that it starts, its own command first."""

    handler: CommandHandler
    runs: list[Run]
    configuration: Configuration


@dataclass(frozen=True)
class SharedCode:
    """One piece of code, as each of its handlers runs it."""

    runs: list[Run]
    # For each file that some code sources or imports, the handlers that load it.
    loaders: Mapping[str, list[CommandHandler]]
