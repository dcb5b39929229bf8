"""The events as data. Private: import from `hooktypes`."""

from __future__ import annotations

import json
import os

from hooktypes.catalog.classic import classic_event
from hooktypes.catalog.names import short
from hooktypes.catalog.storage import SHIPPED as SHIPPED
from hooktypes.catalog.storage import CatalogError as CatalogError
from hooktypes.catalog.storage import shipped_reader
from hooktypes.schemas.schema import DEFS, branches, is_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterator, Mapping
    from typing import Any, TypeVar

    from hooktypes.catalog.storage import Reader
    from hooktypes.schemas.schema import Schema

    T = TypeVar("T")

PROJECT_FILE = "hooktypes.catalog.json"

MCP_NAME = "^mcp__.*__.*$"
_OPEN: Schema = {"type": "object", "additionalProperties": {}}
_TOOL_TAGS = {"spread": "tool", "nested": "tool_name"}


class Catalog:
    """Events, tools and `api` calls, each with its JSON Schema."""

    def __init__(self, read: Reader) -> None:
        self._read = read
        self._entries: dict[str, Any] = {}
        self._made: dict[object, Any] = {}
        self.event_names: tuple[str, ...] = tuple(self.entry("events") or ())
        self.tool_names: tuple[str, ...] = tuple(self.entry("tools") or ())

    @staticmethod
    def declare(events: Mapping[str, Mapping[str, object]]) -> Catalog:
        """A catalogue of your own events: `{name: {"args": …, "result": …, "chunk": …}}`."""
        from hooktypes.catalog.declare import declared

        # Equal declarations share their classes, even if their module is imported twice.
        entries = declared(events)
        return _opened.setdefault(json.dumps(entries), Catalog(entries.get))

    @property
    def is_the_engines(self) -> bool:
        """False for a library's own events, even where their names are those of the engine's."""
        return bool(self.entry("engine") != "none")

    @property
    def classic_names(self) -> list[str]:
        """The classic events, as settings spell them."""
        return [short(name) for name in self.event_names if name.startswith("classic.")]

    def entry(self, key: str) -> Any:
        """The JSON under a key such as "api" or "tool/Bash", or None. It must not be changed."""
        if key not in self._entries:
            self._entries[key] = self._read(key)
        return self._entries[key]

    def cached(self, key: object, make: Callable[[], T]) -> T:
        """What `make` gave the first time for this key. Each class is made once for a catalogue."""
        if key not in self._made:
            # Two threads may both make it, and must end up with the same one.
            self._made.setdefault(key, make())
        made: T = self._made[key]
        return made

    def event(self, name: str) -> dict[str, Any]:
        """An event's entry. One that is newer than the catalogue may hold anything."""
        if name not in self.event_names:
            return {"args": _OPEN, "result": _OPEN}
        entry: dict[str, Any] = self.entry(f"event/{name}")
        return entry

    def lookup(self, ref: str) -> Schema | bool:
        """The schema that a `$ref` names."""
        schema: Schema | bool = self.entry("def/" + ref.removeprefix(DEFS))
        return schema

    def shape_names(self, schema: Schema | bool, seen: tuple[str, ...] = ()) -> list[str]:
        """The named objects that a value of this schema may be."""
        if isinstance(schema, bool):
            return []
        if "$ref" not in schema:
            return [name for one in schema.get("anyOf", ()) for name in self.shape_names(one, seen)]
        name, target = schema["$ref"].removeprefix(DEFS), self.lookup(schema["$ref"])
        if is_shape(target):
            return [name]
        return [] if name in seen else self.shape_names(target, (*seen, name))

    def tool_tag(self, name: str) -> str | None:
        """The key that names the tool, if the event has one variant for each tool."""
        return _TOOL_TAGS.get(self.event(name).get("tools", ""))

    def call_tag(self, name: str) -> str | None:
        """The key that names the tool, if the event carries a call for a guard to judge."""
        is_classic_call = name.startswith("classic.") and classic_event(name).carries_call
        return self.tool_tag(name) or ("tool_name" if is_classic_call else None)

    def spellings(self, tool: str) -> list[str]:
        """A tool's name, and the other that it has when a plugin ships its MCP server."""
        return [tool, *self.entry(f"tool/{tool}").get("aliases", ())]

    def tool_named(self, spelling: str) -> str | None:
        """The catalogue's name for the tool that goes by this spelling, if it knows one."""
        if spelling in self.tool_names:
            return spelling
        added = self.entry("mcp") if spelling.startswith("mcp__plugin_") else None
        return next((tool for tool in added or () if spelling in self.spellings(tool)), None)

    def members(self, name: str, tools: Collection[str] | None = None) -> Iterator[Schema]:
        """The variants of an event's argument; on a tool event, only those of `tools` if given."""
        if self.tool_tag(name) is None:
            yield from branches(self.event(name)["args"], self.lookup)
            return
        for tool in self.tool_names if tools is None else filter(None, map(self.tool_named, tools)):
            yield self.tool_member(name, tool)
        yield self.tool_member(name, None)

    def tool_member(self, name: str, tool: str | None) -> Schema:
        """A tool event joined with one tool, or with the open MCP variant for None."""
        event = self.event(name)
        shared = event["args"]["properties"]
        tag: Schema = {"const": tool} if tool else {"type": "string", "pattern": MCP_NAME}
        if tool and len(spellings := self.spellings(tool)) > 1:
            tag = {"enum": spellings}
        shapes = self.entry(f"tool/{tool}") if tool else {"input": _OPEN, "output": {}}
        if event["tools"] == "nested":
            typed = {"tool_name": tag, "tool_input": shapes["input"]}
            if "tool_response" in shared:
                typed["tool_response"] = shapes.get("structured", shapes["output"])
            return {**event["args"], "properties": {**shared, **typed}}
        arguments = branches(shapes["input"], self.lookup)[0]
        own = {k: v for k, v in arguments.get("properties", {}).items() if k not in shared}
        required = [key for key in arguments.get("required", ()) if key in own]
        return {
            **arguments,
            "properties": {**shared, "tool": tag, **own},
            "required": event["args"]["required"] + required,
        }

    def result_members(self, name: str) -> tuple[list[Schema], bool]:
        """An event's results as objects, and whether that took boxing them under `value`."""
        declared = self.event(name)["result"]
        members = branches(declared, self.lookup)
        if all(member.get("type") == "object" for member in members):
            return members, False
        return [{"type": "object", "properties": {"value": declared}, "required": ["value"]}], True

    def field_values(self, name: str, key: str) -> tuple[str, ...] | None:
        """The strings that a field can hold, or None where it is open."""
        fields = (member.get("properties", {}).get(key, True) for member in self.members(name))
        values = [option.get("const") for each in fields for option in branches(each, self.lookup)]
        texts = [value for value in values if isinstance(value, str)]
        return tuple(dict.fromkeys(texts)) if len(texts) == len(values) else None


def read_entries(path: str) -> Reader:
    """Reads the entries of the shipped catalogue, or of a project's."""
    if path == SHIPPED:
        return shipped_reader()
    from hooktypes.catalog.project import project_reader

    return project_reader(path)


_in_use: list[Catalog] = []
_opened: dict[object, Catalog] = {}


def current() -> Catalog:
    """The catalogue in use: unless a host chose one, that of the working directory."""
    return _in_use[0] if _in_use else use_for(os.getcwd())


def use_for(folder: str) -> Catalog:
    """Takes up the project catalogue in or above `folder`, or else the shipped one."""
    path = find_above(folder, PROJECT_FILE) or SHIPPED
    key = (path, os.stat(path).st_mtime_ns)
    if key not in _opened:
        _opened[key] = Catalog(read_entries(path))
    _in_use[:] = [_opened[key]]
    return _opened[key]


def find_above(folder: str, name: str) -> str | None:
    """The path of the nearest file of this name, in `folder` or above it."""
    folder = os.path.abspath(folder)
    while not os.access(path := os.path.join(folder, name), os.F_OK):
        if folder == (folder := os.path.dirname(folder)):
            return None
    return path
