"""Derives `shell/program_names.py` from the tables, which the shortcut has no time to load."""

from collections.abc import Callable
from pathlib import Path
from textwrap import wrap

from hooktypes.shell.programs import PROGRAMS
from hooktypes.shell.programs.record import Access, Program

PATH = "hooktypes/shell/program_names.py"
_REMOVERS = ("archives", "copies", "find", "patches")
_LISTS: dict[str, Callable[[Program], bool]] = {
    "BUILD_WORDS": lambda row: row.builds_words,
    "WITH_SUBCOMMANDS": lambda row: row.subcommands,
    # These may reach a path without spelling any of it.
    "FIND_FILES": lambda row: bool(
        row.recursive or row.takes_folders or (row.reaches and not row.copies)
    ),
    "MAY_REMOVE": lambda row: (
        row.operands in (Access.REMOVE, Access.REPLACE, Access.EDIT) or row.reaches in _REMOVERS
    ),
}


def program_names() -> str:
    lines = ['"""Generated from the tables of `programs/` by `make generate`. Do not edit."""', ""]
    for title, belongs in _LISTS.items():
        names = sorted(name for name, row in PROGRAMS.items() if belongs(row))
        items = " ".join(f'"{name}",'.replace(" ", "+") for name in names)
        rows = [row.replace("+", " ") for row in wrap(items, 96, break_on_hyphens=False)]
        lines += [f"{title} = (", *(f"    {row}" for row in rows), ")  # fmt: skip"]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    Path(PATH).write_text(program_names(), encoding="utf-8", newline="\n")
