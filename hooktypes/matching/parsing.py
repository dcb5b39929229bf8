"""Reads what a user wrote into a tree of nodes, and refuses what the engine refuses."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from enum import Enum

from hooktypes.matching import nodes
from hooktypes.matching.errors import MatcherError
from hooktypes.matching.values import Unchecked, put

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hooktypes.matching.nodes import Node, Path

MAX_VALUES = 256


class PythonRegex(nodes.Regex):
    """The leaf for what `re.compile` gives."""

    __slots__ = ("pattern", "search")
    pattern: re.Pattern[str]

    def __init__(self, pattern: re.Pattern[str]) -> None:
        put(self, "pattern", pattern)
        put(self, "search", pattern.search)
        super().__init__(pattern.pattern, pattern.flags)

    def _key(self) -> tuple[object, ...]:
        return (self.pattern,)

    def written(self) -> object:
        return self.pattern

    def for_engine(self) -> Node | None:
        from hooktypes.matching.translate import covering_regexp

        return covering_regexp(self.pattern)


def parse(mapping: object) -> nodes.Object:
    """The tree of a matcher that is written as a mapping."""
    if not isinstance(mapping, Mapping):
        cause = f"a matcher is a mapping such as {{'tool': 'Bash'}}, not a {type(mapping).__name__}"
        raise MatcherError("not-an-object", cause)
    return _Parser().fields(mapping, ())


class _Parser:
    # The outermost mapping is the first value.
    count = 1

    def fields(self, mapping: Mapping[object, object], path: Path) -> nodes.Object:
        fields = {}
        for key in mapping:
            name = _key(key, path)
            fields[name] = self.value(mapping[key], (*path, name))
        return nodes.Object(fields)

    def value(self, value: object, path: Path) -> Node:
        if isinstance(value, Unchecked):
            return nodes.Exempt(self.value(value.value, path))
        self.count += 1
        if len(path) > nodes.MAX_DEPTH:
            cause = f"a matcher nests {nodes.MAX_DEPTH} levels at most, and cannot contain itself"
            raise MatcherError("too-deep", cause, path)
        if self.count > MAX_VALUES:
            cause = f"a matcher holds {MAX_VALUES} values at most"
            raise MatcherError("too-many-values", cause, path, fix="split it, or use a regex")
        if isinstance(value, Enum) and isinstance(value.value, str | int | float):
            value = value.value
        if isinstance(value, os.PathLike):
            value = os.fspath(value)
        if isinstance(value, str):
            return nodes.Text(str.__str__(value))
        if value is None or isinstance(value, bool):
            return nodes.Singleton(value)
        if isinstance(value, int | float):
            return nodes.Number(nodes.as_double(value))
        if isinstance(value, list | tuple):
            return nodes.AnyOf(self.value(item, (*path, at)) for at, item in enumerate(value))
        if isinstance(value, Mapping):
            return self.fields(value, path)
        return _leaf(value, path)


def _key(key: object, path: Path) -> str:
    if not isinstance(key, str):
        raise MatcherError("bad-value", f"the key {key!r} is not a string", path)
    if key == "__proto__":
        raise MatcherError("reserved-key", "the key '__proto__' is reserved", (*path, key))
    return str.__str__(key)


def _leaf(value: object, path: Path) -> nodes.Leaf:
    if isinstance(value, re.Pattern) and isinstance(value.pattern, str):
        value = PythonRegex(value)
    if not isinstance(value, nodes.Leaf):
        cause = f"a {type(value).__name__} cannot be matched"
        fix = "use a string, a number, a bool, None, a regex over text, a list or a mapping"
        if hasattr(value, "alternatives"):
            fix = "`|`, `&` and `~` take whole matchers; for a field, write [Runs(a), Runs(b)]"
        raise MatcherError("bad-value", cause, path, fix=fix)
    value.check(path)
    return value
