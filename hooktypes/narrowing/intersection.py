"""`allOf`, and fields declared beside a union, as a flat union."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from hooktypes.narrowing.schema import admits, is_unknown

if TYPE_CHECKING:
    from hooktypes.narrowing.schema import Schema

MAX_BRANCHES = 1024


def intersected(schema: Schema, branches: Callable[[Schema], list[Schema]]) -> list[Schema]:
    joining: list[str] = [key for key in ("$ref", "anyOf", "oneOf") if key in schema]
    own = {key: value for key, value in schema.items() if key not in (*joining, "allOf")}
    found = branches(own)
    for part in [*schema.get("allOf", ()), *({key: schema[key]} for key in joining)]:
        pairs = (_both(left, right) for right in branches(part) for left in found)
        found = [both for both in pairs if both is not None]
        if len(found) > MAX_BRANCHES:
            raise ValueError(f"an allOf multiplies out to more than {MAX_BRANCHES} shapes")
    return found


def _both(left: Schema, right: Schema) -> Schema | None:
    if "const" in right:
        left, right = right, left
    if "const" in left:
        return left if admits(right, left["const"]) else None
    kinds = {side["type"] for side in (left, right) if not is_unknown(side)}
    if kinds == {"number", "integer"}:
        return {**left, **right, "type": "integer"}
    if len(kinds) > 1:
        return None
    both = {**left, **right}
    if "properties" in left and "properties" in right:
        fields = both["properties"] = dict(left["properties"])
        for key, declared in right["properties"].items():
            fields[key] = {"allOf": [fields[key], declared]} if key in fields else declared
    if "required" in left and "required" in right:
        both["required"] = list(dict.fromkeys([*left["required"], *right["required"]]))
    return both
