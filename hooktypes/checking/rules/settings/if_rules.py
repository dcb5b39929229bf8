"""`if` rules that can never fire, or that miss what they seem to cover."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from hooktypes.catalog.classic import classic_event
from hooktypes.checking.rules.examples import (
    entry,
    handler_json,
    settings,
)
from hooktypes.checking.rules.registry import Rule, check
from hooktypes.checking.rules.settings.tool_names import (
    ServerAsTool,
    known_tools,
    mcp_server,
    misspelling,
)
from hooktypes.settings.aliases import current_name
from hooktypes.settings.findings import Finding
from hooktypes.settings.matchers import listed_names, matcher_fires
from hooktypes.settings.model import Configuration, Handler
from hooktypes.settings.rules import PATH_ARGUMENTS, PATTERN_ARGUMENTS, parse_rule

_SECOND_RULE = re.compile(r"\)[\s|,&]+(?:or\s+)?[A-Z]\w*\(")
_QUOTED = re.compile(r"""'[^']*'|"[^"]*"|\\.""")
_TOOLS_WITHOUT_PATTERNS = ("Agent", "Skill", "WebFetch", "WebSearch")
_ONE_EACH = "give each rule a handler of its own"


class EditMissesWrite(Rule, code="HT224", severity="warning"):
    """The rule names Edit, and so misses the Write that the matcher takes."""

    wrong = entry("PreToolUse Edit|Write", if_="Edit(*.py)")
    right = settings(
        "PreToolUse Edit|Write", handler_json(if_="Edit(*.py)"), handler_json(if_="Write(*.py)")
    )


@check(Configuration)
def _write_coverage(configuration: Configuration) -> Iterator[Finding]:
    """A permission rule for Edit covers Write too, so people expect the same of `if`."""
    tools = {handler: parse_rule(handler.rule or "").tool for handler in configuration.handlers}
    covered = {handler.event for handler, tool in tools.items() if tool == "Write"}
    for handler, tool in tools.items():
        names = listed_names(handler.event, handler.matcher or "") or ()
        if tool == "Edit" and "Write" in names and handler.event not in covered:
            message = f'the matcher takes Write, but if "{handler.rule}" fires only on Edit'
            fix = f'add a handler with "if": "{(handler.rule or "").replace("Edit", "Write", 1)}"'
            yield EditMissesWrite(message, fix).at_key(handler, "if")


class RuleWithoutToolCall(Rule, code="HT220"):
    """The event has no tool call for `if` to test, so the handler never fires."""

    wrong = entry("Stop", if_="Bash(git *)")
    right = entry("Stop")


class MalformedRule(Rule, code="HT221"):
    """The `if` is not one `Tool` or `Tool(pattern)`."""

    wrong = entry("PreToolUse", if_="Edit|Write")
    right = entry("PreToolUse Edit|Write")


class DeadPattern(Rule, code="HT222"):
    """The pattern of the `if` cannot match."""

    wrong = entry("PreToolUse", if_="WebFetch(domain:example.com)")
    right = entry("PreToolUse", if_="WebFetch")


class RuleOutsideMatcher(Rule, code="HT223"):
    """The matcher leaves out the tool that the `if` names."""

    wrong = entry("PreToolUse Edit", if_="Bash(git *)")
    right = entry("PreToolUse Bash", if_="Bash(git *)")


@check(Configuration)
def _dead_rules(configuration: Configuration) -> Iterator[Finding]:
    for each in configuration.handlers:
        if each.rule and (fault := _fault(each, each.rule, configuration)):
            yield fault.at_key(each, "if")


def _fault(handler: Handler, rule: str, configuration: Configuration) -> Rule | None:
    def never(kind: type[Rule], cause: str, fix: str) -> Rule:
        return kind(f'if "{rule}" never fires: {cause}', fix)

    if not classic_event(handler.event).carries_call:
        cause = f"{handler.event} has no tool call to test"
        return never(RuleWithoutToolCall, cause, 'remove the "if"')
    tool, pattern = parse_rule(rule)
    if server := mcp_server(tool.rstrip(".*")):
        fix = f'name one tool in full, or drop the "if" and use the matcher "{server}__.*"'
        return never(ServerAsTool, "it names a server, not a tool", fix)
    if not re.fullmatch(r"[\w-]+", tool) or _SECOND_RULE.search(rule):
        cause = "it must be one exact Tool or Tool(pattern), with nothing around it"
        return never(MalformedRule, cause, f"write it in that form, and {_ONE_EACH}")
    if fault := misspelling(tool):
        return fault
    if not matcher_fires(handler.event, handler.matcher, tool):
        cause = f'the matcher "{handler.matcher}" lets no {tool} call through'
        return never(RuleOutsideMatcher, cause, f"add {tool} to the matcher")
    flaw = _pattern_flaw(current_name(tool), pattern, configuration) if pattern else None
    return never(DeadPattern, *flaw) if flaw else None


def _pattern_flaw(tool: str, pattern: str, configuration: Configuration) -> tuple[str, str] | None:
    """Return why the pattern cannot match and how to fix it, or None if it can."""
    if tool in _TOOLS_WITHOUT_PATTERNS or tool.startswith("mcp__"):
        return f"{tool} takes no pattern", f'write "{tool}", and filter inside the handler'
    if tool not in known_tools() or tool not in PATTERN_ARGUMENTS:
        return None
    if re.match(rf"({PATTERN_ARGUMENTS[tool]}|run_in_background|timeout):(?!\*$)", pattern):
        return "a pattern cannot name an argument", f"give only the {PATTERN_ARGUMENTS[tool]}"
    if tool in PATH_ARGUMENTS:
        return _path_flaw(pattern, configuration)
    if tool != "Bash":
        return None
    if pattern.endswith(":*") and "*" in pattern[:-2]:
        return "before :* a star is plain text", f'write "Bash({pattern[:-2]} *)"'
    if not pattern.startswith("*") and re.search(r"&&|\s\|\|?\s", _QUOTED.sub("", pattern)):
        return "it is compared with each subcommand alone", "keep one subcommand in the pattern"
    return None


def _path_flaw(pattern: str, configuration: Configuration) -> tuple[str, str] | None:
    if pattern.startswith(("!", "#")):
        return f"a pattern cannot start with {pattern[0]}", "name the paths to match"
    if pattern.startswith("../"):
        return "a pattern cannot climb out of its folder", "start it with // or ~/"
    if re.search(r"\{[^{}]*,[^{}]*\}", pattern):
        return "braces are not expanded", _ONE_EACH
    home = configuration.home
    roots = [home, configuration.project or home, Path("/home"), Path("/Users")]
    if "*" in pattern and pattern.startswith(tuple(f"{os.path.abspath(r)}/" for r in roots)):
        top = pattern.split("/")[1]
        if top and not (configuration.project and (configuration.project / top).is_dir()):
            return "one leading slash means the project", f'write "/{pattern}", with two'
    return None
