"""Typed MCP tools, from a saved `tools/list` reply."""

import warnings
from typing import Any

from hooktypes.catalog import Catalog, CatalogError
from hooktypes.catalog.declare import Importing
from hooktypes.catalog.names import pascal
from hooktypes.matching.mcp import spelt
from hooktypes.schemas.schema import DEFS


def listed_tools(reply: Any) -> list[dict[str, Any]]:
    """The tools of a whole JSON-RPC reply, of its `result`, or of the bare list."""
    for key in ("result", "tools"):
        reply = reply.get(key, reply) if isinstance(reply, dict) else reply
    is_list = isinstance(reply, list) and all(isinstance(tool, dict) for tool in reply)
    if not is_list or not all(isinstance(tool.get("name"), str) for tool in reply):
        raise CatalogError('not a tools/list reply: it needs "tools", each with a "name"')
    return list(reply)


def add_server(
    entries: dict[str, Any], base: Catalog, server: str, plugin: str | None, reply: Any
) -> list[str]:
    """Puts a server's tools into `entries` in place of those it had, and gives their names."""
    prefix = f"mcp__{spelt(server)}__"
    tools = listed_tools(reply)
    for name in entries.get("mcp", ()):
        if entries[f"tool/{name}"]["server"] == server:
            for definition in entries.pop(f"tool/{name}")["defs"]:
                entries.pop(f"def/{definition}", None)
    kept = [name for name in entries.get("mcp", ()) if f"tool/{name}" in entries]
    classes = {pascal(name): name for name in (*base.tool_names, *kept)}
    added = []
    for tool in tools:
        name = prefix + spelt(tool["name"])
        entry = _entry(entries, base, name, tool.get("inputSchema", {"type": "object"}))
        entry["server"] = server
        if plugin:
            entry["aliases"] = [f"mcp__plugin_{spelt(plugin)}_{name.removeprefix('mcp__')}"]
        other = classes.setdefault(pascal(name), name)
        if other != name or name in added:
            raise CatalogError(f"{other} and {name} would be one class; take one out of the reply")
        entries[f"tool/{name}"] = entry
        added.append(name)
    entries["mcp"] = kept + added
    return added


def _entry(entries: dict[str, Any], base: Catalog, name: str, schema: Any) -> dict[str, Any]:
    before = set(entries)
    read = Importing(schema, entries, base.entry).read(schema, f"{pascal(name)}Input", name)
    target = read
    while isinstance(target, dict) and "$ref" in target:
        target = entries["def/" + target["$ref"].removeprefix(DEFS)]
    if not isinstance(target, dict) or target.get("type") != "object":
        warnings.warn(
            f"{name} takes any arguments: its inputSchema is not one object", stacklevel=2
        )
        read = {"type": "object", "additionalProperties": {}}
    defs = [key.removeprefix("def/") for key in entries if key not in before]
    return {"input": read, "output": {}, "defs": defs}
