"""Turns schemas from outside (MCP tools, a library's own events) into catalogue entries.

What comes out is in the importer's form: every object with fields is a named definition, and all
references point into the catalogue. Names from a schema only ever pass through `pascal`.
"""

from __future__ import annotations

import re
import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from hooktypes.catalog.names import pascal
from hooktypes.catalog.reach import local_lookup
from hooktypes.catalog.storage import CatalogError
from hooktypes.schemas.from_python import schema_for
from hooktypes.schemas.schema import DEFS, branches, is_open, items

if TYPE_CHECKING:
    from hooktypes.catalog.storage import Reader
    from hooktypes.schemas.schema import Schema

MAX_NESTING = 32
_KINDS = ("string", "number", "integer", "boolean", "null", "array", "object")
_INEXPRESSIBLE = {"not", "if", "patternProperties", "$dynamicRef", "$recursiveRef"}
_EVENT_NAME = re.compile(r"[A-Za-z][\w-]*(\.[\w-]+)*", re.ASCII)


class Importing:
    """Reads the schemas of one document, and adds the definitions that they need to `entries`."""

    def __init__(
        self, root: Any, entries: dict[str, Any], taken: Reader = lambda key: None
    ) -> None:
        """`taken` reads another catalogue, whose names must stay free."""
        self._lookup = local_lookup(root)
        self._entries, self._taken = entries, taken
        self._refs: dict[str, Schema] = {}
        # The names of the definitions that were added.
        self.defined: list[str] = []

    def read(self, schema: Any, name: str, where: str, depth: int = 0) -> Schema | bool:
        """`name` is for the class, and `where` for the warning if it cannot be expressed."""
        if isinstance(schema, bool):
            return schema and {}
        try:
            if depth > MAX_NESTING:
                raise ValueError(f"it nests deeper than {MAX_NESTING} levels")
            if not isinstance(schema, dict):
                raise ValueError("it is not a schema")
            if "$ref" in schema and not {"properties", "allOf"} & schema.keys():
                return self._reference(schema["$ref"], where, depth)
            options = schema.get("anyOf", schema.get("oneOf"))
            if options is not None and not {"properties", "allOf"} & schema.keys():
                parts = [self.read(one, name + _label(one), where, depth + 1) for one in options]
            else:
                found = branches(schema, self._lookup)
                parts = [self._branch(one, name, where, depth) for one in found]
        except (ValueError, TypeError, AttributeError, RecursionError) as error:
            warnings.warn(f"{where} is typed `object`: {error}", stacklevel=2)
            return {}
        return {} if {} in parts else parts[0] if len(parts) == 1 else {"anyOf": parts}

    def _reference(self, ref: str, where: str, depth: int) -> Schema:
        if ref not in self._refs:
            target = self._lookup(ref)
            name = self._reserve(pascal(ref.rpartition("/")[2].strip("#") or "root"))
            self._refs[ref] = {"$ref": DEFS + name}
            is_object = isinstance(target, dict) and "properties" in target
            if is_object and len(found := branches(target, self._lookup)) == 1:
                self._entries[f"def/{name}"] = self._fields(found[0], name, where, depth)
            else:
                self._entries[f"def/{name}"] = self.read(target, name, where, depth + 1)
        return self._refs[ref]

    def _reserve(self, wanted: str) -> str:
        name, count = wanted[:100], 1
        while f"def/{name}" in self._entries or self._taken(f"def/{name}") is not None:
            count += 1
            name = f"{wanted[:100]}{count}"
        self._entries[f"def/{name}"] = {}
        self.defined.append(name)
        return name

    def _branch(self, branch: Schema, name: str, where: str, depth: int) -> Schema:
        kind = branch.get("type")
        if "const" in branch:
            if isinstance(branch["const"], list | dict):
                raise ValueError("a constant that is a list or an object has no type")
            return {"const": branch["const"]}
        if kind is None and (odd := sorted(_INEXPRESSIBLE & branch.keys())):
            raise ValueError(f"{odd[0]!r} cannot be expressed")
        if kind is not None and kind not in _KINDS:
            raise ValueError(f"{kind!r} is no JSON type")
        if kind == "array":
            element = self.read(items(branch), name + "Item", f"{where}[]", depth + 1)
            return {"type": "array", "items": element} | (
                {"minItems": 1} if branch.get("minItems") else {}
            )
        if kind != "object":
            return {"type": kind} if kind else {}
        if "properties" not in branch:
            return self._fields(branch, name, where, depth)
        name = self._reserve(name)
        self._entries[f"def/{name}"] = self._fields(branch, name, where, depth)
        return {"$ref": DEFS + name}

    def _fields(self, branch: Schema, name: str, where: str, depth: int) -> Schema:
        made: Schema = {"type": "object"}
        if "properties" in branch:
            made["properties"] = {
                key: self.read(declared, name + pascal(key), f"{where}.{key}", depth + 1)
                for key, declared in branch["properties"].items()
            }
            made["required"] = [k for k in made["properties"] if k in branch.get("required", ())]
            self._keep_words(branch, name)
        if "patternProperties" in branch:
            warnings.warn(f"{where}: its patternProperties are typed `object`", stacklevel=2)
            made["additionalProperties"] = {}
        elif is_open(branch):
            rest = branch.get("additionalProperties", True)
            made["additionalProperties"] = self.read(rest, name + "Value", where, depth + 1)
        elif "properties" not in branch:
            made["additionalProperties"] = False
        return made

    def _keep_words(self, branch: Schema, name: str) -> None:
        fields = {key: _description(each) for key, each in branch["properties"].items()}
        fields = {key: text for key, text in fields.items() if text}
        if fields or _description(branch):
            self._entries[f"about/def/{name}"] = {"text": _description(branch), "fields": fields}


