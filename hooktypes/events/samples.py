"""Plausible values for the required fields of an event."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from hooktypes.events.classes import (
    Event,
    class_for,
    envelope_keys,
    event_class,
    info_of,
    make_event,
)
from hooktypes.events.frozen import thaw
from hooktypes.schemas.schema import branches, field, items
from hooktypes.schemas.validate import likeness

if TYPE_CHECKING:
    from collections.abc import Mapping

    from hooktypes.schemas.schema import Lookup, Schema

_TEXTS = {
    "session_id": "test-session",
    "transcript_path": "/project/transcript.jsonl",
    "cwd": "/project",
    "file_path": "/project/file.txt",
    "tool_use_id": "toolu_test",
    "tool": "mcp__server__tool",
    "tool_name": "mcp__server__tool",
}
_EMPTY = {"number": 0, "integer": 0, "boolean": False}


def sample(schema: Schema | bool, lookup: Lookup, key: str = "", depth: int = 0) -> Any:
    """The simplest value that fits."""
    options = branches(schema, lookup)
    branch = min(options, key=lambda one: one.get("type") in ("object", "array"), default={})
    kind = branch.get("type")
    # The first reason for a session's end is `/clear`, which is no usual end.
    if key == "reason" and {"const": "other"} in options:
        return "other"
    if "const" in branch or depth > 16:
        return branch.get("const")
    if kind == "string":
        by_pattern = branch.get("pattern", "").strip("^$").replace(".*", "x").replace("\\", "")
        return _TEXTS.get(key, by_pattern)
    if kind == "array":
        return [sample(items(branch), lookup, "", depth + 1)] * int(branch.get("minItems", 0))
    if kind == "object":
        required = branch.get("required", ())
        return {name: sample(field(branch, name), lookup, name, depth + 1) for name in required}
    return _EMPTY.get(kind or "", None if kind else {})


def _filled(schema: Schema | bool, given: Any, lookup: Lookup) -> Any:
    objects = [one for one in branches(schema, lookup) if one.get("type") == "object"]
    if not isinstance(given, dict) or not objects:
        return given
    member = max(objects, key=lambda one: likeness(one, given))
    inner = {key: _filled(field(member, key), value, lookup) for key, value in given.items()}
    return sample(member, lookup) | inner


def sample_event(cls: type[Event], fields: Mapping[str, object]) -> Event:
    """An event of this class with these fields, and a default for each other required one."""
    info = info_of(cls)
    catalog, key = info.catalog, info.tag_key
    if not info.members:
        raise TypeError(f"{cls.__name__} is a glob; name one event")
    if key and info.tag is None:
        tag = thaw(fields.get(key, sample(field(info.members[0], key), catalog.lookup, key)))
        info = info_of(class_for(event_class(catalog, info.pattern), {key: tag}))
    around = set(envelope_keys(catalog, info.pattern)) - info.fields.keys()
    given = info.changed({}, {name: value for name, value in fields.items() if name not in around})
    data = _filled({"anyOf": info.members}, given, catalog.lookup)
    info.check(data, data)
    envelope = None
    if schema := catalog.event(info.pattern).get("envelope"):
        stated = {name: thaw(fields[name]) for name in around & fields.keys()}
        envelope = _filled(schema, stated, catalog.lookup)
    return make_event(catalog, info.pattern, data, envelope)
