"""How a project's stub names the users' own types."""

import sys
import typing
from pathlib import Path
from types import UnionType

from hooktypes.stubgen.text import either, literal


class NotImportable(Exception):
    """A stub has no way to name the type."""


class UsersTypes:
    """Spells types for a stub in `folder`. `imports` then has the modules it needs, by alias."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.imports: dict[str, str] = {}

    def spelt(self, annotation: object) -> str:
        origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
        if origin in (typing.Union, UnionType):
            return either(map(self.spelt, arguments))
        if origin is typing.Annotated:
            return self.spelt(arguments[0])
        if origin is typing.Literal and all(type(each) in (str, int, bool) for each in arguments):
            return literal(arguments)
        if origin is not None and arguments:
            return f"{self.spelt(origin)}[{', '.join(map(self.spelt, arguments))}]"
        if annotation in (None, type(None), ...):
            return "..." if annotation is ... else "None"
        name = str(getattr(annotation, "__qualname__", getattr(annotation, "__name__", "")))
        if isinstance(annotation, typing.TypeVar) or not _is_dotted_name(name):
            raise NotImportable
        return f"{self._alias(annotation.__module__)}.{name}"

    def _alias(self, module: str) -> str:
        # A hooks module is loaded under a made-up name, and a checker knows it by its file's.
        file = Path(getattr(sys.modules.get(module), "__file__", None) or "/")
        name = file.stem if file.parent == self._folder else module
        if name.startswith("_hooks_") or not _is_dotted_name(name):
            raise NotImportable
        alias = "_of_" + name.replace(".", "_")
        self.imports[alias] = name
        return alias


def _is_dotted_name(text: str) -> bool:
    return all(map(str.isidentifier, text.split(".")))
