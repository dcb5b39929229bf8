"""Derives `shell/program_names.py` from the tables, which the shortcut has no time to load."""

from collections.abc import Callable
from pathlib import Path
from textwrap import wrap

from hooktypes.shell.programs import PROGRAMS
from hooktypes.shell.programs.record import Access, Program

PATH = "hooktypes/shell/program_names.py"
_LISTS: dict[str, Callable[[Program], bool]] = {
    "BUILD_WORDS": lambda row: row.builds_words,
    # These act on a whole folder, which may hold a covered path without spelling any of it.
    "TAKE_FOLDERS": lambda row: row.copies or row.operands in (Access.REPLACE, Access.REMOVE),
}


def program_names() -> str:
    lines = ['"""Generated from the tables of `programs/` by `make generate`. Do not edit."""', ""]
    for title, belongs in _LISTS.items():
        names = sorted({name.split()[0] for name, row in PROGRAMS.items() if belongs(row)})
        rows = wrap(" ".join(f'"{name}",' for name in names), 96, break_on_hyphens=False)
        lines += [f"{title} = (", *(f"    {row}" for row in rows), ")  # fmt: skip"]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    Path(PATH).write_text(program_names(), encoding="utf-8", newline="\n")
