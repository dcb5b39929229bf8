"""`check --fix` and `check --diff`."""

import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TextIO

from hooktypes.checking.fixing import planned_edits
from hooktypes.checking.inspection import Inspection
from hooktypes.checking.printable import printable
from hooktypes.cli.paths import shown
from hooktypes.settings.editing import Edit, locked
from hooktypes.settings.findings import SettingsError

_MAX_ROUNDS = 5


def print_diffs(result: Inspection) -> None:
    for edit in planned_edits(result.findings):
        for line in replace(edit, path=Path(shown(edit.path))).diff.split("\n")[:-1]:
            text = line.removesuffix("\r")
            print(printable(text) + line[len(text) :])


def fix(
    result: Inspection, inspect: Callable[[], Inspection], report: TextIO
) -> tuple[Inspection, bool]:
    """Returns what is left to report, and whether some file could not be written."""
    # A script that a fix has put within reach may need fixes of its own.
    for _ in range(_MAX_ROUNDS):
        if not (edits := planned_edits(result.findings)):
            break
        written = [_write(edit, report) for edit in edits]
        result = inspect()
        if not all(written):
            return result, True
    return result, False


def _write(edit: Edit, report: TextIO) -> bool:
    try:
        with locked(edit.path):
            edit.write()
    except SettingsError as error:
        print(printable(str(error.finding)), file=sys.stderr)
        return False
    print(printable(f"fixed {shown(edit.path)}"), file=report)
    return True
