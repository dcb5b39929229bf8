"""The names that the engine gives to MCP tools."""

import re

from hooktypes.matching.regexp import RegExp


def spelt(name: str) -> str:
    """As the engine spells a plugin's, a server's or a tool's name within a tool name."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)


def mcp_tool(server: str, tool: str | None = None) -> RegExp:
    """Matches the name of a server's tool (or of any), whether or not a plugin ships it."""
    ending = "" if tool is None else spelt(tool) + "$"
    # A double underscore ends the server's part, so the plugin's name cannot reach past one.
    return RegExp(f"^mcp__(?:plugin_(?:_?[^_])+_)?{spelt(server)}__{ending}")
