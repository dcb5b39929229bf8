"""The user's files that go into a mod."""

import ast
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from hooktypes.catalog import PROJECT_FILE, find_above
from hooktypes.loading import LoadError


def sources_of(module: Path, included: Iterable[Path]) -> dict[str, bytes]:
    """The module, the neighbours that it imports, its catalogue and whatever else is named."""
    folder = module.parent
    files = [module, *(file for path in included for file in _files_in(_inside(path, folder)))]
    for file in files:
        for name in _imported_by(file) if file.suffix == ".py" else ():
            found = [folder / f"{name}.py", *_package(folder / name)]
            files += [path for path in found if path.is_file() and path not in files]
    sources = {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}
    if catalog := find_above(str(folder), PROJECT_FILE):
        sources[PROJECT_FILE] = Path(catalog).read_bytes()
    return sources


def _inside(path: Path, folder: Path) -> Path:
    whole = Path(os.path.abspath(path))
    if not whole.exists() or not whole.is_relative_to(folder):
        raise LoadError(f"{path}: there is no such file under {folder}; include only what is there")
    return whole


def _files_in(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    found = (file for file in sorted(path.rglob("*")) if file.is_file())
    return [
        file
        for file in found
        if not any(part.startswith((".", "__pycache__")) for part in file.relative_to(path).parts)
    ]


def _package(folder: Path) -> list[Path]:
    """A package comes with its data. A folder that only shares its name with an import does not."""
    files = _files_in(folder) if folder.is_dir() else []
    return files if (folder / "__init__.py").exists() else [f for f in files if f.suffix == ".py"]


def _imported_by(file: Path) -> Iterator[str]:
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):
        return  # If anything imports it, the load says so.
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.partition(".")[0]
        elif isinstance(node, ast.Import | ast.ImportFrom):
            yield from (alias.name.partition(".")[0] for alias in node.names)
