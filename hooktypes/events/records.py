"""Frozen objects that know their schema, and the classes made for them on first use."""

from __future__ import annotations

from hooktypes.events.frozen import Frozen, freeze, view_of
from hooktypes.events.layout import Layout
from hooktypes.events.layout import merged_fields as merged_fields  # SHIM
from hooktypes.matching.values import put
from hooktypes.schemas.schema import branches, field, items
from hooktypes.schemas.validate import likeness, member_misfit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any, ClassVar, Self, TypeVar

    from hooktypes.catalog import Catalog
    from hooktypes.events.frozen import JsonObject
    from hooktypes.schemas.schema import Schema

    R = TypeVar("R", bound="Record")

NO_FIELDS: Mapping[str, object] = {}


class Record(Frozen):
    """An object with declared fields. An optional field that is absent reads as None."""

    _layout: ClassVar[Layout]
    _catalog: ClassVar[Catalog]  # SHIM
    _members: ClassVar[list[Schema]]  # SHIM
    _fields: ClassVar[dict[str, Schema | bool]]  # SHIM

    def __init__(self, /, **fields: object) -> None:
        layout = self._layout
        member = layout.members[0] if len(layout.members) == 1 else {}
        tags = {
            key: declared["const"]
            for key in member.get("required", ())
            if isinstance(declared := field(member, key), dict) and "const" in declared
        }
        data = layout.changed(tags, fields)
        layout.check(data, data)
        put(self, "_data", data)

    def with_(self, changes: Mapping[str, object] = NO_FIELDS, /, **fields: object) -> Self:
        """A copy with changes. None takes an optional field out."""
        return view_of(type(self), self._layout.changed(self._data, {**changes, **fields}))

    def __getitem__(self, key: str) -> Any:
        layout = self._layout
        return wrap(self._data[key], layout.fields.get(key, True), layout.catalog)

    def __bool__(self) -> bool:
        return True

    def _attribute(self, name: str) -> Any:
        layout = self._layout
        key = layout.json_key(name)
        if key in self._data or key not in layout.fields:
            return super()._attribute(name)
        if all(key in member.get("required", ()) for member in layout.members):
            raise AttributeError(f"this {type(self).__name__} arrived without its {key!r}")
        return None

    def _known_names(self) -> list[str]:
        return [*self._layout.fields, *self._data]


def record_class(base: type[R], layout: Layout, **attributes: object) -> type[R]:
    """A new subclass of `base` whose objects have this layout."""
    # A declared field outranks the mapping method of the same name.
    for key in layout.fields.keys() & {"keys", "items", "values", "get"}:
        attributes[key] = _field_property(key)
    attributes |= {"_catalog": layout.catalog, "_members": layout.members}  # SHIM
    attributes["_fields"] = layout.fields  # SHIM
    metaclass: type = type(base)
    made: type[R] = metaclass(layout.name, (base,), {**attributes, "_layout": layout})
    return made


def _field_property(key: str) -> property:
    return property(lambda self: self._attribute(key))


def shape_class(catalog: Catalog, name: str) -> type[Record]:
    """The class of a named object that events and results hold."""

    def make() -> type[Record]:
        layout = Layout(name, catalog, [catalog.entry(f"def/{name}")])
        return record_class(Record, layout, __module__="hooktypes.events.shapes")

    return catalog.cached(("shape", name), make)


def wrap(value: Any, schema: Schema | bool, catalog: Catalog) -> Any:
    """`freeze`, with each object given the class that its schema names."""
    if not isinstance(value, dict | list) or isinstance(schema, bool):
        return freeze(value)
    if isinstance(value, dict) and (names := catalog.shape_names(schema)):
        name = names[0] if len(names) == 1 else _best_shape(names, value, catalog)
        return view_of(shape_class(catalog, name), value)
    options = branches(schema, catalog.lookup)
    if isinstance(value, list):
        inner = {"anyOf": [items(option) for option in options if option.get("type") == "array"]}
        return tuple([wrap(element, inner, catalog) for element in value])
    typed = [option.get("additionalProperties") for option in options]
    if len(typed) == 1 and isinstance(typed[0], dict) and typed[0]:
        return _Table(value, typed[0], catalog)
    return view_of(Frozen, value)


def _best_shape(names: list[str], value: JsonObject, catalog: Catalog) -> str:
    """The most alike of the shapes that the value fits, or of all if it fits none."""
    members = {name: catalog.entry(f"def/{name}") for name in names}
    ranked = sorted(names, key=lambda name: -likeness(members[name], value))
    fitting = (n for n in ranked if not member_misfit(members[n], value, value, catalog.lookup))
    return next(fitting, ranked[0])


def shape_names(schema: Schema | bool, catalog: Catalog) -> list[str]:  # SHIM
    return catalog.shape_names(schema)


class _Table(Frozen):
    """An object with any keys, whose values share one schema."""

    def __init__(self, data: JsonObject, values: Schema, catalog: Catalog) -> None:
        put(self, "_data", data)
        put(self, "_values", (values, catalog))

    def __getitem__(self, key: str) -> Any:
        return wrap(self._data[key], *self._values)
