"""Follows `$ref`s: which definitions a schema reaches."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from hooktypes.catalog.storage import CatalogError
from hooktypes.schemas.schema import DEFS

if TYPE_CHECKING:
    from hooktypes.schemas.schema import Lookup, Schema


def refs(schema: object) -> Iterator[str]:
    """Each `$ref` that stands in a schema, at any depth."""
    if isinstance(schema, dict):
        if isinstance(schema.get("$ref"), str):
            yield schema["$ref"]
        schema = list(schema.values())
    if isinstance(schema, list):
        for part in schema:
            yield from refs(part)


def reached(schema: object, lookup: Lookup) -> list[str]:
    """The `$ref`s in a schema, and those in all that they lead to."""
    found = list(dict.fromkeys(refs(schema)))
    seen = set(found)
    for ref in found:
        for inner in refs(lookup(ref)):
            if inner not in seen:
                seen.add(inner)
                found.append(inner)
    return found


def standalone(schema: Schema, lookup: Lookup) -> Schema:
    """A copy that carries every definition it needs under `$defs`."""
    targets = reached(schema, lookup)
    names = {ref: ref.removeprefix(DEFS).replace("/", "_").replace("#", "root") for ref in targets}
    whole = {key: value for key, value in schema.items() if key not in ("$defs", "definitions")}
    if names:
        whole["$defs"] = {name: lookup(ref) for ref, name in names.items()}

    def repoint(node: dict[str, Any]) -> dict[str, Any]:
        ref = node.get("$ref")
        return {**node, "$ref": DEFS + names[ref]} if isinstance(ref, str) else node

    copy: Schema = json.loads(json.dumps(whole), object_hook=repoint)
    return copy


def local_lookup(root: Mapping[str, Any]) -> Lookup:
    """Resolves references within one schema document."""

    def lookup(ref: str) -> Schema | bool:
        target: Any = root
        try:
            if ref != "#" and not ref.startswith("#/"):
                raise KeyError(ref)
            for step in unquote(ref).split("/")[1:]:
                step = step.replace("~1", "/").replace("~0", "~")
                target = target[int(step) if isinstance(target, list) else step]
        except (LookupError, TypeError, ValueError):
            raise CatalogError(f"the $ref {ref!r} leads nowhere within its schema") from None
        return target if isinstance(target, bool) else dict(target)

    return lookup
