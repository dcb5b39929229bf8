"""Finds where a JSON value does not fit a schema."""

from __future__ import annotations

from hooktypes.schemas.schema import admits, branches, field, items

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Mapping
    from typing import Any

    from hooktypes.schemas.schema import Lookup, Schema

    Path = tuple[str | int, ...]
    # Where, the branches that were wanted there, and the value found (or MISSING).
    Misfit = tuple[Path, list[Schema], object]

MISSING = object()
# Stands for a part of a value that is not to be judged.
SKIPPED = object()


def misfit(schema: Schema | bool, value: Any, lookup: Lookup, path: Path = ()) -> Misfit | None:
    """The first misfit, or None. Undeclared keys pass: the engine may be newer than its schema."""
    if value is SKIPPED:
        return None
    options = branches(schema, lookup)
    found = []
    for option in options:
        if admits(option, value):
            inner = _inside(option, value, lookup, path)
            if inner is None:
                return None
            found.append((option, inner))
    if not found:
        return path, options, value
    return max(found, key=lambda each: likeness(each[0], value))[1]


def _inside(branch: Schema, value: Any, lookup: Lookup, path: Path) -> Misfit | None:
    kind = branch.get("type")
    if kind == "object":
        return member_misfit(branch, value, value, lookup, path)
    if kind == "array":
        if not branch.get("minItems", 0) <= len(value) <= branch.get("maxItems", len(value)):
            return path, [branch], value
        element_schema = items(branch)
        for at, element in enumerate(value):
            if inner := misfit(element_schema, element, lookup, (*path, at)):
                return inner
    return None


def member_misfit(
    member: Schema, value: Mapping[str, Any], keys: Collection[str], lookup: Lookup, path: Path = ()
) -> Misfit | None:
    """Checks only `keys` of an object against one object schema."""
    declared = member.get("properties", {})
    for key in keys:
        schema = field(member, key)
        is_judged = key in value and (key in declared or schema is not False)
        if is_judged and (inner := misfit(schema, value[key], lookup, (*path, key))):
            return inner
    for key in member.get("required", ()):
        if key not in value and (keys is value or key in keys):
            return (*path, key), branches(field(member, key), lookup), MISSING
    return None


def likeness(member: Schema, value: Any) -> int:
    """How much a value looks like one object of a union: tags count most, then shared keys."""
    if not isinstance(value, dict):
        return 0
    score = 0
    for key, declared in member.get("properties", {}).items():
        if key in value and declared is not False:
            is_tag = isinstance(declared, dict) and "const" in declared
            score += (100 if admits(declared, value[key]) else -100) if is_tag else 1
    return score
