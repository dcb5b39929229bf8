"""Types of values as hooks read and write them, and the classes of named objects."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from hooktypes.catalog import Catalog
from hooktypes.events.records import merged_fields
from hooktypes.narrowing.schema import DEFS, branches, is_open, is_shape, is_unknown, items
from hooktypes.stubgen.text import attribute, block, either, literal, overloads, quoted

if TYPE_CHECKING:
    from hooktypes.narrowing.schema import Schema

SCALARS = {"string": "str", "number": "float", "integer": "int", "boolean": "bool", "null": "None"}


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


class Shapes:
    """`prefix` gives what goes before a class's name, and `exists` whether it is defined there."""

    def __init__(
        self,
        catalog: Catalog,
        prefix: Callable[[str], str] = lambda name: "",
        exists: Callable[[str], bool] = lambda name: False,
    ) -> None:
        self.catalog, self._prefix, self._exists = catalog, prefix, exists
        # The source of each class or alias that had to be defined here, by name.
        self.defined: dict[str, str] = {}
        self._narrowed: dict[str, str] = {}

    def lookup(self, ref: str) -> Schema | bool:
        """As the catalogue's, but an object keeps its name through flattening and narrowing."""
        target = self.catalog.lookup(ref)
        is_named = isinstance(target, dict) and is_shape(target)
        return {**target, "title": ref.removeprefix(DEFS)} if is_named else target  # type: ignore[dict-item]

    def type_of(self, schema: Schema | bool, writing: bool = False) -> str:
        if isinstance(schema, dict) and (alias := self._alias(schema, writing)):
            return alias
        if isinstance(schema, dict) and any("$ref" in str(one) for one in schema.get("anyOf", ())):
            return either(self.type_of(one, writing) for one in schema["anyOf"] if one is not False)
        options = branches(schema, self.lookup)
        containers = (
            self._container(option, writing) for option in options if "const" not in option
        )
        return either([*containers, *scalar_types(options)])

    def _alias(self, schema: Schema, writing: bool) -> str | None:
        """A definition that is no object may hold itself, so it is referred to by name."""
        if "$ref" not in schema or is_shape(target := self.catalog.lookup(schema["$ref"])):
            return None
        name: str = schema["$ref"].removeprefix(DEFS) + ("Given" if writing else "Held")
        if name not in self.defined:
            self.defined[name] = ""
            self.defined[name] = f"{name}: TypeAlias = {self.type_of(target, writing)}\n"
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
        if is_shape(branch):
            return self._shape(branch)
        return f"Mapping[str, {self.type_of(branch.get('additionalProperties', True), writing)}]"

    def named(self, name: str) -> str:
        if name not in self.defined and not self._exists(name):
            self.defined[name] = ""
            member = self.catalog.entry(f"def/{name}")
            lines = [
                *self.fields([member]),
                f"def __init__({self.parameters(member)}) -> None: ...",
            ]
            lines.append(self.copier([member], name))
            self.defined[name] = block(f"class {name}(_b.Record)", lines)
        return self._prefix(name) + name

    def _shape(self, branch: Schema) -> str:
        declared = self.catalog.entry(f"def/{branch['title']}")
        return self.narrowed(self.named(branch["title"]), [declared], [branch], branch["title"])

    def narrowed(self, base: str, declared: list[Schema], members: list[Schema], name: str) -> str:
        """`base`, or a subclass of it with the fields that are narrower in `members`."""
        before, after = merged_fields(declared), merged_fields(members)
        if before == after:
            return base
        old = set(self.fields(declared))
        lines = [line for line in self.fields(members) if line not in old or "__getitem__" in line]
        if old.issuperset(lines):
            return base
        key = json.dumps([base, lines])
        if key not in self._narrowed:
            self._narrowed[key] = made = f"_{name}Matched{len(self._narrowed) + 1}"
            self.defined[made] = block(f"class {made}({base})", lines)
        return self._narrowed[key]

    def field_types(
        self, members: list[Schema], shared_only: bool = False
    ) -> Iterator[tuple[str, str]]:
        for key, schema in merged_fields(members).items():
            if shared_only and not all(key in member.get("properties", {}) for member in members):
                continue
            is_required = all(key in member.get("required", ()) for member in members)
            held = self.type_of(schema)
            yield (
                key,
                held
                if is_required
                else either([held.replace("Never", "", held == "Never"), "None"]),
            )

    def fields(self, members: list[Schema], shared_only: bool = False) -> list[str]:
        types = dict(self.field_types(members, shared_only))
        lines = [f"{name}: Final[{types[key]}]" for key in types if (name := attribute(key))]
        # Only keys that cannot be attributes as they stand are typed by subscript.
        if odd := [key for key in types if attribute(key) != key]:
            declared = merged_fields(members)
            keys = [(f"Literal[{quoted(k)}]", self.type_of(declared[k])) for k in odd]
            pairs = [*keys, ("str", "object")]
            lines += overloads(
                [f"def __getitem__(self, key: {k}, /) -> {v}: ..." for k, v in pairs]
            )
        if members and all(map(is_open, members)):
            lines.append("def __getattr__(self, name: str, /) -> object: ...")
        return lines

    def _keywords(self, members: list[Schema], needed: Callable[[str], bool]) -> list[str]:
        found = []
        for key, schema in merged_fields(members).items():
            if (name := attribute(key)) and schema is not False:
                is_required = all(key in member.get("required", ()) for member in members)
                given = either([self.type_of(schema, True), "" if is_required else "None"])
                found.append(f"{name}: {given}" + ("" if needed(key) else " = ..."))
        rest = ["**__others: object"] if all(map(is_open, members)) else []
        return ["*", *found, *rest] if found else rest

    def parameters(self, member: Schema, first: str = "self", tags_are_implied: bool = True) -> str:
        """A constructor's. A field with one possible value may be left out."""

        def needed(key: str) -> bool:
            is_tag = tags_are_implied and "const" in (member["properties"][key] or {})
            return key in member.get("required", ()) and not is_tag

        return ", ".join([first, *self._keywords([member], needed)])

    def copier(self, members: list[Schema], returns: str) -> str:
        parameters = [
            "self",
            "__changes: _b.Fields = ...",
            "/",
            *self._keywords(members, lambda _: False),
        ]
        return f"def with_({', '.join(parameters)}) -> {returns}: ..."
