"""Reads the part of JSON Schema that describes shapes."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    Schema = dict[str, Any]
    # From a `$ref` to what it names.
    Lookup = Callable[[str], Schema | bool]

DEFS = "#/$defs/"
MAX_BRANCHES = 1024
_SHAPING = {"type", "const", "enum", "anyOf", "oneOf", "allOf", "$ref", "properties", "items"}
_KINDS: dict[str, type | tuple[type, ...]] = {
    "string": str,
    "boolean": bool,
    "null": type(None),
    "number": (int, float),
    "integer": (int, float),
    "array": (list, tuple),
    "object": dict,
}


def branches(schema: Schema | bool, lookup: Lookup, refs: tuple[str, ...] = ()) -> list[Schema]:
    """The schema as a flat union. Each branch has a `const`, one `type`, or neither (unknown)."""
    if isinstance(schema, bool):
        return [{}] if schema else []
    if "allOf" in schema or ("properties" in schema and {"anyOf", "oneOf", "$ref"} & schema.keys()):
        return _intersected(schema, lookup, refs)
    if "$ref" in schema:
        ref = schema["$ref"]
        return [] if ref in refs else branches(lookup(ref), lookup, (*refs, ref))
    if "const" in schema:
        return [schema]
    if "enum" in schema:
        return [{"const": value} for value in schema["enum"]]
    if "anyOf" in schema or "oneOf" in schema:
        options = schema.get("anyOf") or schema.get("oneOf", ())
        return [branch for option in options for branch in branches(option, lookup, refs)]
    kind = schema.get("type")
    if isinstance(kind, list):
        return [{**schema, "type": one} for one in kind]
    if kind is None and _SHAPING & schema.keys():
        return [{**schema, "type": "object" if "properties" in schema else "array"}]
    return [schema]


def _intersected(schema: Schema, lookup: Lookup, refs: tuple[str, ...]) -> list[Schema]:
    """`allOf`, and fields declared beside a union, as a flat union."""
    joining: list[str] = [key for key in ("$ref", "anyOf", "oneOf") if key in schema]
    own = {key: value for key, value in schema.items() if key not in (*joining, "allOf")}
    found = branches(own, lookup, refs)
    for part in [*schema.get("allOf", ()), *({key: schema[key]} for key in joining)]:
        pairs = (_both(left, right) for right in branches(part, lookup, refs) for left in found)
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


def is_unknown(branch: Schema) -> bool:
    """Whether the branch takes any value."""
    return "type" not in branch and "const" not in branch


def is_shape(schema: object) -> bool:
    """Whether the schema is an object with declared fields."""
    return isinstance(schema, dict) and "properties" in schema


def is_open(member: Schema) -> bool:
    """As in TypeScript, an object with declared fields has no others unless it says so."""
    return member.get("additionalProperties", "properties" not in member) is not False


def field(member: Schema, key: str) -> Schema | bool:
    """What an object declares for `key`: False where it cannot have it."""
    declared: Schema | bool | None = member.get("properties", {}).get(key)
    if declared is None:
        return member.get("additionalProperties", True) if is_open(member) else False
    return declared


def items(array: Schema) -> Schema | bool:
    """What any element of an array may be."""
    rest = array.get("items", True)
    if isinstance(rest, list):
        return {"anyOf": [*rest, array.get("additionalItems", True)]}
    return {"anyOf": [*array["prefixItems"], rest]} if "prefixItems" in array else rest


def through_lists(options: list[Schema], lookup: Lookup) -> list[Schema]:
    """The branches, with each list replaced by what it holds, which is what a matcher meets."""
    return [
        inner
        for option in options
        for inner in (branches(items(option), lookup) if "items" in option else [option])
    ]


def admits(branch: Schema, value: Any) -> bool:
    """Whether a value is of the branch's kind. Nothing inside a container is looked at."""
    if "const" in branch:
        const = branch["const"]
        return bool(value == const) and isinstance(value, bool) is isinstance(const, bool)
    kind = branch.get("type")
    if kind is None:
        return True
    if isinstance(value, bool):
        return bool(kind == "boolean")
    if isinstance(value, str) and kind == "string" and "pattern" in branch:
        return re.search(branch["pattern"], value, re.DOTALL) is not None
    if kind == "integer" and isinstance(value, float):
        return value.is_integer()
    return isinstance(value, _KINDS.get(kind, ()))


def union(options: Iterable[Schema]) -> Schema | None:
    """One schema for several, without repeats or literals that a wider option covers."""
    distinct = list({repr(option): option for option in options}.values())
    if any(not option for option in distinct):
        return {}
    if {True, False} <= {o["const"] for o in distinct if isinstance(o.get("const"), bool)}:
        distinct.append({"type": "boolean"})
    wide = [option for option in distinct if option.keys() == {"type"}]
    kept = [
        option
        for at, option in enumerate(distinct)
        if not ("const" in option and any(admits(each, option["const"]) for each in wide))
        and not (option in wide and option in distinct[:at])
    ]
    return {"anyOf": kept} if len(kept) > 1 else kept[0] if kept else None
