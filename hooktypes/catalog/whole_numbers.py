"""Which numbers are whole. TypeScript has one kind of number, so a field's name has to tell.

Times, durations, prices and layout sizes are left out, since they may have fractions.
"""

import re
from typing import Any

_COUNTED = (
    "tokens|count|lines|files|matches|pages|columns|rows|cells|commands|skills|turns|requests|"
    "results|tools|documents|bytes|size|chars|limit|offset|index|line|page|version|code|status"
)
_WHOLE = re.compile(
    rf"(.*_)?({_COUNTED})|.*[a-z]({_COUNTED.title()})|tokens[A-Z].*|lines[A-Z].*|(old|new)Start|"
    r"cursor|start|end|length|character|column|row|pid|number|last|depth|concurrent|context|-[ABC]|"
    r"added|removed|additions|deletions|changes|total|remaining|ref|handle|unpublished|window|"
    r"(original|display|image)_?([Ww]idth|[Hh]eight)"
)
_CALLS_THAT_COUNT = ("api/session.turns",)


def mark_whole_numbers(entries: dict[str, Any]) -> None:
    """Retypes the engine's counts, positions and codes as integers."""
    own = {
        f"def/{name}" for tool in entries.get("mcp", ()) for name in entries[f"tool/{tool}"]["defs"]
    }
    for key, entry in entries.items():
        # The rule is made for the engine's own names, so it leaves MCP tools and themes alone.
        if key not in own and not key.startswith(("def/Theme", "def/Mcp", "about/")):
            _visit(entry)
    for key in _CALLS_THAT_COUNT:
        for signature in entries.get(key, ()):
            signature["returns"] = _as_integer(signature["returns"])


def _visit(part: Any) -> None:
    if isinstance(part, dict):
        fields = part.get("properties") if part.get("type") == "object" else None
        for key in filter(_WHOLE.fullmatch, fields or ()):
            part["properties"][key] = _as_integer(part["properties"][key])
        part = list(part.values())
    if isinstance(part, list):
        for inner in part:
            _visit(inner)


def _as_integer(schema: Any) -> Any:
    if isinstance(schema, dict) and "anyOf" in schema:
        return {"anyOf": [_as_integer(option) for option in schema["anyOf"]]}
    return {"type": "integer"} if schema == {"type": "number"} else schema
