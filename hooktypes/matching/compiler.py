"""Turns a matcher into one specialised function.

The generated code settles dicts, strings and booleans itself, and hands every other value to
`nodes.test`. Strings reach it as escaped literals, and all else as named constants.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from hooktypes.matching import nodes
from hooktypes.matching.values import JsonView

if TYPE_CHECKING:
    from hooktypes.matching.matcher import Alternative
    from hooktypes.matching.nodes import Node

_ABSENT = object()


def compile_alternatives(alternatives: tuple[Alternative, ...]) -> Callable[[object], bool]:
    functions = [_for_owner(owner, _Writer().function(node)) for owner, node in alternatives]
    if len(functions) == 1:
        return functions[0]
    return lambda value: any(function(value) for function in functions)


def is_other_event(owner: Any, value: object) -> bool:
    """Plain JSON does not say which event it is, so only event objects can be the wrong one."""
    return owner is not None and hasattr(type(value), "_pattern") and not isinstance(value, owner)


def _for_owner(owner: object, function: Callable[[object], bool]) -> Callable[[object], bool]:
    if owner is None:
        return function
    return lambda value: not is_other_event(owner, value) and function(value)


def _test(node: Node, value: object) -> bool:
    return value is not _ABSENT and nodes.test(node, value)


class _Writer:
    def __init__(self) -> None:
        self.scope: dict[str, Any] = {"test": _test, "ABSENT": _ABSENT, "JsonView": JsonView}

    def constant(self, value: object) -> str:
        if type(value) is str:
            return ascii(value)
        name = f"c{len(self.scope)}"
        self.scope[name] = value
        return name

    def function(self, root: Node) -> Callable[[object], bool]:
        body = [
            "if type(v0) is not dict:",
            f" if not isinstance(v0, JsonView): return test({self.constant(root)}, v0)",
            " v0 = v0._data",
            *self.fields(root, 0),
            "return True",
        ]
        exec("\n ".join(["def matches(v0, /):", *body]), self.scope)
        function: Callable[[object], bool] = self.scope["matches"]
        return function

    def fields(self, node: Node, depth: int) -> Iterator[str]:
        # Regexes last: the keys are all needed, so the cheap ones may as well fail first.
        for key, field in sorted(node[1], key=lambda item: item[1][0] == nodes.REGEX):
            # None does as well as ABSENT for a field that None cannot match.
            absent = ", ABSENT" if nodes.test(field, None) else ""
            yield f"v{depth + 1} = v{depth}.get({self.constant(key)}{absent})"
            yield from self.value(field, depth + 1)

    def value(self, node: Node, depth: int) -> Iterator[str]:
        kind, wanted = node
        name, tree = f"v{depth}", self.constant(node)
        is_text = f"type({name}) is str"
        fails = f"not test({tree}, {name})"
        options = nodes.leaves(node)
        if kind == nodes.TEXT:
            yield f"if {is_text}:"
            yield f" if {name} != {self.constant(wanted)}: return False"
            yield f"elif {fails}: return False"
        elif kind == nodes.SINGLETON:
            is_bool = f"type({name}) is bool"
            yield f"if {name} is not {wanted} and ({is_bool} or {fails}): return False"
        elif kind == nodes.NUMBER and abs(wanted) < nodes.EXACT_INTEGERS:
            yield f"if type({name}) is int:"
            yield f" if {name} != {self.constant(wanted)}: return False"
            yield f"elif {fails}: return False"
        elif kind == nodes.REGEX:
            yield f"if {is_text}:"
            yield f" if not {self.constant(wanted.search)}({name}): return False"
            yield f"elif {fails}: return False"
        elif kind == nodes.OBJECT and wanted:
            yield f"if type({name}) is dict:"
            yield from (f" {line}" for line in self.fields(node, depth))
            yield f"elif {fails}: return False"
        elif all(option[0] == nodes.TEXT for option in options):
            texts = self.constant(frozenset(text for _, text in options))
            yield f"if {is_text}:"
            yield f" if {name} not in {texts}: return False"
            yield f"elif {fails}: return False"
        else:
            yield f"if {fails}: return False"
