"""The `if` of a handler: one tool name, and optionally a pattern in parentheses."""

import os
import re
from collections.abc import Mapping
from typing import NamedTuple

from hooktypes.settings.aliases import current_name
from hooktypes.settings.wildcards import wildcard_matches

Folder = str | os.PathLike[str]

PATH_ARGUMENTS = {
    "Read": "file_path",
    "Edit": "file_path",
    "Write": "file_path",
    "NotebookEdit": "notebook_path",
}
_OTHER_ARGUMENTS = {
    "Bash": "command",
    "PowerShell": "command",
    "Glob": "pattern",
    "Grep": "pattern",
}
PATTERN_ARGUMENTS = PATH_ARGUMENTS | _OTHER_ARGUMENTS

_TOOL_AND_PATTERN = re.compile(r"([^(]+)\((.*)\)", re.DOTALL)


class Rule(NamedTuple):
    tool: str
    pattern: str | None


def parse_rule(rule: str) -> Rule:
    """Splits a rule as the engine does: text that is not `Tool(pattern)` is all a tool name."""
    found = _TOOL_AND_PATTERN.fullmatch(rule)
    if not found or _ends_in_escape(found[2]):
        return Rule(current_name(rule), None)
    pattern = re.sub(r"\\([()])", r"\1", found[2]).replace("\\\\", "\\")
    return Rule(current_name(found[1]), None if pattern in ("", "*") else pattern)


def _ends_in_escape(text: str) -> bool:
    return (len(text) - len(text.rstrip("\\"))) % 2 == 1


def rule_fires(
    rule: str | None,
    tool_name: str,
    tool_input: Mapping[str, object],
    cwd: Folder | None = None,
    project: Folder | None = None,
    home: Folder | None = None,
) -> bool:
    """Whether a handler with this `if` fires on a tool call.

    `cwd` defaults to the current folder, `project` to `cwd`, and `home` to the user's.
    """
    return rule_miss(rule, tool_name, tool_input, cwd, project, home) is None


def rule_miss(
    rule: str | None,
    tool_name: str,
    tool_input: Mapping[str, object],
    cwd: Folder | None = None,
    project: Folder | None = None,
    home: Folder | None = None,
) -> str | None:
    """Why the rule does not fire, or None if it does."""
    if not rule:
        return None
    tool, pattern = parse_rule(rule)
    if tool != current_name(tool_name):
        return f'if "{rule}" is for a tool named exactly "{tool}", and this call is to {tool_name}'
    if pattern is None:
        return None
    cwd = os.path.abspath(cwd or ".")
    project = os.path.abspath(project or cwd)
    home = os.path.abspath(home or os.path.expanduser("~"))
    reason = _pattern_miss(tool, pattern, tool_input, cwd, project, home)
    return reason and f'if "{rule}" does not fit: {reason}'


def _pattern_miss(
    tool: str, pattern: str, arguments: Mapping[str, object], cwd: str, project: str, home: str
) -> str | None:
    argument = PATTERN_ARGUMENTS.get(tool)
    if argument is None:
        return f"{tool} takes no pattern, so only the bare name fires"
    value = arguments.get(argument)
    if not isinstance(value, str):
        return f'the call has no "{argument}" to compare'
    # The two parsers are slow to import, and most rules need at most one of them.
    if tool == "Bash":
        from hooktypes.settings.bash_rules.patterns import command_miss

        return command_miss(pattern, value, home)
    if tool in PATH_ARGUMENTS:
        from hooktypes.settings.path_patterns import path_miss

        return path_miss(pattern, value, cwd=cwd, project=project, home=home)
    if wildcard_matches(pattern, value):
        return None
    return f'the pattern does not match the {argument} argument "{value}"'
