"""Tool names that cannot be right. A name that is merely unknown may be a newer tool."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hooktypes.catalog import current
from hooktypes.checking.rules.fault import Fault
from hooktypes.matching.suggest import nearest
from hooktypes.settings import codes
from hooktypes.settings.aliases import ALIASES
from hooktypes.settings.rules import PATTERN_ARGUMENTS


class RetiredTool(NamedTuple):
    successor: str
    arguments: tuple[str, ...]


# Tools that the engine once had. Unlike those in ALIASES, their names now match nothing.
RETIRED_TOOLS = {
    "MultiEdit": RetiredTool("Edit", ("file_path", "edits")),
    "NotebookRead": RetiredTool("Read", ("notebook_path", "cell_id")),
    "LS": RetiredTool("Bash", ("path", "ignore")),
    "SlashCommand": RetiredTool("Skill", ("command",)),
    "TodoRead": RetiredTool("TaskList", ()),
}


def only_retired(names: Sequence[str]) -> Fault | None:
    """Beside a tool that exists, a retired one is harmless and serves older engines."""
    if not names or not all(name in RETIRED_TOOLS for name in names):
        return None
    message = f"this never fires, because the engine no longer has {' or '.join(names)}"
    successors = "|".join(dict.fromkeys(RETIRED_TOOLS[name].successor for name in names))
    return Fault(codes.RETIRED_TOOL, message, f"write `{successors}`")


def known_tools() -> list[str]:
    return list(dict.fromkeys([*current().tool_names, *PATTERN_ARGUMENTS, *ALIASES]))


def mcp_server(name: str) -> str | None:
    """Return `mcp__server` if `name` is an MCP server with no tool after it."""
    server = re.fullmatch(r"(mcp__(?:(?!__)[\w-])+)(?:__)?", name)
    return server[1] if server else None


def misspelling(name: str) -> Fault | None:
    tools = known_tools()
    guess = None if name in tools or name.startswith("mcp__") else nearest(name, tools)
    if guess is None:
        return None
    if guess.casefold() == name.casefold():
        message = f'"{name}" never matches, because tool names are case-sensitive'
        return Fault(codes.MISSPELT_TOOL, message, f'write "{guess}"')
    if len(name) > 2 and one_slip_apart(name.casefold(), guess.casefold()):
        message = f'"{name}" is not a known tool, and is one slip away from "{guess}"'
        return Fault(codes.MISSPELT_TOOL, message, f'write "{guess}"', "warning")
    return None


def one_slip_apart(typed: str, meant: str) -> bool:
    """Whether one letter was added, dropped or changed, or two neighbours were swapped."""
    while typed and meant and typed[0] == meant[0]:
        typed, meant = typed[1:], meant[1:]
    swapped = typed[1::-1] + typed[2:]
    return meant in (typed[1:], swapped) or meant[1:] in (typed, typed[1:])