def _description(schema: object) -> str:
    text = schema.get("description") if isinstance(schema, dict) else None
    return text.strip() if isinstance(text, str) else ""


def _label(option: Any) -> str:
    fields = option.get("properties", {}).values() if isinstance(option, dict) else ()
    tags = [each["const"] for each in fields if isinstance(each, dict) and "const" in each]
    return pascal(str(tags[0])) if tags else ""


def declared(events: Mapping[str, Mapping[str, object]]) -> dict[str, Any]:
    """The entries of a catalogue that holds only these events."""
    entries: dict[str, Any] = {"engine": "none", "events": list(events), "tools": [], "api": []}
    parts = {
        (event, part): _as_schema(f"{event} {part}", given)
        for event, spec in events.items()
        for part, given in _checked(event, spec).items()
    }
    # One reader for all TypedDicts, so that a class which several events use is defined once.
    shared: dict[str, Any] = {}
    python_types = Importing({"$defs": shared}, entries)
    for (event, part), (schema, is_python) in parts.items():
        own = schema.get("$defs", {})
        agrees = is_python and all(shared.get(name, own[name]) == own[name] for name in own)
        if agrees:
            shared.update(own)
        reader = python_types if agrees else Importing(schema, entries)
        name = pascal(event) + {"args": "Input"}.get(part, part.title())
        entry = entries.setdefault(f"event/{event}", {})
        entry[part] = reader.read(schema, name, f"{event} {part}")
    for event in events:
        found = branches(
            entries[f"event/{event}"]["args"], lambda ref: entries["def/" + ref[len(DEFS) :]]
        )
        if not found or any(member.get("type") != "object" for member in found):
            raise CatalogError(f"{event}: its args must be an object, or a union of objects")
    return entries


def _checked(event: str, spec: Mapping[str, object]) -> Mapping[str, object]:
    if not _EVENT_NAME.fullmatch(event):
        raise CatalogError(
            f"{event!r} is no event name; join words with dots, as in 'order.placed'"
        )
    if not {"args", "result"} <= spec.keys() <= {"args", "result", "chunk"}:
        raise CatalogError(f"{event}: give 'args' and 'result', and 'chunk' if it streams")
    return spec


def _as_schema(where: str, given: object) -> tuple[Schema, bool]:
    if isinstance(given, Mapping):
        return dict(given), False

    def warn(cause: str) -> None:
        warnings.warn(f"part of {where} is typed `object`: {cause}", stacklevel=2)

    return schema_for(given, on_unknown=warn), True
