"""JSON Schema for the Python types that JSON can hold."""

from __future__ import annotations

import collections.abc
import types
import typing
from typing import TYPE_CHECKING, Any

from hooktypes.narrowing.schema import DEFS

if TYPE_CHECKING:
    from hooktypes.narrowing.schema import Schema

_SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean", type(None): "null"}
_LISTS = (list, collections.abc.Sequence)
_MAPS = (dict, collections.abc.Mapping)


def schema_for(
    annotation: Any,
    scope: dict[str, Any] | None = None,
    on_unknown: typing.Callable[[str], None] | None = None,
) -> Schema:
    """A type that JSON cannot hold is a TypeError, unless `on_unknown` takes note of it."""
    names: dict[object, str] = {}
    defs: dict[str, Schema] = {}

    def convert(hint: Any) -> Schema:
        origin, args = typing.get_origin(hint) or hint, typing.get_args(hint)
        if isinstance(hint, str | typing.ForwardRef):
            holder = types.SimpleNamespace(__annotations__={"it": hint})
            return convert(typing.get_type_hints(holder, scope or {})["it"])
        if hint is None or hint in _SCALARS:
            return {"type": _SCALARS[hint or type(None)]}
        if hint in (object, Any):
            return {}
        if origin in (typing.Annotated, typing.Required, typing.NotRequired) or _is_read_only(
            origin
        ):
            return convert(args[0])
        if origin in (typing.Union, types.UnionType):
            return {"anyOf": [convert(arg) for arg in args]}
        if origin is typing.Literal and all(type(arg) in _SCALARS for arg in args):
            return {"enum": list(args)} if len(args) > 1 else {"const": args[0]}
        if origin in _LISTS:
            return {"type": "array", "items": convert(args[0]) if args else {}}
        if origin in _MAPS and (not args or args[0] is str):
            return {"type": "object", "additionalProperties": convert(args[1]) if args else {}}
        if hasattr(hint, "__supertype__"):
            return convert(hint.__supertype__)
        if hasattr(hint, "__required_keys__") or hasattr(hint, "__value__"):
            return named(hint)
        message = f"{hint!r} is not a JSON type; use scalars, Literal, list, dict or a TypedDict"
        if on_unknown is None:
            raise TypeError(message)
        on_unknown(message)
        return {}

    def named(hint: Any) -> Schema:
        if hint not in names:
            name = hint.__name__
            names[hint] = name = f"{name}{len(names)}" if name in names.values() else name
            defs[name] = convert(hint.__value__) if hasattr(hint, "__value__") else fields(hint)
        return {"$ref": DEFS + names[hint]}

    def fields(typed_dict: Any) -> Schema:
        own = {typed_dict.__name__: typed_dict}
        hints = typing.get_type_hints(typed_dict, localns=own, include_extras=True)
        # Under postponed annotations the class itself cannot see Required and NotRequired.
        marks = {key: typing.get_origin(hint) for key, hint in hints.items()}
        required = [
            key
            for key, mark in marks.items()
            if mark is typing.Required
            or (key in typed_dict.__required_keys__ and mark is not typing.NotRequired)
        ]
        properties = {key: convert(hint) for key, hint in hints.items()}
        return {"type": "object", "properties": properties, "required": required}

    schema = convert(annotation)
    return {**schema, "$defs": defs} if defs else schema


def _is_read_only(origin: object) -> bool:
    return getattr(origin, "_name", None) == "ReadOnly"
