"""`Reads`, `Writes`, `Removes` and `Touches`: matchers for what a call does to files."""

from __future__ import annotations

import sys

from hooktypes.guards.file_tools import FILE_TOOLS, MENTION_EVENTS, paths_of
from hooktypes.guards.runs import SHELL_TOOLS
from hooktypes.guards.tool_calls import Call, CallMatcher
from hooktypes.matching.errors import MatcherError
from hooktypes.matching.values import put
from hooktypes.matching.verdict import LEANS_NO, Verdict
from hooktypes.paths import BadPattern, Folders, PathPattern, checked_pattern
from hooktypes.paths.sets import HOOKS, OUTSIDE, PathSet
from hooktypes.paths.shortcut import Glance, TextGlance, glance_at_paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hooktypes.guards.path_verdicts import Judge


def _file_tools(*kinds: str) -> tuple[str, ...]:
    return tuple(tool for tool, keys in FILE_TOOLS.items() if set(kinds) & set(keys.values()))


class PathMatcher(CallMatcher):
    """Matches a call that has an effect of one of `kinds` on a path that `items` cover."""

    kinds: tuple[str, ...]
    items: list[PathPattern | PathSet]
    _given: tuple[str | PathSet, ...]
    _rule_file: str | None

    def __init__(self, *patterns: str | PathSet) -> None:
        try:
            items = [p if isinstance(p, PathSet) else checked_pattern(p) for p in patterns]
        except BadPattern as error:
            cause, fix = error.args
            raise MatcherError("bad-pattern", cause, fix=fix) from None
        put(self, "items", items)
        put(self, "_given", patterns)
        # The module that holds the rule can switch it off, whether or not it is installed.
        caller = sys._getframe(1).f_globals if HOOKS in patterns else {}
        put(self, "_rule_file", caller.get("__file__"))
        if not items or (isinstance(items[0], PathPattern) and items[0].excepts):
            cause = f"{self!r} does not start with a pattern that covers a file"
            fix = 'put each `!` after what it is an exception to, as in (".env*", "!.env.example")'
            raise MatcherError("bad-pattern", cause, fix=fix)

    def rules_out(self, call: Call) -> bool:
        glance = call.shared(Glance, lambda: _glance_at(call))
        if self.kinds == ("remove",) and not glance.may_remove():
            return True
        if glance.plain is None:
            return False
        if OUTSIDE in self.items and glance.may_leave(_folders(call).project):
            return False
        lines = [each for item in self.items for each in self._lines(item, call)]
        return not glance.spells(lines) and not glance.passes_link()

    def _lines(self, item: PathPattern | PathSet, call: Call) -> list[str]:
        if isinstance(item, PathPattern):
            return [item.text]
        file = self._rule_file
        return call.shared((item, file), lambda: item.lines(_folders(call), file))

    def _patterns(self, item: PathSet, call: Call) -> list[PathPattern]:
        key = item, self._rule_file, PathPattern
        return call.shared(key, lambda: list(map(PathPattern, self._lines(item, call))))

    def judge(self, call: Call) -> Judge:
        # These are slow to load, and most calls are ruled out without them.
        from hooktypes.guards.path_verdicts import Judge
        from hooktypes.paths.coverage import bases_of
        from hooktypes.paths.scope import Scope

        folders = _folders(call)
        bases = call.shared(bases_of, lambda: bases_of(folders))
        scope = Scope(self.items, lambda item: self._patterns(item, call), folders, bases)
        return Judge(call, folders, scope, self.kinds)

    def judge_call(self, call: Call) -> Verdict:
        return self.judge(call).any_is_covered()

    def approving(self) -> CallMatcher:
        if not _file_tools(*self.kinds):
            return super().approving()
        return _WholeFileCall(self)

    def wanted(self) -> str:
        return f"a call that {type(self).__name__.lower()} {', '.join(map(repr, self._given))}"

    def _key(self) -> tuple[object, ...]:
        return self._given


class Touches(PathMatcher):
    """Matches a tool call that reads, lists, changes or removes a file.

    The patterns are gitignore's, from the project's root: `Touches(".env*", "!.env.example")`.
    Raises MatcherError for a malformed pattern.
    """

    kinds = ("read", "write", "remove", "open")
    tools = (*SHELL_TOOLS, *FILE_TOOLS)
    other_events = MENTION_EVENTS


class Reads(PathMatcher):
    """Matches a tool call that reads, copies or packs a file, or that would print from it.

    The patterns are gitignore's, from the project's root: `Reads(SECRETS, "!tests/fixtures/")`.
    Raises MatcherError for a malformed pattern.
    """

    kinds = ("read",)
    tools = (*SHELL_TOOLS, *_file_tools("read"))
    other_events = MENTION_EVENTS


class Writes(PathMatcher):
    """Matches a tool call that creates, changes, moves or removes a file.

    The patterns are gitignore's, from the project's root: `Writes("*.lock", "/migrations/")`.
    Raises MatcherError for a malformed pattern.
    """

    kinds = ("write", "remove")
    tools = (*SHELL_TOOLS, *_file_tools("write"))


class Removes(PathMatcher):
    """Matches shell text that deletes a file, or moves it away.

    The patterns are gitignore's, from the project's root: `Removes(OUTSIDE, "/data/")`.
    Raises MatcherError for a malformed pattern.
    """

    kinds = ("remove",)
    tools = SHELL_TOOLS


class _WholeFileCall(CallMatcher):
    """A path matcher under `.allow()`. It never fits shell text, which does more than that."""

    leaning = LEANS_NO
    _matcher: PathMatcher

    def __init__(self, matcher: PathMatcher) -> None:
        put(self, "_matcher", matcher)
        put(self, "tools", tuple(tool for tool in matcher.tools or () if tool in FILE_TOOLS))

    def rules_out(self, call: Call) -> bool:
        return call.tool is None or self._matcher.rules_out(call)

    def judge_call(self, call: Call) -> Verdict:
        return self._matcher.judge(call).all_are_covered()

    def approving(self) -> CallMatcher:
        return self

    def wanted(self) -> str:
        return f"{self._matcher.wanted()}, by a file tool and with no other path"

    def _key(self) -> tuple[object, ...]:
        return (self._matcher,)

    def __repr__(self) -> str:
        return repr(self._matcher)


def _folders(call: Call) -> Folders:
    return call.shared(Folders, lambda: Folders(call.cwd, call.transcript))


def _glance_at(call: Call) -> Glance:
    text, arguments = call.arguments.get("command"), call.arguments
    if isinstance(text, str) and call.tool not in FILE_TOOLS:
        return TextGlance(text, _folders(call))
    searches = call.tool == "Grep" and (arguments.get("glob") or arguments.get("output_mode"))
    if searches or (
        call.tool == "Glob" and "/" in str(arguments.get("pattern")).removeprefix("**/")
    ):
        return Glance(None, [])
    return glance_at_paths([path for path, _ in paths_of(call)], _folders(call))
