"""Finds the part of hooktypes that can be imported beside the engine, which a mod carries."""

import re
from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import accumulate
from pathlib import Path

_PACKAGE = Path(__file__).parents[2]
# What the launcher starts, and what a hook may come to import without a new build.
_ENTRIES = (
    "hooktypes.hosts.mod.worker",
    "hooktypes.requirements.uv",
    "hooktypes",
    "hooktypes.generated",
    "hooktypes.ui",
)
# A module's name, with the names that are imported from it. Parsing every file would be slow.
_MENTION = re.compile(r"\b(hooktypes(?:\.\w+)*)(?: +import +(\([^)]*|.*))?")


def library_for(own_files: Iterable[Path]) -> dict[str, bytes]:
    """The library's files by their paths, for a mod that has these files of its own."""
    modules = {_name_of(file): file for file in _PACKAGE.rglob("*.py")}
    entries = [*_ENTRIES, *(name for name in modules if name.startswith("hooktypes.events."))]
    for file in own_files:
        if file.suffix == ".py":
            entries += _mentioned_in(file.read_bytes())
    names = [*entries, *(home for name in entries for home in _lazy_homes(name))]
    found: dict[Path, bytes] = {}
    while names:
        for name in _with_packages(names.pop()):
            if (source := modules.get(name)) and source not in found:
                found[source] = source.read_bytes()
                names += _mentioned_in(found[source])
    folders = {file.parent for file in found}
    found |= {data: data.read_bytes() for folder in folders for data in folder.glob("*.json")}
    return {file.relative_to(_PACKAGE.parent).as_posix(): found[file] for file in sorted(found)}


def _name_of(file: Path) -> str:
    parts = file.relative_to(_PACKAGE.parent).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


def _mentioned_in(source: bytes) -> Iterator[str]:
    for module, imported in _MENTION.findall(source.decode(errors="replace")):
        yield module
        yield from (f"{module}.{name}" for name in re.findall(r"\w+", imported))


def _lazy_homes(name: str) -> list[str]:
    """The modules that a package imports only when one of its names is used."""
    if name not in ("hooktypes", "hooktypes.hosts"):
        return []
    return [f"hooktypes.{home}" for home in vars(import_module(name))["_HOMES"].values()]


def _with_packages(name: str) -> Iterator[str]:
    """A module's name and those of the packages above it, whose code runs first."""
    return accumulate(name.split("."), "{}.{}".format)
