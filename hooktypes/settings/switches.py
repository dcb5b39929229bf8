"""The settings that turn whole sources off."""

from pathlib import Path
from typing import NamedTuple

from hooktypes.settings.model import Configuration, Source


class Disabler(NamedTuple):
    key: str
    file: Path
    line: int


def disabler_of(source: Source, configuration: Configuration) -> Disabler | None:
    """The setting that keeps this source's hooks from running, if any."""
    managed = source.origin.kind == "managed"
    found = None
    by_user = False
    for other in configuration.settings:
        file, kind, switch = other.origin.file, other.origin.kind, other.disable_all_hooks
        if kind == "managed":
            if switch and switch.on:
                return Disabler("disableAllHooks", file, switch.line)
            if (only := other.allow_managed_hooks_only) and only.on and not managed:
                return Disabler("allowManagedHooksOnly", file, only.line)
        # The later file wins, except that a shared project file cannot undo the user's choice.
        if switch and not managed and not (by_user and kind == "project"):
            found = Disabler("disableAllHooks", file, switch.line) if switch.on else None
            by_user = switch.on and kind == "user"
    return found
