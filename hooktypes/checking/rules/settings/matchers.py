"""Matchers, or parts of them, that can never fire."""

import re
from collections.abc import Iterator, Sequence

from hooktypes.catalog import current
from hooktypes.checking.rules.examples import (
    entry,
)
from hooktypes.checking.rules.registry import Rule, check
from hooktypes.checking.rules.settings.tool_names import (
    MisspeltTool,
    ServerAsTool,
    known_tools,
    mcp_server,
    misspelling,
)
from hooktypes.matching.errors import MatcherError
from hooktypes.matching.regexp import RegExp
from hooktypes.matching.suggest import nearest
from hooktypes.settings.findings import Finding, Severity, Splice
from hooktypes.settings.matchers import MATCH_ALL, listed_names, matcher_field, matcher_fires
from hooktypes.settings.model import Group

_REGEX_TOKEN = re.compile(r"\\.|\[(?:\\.|[^]\\])*\]|.", re.DOTALL)
_RULE = re.compile(r"\s*([\w-]+)\((.+)\)\s*", re.DOTALL)
_NESTING = {"(": 1, ")": -1}
_EXPRESSION = re.compile(r"==|!=(?!\w*\))|=~|&&| (matches|contains|and|or|AND|OR) ")
_MODEL_FAMILIES = ("opus", "sonnet", "haiku")

# Characters that the matched field never holds.
_FOREIGN = {"tool_name": " \t\n,;:/!&='\"", "file_path": "/", "command_name": "/"}


class InvalidRegex(Rule, code="HT210"):
    """The matcher is an invalid regex, so it never fires."""

    wrong = entry("PreToolUse (Edit|Write")
    right = entry("PreToolUse Edit|Write")


class RuleAsMatcher(Rule, code="HT211"):
    """The matcher is written as an `if` rule. It sees only a tool's name."""

    wrong = entry("PreToolUse Bash(git *)")
    right = entry("PreToolUse Bash", if_="Bash(git *)")


class DeadMatcher(Rule, code="HT214", severity="error or warning"):
    """The matcher, or a part of it, fits no value of its field."""

    wrong = entry("SessionStart start")
    right = entry("SessionStart startup")


class IgnoredMatcher(Rule, code="HT215", severity="warning"):
    """The event ignores matchers, so the group always fires."""

    wrong = entry("Stop Bash")
    right = entry("Stop")


class FiresForEverything(Rule, code="HT216"):
    """The matcher is a regex that also matches empty text, so it fires for everything.

    The usual cause is `||`, or a `|` at either end. A matcher is not an expression.
    """

    has_one_cause = True
    wrong = entry('PreToolUse tool == "Edit" || tool == "Write"')
    right = entry("PreToolUse Edit|Write")


@check(Group)
def _matcher(group: Group) -> Iterator[Finding]:
    if group.matcher is not None and group.matcher not in (*MATCH_ALL, ".*"):
        for fault in _faults(group.event, group.matcher):
            if isinstance(fault, MisspeltTool) and fault.severity == "error":
                fault.splices = tuple(_case_splices(group, group.matcher))
            yield fault.at(group.origin.file, group.line)


def _case_splices(group: Group, matcher: str) -> Iterator[Splice]:
    """Only a name that differs from a tool's in case alone is sure to mean that tool."""
    tools = {tool.lower(): tool for tool in known_tools()}
    for name in re.finditer(r"[^|, ]+", matcher) if listed_names(group.event, matcher) else ():
        if name[0] not in tools.values() and name[0].lower() in tools:
            yield Splice(group.line, "matcher", matcher, *name.span(), tools[name[0].lower()])


def _faults(event: str, matcher: str) -> list[Rule]:
    field = matcher_field(event)
    if field is None:
        message = f'{event} ignores matchers, so "{matcher}" filters nothing'
        fix = "remove the matcher, and filter inside the handler"
        return [IgnoredMatcher(message, fix)]
    names = listed_names(event, matcher)
    if names == []:
        return [_dead(matcher, "it lists no names", 'write "*" to match everything')]
    parts = names or _alternatives(matcher)
    if names is None:
        rules = [_rule_fault(part) for part in parts] if field == "tool_name" else []
        if any(rules):
            return [fault for fault in rules if fault]
        if invalid := _syntax_fault(matcher):
            return [invalid]
        if whole := _whole_regex_fault(field, matcher):
            return [whole]
    values = None if field == "tool_name" else current().field_values(f"classic.{event}", field)
    if values:
        return _closed_field_faults(event, field, matcher, values)
    judge = _name_fault if names else _regex_fault
    return [fault for part in parts if (fault := judge(field, part))]


def _dead(text: str, cause: str, fix: str, severity: Severity = "error") -> Rule:
    return DeadMatcher(f'matcher "{text}" never fires: {cause}', fix, severity)


def _alternatives(regex: str) -> list[str]:
    parts, depth = [""], 0
    for token in _REGEX_TOKEN.findall(regex):
        depth += _NESTING.get(token, 0)
        if token == "|" and depth == 0:
            parts.append("")
        else:
            parts[-1] += token
    return parts


def _found_tools(regex: str, flags: str = "") -> list[str]:
    try:
        return list(filter(RegExp(regex, flags).search, known_tools()))
    except MatcherError:
        return []


