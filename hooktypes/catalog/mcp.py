"""Typed MCP tools, from saved `tools/list` replies."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any

from hooktypes.catalog import Catalog, CatalogError
from hooktypes.catalog.declare import Importing
from hooktypes.catalog.names import pascal
from hooktypes.matching.mcp import spelt
from hooktypes.schemas.schema import DEFS

if TYPE_CHECKING:
    from hooktypes.schemas.schema import Schema

Entries = dict[str, Any]

_ANY_ARGUMENTS: Schema = {"type": "object", "additionalProperties": {}}


def add_page(entries: Entries, base: Catalog, server: str, plugin: str | None, reply: Any) -> None:
    """Adds one page of a server's tools. The last page removes those that no page listed."""
    tools, has_more = _read_page(reply)
    # For each server whose list is only partly read, the tools of the pages so far.
    unfinished = entries.setdefault("unfinished", {})
    listed: list[str] = unfinished.pop(server, [])
    if not (tools or listed or has_more):
        raise CatalogError(
            "it lists no tools, so nothing was changed. Check that the server had started, or "
            f"use `hooktypes catalog remove-mcp --server {server}`"
        )
    names = [f"mcp__{spelt(server)}__{spelt(tool['name'])}" for tool in tools]
    old = _tools_of(entries, server)
    _remove(entries, [n for n in old if n in names or not (has_more or n in listed)])
    classes = {pascal(name): name for name in (*base.tool_names, *entries["mcp"])}
    for name, tool in zip(names, tools, strict=True):
        other = classes.setdefault(pascal(name), name)
        if other != name or name in entries["mcp"]:
            raise CatalogError(f"{other} and {name} would be one class; take one out of the reply")
        entry = entries[f"tool/{name}"] = _entry(entries, base, name, tool) | {"server": server}
        if plugin:
            entry["aliases"] = [f"mcp__plugin_{spelt(plugin)}_{name.removeprefix('mcp__')}"]
        entries["mcp"].append(name)
    if has_more:
        unfinished[server] = listed + names
    if not unfinished:
        del entries["unfinished"]


def remove_server(entries: Entries, server: str) -> None:
    """Takes a server's tools out of the entries."""
    if not _tools_of(entries, server):
        added = sorted({entries[f"tool/{name}"]["server"] for name in entries.get("mcp", ())})
        raise CatalogError(f"no server {server!r} was added; those added are {added}")
    _remove(entries, _tools_of(entries, server))
    entries.get("unfinished", {}).pop(server, None)


def own_keys(entries: Entries, tool: str) -> list[str]:
    """The keys of all the entries that came with an added tool."""
    shapes = [f"def/{name}" for name in entries[f"tool/{tool}"]["defs"]]
    keys = [f"tool/{tool}", *shapes]
    return [key for key in (*keys, *(f"about/{key}" for key in keys)) if key in entries]


def _read_page(reply: Any) -> tuple[list[dict[str, Any]], bool]:
    """The tools of a whole JSON-RPC reply, its `result` or a bare list, and whether more follow."""
    if isinstance(reply, dict) and "error" in reply and "result" not in reply:
        raise CatalogError(f"the server answered with an error: {str(reply['error'])[:200]}")
    page = reply.get("result", reply) if isinstance(reply, dict) else {"tools": reply}
    page = page if isinstance(page, dict) else {"tools": page}
    tools: Any = page.get("tools")
    is_list = isinstance(tools, list) and all(isinstance(tool, dict) for tool in tools)
    if not is_list or not all(isinstance(tool.get("name"), str) for tool in tools):
        raise CatalogError('not a tools/list reply: it needs "tools", each with a "name"')
    return tools, bool(_either_spelling(page, "nextCursor", "next_cursor"))


def _either_spelling(holder: dict[str, Any], camel: str, snake: str) -> Any:
    """MCP's own keys are in camel case. Python clients and the Messages API save snake case."""
    return holder.get(snake) if holder.get(camel) is None else holder[camel]


def _tools_of(entries: Entries, server: str) -> list[str]:
    return [name for name in entries.get("mcp", ()) if entries[f"tool/{name}"]["server"] == server]


def _remove(entries: Entries, tools: list[str]) -> None:
    for tool in tools:
        for key in own_keys(entries, tool):
            del entries[key]
    entries["mcp"] = [name for name in entries.get("mcp", ()) if f"tool/{name}" in entries]


def _entry(entries: Entries, base: Catalog, name: str, tool: dict[str, Any]) -> dict[str, Any]:
    entry: dict[str, Any] = {"input": _ANY_ARGUMENTS, "output": {}, "defs": []}

    def read_object(schema: Any, part: str) -> Schema | bool | None:
        reader = Importing(schema, entries, base.entry)
        read = target = reader.read(schema, pascal(name) + part, name)
        entry["defs"] += reader.defined
        while isinstance(target, dict) and "$ref" in target:
            target = entries["def/" + target["$ref"].removeprefix(DEFS)]
        return read if isinstance(target, dict) and target.get("type") == "object" else None

    arguments = _either_spelling(tool, "inputSchema", "input_schema")
    if arguments is None:
        warnings.warn(f"{name} takes any arguments: it has no inputSchema", stacklevel=2)
    elif read := read_object(arguments, "Input"):
        entry["input"] = read
    else:
        warnings.warn(
            f"{name} takes any arguments: its inputSchema is not one object", stacklevel=2
        )
    output = _either_spelling(tool, "outputSchema", "output_schema")
    if output is not None and (read := read_object(output, "Output")):
        # It is kept apart from "output", since the engine hands it over as JSON text.
        entry["structured"] = read
    elif output is not None:
        warnings.warn(f"{name} has any output: its outputSchema is not one object", stacklevel=2)
    if isinstance(text := tool.get("description") or tool.get("title"), str):
        entries[f"about/tool/{name}"] = {"text": text.strip()}
    return entry
