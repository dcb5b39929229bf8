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
# The parts of hooktypes that import other packages beside the engine, and those packages.
_NEEDS = {
    ("hooktypes.matching.regexp", "hooktypes.matching.mcp"): ("regress",),
    ("hooktypes.guards", "hooktypes.shell", "hooktypes.paths", "hooktypes.repository"): (
        *("tree-sitter", "tree-sitter-bash", "pathspec", "regress"),
    ),
}


def library_for(sources: Iterable[bytes]) -> dict[str, bytes]:
    """The library's files by their paths, for a mod that has this Python of its own."""
    modules = {_name_of(file): file for file in _PACKAGE.rglob("*.py")}
    entries = [*_ENTRIES, *(name for name in modules if name.startswith("hooktypes.events."))]
    entries += (name for source in sources for name in _mentioned_in(source))
    names = [*entries, *(f"hooktypes.{home}" for name in entries for home in _homes(name).values())]
    found: dict[Path, bytes] = {}
    while names:
        for name in _with_packages(names.pop()):
            if (source := modules.get(name)) and source not in found:
                found[source] = source.read_bytes()
                names += _mentioned_in(found[source])
    folders = {file.parent for file in found}
    found |= {data: data.read_bytes() for folder in folders for data in folder.glob("*.json")}
    return {file.relative_to(_PACKAGE.parent).as_posix(): found[file] for file in sorted(found)}


def packages_for(sources: list[bytes], has_libraries: bool) -> set[str] | None:
    """Which of hooktypes' own dependencies a mod with this Python needs. None stands for all.

    A library that it imports may use any public name.
    """
    mentioned = {name for source in sources for name in _mentioned_in(source)}
    if any(name.startswith(("hooktypes.settings", "hooktypes.hosts")) for name in mentioned):
        return None
    words = {word.decode() for source in sources for word in re.findall(rb"\w+", source)}
    homes = {
        f"hooktypes.{home}"
        for name, home in _homes("hooktypes").items()
        if has_libraries or name in words
    }
    used = homes | mentioned
    return {
        package
        for users, packages in _NEEDS.items()
        if any(name.startswith(users) for name in used)
        for package in packages
    }


def _name_of(file: Path) -> str:
    parts = file.relative_to(_PACKAGE.parent).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


def _mentioned_in(source: bytes) -> Iterator[str]:
    for module, imported in _MENTION.findall(source.decode(errors="replace")):
        yield module
        yield from (f"{module}.{name}" for name in re.findall(r"\w+", imported))


def _homes(package: str) -> dict[str, str]:
    """Each name that a package imports only when it is used, with the module that holds it."""
    is_lazy = package in ("hooktypes", "hooktypes.hosts")
    return dict(vars(import_module(package))["_HOMES"]) if is_lazy else {}


def _with_packages(name: str) -> Iterator[str]:
    """A module's name and those of the packages above it, whose code runs first."""
    return accumulate(name.split("."), "{}.{}".format)