def _rule_fault(part: str) -> Rule | None:
    rule = _RULE.fullmatch(part)
    if not rule or rule[1] not in known_tools() or _found_tools(part):
        return None
    message = f'matcher "{part}" never fires: a matcher sees the tool\'s name, not its arguments'
    fix = f'write "matcher": "{rule[1]}", and put "if": "{part.strip()}" on the handler'
    return RuleAsMatcher(message, fix)


def _syntax_fault(matcher: str) -> Rule | None:
    try:
        RegExp(matcher)
    except MatcherError as error:
        fix = "correct the regex, or list exact names with |"
        if re.search(r"(^|\|)\*", matcher):
            fix = "write .* where you mean any text; a matcher is not a glob"
        elif matcher.startswith("(?i)"):
            fix = f'write "(?i:{matcher[4:]})"'
        return InvalidRegex(f'matcher "{matcher}" never fires: {error}', fix)
    return None


def _whole_regex_fault(field: str, matcher: str) -> Rule | None:
    regex, words = RegExp(matcher), re.findall(r"\w+", matcher)
    tools = "|".join(dict.fromkeys(word for word in words if word in known_tools()))
    is_expression = _EXPRESSION.search(matcher)
    fix = f'write "{tools}"' if tools else "list the names, joined by |"
    if is_expression:
        fix += ', and test the arguments with "if" or inside the handler'
    # With a dot or a lookahead, matching everything is probably the intention.
    is_all_optional = (
        words and not re.search(r"\.|\(\?<?!|\\[wWsSdD]|\[", matcher) and regex.search("\1")
    )
    if "" in _alternatives(matcher) or is_all_optional:
        what, cause = "tool" if field == "tool_name" else field, "it also matches empty text"
        if "" in _alternatives(matcher):
            cause = "as a regex it has an empty alternative"
        fix = fix if is_expression else "take out the extra |, or the * or ? after a whole name"
        return FiresForEverything(f'matcher "{matcher}" fires for every {what}: {cause}', fix)
    if field == "tool_name" and is_expression and not _found_tools(matcher):
        fault = _dead(matcher, "it is a regex over the tool's name, and not an expression", fix)
        fault.has_one_cause = True
        return fault
    return None


def _closed_field_faults(event: str, field: str, matcher: str, values: Sequence[str]) -> list[Rule]:
    alive = any(matcher_fires(event, matcher, value) for value in values)
    names = listed_names(event, matcher) or ([] if alive else [matcher])
    faults = []
    for name in names:
        if name not in values:
            guess = nearest(name, values)
            fix = f'write "{guess}"' if guess else "use those, joined by | with no spaces"
            cause = f"the {field} of {event} is one of {', '.join(values)}"
            faults.append(_dead(name, cause, fix, "warning" if alive else "error"))
    return faults


def _name_fault(field: str, name: str) -> Rule | None:
    if field == "to_model" and name in _MODEL_FAMILIES:
        return _dead(name, "it is compared with the model's full name", f'write ".*{name}.*"')
    if field == "mcp_server_name" and name.startswith("mcp__"):
        return _dead(name, "it is compared with the server's own name", f'write "{name[5:]}"')
    if field != "tool_name":
        return None
    if " " in name:
        return _dead(name, "a space does not separate names", f'write "{"|".join(name.split())}"')
    if (server := mcp_server(name)) or name in ("mcp", "mcp__"):
        message = f'matcher "{name}" never fires: it is an exact name, and no tool is called that'
        return ServerAsTool(message, f'write "{server or "mcp"}__.*"')
    return misspelling(name)


def _required(tokens: list[str]) -> list[str]:
    """The tokens of one alternative that stand outside all groups, and are not optional."""
    required, depth, is_count = [], 0, False
    for token, following in zip(tokens, [*tokens[1:], ""], strict=True):
        depth += _NESTING.get(token, 0)
        is_count = token == "{" or (is_count and token != "}")
        if not depth and not is_count and following not in ("*", "?", "{"):
            required.append(token)
    return required


def _regex_fault(field: str, part: str) -> Rule | None:
    tokens = _REGEX_TOKEN.findall(part)
    if "\\A" in tokens or "\\Z" in tokens:
        return _dead(part, "JavaScript reads \\A and \\Z as plain letters", "use ^ and $")
    for character in _FOREIGN.get(field, ""):
        if character in _required(tokens):
            what = "file's base name" if field == "file_path" else field
            cause = f"as a regex it needs {character!r}, which no {what} holds"
            return _dead(part, cause, "remove it; in a regex only | separates names")
    if field == "file_path" and re.search(r"\.\w+, ?\S+\.\w", part):
        return _dead(part, "a comma does not separate file names", "join them with |")
    if field != "tool_name":
        return None
    if part.startswith("mcp__*__"):
        return _dead(part, "it is a regex, not a glob", f'write "{part.replace("*", ".*", 1)}"')
    if server := mcp_server(part[1:-1] if part.startswith("^") and part.endswith("$") else ""):
        message = f'matcher "{part}" never fires: it names a server, not a tool'
        return ServerAsTool(message, f'write "{server}__.*"')
    # Unanchored, a lower-case word could still be meant for the name of an MCP tool.
    if part.startswith("^") and not _found_tools(part) and (tools := _found_tools(part, "i")):
        message = f'matcher "{part}" fits no tool, because tool names are case-sensitive'
        return MisspeltTool(message, f'write the name as "{tools[0]}"')
    return None
