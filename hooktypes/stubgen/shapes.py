"""Types of values as hooks read and write them, and the classes of named objects."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from hooktypes.catalog import Catalog
from hooktypes.catalog.descriptions import describe
from hooktypes.events.records import merged_fields
from hooktypes.schemas.schema import DEFS, branches, is_open, is_shape, is_unknown, items
from hooktypes.stubgen.text import (
    attribute,
    attributes,
    block,
    docstring,
    either,
    function,
    keywords,
    literal,
    or_none,
    overloads,
    quoted,
    typed_dict,
    unused,
)

if TYPE_CHECKING:
    from hooktypes.schemas.schema import Schema

SCALARS = {"string": "str", "number": "float", "integer": "int", "boolean": "bool", "null": "None"}
COPY_DOC = "A copy with these fields changed. None takes an optional one out."
CHANGES = ["self", "__changes: _b.Fields = ...", "/"]


def scalar_types(options: list[Schema]) -> list[str]:
    """The types of those branches that are not containers."""
    consts = [option["const"] for option in options if "const" in option]
    plain = [option for option in options if "const" not in option]
    return [
        literal(value for value in consts if isinstance(value, str | int)),
        *(
            "None" if value is None else "float"
            for value in consts
            if not isinstance(value, str | int)
        ),
        *(
            "Callable[..., object]" if "x-callable" in o else "object"
            for o in plain
            if is_unknown(o)
        ),
        *(SCALARS.get(option.get("type", ""), "") for option in plain),
    ]


def required_keys(members: list[Schema]) -> set[str]:
    """The keys that every member must have."""
    keys = merged_fields(members)
    return {key for key in keys if all(key in member.get("required", ()) for member in members)}


def others_type(members: list[Schema]) -> str:
    """The type of a key that is not declared, or "" if the members cannot all have one."""
    return "object" if members and all(map(is_open, members)) else ""


class Shapes:
    """Spells schemas as types, and defines the classes that those need.

    `prefix` gives what goes before a class's name, and `exists` whether it is defined there.
    """

    def __init__(
        self,
        catalog: Catalog,
        prefix: Callable[[str], str] = lambda name: "",
        exists: Callable[[str], bool] = lambda name: False,
    ) -> None:
        self.catalog, self._prefix, self._exists = catalog, prefix, exists
        # The source of each class or alias that had to be defined here, by name. Each comes after
        # those that it uses, or mypy would have to read the module again.
        self.defined: dict[str, str] = {}
        self._narrowed: dict[str, str] = {}

    def lookup(self, ref: str) -> Schema | bool:
        """As the catalogue's, but an object keeps its name through flattening and narrowing."""
        target = self.catalog.lookup(ref)
        if isinstance(target, dict) and is_shape(target):
            return {**target, "title": ref.removeprefix(DEFS)}
        return target

    def type_of(self, schema: Schema | bool, writing: bool = False) -> str:
        """The type that a hook reads, or with `writing` the wider one that it may give."""
        if isinstance(schema, dict) and (alias := self._alias(schema, writing)):
            return alias
        if isinstance(schema, dict) and any("$ref" in str(one) for one in schema.get("anyOf", ())):
            return either(self.type_of(one, writing) for one in schema["anyOf"] if one is not False)
        options = branches(schema, self.lookup)
        containers = (
            self._container(option, writing) for option in options if "const" not in option
        )
        return either([*containers, *(self.given_scalars if writing else scalar_types)(options)])

    def given_scalars(self, options: list[Schema]) -> list[str]:
        """The engine has one kind of number, so a hook may give a float for a whole one."""
        types = scalar_types(options)
        if not self.catalog.is_the_engines:
            return types
        return ["float" if each == "int" else each for each in types]

    def _alias(self, schema: Schema, writing: bool) -> str | None:
        """A definition that is no object may hold itself, so it is referred to by name."""
        if "$ref" not in schema or is_shape(target := self.catalog.lookup(schema["$ref"])):
            return None
        name: str = schema["$ref"].removeprefix(DEFS) + ("Given" if writing else "Held")
        if name not in self.defined:
            self._define(name, lambda: f"{name}: TypeAlias = {self.type_of(target, writing)}\n")
        return self._prefix(name) + name

    def _container(self, branch: Schema, writing: bool) -> str:
        if branch.get("type") == "array":
            item = self.type_of(items(branch), writing)
            if not writing:
                some = f"tuple[{item}, ...]"
                return f"tuple[{item}, *{some}]" if branch.get("minItems") else some
            return "_b.Texts" if item == "str" else f"Sequence[{item}]"
        if branch.get("type") != "object":
            return ""
        if not is_shape(branch):
            values = self.type_of(branch.get("additionalProperties", True), writing)
            return f"Mapping[str, {values}]"
        name = branch["title"]
        cls = self.narrowed(self.named(name), [self.catalog.entry(f"def/{name}")], [branch], name)
        if not writing:
            return cls
        as_dict = "_b.Fields" if is_open(branch) else self._prefix(name) + self._dict_name(name)
        return f"{cls} | {as_dict}"

    def _dict_name(self, shape: str) -> str:
        """The TypedDict of a shape's fields, which a hook may give in place of the class."""
        name = f"{shape}Dict"
        while self.catalog.entry(f"def/{name}") is not None:
            name += "_"
        return name

    def named(self, name: str) -> str:
        """The class of a named object, which is defined on first use."""
        if name not in self.defined and not self._exists(name):
            self._define(name, lambda: self._class(name))
        return self._prefix(name) + name

    def _define(self, name: str, write: Callable[[], str]) -> None:
        # The name is taken first, since the definition may refer to itself.
        self.defined[name] = ""
        source = write()
        del self.defined[name]
        self.defined[name] = source

    def _class(self, name: str) -> str:
        member, words = self.catalog.entry(f"def/{name}"), describe(self.catalog, "def", name)
        given, as_dict = self.given_types([member]), self._dict_name(name)
        changes = keywords(given, rest=others_type([member]))
        if not is_open(member) and all(attribute(key) == key for key in given):
            changes = [f"**__fields: Unpack[{as_dict}]"]
        lines = [
            docstring(words.text or "A read-only part of an event, a result or an `api` value."),
            *self.fields([member], words.fields),
            function("__init__", ["self", *self.constructor_keywords([member])], "None"),
            function("with_", [*CHANGES, *changes], name, COPY_DOC),
        ]
        source = block(f"class {name}(_b.Record)", lines)
        return source if is_open(member) else f"{source}\n{typed_dict(as_dict, given, closed=True)}"

    def narrowed(self, base: str, declared: list[Schema], members: list[Schema], name: str) -> str:
        """`base`, or a subclass of it with the fields that are narrower in `members`."""
        if merged_fields(declared) == merged_fields(members):
            return base
        old = set(self.fields(declared, {}))
        lines = [
            line for line in self.fields(members, {}) if line not in old or "__getitem__" in line
        ]
        if old.issuperset(lines):
            return base
        key = json.dumps([base, lines])
        if key not in self._narrowed:
            self._narrowed[key] = made = unused(f"_Matched{name}", self.defined)
            self.defined[made] = block(f"class {made}({base})", lines)
        return self._narrowed[key]

    def read_types(self, members: list[Schema]) -> dict[str, str]:
        """The type of each field as a hook reads it. One that may be absent reads as None."""
        required = required_keys(members)
        return {
            key: either([self.type_of(schema) if schema is not False else "", "None"])
            if key not in required
            else self.type_of(schema)
            for key, schema in merged_fields(members).items()
        }

    def given_types(self, members: list[Schema]) -> dict[str, str]:
        """The type of each field as a hook gives it. None leaves an optional one out."""
        required = required_keys(members)
        return {
            key: or_none(self.type_of(schema, writing=True), key not in required)
            for key, schema in merged_fields(members).items()
            if schema is not False
        }

    def fields(self, members: list[Schema], docs: Mapping[str, str]) -> list[str]:
        """The lines of a class body that give every field of these members."""
        return [*attributes(self.read_types(members), docs), *self.other_access(members)]

    def other_access(self, members: list[Schema]) -> list[str]:
        """Subscripts for keys that cannot be attributes, and any attribute of an open object."""
        declared = merged_fields(members)
        odd = {
            f"Literal[{quoted(key)}]": self.type_of(schema)
            for key, schema in declared.items()
            if attribute(key) != key
        }
        subscripts = [
            function("__getitem__", ["self", f"key: {key}", "/"], held)
            for key, held in (odd | {"str": "object"} if odd else {}).items()
        ]
        any_attribute = function("__getattr__", ["self", "name: str", "/"], "object")
        return [*overloads(subscripts), any_attribute if others_type(members) else ""]

    def constructor_keywords(self, members: list[Schema], implied_tags: bool = True) -> list[str]:
        """With `implied_tags`, a field that has one possible value may be left out."""
        declared = merged_fields(members)
        tags = {key for key, each in declared.items() if isinstance(each, dict) and "const" in each}
        needed = required_keys(members) - (tags if implied_tags else set())
        return keywords(self.given_types(members), needed, others_type(members))
