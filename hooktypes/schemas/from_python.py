"""JSON Schema for Python types."""

from __future__ import annotations

from collections import abc
from enum import Enum, Flag
from types import UnionType

from hooktypes.schemas import hints
from hooktypes.schemas.instances import LISTS, attributes_of, reads_as_text
from hooktypes.schemas.schema import DEFS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from hooktypes.schemas.hints import Hint, Scope
    from hooktypes.schemas.schema import Lookup, Schema

_SCALARS = {bool: "boolean", str: "string", int: "integer", float: "number", type(None): "null"}
_ABSTRACT_LISTS = (abc.Sequence, abc.MutableSequence, abc.Set, abc.MutableSet)
_STANDARD = ("builtins", "collections", "collections.abc")
# A generic class may hold itself with ever larger arguments, so it is followed only this far.
_MAX_GENERIC_DEPTH = 10


def schema_for(
    annotation: Hint,
    scope: Mapping[str, object] | None = None,
    on_unknown: Callable[[str], None] | None = None,
) -> Schema:
    """A type that JSON cannot hold is a TypeError, unless `on_unknown` takes note of it."""
    converter = JsonTypes(on_unknown)
    schema = converter.schema(annotation, hints.Scope(dict(scope or {})))
    return {**schema, "$defs": converter.definitions} if converter.definitions else schema


def lookup_in(definitions: Mapping[str, Schema]) -> Lookup:
    """Resolves the references of a schema that was made here."""
    return lambda ref: definitions[ref.removeprefix(DEFS)]


class JsonTypes:
    """Converts the types that JSON can hold. Classes and aliases go into `definitions`."""

    def __init__(self, on_unknown: Callable[[str], None] | None = None) -> None:
        self.definitions: dict[str, Schema] = {}
        self._on_unknown = on_unknown
        self._names: dict[object, str] = {}
        # Definitions wait here, nearest first, so that a long chain of classes needs no deep stack.
        self._waiting: list[tuple[str, Hint, Scope, int]] = []
        self._depth = 0
        self._open_references: list[Hint] = []

    def schema(self, annotation: Hint, scope: Scope) -> Schema:
        """The schema of one annotation, once every definition that it needs is made."""
        self._depth = 0
        schema = self.convert(annotation, scope)
        while self._waiting:
            name, definition, inside, self._depth = self._waiting.pop(0)
            self.definitions[name] = self.define(definition, inside)
        return schema

    def convert(self, written: Hint, scope: Scope) -> Schema:
        if not hints.is_reference(written):
            return self._convert(*self.unwrapped(written, scope))
        # An alias that holds its own name in quotes is opened once.
        if written in self._open_references:
            return {}
        self._open_references.append(written)
        schema = self._convert(*self.unwrapped(written, scope))
        self._open_references.pop()
        return schema

    def unwrapped(self, hint: Hint, scope: Scope) -> tuple[Hint, Scope]:
        return hints.unwrapped(hint, scope)

    def _convert(self, hint: Hint, scope: Scope) -> Schema:
        origin, arguments = hints.parts(hint)
        form = hints.form_name(origin)
        if isinstance(origin, type) and origin in _SCALARS:
            return {"type": _SCALARS[origin]}
        if origin is object or form == "Any":
            return {}
        if origin is UnionType:
            return {"anyOf": [self.convert(argument, scope) for argument in arguments]}
        if form == "Literal" and all(type(value) in _SCALARS for value in arguments):
            return _one_of(list(arguments))
        if origin in (list, abc.Sequence):
            return {"type": "array", "items": self.convert((*arguments, object)[0], scope)}
        if origin in (dict, abc.Mapping) and (not arguments or arguments[0] is str):
            return self.mapping(arguments, scope)
        if hints.is_typed_dict(origin) or hints.is_alias(origin):
            return self.reference(origin, arguments, scope)
        return self.other(hint, scope)

    def other(self, hint: Hint, scope: Scope) -> Schema:
        """The schema of a type that JSON cannot hold."""
        message = f"{hint!r} is not a JSON type; use scalars, Literal, list, dict or a TypedDict"
        if self._on_unknown is None:
            raise TypeError(message)
        self._on_unknown(message)
        return {}

    def mapping(self, arguments: tuple[Hint, ...], scope: Scope) -> Schema:
        values = arguments[1] if len(arguments) == 2 else object
        return {"type": "object", "additionalProperties": self.convert(values, scope)}

    def reference(self, definition: Hint, arguments: tuple[Hint, ...], scope: Scope) -> Schema:
        if arguments and self._depth > _MAX_GENERIC_DEPTH:
            return {}
        key = definition, repr([self.convert(argument, scope) for argument in arguments])
        if key not in self._names:
            name = definition.__name__
            name = self._names[key] = name + str(len(self._names)) * (name in self._names.values())
            inside = scope.inside(definition, arguments)
            self._waiting.append((name, definition, inside, self._depth + 1))
        return {"$ref": DEFS + self._names[key]}

    def define(self, definition: Hint, scope: Scope) -> Schema:
        if hints.is_alias(definition):
            return self.convert(definition.__value__, scope)
        fields = hints.field_hints(definition, scope)
        declared = definition.__required_keys__ | definition.__optional_keys__
        keys = [key for key in fields if key in declared]
        return {
            "type": "object",
            "properties": {key: self.convert(*fields[key]) for key in keys},
            "required": [key for key in keys if self.is_required(definition, key, *fields[key])],
        }

    def is_required(self, typed_dict: Hint, key: str, hint: Hint, scope: Scope) -> bool:
        # Under postponed annotations the class itself cannot see Required and NotRequired.
        layers = (layer for layer, _ in hints.layers(hint, scope) if not hints.is_reference(layer))
        marks = {hints.form_name(hints.parts(layer)[0]) for layer in layers}
        return "Required" in marks or (
            key in typed_dict.__required_keys__ and "NotRequired" not in marks
        )


