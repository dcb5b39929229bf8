"""Frozen objects that know their schema, and the classes made for them on first use.

Most events match no hook and are never validated, so the validator is imported where it is used.
"""

from __future__ import annotations

from hooktypes.events.frozen import Frozen, freeze, thaw, view_of
from hooktypes.matching.values import Unchecked, put
from hooktypes.schemas.schema import admits, branches, field, is_open, items

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Mapping
    from typing import Any, ClassVar, Self, TypeVar

    from hooktypes.catalog import Catalog
    from hooktypes.events.frozen import JsonObject
    from hooktypes.schemas.schema import Schema

    R = TypeVar("R", bound="Record")

NO_FIELDS: Mapping[str, object] = {}


class Layout:
    """The schemas of the class called `name`. Each of its objects fits one of `members`."""

    def __init__(self, name: str, catalog: Catalog, members: list[Schema]) -> None:
        self.name, self.catalog, self.members = name, catalog, members
        self.fields = merged_fields(members)

    def json_key(self, name: str) -> str:
        """The key that a Python name stands for: `from_` is "from"."""
        if name in self.fields or not name.endswith("_"):
            return name
        from keyword import iskeyword

        return name[:-1] if name[:-1] in self.fields or iskeyword(name[:-1]) else name

    def changed(self, data: JsonObject, changes: Mapping[str, object]) -> JsonObject:
        """A copy of `data` with the changes. None takes an optional field out."""
        data = dict(data)
        for name, value in changes.items():
            key = name if name in data else self.json_key(name)
            if key not in data and not isinstance(value, Unchecked):
                self.check_key(key)
            data[key] = thaw(value)
            if value is None and key in self.fields and not self._takes_null(key):
                del data[key]
        return data

    def _takes_null(self, key: str) -> bool:
        options = branches(self.fields[key], self.catalog.lookup)
        is_required = any(key in member.get("required", ()) for member in self.members)
        return any(admits(option, None) and bool(option or is_required) for option in options)

    def check_key(self, key: str) -> None:
        """Raises TypeError unless some member can have `key`."""
        if key not in self.fields and not any(map(is_open, self.members)):
            from hooktypes.matching.suggest import hint

            raise TypeError(f"{self.name} has no field {key!r}.{hint(key, self.fields)}")

    def check(self, data: JsonObject, keys: Collection[str]) -> None:
        """Raises TypeError unless `keys` of `data` fit some member."""
        from hooktypes.schemas.validate import likeness, member_misfit

        members = self.members
        if len(members) > 1:
            members = sorted(members, key=lambda member: -likeness(member, data))
            keys = data
        first = None
        for member in members:
            misfit = member_misfit(member, data, keys, self.catalog.lookup)
            if misfit is None:
                return
            first = first or misfit
        from hooktypes.matching.diagnose import misfit_text

        raise TypeError(f"{self.name}: {misfit_text(first or ((), [], data))}")


def merged_fields(members: list[Schema]) -> dict[str, Schema | bool]:
    """Every field of the members, each with all that it may hold."""
    if len(members) == 1:
        return dict(members[0].get("properties", {}))
    options: dict[str, list[Schema | bool]] = {}
    for member in members:
        for key, declared in member.get("properties", {}).items():
            if declared not in options.setdefault(key, []):
                options[key].append(declared)
    return {key: each[0] if len(each) == 1 else {"anyOf": each} for key, each in options.items()}


class Record(Frozen):
    """An object with declared fields. An optional field that is absent reads as None."""

    _layout: ClassVar[Layout]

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
    from hooktypes.schemas.validate import likeness, member_misfit

    members = {name: catalog.entry(f"def/{name}") for name in names}
    ranked = sorted(names, key=lambda name: -likeness(members[name], value))
    fitting = (n for n in ranked if not member_misfit(members[n], value, value, catalog.lookup))
    return next(fitting, ranked[0])


class _Table(Frozen):
    """An object with any keys, whose values share one schema."""

    def __init__(self, data: JsonObject, values: Schema, catalog: Catalog) -> None:
        put(self, "_data", data)
        put(self, "_values", (values, catalog))

    def __getitem__(self, key: str) -> Any:
        return wrap(self._data[key], *self._values)
