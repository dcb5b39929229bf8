"""A matcher as a tree: how it is read, what is refused, and what it matches."""

from __future__ import annotations

from _collections_abc import Mapping

from hooktypes.matching.errors import MatcherError
from hooktypes.matching.values import JsonView, Unchecked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # (kind, payload). Plain tuples, so that a tree is hashable and `1` differs from `True`.
    Node = tuple[str, Any]
    Path = tuple[str | int, ...]

TEXT, NUMBER, SINGLETON, REGEX = "text", "number", "singleton", "regex"
ANY_OF, OBJECT, UNCHECKED = "any-of", "object", "unchecked"

MAX_DEPTH = 8
MAX_VALUES = 256
EXACT_INTEGERS = 2**53


def parse(mapping: object) -> Node:
    if not isinstance(mapping, Mapping):
        kind = type(mapping).__name__
        message = f"a matcher is a mapping such as {{'tool': 'Bash'}}, not a {kind}"
        raise MatcherError("not-an-object", message)
    return _parse(mapping, (), [])


def _parse(value: object, path: Path, seen: list[object]) -> Node:
    if isinstance(value, Unchecked):
        return UNCHECKED, _parse(value.value, path, seen)
    seen.append(value)
    if len(path) > MAX_DEPTH:
        message = f"a matcher nests {MAX_DEPTH} levels at most, and cannot contain itself"
        raise MatcherError("too-deep", message, path)
    if len(seen) > MAX_VALUES:
        message = f"a matcher holds {MAX_VALUES} values at most; split it, or use a regex"
        raise MatcherError("too-many-values", message, path)
    if isinstance(value, str):
        return TEXT, str.__str__(value)
    if value is None or isinstance(value, bool):
        return SINGLETON, value
    if isinstance(value, int | float):
        return NUMBER, _double(value)
    if isinstance(value, list | tuple):
        return ANY_OF, tuple(_parse(one, (*path, i), seen) for i, one in enumerate(value))
    if isinstance(value, Mapping):
        return OBJECT, tuple(
            (_key(key, path), _parse(value[key], (*path, key), seen)) for key in value
        )
    return REGEX, _regex(value, path)


def _key(key: object, path: Path) -> str:
    if not isinstance(key, str):
        raise MatcherError("bad-value", f"the key {key!r} is not a string", path)
    if key == "__proto__":
        raise MatcherError("reserved-key", "the key '__proto__' is reserved", (*path, key))
    return str.__str__(key)


def _regex(value: object, path: Path) -> object:
    import re

    if isinstance(value, re.Pattern) and isinstance(value.pattern, str):
        source = value.pattern
    else:
        from hooktypes.matching.regexp import RegExp

        if not isinstance(value, RegExp):
            message = (
                f"a {type(value).__name__} cannot be matched; use a string, a number, a bool, "
                "None, a regex over text, a list or a mapping"
            )
            raise MatcherError("bad-value", message, path)
        if "g" in value.flags or "y" in value.flags:
            message = "the flags g and y make a regex remember its place; leave them out"
            raise MatcherError("stateful-flag", message, path)
        source = value.source
    # The engine reads this off the plain text, escapes and all.
    if any(f"{inner}){outer}" in source for inner in "+*?}" for outer in "+*{"):
        message = f"/{source}/ repeats a group that ends in a repeat; drop one of the quantifiers"
        raise MatcherError("nested-quantifier", message, path)
    return value


def _double(number: float) -> float:
    """JavaScript has no integers, so two large ones may be one number."""
    if -EXACT_INTEGERS <= number <= EXACT_INTEGERS:
        return number
    from hooktypes.matching.jstext import as_double

    return as_double(number)


def test(node: Node, value: Any) -> bool:
    kind, wanted = node
    if isinstance(value, list | tuple):
        return any(test(node, element) for element in elements(value))
    if kind == TEXT:
        return isinstance(value, str) and value == wanted
    if kind == OBJECT:
        if isinstance(value, JsonView):
            value = value._data
        elif type(value) is not dict and not isinstance(value, Mapping):
            return False
        for key, field in wanted:  # noqa: SIM110  A generator costs more than most tests.
            if key not in value or not test(field, value[key]):
                return False
        return True
    if kind == REGEX:
        if not isinstance(value, str):
            from hooktypes.matching.jstext import js_text

            value = js_text(value)
        return bool(wanted.search(value))
    if kind == ANY_OF:
        return any(test(one, value) for one in wanted)
    if kind == NUMBER:
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        return is_number and _double(value) == wanted
    return value is wanted if kind == SINGLETON else test(wanted, value)


def elements(nested: list[Any] | tuple[Any, ...]) -> list[Any]:
    """What nested lists hold, found without recursion, so any depth or cycle is safe."""
    found, lists, seen = [], [nested], {id(nested)}
    for items in lists:
        for item in items:
            if not isinstance(item, list | tuple):
                found.append(item)
            elif id(item) not in seen:
                seen.add(id(item))
                lists.append(item)
    return found


def unparse(node: Node) -> Any:
    """The node as a user writes it."""
    kind, payload = node
    if kind == OBJECT:
        return {key: unparse(field) for key, field in payload}
    if kind == ANY_OF:
        return [unparse(one) for one in payload]
    return Unchecked(unparse(payload)) if kind == UNCHECKED else payload


def leaves(node: Node) -> list[Node]:
    """The alternatives of a node, with any-ofs and `Unchecked` opened."""
    kind, payload = node
    if kind == ANY_OF:
        return [leaf for one in payload for leaf in leaves(one)]
    return leaves(payload) if kind == UNCHECKED else [node]


def pinned_texts(node: Node, key: str) -> list[str] | None:
    """The strings that an object node allows for `key`; None if it allows anything else."""
    field = dict(node[1]).get(key)
    if field is None:
        return None
    options = leaves(field)
    return [text for _, text in options] if all(kind == TEXT for kind, _ in options) else None
