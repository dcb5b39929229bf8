"""Tool names that cannot be right. A name that is merely unknown may be a newer tool."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hooktypes.catalog import current
from hooktypes.catalog.classic import classic_event
from hooktypes.checking.rules.examples import (
    entry,
)
from hooktypes.checking.rules.registry import Rule, check
from hooktypes.matching.suggest import nearest
from hooktypes.settings.aliases import ALIASES
from hooktypes.settings.findings import Finding
from hooktypes.settings.model import Configuration, Handler
from hooktypes.settings.rules import PATTERN_ARGUMENTS, parse_rule


class _Retired(NamedTuple):
    successor: str
    arguments: tuple[str, ...]


# Tools that the engine once had. Unlike those in ALIASES, their names now match nothing.
RETIRED_TOOLS = {
    "MultiEdit": _Retired("Edit", ("file_path", "edits")),
    "NotebookRead": _Retired("Read", ("notebook_path", "cell_id")),
    "LS": _Retired("Bash", ("path", "ignore")),
    "SlashCommand": _Retired("Skill", ("command",)),
    "TodoRead": _Retired("TaskList", ()),
}


class RetiredTool(Rule, code="HT341"):
    """The `matcher` or `if` names only tools that the engine no longer has.

    Those are MultiEdit, NotebookRead, LS, SlashCommand and TodoRead. Beside a tool that exists
    they are harmless.
    """

    wrong = entry("PostToolUse MultiEdit")
    right = entry("PostToolUse Edit|Write")


@check(Configuration)
def _only_retired(configuration: Configuration) -> Iterator[Finding]:
    """A handler is often repeated for a tool and for its retired twin, to serve old engines."""
    copies: dict[object, list[Handler]] = {}
    for each in configuration.handlers:
        if classic_event(each.event).carries_call:
            # The copies may differ in the tool's name, as in `log.sh edit` and `log.sh multi-edit`.
            text = re.sub(r"(?i)multi.?edit|edit|write|\W", "", each.label)
            copies.setdefault((each.event, text), []).append(each)
    for handlers in copies.values():
        if not all(map(_retired_names, handlers)):
            continue
        for each in handlers:
            names = _retired_names(each)
            message = f"this never fires, because the engine no longer has {' or '.join(names)}"
            successors = "|".join(dict.fromkeys(RETIRED_TOOLS[name].successor for name in names))
            line = each.line_of("if") if each.rule else each.group.line
            yield RetiredTool(message, f"write `{successors}`").at(each.file, line)


def _retired_names(handler: Handler) -> list[str]:
    """The tools that the handler names, if all of them are retired."""
    text = parse_rule(handler.rule).tool if handler.rule else handler.matcher or ""
    names = re.split(r"\s*[|,]\s*", re.sub(r"[$^()]|\?:|\.\*", "", text).strip())
    return names if all(name in RETIRED_TOOLS for name in names) else []


def known_tools() -> list[str]:
    return list(dict.fromkeys([*current().tool_names, *PATTERN_ARGUMENTS, *ALIASES]))


class ServerAsTool(Rule, code="HT213"):
    """The `matcher` or `if` names an MCP server, where a tool is needed."""

    wrong = entry("PreToolUse mcp__db")
    right = entry("PreToolUse mcp__db__.*")


def mcp_server(name: str) -> str | None:
    """Return `mcp__server` if `name` is an MCP server with no tool after it."""
    server = re.fullmatch(r"(mcp__(?:(?!__)[\w-])+)(?:__)?", name)
    return server[1] if server else None


class MisspeltTool(Rule, code="HT212", severity="error or warning"):
    """A tool's name is in the wrong case, or one letter off, which is the warning."""

    wrong = entry("PreToolUse bash")
    right = entry("PreToolUse Bash")


def misspelling(name: str) -> Rule | None:
    tools = known_tools()
    guess = None if name in tools or name.startswith("mcp__") else nearest(name, tools)
    if guess is None:
        return None
    if guess.casefold() == name.casefold():
        message = f'"{name}" never matches, because tool names are case-sensitive'
        return MisspeltTool(message, f'write "{guess}"')
    if len(name) > 2 and one_slip_apart(name.casefold(), guess.casefold()):
        message = f'"{name}" is not a known tool, and is one slip away from "{guess}"'
        return MisspeltTool(message, f'write "{guess}"', "warning")
    return None


def one_slip_apart(typed: str, meant: str) -> bool:
    """Whether one letter was added, dropped or changed, or two neighbours were swapped."""
    while typed and meant and typed[0] == meant[0]:
        typed, meant = typed[1:], meant[1:]
    swapped = typed[1::-1] + typed[2:]
    return meant in (typed[1:], swapped) or meant[1:] in (typed, typed[1:])
