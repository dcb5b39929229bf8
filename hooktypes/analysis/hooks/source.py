"""Finds the source of a function, and the modules that it imports as it runs."""

from __future__ import annotations

import ast
import importlib
import importlib.util
import linecache
import sys
import sysconfig
from contextlib import suppress
from functools import lru_cache
from types import FunctionType, ModuleType
from typing import Literal

from hooktypes.analysis.hooks.values import Definition, Known, known

_INSTALLED = tuple(sysconfig.get_path(key) for key in ("purelib", "platlib"))
_STANDARD = sysconfig.get_path("stdlib")


def author_of(file: str, module: str) -> Literal["user", "library", "python"]:
    """Whose code a file is. hooktypes counts as a library wherever it is installed."""
    if module.partition(".")[0] == "hooktypes" or file.startswith(_INSTALLED):
        return "library"
    return "python" if file.startswith((_STANDARD, "<frozen ")) else "user"


def package_of(function: FunctionType) -> str:
    return str(function.__globals__.get("__name__")).partition(".")[0]


class Sources:
    """Parses each file once."""

    def __init__(self) -> None:
        self._files: dict[str, dict[int, list[Definition]]] = {}

    def definition(self, function: FunctionType) -> Definition | None:
        """None for a function with no source, such as one that `exec` made."""
        code = function.__code__
        if code.co_filename not in self._files:
            linecache.checkcache(code.co_filename)
            lines = linecache.getlines(code.co_filename, function.__globals__)
            self._files[code.co_filename] = _definitions("".join(lines))
        starts = [(line, at) for line, _, at, end in code.co_positions() if line and at and end]

        def holds_the_code(node: Definition) -> bool:
            end = (node.end_lineno or 0, node.end_col_offset or 0)
            return all((node.lineno, node.col_offset) < start <= end for start in starts)

        on_line = self._files[code.co_filename].get(code.co_firstlineno, [])
        found = [node for node in on_line if getattr(node, "name", "<lambda>") == code.co_name]
        # Several lambdas may share a line. The innermost comes last.
        return next(filter(holds_the_code, reversed(found)), found[0] if found else None)


@lru_cache(maxsize=64)
def _definitions(source: str) -> dict[int, list[Definition]]:
    by_line: dict[int, list[Definition]] = {}
    with suppress(SyntaxError, ValueError, RecursionError):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, Definition):
                first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
                by_line.setdefault(first, []).append(node)
    return by_line


def parameters(node: Definition) -> list[ast.arg]:
    """Those that can be given by position."""
    return [*node.args.posonlyargs, *node.args.args]


@lru_cache(maxsize=4096)
def local_names(node: Definition) -> frozenset[str]:
    """The names that belong to a function, and not to a scope around it."""
    names, outer = set(), set()
    pending: list[ast.AST] = list(ast.iter_child_nodes(node))
    while pending:
        match child := pending.pop():
            case ast.Global(declared) | ast.Nonlocal(declared):
                outer.update(declared)
            case ast.Name(name, ast.Store()) | ast.arg(name):
                names.add(name)
            case ast.alias(name, alias):
                names.add(alias or name.partition(".")[0])
            case ast.MatchMapping(rest=str(name)):
                names.add(name)
            case _ if isinstance(bound := getattr(child, "name", None), str):
                names.add(bound)
        if not isinstance(child, Definition | ast.ClassDef):
            pending += ast.iter_child_nodes(child)
    return frozenset(names - outer)


def cells_of(function: FunctionType) -> dict[str, Known]:
    cells = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        # A cell that is not assigned yet raises.
        with suppress(ValueError):
            cells[name] = known(cell.cell_contents)
    return cells


def imported(name: str, package: object) -> ModuleType | None:
    """A module that a function imports. Only the user's own and hooktypes' are loaded for this."""
    try:
        name = importlib.util.resolve_name(name, package if isinstance(package, str) else None)
        if name in sys.modules:
            return sys.modules[name]
        top = name.partition(".")[0]
        if top in sys.modules:
            file = next(iter(getattr(sys.modules[top], "__path__", ())), _STANDARD)
        elif spec := importlib.util.find_spec(top):
            file = spec.origin or next(iter(spec.submodule_search_locations or ()), _STANDARD)
        else:
            return None
        if top == "hooktypes" or author_of(file, top) == "user":
            return importlib.import_module(name)
    except (Exception, SystemExit):
        # The hook will fail on this import too, and report it with its own line.
        return None
    return None
