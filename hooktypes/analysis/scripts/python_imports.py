"""Joins a Python script and its own modules into one tree, which the reader then follows.

The top-level names of each module get its name as a prefix, as in `rules.is_bad`, and every use of
them is renamed to match. The module's statements go before those of the script.
"""

import ast
import os
import re
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field

from hooktypes.analysis.scripts.sources import Part, Sources

_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_Scope = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


@dataclass(eq=False)
class _Module:
    name: str
    folder: str
    # What each of its top-level names stands for: a name with its prefix, or a module.
    names: "dict[str, str | _Module]" = field(default_factory=dict)


def linked(sources: Sources) -> ast.Module:
    """Raises SyntaxError, with its line counted as `sources` counts."""
    linker, tree = _Linker(sources), _parsed(sources.parts[0])
    script = _Module("__main__", os.path.dirname(sources.script or ""))
    linker.link(tree, script, runs_now=True)
    return ast.Module(linker.statements, [])


def _parsed(part: Part) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse("\n" * part.offset + part.text)


def statements_in(node: ast.AST) -> Iterator[ast.AST]:
    """Like `ast.walk`, but it stays out of expressions, which are most of a tree."""
    yield node
    for name in ("body", "handlers", "orelse", "finalbody", "cases"):
        inner = getattr(node, name, ())
        for child in inner if isinstance(inner, list) else ():
            yield from statements_in(child)


class _Linker:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._modules: dict[str, _Module] = {}
        self._search_path = list(_search_path(sources))
        self.statements: list[ast.stmt] = []

    def link(self, tree: ast.Module, module: _Module, runs_now: bool) -> None:
        """A module that is imported on some branch only gives its definitions and constants."""
        at_top = [node for each in tree.body for node in (each, *_tried(each))]
        own = set()
        for node in statements_in(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                is_at_top = runs_now and node in at_top
                if bound := dict(self._bindings(node, module, is_at_top)):
                    module.names |= bound
                    own.add(node)
        _Renamer(module, own).visit(tree)
        self.statements += [each for each in tree.body if runs_now or _only_defines(each)]

    def _bindings(
        self, node: ast.Import | ast.ImportFrom, into: _Module, runs_now: bool
    ) -> Iterator[tuple[str, str | _Module]]:
        for alias in node.names:
            if isinstance(node, ast.Import):
                found = self._modules_along(alias.name, self._search_path, runs_now)
                if found:
                    top = alias.name.partition(".")[0]
                    yield (alias.asname, found[-1]) if alias.asname else (top, found[0])
                continue
            above = os.path.normpath(os.path.join(into.folder, *[".."] * (node.level - 1)))
            folders = [above] if node.level else self._search_path
            holder = self._modules_along(node.module or "", folders, runs_now)
            names = holder[-1].names if holder else {}
            dotted = ".".join(filter(None, (node.module, alias.name)))
            if alias.name == "*":
                yield from list(names.items())
            elif alias.name in names:
                yield alias.asname or alias.name, names[alias.name]
            elif inner := self._modules_along(dotted, folders, runs_now):
                yield alias.asname or alias.name, inner[-1]

    def _modules_along(self, dotted: str, folders: list[str], runs_now: bool) -> list[_Module]:
        """The modules `a`, `a.b` and `a.b.c`, or nothing unless all are the script's own."""
        found: list[_Module] = []
        if folders is self._search_path and dotted.partition(".")[0] in sys.stdlib_module_names:
            return []
        for name in filter(None, dotted.split(".")):
            paths = (os.path.join(folder, name) for folder in folders)
            module = next(filter(None, (self._module(path, runs_now) for path in paths)), None)
            if module is None:
                return []
            if found:
                found[-1].names.setdefault(name, module)
            found.append(module)
            folders = [module.folder]
        return found

    def _module(self, path: str, runs_now: bool) -> _Module | None:
        if path in self._modules:
            return self._modules[path]
        load = self._sources.load
        part = load(os.path.join(path, "__init__.py")) or load(f"{path}.py")
        if part is None:
            return _Module("", path) if os.path.isdir(path) else None
        tree, name = _parsed(part), f"{os.path.basename(path)}{len(self._modules)}"
        module = self._modules[path] = _Module(name, os.path.dirname(part.path or ""))
        module.names = {each: f"{name}.{each}" for each in _bound_in(tree)}
        self.link(tree, module, runs_now)
        return module


def _search_path(sources: Sources) -> Iterator[str]:
    """The script's folder, and those near it that it may have added to `sys.path`."""
    if sources.script is None:
        return
    yield (folder := os.path.dirname(sources.script))
    text = sources.parts[0].text
    if "sys.path" in text:
        lines = re.findall(r".*(?:sys\.path|__file__).*", text)
        named = [os.path.join("", *re.findall(r"""["'](\w[\w/-]*)["']""", each)) for each in lines]
        for up in (".", "..", "../.."):
            for inner in dict.fromkeys([*named, ""]):
                yield os.path.normpath(os.path.join(folder, up, inner))


def _tried(node: ast.stmt) -> list[ast.stmt]:
    return node.body if isinstance(node, ast.Try) else []


def _only_defines(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign | ast.AnnAssign):
        return not any(isinstance(each, ast.Call) for each in ast.walk(node))
    return isinstance(node, _Definition | ast.Import | ast.ImportFrom)


def _bound_in(scope: ast.AST) -> Iterator[str]:
    """The names that a module or a function binds itself, other than by an import or `:=`."""
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, _Definition):
            yield node.name
        elif isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.Tuple | ast.List) or not isinstance(node, ast.expr):
            yield from _bound_in(node)


class _Renamer(ast.NodeTransformer):
    def __init__(self, module: _Module, own_imports: set[ast.Import | ast.ImportFrom]) -> None:
        self._module, self._own_imports = module, own_imports
        self._names = module.names

    def visit(self, node: ast.AST) -> ast.AST:
        node, outer = self._renamed(node), self._names
        if isinstance(node, ast.Name | ast.Constant):
            return node
        if isinstance(node, _Scope):
            shared = {n for g in statements_in(node) if isinstance(g, ast.Global) for n in g.names}
            local = set(_bound_in(node)) - shared
            self._names = {name: each for name, each in outer.items() if name not in local}
        self.generic_visit(node)
        self._names = outer
        return node

    def _renamed(self, node: ast.AST) -> ast.AST:
        match node:
            case ast.Name(id="__name__"):
                return ast.copy_location(ast.Constant(self._module.name), node)
            case ast.Name() | ast.Attribute() if isinstance(name := self._meaning(node), str):
                return ast.copy_location(ast.Name(name, node.ctx), node)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                if isinstance(name := self._names.get(node.name), str):
                    node.name = name
            case ast.Global():
                node.names = [str(self._names.get(each, each)) for each in node.names]
            case ast.Try() if self._own_imports.intersection(node.body):
                # The import works, so the stand-ins for when it does not are never defined.
                node.handlers = [h for h in node.handlers if not _defines_stand_ins(h)]
        return node

    def _meaning(self, node: ast.expr) -> str | _Module | None:
        if isinstance(node, ast.Attribute):
            holder = self._meaning(node.value)
            return holder.names.get(node.attr) if isinstance(holder, _Module) else None
        return self._names.get(node.id) if isinstance(node, ast.Name) else None


def _defines_stand_ins(handler: ast.ExceptHandler) -> bool:
    return any(isinstance(each, _Definition | ast.Assign) for each in handler.body)
