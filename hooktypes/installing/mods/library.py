"""Finds the part of hooktypes that a mod's code can reach, which the mod carries."""

import ast
import re
from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import accumulate
from pathlib import Path

from hooktypes.requirements.imports import syntax_nodes

_PACKAGE = Path(__file__).parents[2]
# What the launcher starts.
_ENTRIES = ("hooktypes.hosts.mod.worker", "hooktypes.requirements.uv")
# A module's name, with the names that are imported from it. Parsing every file would be slow.
_MENTION = re.compile(r"\b(hooktypes(?:\.\w+)*)(?: +import +(\([^)]*|.*))?")
# A module that works out the name of a neighbour may import any of them.
_IMPORTS_BY_NAME = re.compile(r'import_module\(f"\{__(?:name|package)__\}\.')
# Modules that only one public name leads to. An import of one inside a function is not followed.
_ONLY_FOR = {"Matcher": "hooktypes.matching.own_types", "Catalog": "hooktypes.catalog.declare"}
_NOT_FOLLOWED = re.compile(
    rf"^if TYPE_CHECKING:\n(?:(?: .*)?\n)*|^ +from (?:{'|'.join(_ONLY_FOR.values())}) .*",
    re.MULTILINE,
)
# The parts of hooktypes that import other packages beside the engine, and those packages.
_NEEDS = {
    ("hooktypes.matching.regexp", "hooktypes.matching.mcp"): ("regress",),
    ("hooktypes.guards", "hooktypes.shell", "hooktypes.paths", "hooktypes.repository"): (
        *("tree-sitter", "tree-sitter-bash", "regress"),
    ),
}
_NARROWED = """
# This copy holds only what its mod uses, and `import *` must not ask for the rest.
__all__ = {}
"""


def used_by(files: Iterable[Path], has_libraries: bool) -> set[str]:
    """The modules of hooktypes that this Python asks for. A library may ask for any public one."""
    imports, words = set[str](), set[str]()
    for node in (node for file in files for node in syntax_nodes(file)):
        match node:
            case ast.Import(names=names):
                imports.update(name for each in names for name in _with_packages(each.name))
            case ast.ImportFrom(module=module, names=names):
                imports.update(f"{module}.{each.name}" for each in names)
            case ast.Name(id=word) | ast.Attribute(attr=word):
                words.add(word)
    used = {name for name in imports if name.startswith("hooktypes.")}
    for package in ("hooktypes", "hooktypes.hosts"):
        # After `import *`, or an import of the package itself, any word may be one of its names.
        is_open = not imports.isdisjoint({package, f"{package}.*"})
        for name, home in _homes(package).items():
            if f"{package}.{name}" in imports or (is_open and name in words):
                used.add(home)
    words |= {name.rpartition(".")[2] for name in imports}
    used |= {module for name, module in _ONLY_FOR.items() if has_libraries or name in words}
    if has_libraries:
        used |= {*_homes("hooktypes").values(), "hooktypes.ui"}
    return used


def library_for(used: set[str]) -> dict[str, bytes]:
    """The library's files by their paths: those modules, the worker, and all that they import."""
    modules = {_name_of(file): file for file in _PACKAGE.rglob("*.py")}
    found: dict[str, str] = {}
    # The modules of event classes are tiny, and `_hooks.py` or an edit may ask for any of them.
    names = [*_ENTRIES, *used, *(name for name in modules if _holds_classes(modules[name]))]
    while names:
        for name in _with_packages(names.pop()):
            if name in modules and name not in found:
                found[name] = text = modules[name].read_text("utf-8")
                names += _mentioned_in(_NOT_FOLLOWED.sub("", text))
                if _IMPORTS_BY_NAME.search(text):
                    names += map(_name_of, modules[name].parent.glob("*.py"))
    public = [name for name, home in _homes("hooktypes").items() if home in found]
    found["hooktypes"] += _NARROWED.format(public)
    files = {modules[name]: text.encode() for name, text in found.items()}
    folders = {file.parent for file in files}
    files |= {data: data.read_bytes() for folder in folders for data in folder.glob("*.json")}
    return {file.relative_to(_PACKAGE.parent).as_posix(): files[file] for file in sorted(files)}


def packages_for(used: set[str]) -> set[str] | None:
    """Which of hooktypes' own dependencies those modules need. None stands for all."""
    if any(name.startswith(("hooktypes.settings", "hooktypes.hosts")) for name in used):
        return None
    return {
        package
        for users, packages in _NEEDS.items()
        if any(name.startswith(users) for name in used)
        for package in packages
    }


def _holds_classes(file: Path) -> bool:
    return file.parent.name == "events" and b"= exports(__name__" in file.read_bytes()


def _name_of(file: Path) -> str:
    parts = file.relative_to(_PACKAGE.parent).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


def _mentioned_in(text: str) -> Iterator[str]:
    for module, imported in _MENTION.findall(text):
        yield module
        yield from (f"{module}.{name}" for name in re.findall(r"\w+", imported))


def _homes(package: str) -> dict[str, str]:
    """Each name that a package imports only when it is used, with the module that holds it."""
    homes = vars(import_module(package))["_HOMES"]
    return {name: f"hooktypes.{home}" for name, home in homes.items()}


def _with_packages(name: str) -> Iterator[str]:
    """A module's name and those of the packages above it, whose code runs first."""
    return accumulate(name.split("."), "{}.{}".format)