class InstanceTypes(JsonTypes):
    """Converts any type, as `instances` reads its values. What it cannot read may be anything."""

    def unwrapped(self, hint: Hint, scope: Scope) -> tuple[Hint, Scope]:
        try:
            return hints.unwrapped(hint, scope)
        except (NameError, AttributeError, TypeError, SyntaxError):
            return object, scope  # Such as a name that is imported only for type checking.

    def is_required(self, typed_dict: Hint, key: str, hint: Hint, scope: Scope) -> bool:
        is_readable = self.unwrapped(hint, scope)[0] is not object
        return is_readable and super().is_required(typed_dict, key, hint, scope)

    def other(self, hint: Hint, scope: Scope) -> Schema:
        origin, arguments = hints.parts(hint)
        if hints.form_name(origin) == "Literal":
            return _one_of([each.value if isinstance(each, Enum) else each for each in arguments])
        if not isinstance(origin, type):
            return {}
        cls: type = origin
        if issubclass(origin, Enum):
            is_listed = not issubclass(origin, Flag) and len(origin) > 0
            return _one_of([member.value for member in origin]) if is_listed else {}
        if reads_as_text(cls):
            return {"type": "string"}
        if issubclass(origin, LISTS) or origin in _ABSTRACT_LISTS:
            is_standard = origin.__module__ in _STANDARD
            held = [self.convert(each, scope) for each in arguments if is_standard and each != ...]
            return {"type": "array", "items": {"anyOf": held} if held else {}}
        if issubclass(origin, abc.Mapping):
            return self.mapping(arguments if origin.__module__ in _STANDARD else (), scope)
        if attributes_of(cls) is not None:
            return self.reference(origin, arguments, scope)
        kinds = (kind for scalar, kind in _SCALARS.items() if issubclass(origin, scalar))
        return {"type": kind} if (kind := next(kinds, None)) else {}

    def define(self, definition: Hint, scope: Scope) -> Schema:
        if not isinstance(definition, type) or hints.is_typed_dict(definition):
            return super().define(definition, scope)
        attributes, fields = attributes_of(definition) or {}, hints.field_hints(definition, scope)
        properties = {
            key: self.convert(*fields[name]) if name in fields else {}
            for key, name in attributes.items()
        }
        required = [key for key, name in attributes.items() if key == name]
        schema: Schema = {"type": "object", "properties": properties, "required": required}
        if getattr(definition, "model_config", {}).get("extra") == "allow":
            schema["additionalProperties"] = True
        return schema


def _one_of(values: list[object]) -> Schema:
    if not all(type(value) in _SCALARS for value in values):
        return {}
    return {"enum": values} if len(values) > 1 else {"const": values[0]}
