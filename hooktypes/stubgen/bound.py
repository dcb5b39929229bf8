"""A project's `Matcher`, whose `matches` narrows to the members that each matcher keeps."""

from __future__ import annotations

import sys
import typing
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType, UnionType

from hooktypes.events.unions import KeptMembers
from hooktypes.matching.matcher import Matcher
from hooktypes.stubgen.dicts import Dicts
from hooktypes.stubgen.exact import breadth, mapping_type
from hooktypes.stubgen.text import block, docstring, either, function, overloads

_DOC = docstring(
    "`hooktypes.Matcher`, with exact types for the matchers that `hooktypes stubs` has seen.",
    "`Matcher({...}, of=Cat | Dog).matches(value)` narrows `value` to the members that it keeps.",
)


class _NotImportable(Exception):
    """A stub has no way to name the type."""


def bound_matchers(modules: Iterable[ModuleType]) -> list[Matcher]:
    """The matchers at the top level of these modules that are bound to a type."""
    values = [value for module in modules for value in vars(module).values()]
    matchers = [value for value in values if isinstance(value, Matcher)]
    return [each for each in matchers if [bool(one.binding) for one in each.alternatives] == [True]]


class BoundMatchers:
    """Writes the class. `imports` then has the users' modules that it needs, by alias."""

    def __init__(self, dicts: Dicts, folder: Path) -> None:
        self._dicts, self._folder = dicts, folder
        self.imports: dict[str, str] = {}

    def source(self, matchers: list[Matcher]) -> str:
        ranked = sorted(filter(None, map(self._overload, matchers)))
        general = ["self", "mapping: _b.Fields", "*", "of: TypeForm[_M_co] = ..."]
        signatures = [*(text for _, _, text in ranked), function("__init__", general, "None")]
        return block("class Matcher(_x.Matcher[_M_co])", [_DOC, *overloads(signatures)])

    def _overload(self, matcher: Matcher) -> tuple[int, int, str] | None:
        """One constructor, after two numbers that sort it before those that would hide it."""
        node, binding = matcher.alternatives[0].node, matcher.alternatives[0].binding
        assert binding is not None
        try:
            declared = self._spelt(binding.declared)
            kept = either(map(self._spelt, KeptMembers(binding.declared, matcher)))
        except _NotImportable:
            return None
        mapping = f"mapping: {mapping_type(self._dicts, node)}"
        parameters = [f"self: Matcher[{kept}]", mapping, "*", f"of: TypeForm[{declared}]"]
        return breadth(node), declared.count("|"), function("__init__", parameters, "None")

    def _spelt(self, annotation: object) -> str:
        origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
        if origin in (typing.Union, UnionType):
            return either(map(self._spelt, arguments))
        if origin is typing.Annotated:
            return self._spelt(arguments[0])
        if origin is not None:
            return f"{self._spelt(origin)}[{', '.join(map(self._spelt, arguments))}]"
        if annotation is type(None):
            return "None"
        name = str(getattr(annotation, "__qualname__", getattr(annotation, "__name__", "")))
        if not all(map(str.isidentifier, name.split("."))):
            raise _NotImportable
        return f"{self._alias(annotation.__module__)}.{name}"

    def _alias(self, module: str) -> str:
        # A hooks module is loaded under a made-up name, and a checker knows it by its file's.
        file = Path(getattr(sys.modules.get(module), "__file__", None) or "/")
        name = file.stem if file.parent == self._folder else module
        if name.startswith("_hooks_") or not all(map(str.isidentifier, name.split("."))):
            raise _NotImportable
        alias = "_of_" + name.replace(".", "_")
        self.imports[alias] = name
        return alias
