"""Imports the engine's TypeScript declarations, by way of Node and the TypeScript compiler."""

import json
import re
import shutil
import subprocess
import warnings
from pathlib import Path
from typing import Any

from hooktypes.catalog import CatalogError
from hooktypes.catalog.additions import with_additions

TYPESCRIPT = "typescript@5.9.3"
_SCRIPT = Path(__file__).parent / "importer" / "main.cjs"


def import_declarations(source: Path, *, with_words: bool = False) -> dict[str, Any]:
    """The catalogue entries for a `.d.ts` file, or for a folder of them.

    `with_words` keeps the engine's comments. They are not ours, so the shipped catalogue has none.
    """
    files = sorted(source.rglob("*.d.ts")) if source.is_dir() else [source]
    if not files or not files[0].is_file():
        raise CatalogError(
            f"{source}: no declarations here. The engine writes them to .claude-plugin/types/ "
            "when an interactive session loads a mod with --plugin-dir."
        )
    npm = shutil.which("npm")
    if npm is None:
        raise CatalogError("importing declarations needs Node.js and npm on PATH; install them")
    command = [npm, "exec", "--yes", "--prefer-offline", f"--package={TYPESCRIPT}", "--", "node"]
    paths = [str(path.resolve()) for path in (_SCRIPT, *files)]
    done = subprocess.run(command + paths, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        raise CatalogError(f"{source}: cannot be read as the engine's types: {done.stderr.strip()}")
    found = json.loads(done.stdout)
    for warning in found["warnings"]:
        warnings.warn(f"{warning}, so it is typed `object`", stacklevel=2)
    entries = {
        "engine": _version(files),
        **{key: list(found[key]) for key in ("events", "tools", "api", "elements")},
    }
    for section, prefix in (
        ("events", "event"),
        ("tools", "tool"),
        ("defs", "def"),
        ("api", "api"),
        ("elements", "element"),
    ):
        entries |= {f"{prefix}/{name}": entry for name, entry in found[section].items()}
    if with_words:
        entries |= {f"about/{key}": words for key, words in found["words"].items()}
    return with_additions(entries)


def _version(files: list[Path]) -> str:
    heads = "".join(path.read_text(encoding="utf-8")[:200] for path in files)
    found = re.search(r"Claude Code (\d+(?:\.\d+)+)", heads)
    return found[1] if found else "unknown"
