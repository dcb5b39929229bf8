"""Follows a module's import statements, to its neighbours and to installed distributions."""

import ast
import sys
from collections.abc import Iterable, Iterator
from importlib.metadata import packages_distributions, version
from pathlib import Path

from hooktypes.requirements.origins import origin_of


def with_neighbours(module: Path, others: Iterable[Path] = ()) -> list[Path]:
    """The module, `others`, and the files and packages beside it that any of them imports."""
    folder = module.parent
    files = list(dict.fromkeys([module, *others]))
    for file in files:
        # A module in .claude/ lies beside the launchers' folder, which has this name too.
        for name in (each for each in _imported_by(file) if each != "hooktypes"):
            found = [folder / f"{name}.py", *_package(folder / name)]
            files += [path for path in found if path.is_file() and path not in files]
    return files


def files_in(path: Path) -> list[Path]:
    """The file itself, or those in the folder that are neither hidden nor bytecode."""
    if path.is_file():
        return [path]
    found = (file for file in sorted(path.rglob("*")) if file.is_file())
    return [
        file
        for file in found
        if not any(part.startswith((".", "__pycache__")) for part in file.relative_to(path).parts)
    ]


def syntax_nodes(file: Path) -> Iterator[ast.AST]:
    """Every node of a Python file. One that does not parse has none: the load reports it."""
    try:
        return ast.walk(ast.parse(file.read_bytes() if file.suffix == ".py" else b""))
    except (SyntaxError, ValueError):
        return iter(())


def imported_distributions(module: Path) -> dict[str, list[str]]:
    """Each installed package that the module imports, but hooktypes, with its distributions."""
    files = with_neighbours(module)
    own = {Path(file.relative_to(module.parent).parts[0]).stem for file in files}
    names = {name for file in files for name in _imported_by(file)}
    names -= {*own, *sys.stdlib_module_names, "hooktypes"}
    installed = packages_distributions() if names else {}
    return {name: sorted(set(installed[name])) for name in sorted(names) if name in installed}


def pinned_requirements(module: Path) -> tuple[list[str], list[str]]:
    """Requirements for what the module imports, and the names that came from a local path.

    Those have no requirement, because a package of the same name on an index may be a stranger's.
    """
    requirements, local = [], []
    for name in sorted({name for each in imported_distributions(module).values() for name in each}):
        origin = origin_of(name)
        if origin and origin.path:
            local.append(name)
        else:
            requirements.append(f"{name} @ {origin.url}" if origin else f"{name}=={version(name)}")
    return requirements, local


def _package(folder: Path) -> list[Path]:
    """A package comes with its data. A folder that only shares its name with an import does not."""
    files = files_in(folder) if folder.is_dir() else []
    return files if (folder / "__init__.py").exists() else [f for f in files if f.suffix == ".py"]


def _imported_by(file: Path) -> Iterator[str]:
    for node in syntax_nodes(file):
        if isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.partition(".")[0]
        elif isinstance(node, ast.Import | ast.ImportFrom):
            yield from (alias.name.partition(".")[0] for alias in node.names)
