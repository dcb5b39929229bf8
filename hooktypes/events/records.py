"""Frozen objects that know their schema, and the classes made for them on first use."""

from __future__ import annotations

from hooktypes.events.frozen import Frozen, freeze, thaw
from hooktypes.matching.values import Unchecked
from hooktypes.narrowing.schema import DEFS, admits, branches, field, is_open, is_shape, items
from hooktypes.narrowing.validate import likeness, member_misfit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Mapping
    from typing import Any, ClassVar, Self

    from hooktypes.catalog import Catalog
    from hooktypes.narrowing.schema import Schema

NO_FIELDS: Mapping[str, object] = {}


class Record(Frozen):
    """An object that is one of `_members`. An optional field that is absent reads as None."""

    _catalog: ClassVar[Catalog]
    _members: ClassVar[list[Schema]]
    _fields: ClassVar[dict[str, Schema | bool]]

    def __init__(self, /, **fields: object) -> None:
        member = self._members[0] if len(self._members) == 1 else {}
        tags = {
            key: declared["const"]
            for key in member.get("required", ())
            if isinstance(declared := field(member, key), dict) and "const" in declared
        }
        data = self._changed(tags, fields)
        self._check(data, data)
        object.__setattr__(self, "_data", data)

    def with_(self, changes: Mapping[str, object] = NO_FIELDS, /, **fields: object) -> Self:
        """A copy with changes. None takes an optional field out."""
        return self._view(self._changed(self._data, {**changes, **fields}))

    def __getitem__(self, key: str) -> Any:
        return wrap(self._data[key], self._fields.get(key, True), self._catalog)

    def __bool__(self) -> bool:
        return True

    def _attribute(self, name: str) -> Any:
        key = self._wire_key(name)
        if key in self._data or key not in self._fields:
            return super()._attribute(name)
        if all(key in member.get("required", ()) for member in self._members):
            raise AttributeError(f"this {type(self).__name__} arrived without its {key!r}")
        return None

    def _known_names(self) -> list[str]:
        return [*self._fields, *self._data]

    @classmethod
    def _wire_key(cls, name: str) -> str:
        if name in cls._fields or not name.endswith("_"):
            return name
        from keyword import iskeyword

        return name[:-1] if name[:-1] in cls._fields or iskeyword(name[:-1]) else name

    @classmethod
    def _changed(cls, data: dict[str, Any], changes: Mapping[str, object]) -> dict[str, Any]:
        data = dict(data)
        for name, value in changes.items():
            key = name if name in data else cls._wire_key(name)
            if key not in data and not isinstance(value, Unchecked):
                cls._check_key(key)
            data[key] = thaw(value)
            if value is None and key in cls._fields and not cls._takes_null(key):
                del data[key]
        return data

    @classmethod
    def _takes_null(cls, key: str) -> bool:
        options = branches(cls._fields[key], cls._catalog.lookup)
        is_required = any(key in member.get("required", ()) for member in cls._members)
        return any(admits(option, None) and bool(option or is_required) for option in options)

    @classmethod
    def _check_key(cls, key: str) -> None:
        if key not in cls._fields and not any(map(is_open, cls._members)):
            from hooktypes.matching.suggest import hint

            raise TypeError(f"{cls.__name__} has no field {key!r}.{hint(key, cls._fields)}")

    @classmethod
    def _check(cls, data: dict[str, Any], keys: Collection[str]) -> None:
        """Raises TypeError unless `keys` of `data` fit some member."""
        members = cls._members
        if len(members) > 1:
            members = sorted(members, key=lambda member: -likeness(member, data))
            keys = data
        first = None
        for member in members:
            misfit = member_misfit(member, data, keys, cls._catalog.lookup)
            if misfit is None:
                return
            first = first or misfit
        from hooktypes.narrowing.diagnose import misfit_text

        raise TypeError(f"{cls.__name__}: {misfit_text(first or ((), [], data))}")


def record_class(
    name: str, base: Any, catalog: Catalog, members: list[Schema], **attributes: object
) -> Any:
    fields = merged_fields(members)
    # A declared field outranks the mapping method of the same name.
    for key in fields.keys() & {"keys", "items", "values", "get"}:
        attributes[key] = property(lambda self, key=key: self._attribute(key))  # type: ignore[misc]
    attributes |= {"_catalog": catalog, "_members": members, "_fields": fields}
    return type(base)(name, (base,), attributes)


def merged_fields(members: list[Schema]) -> dict[str, Schema | bool]:
    if len(members) == 1:
        return dict(members[0].get("properties", {}))
    options: dict[str, list[Schema | bool]] = {}
    for member in members:
        for key, declared in member.get("properties", {}).items():
            if declared not in options.setdefault(key, []):
                options[key].append(declared)
    return {key: each[0] if len(each) == 1 else {"anyOf": each} for key, each in options.items()}


def shape_class(catalog: Catalog, name: str) -> type[Record]:
    """The class of a named object that events and results hold."""
    key = ("shape", name)
    if key not in catalog._classes:
        members = [catalog.entry(f"def/{name}")]
        module = "hooktypes.events.shapes"
        catalog._classes[key] = record_class(name, Record, catalog, members, __module__=module)
    made: type[Record] = catalog._classes[key]
    return made


def wrap(value: Any, schema: Schema | bool, catalog: Catalog) -> Any:
    """`freeze`, with each object given the class that its schema names."""
    if not isinstance(value, dict | list) or isinstance(schema, bool):
        return freeze(value)
    if isinstance(value, dict) and (names := shape_names(schema, catalog)):
        name = names[0] if len(names) == 1 else _best_shape(names, value, catalog)
        return shape_class(catalog, name)._view(value)
    options = branches(schema, catalog.lookup)
    if isinstance(value, list):
        inner = {"anyOf": [items(option) for option in options if option.get("type") == "array"]}
        return tuple([wrap(element, inner, catalog) for element in value])
    typed = [option.get("additionalProperties") for option in options]
    if len(typed) == 1 and isinstance(typed[0], dict) and typed[0]:
        return _Table._of(value, typed[0], catalog)
    return Frozen._view(value)


def _best_shape(names: list[str], value: dict[str, Any], catalog: Catalog) -> str:
    """The most alike of the shapes that the value fits, or of all if it fits none."""
    members = {name: catalog.entry(f"def/{name}") for name in names}
    ranked = sorted(names, key=lambda name: -likeness(members[name], value))
    fitting = (n for n in ranked if not member_misfit(members[n], value, value, catalog.lookup))
    return next(fitting, ranked[0])


def shape_names(schema: Schema | bool, catalog: Catalog, seen: tuple[str, ...] = ()) -> list[str]:
    if isinstance(schema, bool):
        return []
    if "$ref" not in schema:
        return [name for one in schema.get("anyOf", ()) for name in shape_names(one, catalog, seen)]
    name, target = schema["$ref"].removeprefix(DEFS), catalog.lookup(schema["$ref"])
    if is_shape(target):
        return [name]
    return [] if name in seen else shape_names(target, catalog, (*seen, name))


class _Table(Frozen):
    """An object with any keys, whose values share one schema."""

    @classmethod
    def _of(cls, data: dict[str, Any], values: Schema, catalog: Catalog) -> _Table:
        table = cls._view(data)
        table.__dict__["_values"] = values, catalog
        return table

    def __getitem__(self, key: str) -> Any:
        return wrap(self._data[key], *self._values)
