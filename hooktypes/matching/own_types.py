"""Users' own types: the members of a union, and a matcher's binding to one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from types import UnionType
from typing import TYPE_CHECKING

from hooktypes.matching import nodes
from hooktypes.matching.alternatives import Binding
from hooktypes.matching.diagnose import describe, never_matches
from hooktypes.matching.errors import MatcherError, brief
from hooktypes.matching.narrow import lone_alternatives, narrow_branch
from hooktypes.matching.values import put
from hooktypes.schemas import hints
from hooktypes.schemas.from_python import InstanceTypes, lookup_in
from hooktypes.schemas.instances import attributes_of, instance_fields, plain
from hooktypes.schemas.schema import branches, is_unknown, through_lists
from hooktypes.schemas.validate import MISSING, SKIPPED, misfit

if TYPE_CHECKING:
    from hooktypes.matching.alternatives import Mismatch
    from hooktypes.schemas.hints import Hint, Scope
    from hooktypes.schemas.schema import Lookup, Schema

_KINDS = "a TypedDict, a dataclass, an attrs class or a pydantic model"


class OwnUnion:
    """A type as its `members`: each is the user's own class, with a schema for it."""

    def __init__(self, declared: Hint, written_in: Scope | None = None) -> None:
        converter = InstanceTypes()
        self.lookup = lookup_in(converter.definitions)
        self.members: list[tuple[Hint, Schema]] = []
        for hint, scope in _members(declared, written_in or hints.callers_scope(), ()):
            found = branches(converter.schema(hint, scope), self.lookup)
            _refuse_if_unreadable(hint, found)
            self.members += [(_with_arguments(hint, scope), schema) for schema in found]

    def kept(self, node: nodes.Object) -> list[tuple[Hint, Schema]]:
        return [
            pair for pair in self.members if narrow_branch(pair[1], node, self.lookup) is not None
        ]

    def refuse_if_dead(self, node: nodes.Object) -> None:
        """Raises MatcherError if no member can match, or none can match a part of an any-of."""
        for tree in (node, *lone_alternatives(node)):
            if not self.kept(tree):
                schemas = through_lists([schema for _, schema in self.members], self.lookup)
                objects = [schema for schema in schemas if schema.get("type") == "object"]
                if not objects:
                    cause = f"a matcher reads objects, and the type is {describe(schemas)}"
                    raise MatcherError("never-matches", cause, fix=f"bind it to {_KINDS}")
                raise never_matches(objects, tree, self.lookup, advice="")


def _members(
    written: Hint, scope: Scope, aliases: tuple[object, ...]
) -> Iterator[tuple[Hint, Scope]]:
    """Opens unions and aliases. `aliases` are those already open, which a cycle leads back to."""
    try:
        hint, scope = hints.unwrapped(written, scope)
    except (NameError, SyntaxError) as error:
        cause = f"cannot read the type {written!r}: {error}"
        raise MatcherError("bad-type", cause, fix="give the class itself") from None
    origin, arguments = hints.parts(hint)
    if origin is UnionType:
        for argument in arguments:
            yield from _members(argument, scope, aliases)
    elif not hints.is_alias(origin):
        yield hint, scope
    elif origin not in aliases:
        yield from _members(origin.__value__, scope.inside(origin, arguments), (*aliases, origin))


def _with_arguments(hint: Hint, scope: Scope) -> Hint:
    """`Ok[T]` as `Ok[int]`, where it is a member of a generic alias that was given `int`."""
    parameters = getattr(hint, "__parameters__", ()) if hints.parts(hint)[1] else ()
    if not parameters or not all(each in scope.variables for each in parameters):
        return hint
    return hint[tuple(_with_arguments(*hints.unwrapped(each, scope)) for each in parameters)]


def _refuse_if_unreadable(hint: Hint, schemas: list[Schema]) -> None:
    origin = hints.parts(hint)[0]
    is_anything = (
        origin is object or hints.form_name(origin) == "Any" or hasattr(origin, "__bound__")
    )
    if any(map(is_unknown, schemas)) and not is_anything:
        cause = f"a matcher cannot read the fields of {_name(hint)}"
        raise MatcherError("bad-type", cause, fix=f"use {_KINDS}, or a union of them")


def _name(hint: Hint) -> str:
    if hint is type(None):
        return "None"
    return hint.__name__ if isinstance(hint, type) else brief(hint)


class TypeBinding(Binding):
    """Refuses a tree that a type can never match, and takes only values of the members it keeps."""

    __slots__ = ("_kept", "_lookup", "_node")
    _node: nodes.Object
    _lookup: Lookup
    _kept: list[tuple[type | None, Schema]]

    def __init__(self, declared: Hint, node: nodes.Object) -> None:
        union = OwnUnion(declared)
        union.refuse_if_dead(node)
        put(self, "declared", declared)
        put(self, "name", " | ".join(dict.fromkeys(_name(hint) for hint, _ in union.members)))
        put(self, "_node", node)
        put(self, "_lookup", union.lookup)
        put(self, "_kept", [(_class_of(hint), schema) for hint, schema in union.kept(node)])

    def _key(self) -> tuple[object, ...]:
        return self.declared, self._node

    def __hash__(self) -> int:
        return hash(self._node)  # The type may hold metadata that has no hash.

    def to(self, node: nodes.Object) -> TypeBinding:
        return TypeBinding(self.declared, node)

    def mismatch(self, value: object) -> Mismatch | None:
        if any(cls is not None and isinstance(value, cls) for cls, _ in self._kept):
            return None
        # Nothing marks a dict as being a TypedDict, so its keys and values must show it.
        shapes = [schema for cls, schema in self._kept if cls is None]
        data = _as_json(value, 0)
        if not shapes or (data is SKIPPED and not any(map(is_unknown, shapes))):
            return (), self.name, type(value).__name__
        wrong = misfit({"anyOf": shapes}, data, self._lookup)
        if wrong is None:
            return None
        path, wanted, found = wrong
        return path, describe(wanted), "no such key" if found is MISSING else brief(found)


def _class_of(hint: Hint) -> type | None:
    """What `isinstance` can tell a member by, if anything."""
    origin = hints.parts(hint)[0]
    # pydantic makes a class for `Box[int]`, of which `Box(item=1)` is no instance.
    origin = getattr(origin, "__pydantic_generic_metadata__", {}).get("origin") or origin
    return origin if isinstance(origin, type) and attributes_of(origin) is not None else None


def _as_json(value: object, depth: int) -> object:
    """A copy to validate. An instance is trusted, as is whatever a matcher could not reach."""
    value = plain(value)
    if depth > nodes.MAX_DEPTH or instance_fields(value) is not None:
        return SKIPPED
    if isinstance(value, list | tuple):
        return [_as_json(item, depth + 1) for item in value]
    if isinstance(value, Mapping):
        return {key: _as_json(value[key], depth + 1) for key in value}
    return value
