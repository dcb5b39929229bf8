"""Reads a parameter's annotation from the source.

Since Python 3.14, asking a function for its annotations evaluates them all, and raises NameError
for a name that is imported only for type checkers.
"""

from __future__ import annotations

import ast
import linecache
import typing
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from types import SimpleNamespace

from hooktypes.analysis.hooks.source import imported
from hooktypes.analysis.hooks.values import Frame


def names_api(parameter: ast.arg) -> bool:
    written = ast.unparse(parameter.annotation).strip("'\"") if parameter.annotation else ""
    return written in ("Api", "hooktypes.Api")


def annotation_of(parameter: ast.arg, frame: Frame) -> Iterator[object]:
    """The type, unless there is none or it names something that does not exist at run time."""
    if parameter.annotation is None:
        return
    scope = _imports_of_hooktypes("".join(linecache.getlines(frame.file))) | frame.globals
    scope |= {name: cell.value for name, cell in frame.cells.items()}
    holder = SimpleNamespace(__annotations__={"it": ast.unparse(parameter.annotation)})
    # An annotation may be any expression, and so may raise anything.
    with suppress(Exception):
        yield typing.get_type_hints(holder, scope)["it"]


@lru_cache(maxsize=64)
def _imports_of_hooktypes(source: str) -> dict[str, object]:
    """What a file imports from hooktypes anywhere, as under `if TYPE_CHECKING:`."""
    found = {}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("hooktypes."):
            module = imported(node.module or "", None)
            for alias in node.names:
                if hasattr(module, alias.name):
                    found[alias.asname or alias.name] = getattr(module, alias.name)
    return found
