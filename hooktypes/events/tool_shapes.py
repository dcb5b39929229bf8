"""Checks a replaced tool input or output against the tool's own schema.

The engine ignores a replacement that does not fit, so a redactor would leak without a word.
"""

from __future__ import annotations

from hooktypes.events.arguments import tool_arguments
from hooktypes.events.classes import info_of, structured_output
from hooktypes.events.frozen import changed_keys, data_of
from hooktypes.schemas.schema import branches, field
from hooktypes.schemas.validate import likeness, member_misfit, misfit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from hooktypes.events.classes import Event
    from hooktypes.events.frozen import JsonObject
    from hooktypes.schemas.schema import Lookup, Schema
    from hooktypes.schemas.validate import Misfit

    Part = Literal["input", "output"]


def tool_name(e: Event) -> str:
    """The tool that an event is about, as the engine spelt it."""
    return str(data_of(e).get(info_of(e).tag_key or "", ""))


def tool_value(e: Event, part: Part) -> object:
    """The input or the output of the tool call that a classic event is about."""
    if part == "input" and info_of(e).tag_key == "tool":
        return tool_arguments(e)
    return data_of(e).get("tool_input" if part == "input" else "tool_response")


def shape_fault(e: Event, part: Part, name: str, value: object) -> str | None:
    """Why `value`, given as the field `name`, cannot replace that part of the call, or None."""
    info = info_of(e)
    if info.tag is None:
        return None
    schema = info.catalog.entry(f"tool/{info.tag}")[part]
    if part == "output" and isinstance(value, dict):
        schema = structured_output(e) or schema
    original = tool_value(e, part)
    if part == "input" and info.tag_key == "tool":
        # An input made from the flat event also has `tool` and so on, which do no harm.
        original = data_of(e) | tool_arguments(e)
    return _fault(schema, value, original, info.catalog.lookup, (name,))


def _fault(
    schema: Schema | bool, value: object, original: object, lookup: Lookup, path: tuple[str, ...]
) -> str | None:
    """Only what differs from `original` is judged, since the engine may be newer than we are."""
    objects = [one for one in branches(schema, lookup) if one.get("type") == "object"]
    if not (objects and isinstance(value, dict)):
        return _in_words(misfit(schema, value, lookup, path))
    before = original if isinstance(original, dict) else {}
    objects.sort(key=lambda member: -likeness(member, value))
    faults = [_member_fault(member, value, before, lookup, path) for member in objects]
    return faults[0] if all(faults) else None


def _member_fault(
    member: Schema, value: JsonObject, before: JsonObject, lookup: Lookup, path: tuple[str, ...]
) -> str | None:
    changed = changed_keys(before, value)
    for key in (key for key in changed if key in value):
        declared = field(member, key)
        if declared is False and key not in before:
            from hooktypes.matching.suggest import hint

            advice = hint(key, member.get("properties", {})).rstrip(".")
            return f"{'.'.join(path)} has no field {key!r}.{advice}"
        if declared and (
            fault := _fault(declared, value[key], before.get(key), lookup, (*path, key))
        ):
            return fault
    missing = [key for key in member.get("required", ()) if key not in value]
    # A field that the engine itself left out may stay out.
    missing = [key for key in missing if key in before or not before]
    tags = [key for key in value if "const" in (member.get("properties", {}).get(key) or {})]
    return _in_words(member_misfit(member, value, [*tags, *missing], lookup, path))


def _in_words(found: Misfit | None) -> str | None:
    if found is None:
        return None
    from hooktypes.matching.diagnose import misfit_text

    return misfit_text(found)
