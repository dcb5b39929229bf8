"""What is true of the engine and missing from its declarations.

Every import ends here, so these facts are in the shipped catalogue and in a project's own.
"""

from __future__ import annotations

from hooktypes.catalog.added_tools import ADDED_TOOLS
from hooktypes.narrowing.schema import DEFS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Entries = dict[str, Any]


def add_undeclared(entries: Entries) -> None:
    """Completes the entries of an imported engine. What the engine declares itself is kept."""
    _add_tools(entries)


def _add_tools(entries: Entries) -> None:
    for tool, (arguments, output) in ADDED_TOOLS.items():
        if tool not in entries["tools"]:
            entries["tools"].append(tool)
            entries[f"def/{tool}Input"], entries[f"def/{tool}Output"] = arguments, output
            entries[f"tool/{tool}"] = {
                "input": {"$ref": f"{DEFS}{tool}Input"},
                "output": {"$ref": f"{DEFS}{tool}Output"},
            }
