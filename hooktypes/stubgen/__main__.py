"""`make generate`: rewrites the generated files of a checkout, from its root."""

import sys
from pathlib import Path

from hooktypes.catalog import SHIPPED, Catalog, read_entries
from hooktypes.catalog.engine import import_declarations
from hooktypes.catalog.storage import dump
from hooktypes.shell.programs import shortcut
from hooktypes.stubgen.reference import reference
from hooktypes.stubgen.shipped import shipped_files


def generated_files() -> dict[str, str]:
    catalog = Catalog(read_entries(SHIPPED))
    return {
        **shipped_files(catalog),
        shortcut.PATH: shortcut.program_names(),
        "docs/reference/events.md": reference(catalog),
    }


if __name__ == "__main__":
    for declarations in sys.argv[1:]:
        Path(SHIPPED).write_bytes(dump(import_declarations(Path(declarations))))
    for path, text in generated_files().items():
        Path(path).write_text(text, encoding="utf-8", newline="\n")
