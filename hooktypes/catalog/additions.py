"""What is true of the engine and missing from its declarations.

Every import ends here, so these facts are in the shipped catalogue and in a project's own.
"""

from __future__ import annotations

import json
import re
from copy import deepcopy

from hooktypes.catalog.added_answers import ALLOW, DEFER, ON_EVERY_EVENT, own_answers
from hooktypes.catalog.added_tools import ADDED_TOOLS
from hooktypes.catalog.names import PRE_TOOL_USE, pascal
from hooktypes.catalog.reach import reached
from hooktypes.catalog.shape_names import better_name
from hooktypes.catalog.whole_numbers import mark_whole_numbers
from hooktypes.schemas.schema import DEFS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hooktypes.schemas.schema import Schema

    Entries = dict[str, Any]

# Stored under "additions". A file without it was written before there were any.
REVISION = 1


def with_additions(declared: Entries) -> Entries:
    """The completed entries of an imported engine. What the engine declares itself is kept."""
    entries = _with_better_names(declared)
    _add_tools(entries)
    _add_answers(entries)
    _add_pre_tool_use_answers(entries)
    _add_spawn(entries)
    mark_whole_numbers(entries)
    return {"additions": REVISION, **_commonest_first(entries)}


def _commonest_first(entries: Entries) -> Entries:
    """Puts first what a classic hook needs, since the file is searched from its start."""

    def with_shapes(schemas: object) -> list[str]:
        refs = reached(schemas, lambda ref: _definition(entries, {"$ref": ref}))
        return ["def/" + ref.removeprefix(DEFS) for ref in refs]

    classic = [f"event/{event}" for event in entries["events"] if event.startswith("classic.")]
    tools = [f"tool/{tool}" for tool in entries["tools"]]
    first = [key for key in entries if "/" not in key] + classic + tools
    first += with_shapes([entries[key]["input"] for key in tools])
    first += with_shapes([entries[key] for key in classic])
    return {key: entries[key] for key in first} | entries


def _with_better_names(entries: Entries) -> Entries:
    old_names = [key.removeprefix("def/") for key in entries if key.startswith("def/")]
    renamed = {old: new for old in old_names if f"def/{(new := better_name(old))}" not in entries}
    text = re.sub(
        r'("(?:#/\$defs|def|about/def)/)(\w+)"',
        lambda found: f'{found[1]}{renamed.get(found[2], found[2])}"',
        json.dumps(entries),
    )
    named: Entries = json.loads(text)
    return named


def _add_tools(entries: Entries) -> None:
    for tool, shapes in ADDED_TOOLS.items():
        if tool not in entries["tools"]:
            entries["tools"].append(tool)
            entries[f"def/{tool}Input"], entries[f"def/{tool}Output"] = deepcopy(shapes)
            entries[f"tool/{tool}"] = {
                "input": {"$ref": f"{DEFS}{tool}Input"},
                "output": {"$ref": f"{DEFS}{tool}Output"},
            }


def _add_spawn(entries: Entries) -> None:
    """The importer leaves out calls that stream. This one has the shapes of its event."""
    event = entries.get("event/process.spawn")
    if event is None or "process.spawn" in entries["api"]:
        return
    answers = (_definition(entries, option) for option in event["result"]["anyOf"])
    ending = next(each for each in answers if "value" in each["required"])["properties"]["value"]
    request = {"name": "request", "schema": event["args"], "optional": False, "nullable": False}
    entries["api"].append("process.spawn")
    signature = {"params": [request], "returns": ending, "nullable": False, "awaited": True}
    entries["api/process.spawn"] = [signature | {"chunk": event["chunk"]}]


def _definition(entries: Entries, schema: Schema) -> Schema:
    found: Schema = entries["def/" + schema["$ref"].removeprefix(DEFS)]
    return found


def _add_answers(entries: Entries) -> None:
    """Gives each classic event a result of its own. "classicOnly" lists what a mod cannot send."""
    events = [e for e in entries["events"] if e.startswith("classic.") and e != PRE_TOOL_USE]
    # Events share their declared results, so all are read before any is replaced.
    declared = {
        event: _definition(entries, entries[f"event/{event}"]["result"]) for event in events
    }
    for event, result in declared.items():
        wanted = ON_EVERY_EVENT | own_answers(event)
        added = {key: schema for key, schema in wanted.items() if key not in result["properties"]}
        name = f"{pascal(event)}Result"
        entries[f"def/{name}"] = {**result, "properties": result["properties"] | added}
        entries[f"event/{event}"] |= {"result": {"$ref": DEFS + name}, "classicOnly": list(added)}


def _add_pre_tool_use_answers(entries: Entries) -> None:
    """Its result has one member for each verdict, and one for none."""
    event = entries[f"event/{PRE_TOOL_USE}"]
    options = event["result"]["anyOf"]
    members = [_definition(entries, option) for option in options]
    undecided = next(member for member in members if not member.get("required"))
    wanted: dict[str, Schema | bool] = {"defer": False, **ON_EVERY_EVENT}
    added = {key: wanted[key] for key in wanted if key not in undecided["properties"]}
    for member in members:
        member["properties"] |= added
        if member["properties"].get("allow"):
            member["properties"]["allow"] = ALLOW
    if "defer" in added:
        fields = undecided["properties"] | {"defer": DEFER}
        deferred = {**undecided, "properties": fields, "required": ["defer"]}
        entries["def/PreToolUseResultDefer"] = deferred
        options.insert(-1, {"$ref": f"{DEFS}PreToolUseResultDefer"})
    event["classicOnly"] = list(added)
