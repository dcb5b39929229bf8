"""TypedDicts, for what users write as dict literals: matchers, and the arguments of `api`."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

from hooktypes.events.records import merged_fields
from hooktypes.schemas.schema import branches, is_open, is_shape, is_unknown, items
from hooktypes.stubgen.shapes import Shapes, scalar_types
from hooktypes.stubgen.text import either, typed_dict, unused

if TYPE_CHECKING:
    from hooktypes.schemas.schema import Schema

_SHORT = {
    "str": "_b.MatchText",
    "float": "_b.MatchNumber",
    "int": "_b.MatchNumber",
    "bool": "_b.MatchFlag",
}


class Dicts:
    """Defines TypedDicts as they are asked for, and keeps their source by module."""

    def __init__(self, shapes: Shapes, prefix: str = "") -> None:
        self.shapes = shapes
        # How the module that is being written refers to a TypedDict that is defined from now on.
        self.prefix = prefix
        self.defined: dict[str, dict[str, str]] = {}
        self._names: dict[str, str] = {}

    def define(
        self,
        key: object,
        name: str,
        fields: Callable[[], Mapping[str, str]],
        required: Iterable[str] = (),
        closed: bool = False,
    ) -> str:
        """The name of the TypedDict for `key`, which is defined on first use."""
        identity = json.dumps(key)
        if identity not in self._names:
            taken = self.defined.setdefault(self.prefix, {})
            unique = unused(name, taken)
            self._names[identity], taken[unique] = self.prefix + unique, ""
            source = typed_dict(unique, fields(), required, closed)
            # It moves behind those that it uses, or mypy would have to read the module again.
            del taken[unique]
            taken[unique] = source
        return self._names[identity]

    def source(self, prefix: str = "") -> str:
        return "\n".join(self.defined.get(prefix, {}).values())

    def match_type(self, schema: Schema | bool) -> str:
        """What a matcher may give a field. A list stands for any of its elements."""
        options = branches(schema, self.shapes.lookup)
        for option in options:
            if option.get("type") == "array":
                inner = branches(items(option), self.shapes.lookup)
                options += [each for each in inner if each not in options]
        if any(map(is_unknown, options)):
            return "_b.MatchAnything"
        objects = [option for option in options if option.get("type") == "object"]
        one = either([self._partial(objects) if objects else "", *scalar_types(options)])
        return _SHORT.get(one, f"_b.Match[{one}]")

    def _partial(self, objects: list[Schema]) -> str:
        if any(map(is_open, objects)):
            return "_b.Fields"
        titles = [each.get("title", "Empty") for each in objects]
        return self.define(
            ["match", titles], f"{titles[0]}Matcher", lambda: self.match_fields(objects)
        )

    def match_fields(self, members: list[Schema]) -> dict[str, str]:
        declared = merged_fields(members).items()
        return {key: self.match_type(schema) for key, schema in declared if schema is not False}

    def plain_types(self, schema: Schema | bool) -> list[str]:
        """A value as plain JSON: one type for each branch."""
        options = branches(schema, self.shapes.lookup)
        return [
            *filter(None, map(self._plain, options)),
            *filter(None, self.shapes.given_scalars(options)),
        ]

    def _plain(self, branch: Schema) -> str:
        if branch.get("type") == "array":
            is_json = "JsonValue" in str(branch)
            item = "object" if is_json else either(self.plain_types(items(branch)))
            return "_b.Texts" if item == "str" else f"Sequence[{item}]"
        if branch.get("type") != "object":
            return ""
        if is_open(branch) or not is_shape(branch):
            values = branch.get("additionalProperties", True)
            is_text = values == {"type": "string"} and not is_shape(branch)
            return "Mapping[str, str]" if is_text else "_b.Fields"
        name, required = branch["title"], branch.get("required", ())
        return self.define(
            ["plain", name], f"{name}Dict", lambda: self.plain_fields(branch), required
        )

    def plain_fields(self, shape: Schema) -> dict[str, str]:
        """The type of each of an object's fields, as plain JSON."""
        declared = shape.get("properties", {}).items()
        return {key: either(self.plain_types(each)) for key, each in declared if each is not False}
