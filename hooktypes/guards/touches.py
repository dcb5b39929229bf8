"""`Touches` and `Writes`: matchers for the files that a tool call reaches."""

from __future__ import annotations

from hooktypes.guards.runs import SHELL_TOOLS
from hooktypes.guards.tool_calls import Call, CallMatcher
from hooktypes.matching.errors import MatcherError
from hooktypes.matching.values import put
from hooktypes.matching.verdict import Verdict
from hooktypes.paths import BadPattern, Folders, PathPattern, path_is_unrelated, text_is_unrelated

# Each file tool, and the argument that holds its path or paths.
_WRITING_TOOLS = {"Edit": "file_path", "Write": "file_path", "NotebookEdit": "notebook_path"}
_FILE_TOOLS = _WRITING_TOOLS | {
    "Read": "file_path",
    "Grep": "path",
    "Glob": "path",
    "LSP": "filePath",
    "Artifact": "file_path",
    "SendFile": "files",
    "SendUserFile": "files",
}


class _PathMatcher(CallMatcher):
    _only_writes: bool
    _texts: tuple[str, ...]
    _patterns: list[PathPattern]

    def __init__(self, *patterns: str) -> None:
        try:
            put(self, "_patterns", list(map(PathPattern, patterns)))
        except BadPattern as error:
            cause, fix = error.args
            raise MatcherError("bad-pattern", cause, fix=fix) from None
        put(self, "_texts", patterns)
        if not patterns or self._patterns[0].excepts:
            cause = f"{self!r} does not start with a pattern that covers a file"
            fix = 'put each `!` after what it is an exception to, as in (".env*", "!.env.example")'
            raise MatcherError("bad-pattern", cause, fix=fix)

    def rules_out(self, call: Call) -> bool:
        folders, text = Folders(call.cwd, call.transcript), _shell_text(call)
        if text is not None:
            unrelated = text_is_unrelated(self._patterns, text, folders)
        else:
            unrelated = not _glob(call) and all(
                path_is_unrelated(self._patterns, path, folders) for path in _paths(call)
            )
        return unrelated

    def judge_call(self, call: Call) -> Verdict:
        # This is slow to load, and most calls are ruled out without it.
        from hooktypes.paths.verdicts import Search

        search, text = (
            Search(self._patterns, Folders(call.cwd, call.transcript), self._only_writes),
            _shell_text(call),
        )
        if text is not None:
            return Verdict(*search.in_shell_text(text, powershell=call.tool == "PowerShell"))
        return Verdict(*search.in_paths(_paths(call), call.tool in _WRITING_TOOLS, _glob(call)))

    def wanted(self) -> str:
        verb = "writes" if self._only_writes else "touches"
        return f"a call that {verb} {', '.join(map(repr, self._texts))}"

    def _key(self) -> tuple[object, ...]:
        return self._texts


class Touches(_PathMatcher):
    """Matches a tool call that reads or changes a file, by a file tool or in shell text.

    The patterns are gitignore's, from the project's root: `Touches(".env*", "!.env.example")`.
    Raises MatcherError for a malformed pattern.
    """

    tools = (*SHELL_TOOLS, *_FILE_TOOLS)
    _only_writes = False


class Writes(_PathMatcher):
    """Matches a tool call that creates, changes, moves or removes a file.

    The patterns are gitignore's, from the project's root: `Writes("*.lock", "/migrations/")`.
    Raises MatcherError for a malformed pattern.
    """

    tools = (*SHELL_TOOLS, *_WRITING_TOOLS)
    _only_writes = True


def _shell_text(call: Call) -> str | None:
    text = call.arguments.get("command")
    return text if isinstance(text, str) and call.tool not in _FILE_TOOLS else None


def _paths(call: Call) -> list[str]:
    value = call.arguments.get(_FILE_TOOLS.get(call.tool or "", "file_path"))
    if call.tool in ("Grep", "Glob"):
        value = value or "."
    given = value if isinstance(value, list) else [value]
    paths = [each for each in given if isinstance(each, str)]
    # The engine trims some of these only after the hooks have seen them.
    return list(dict.fromkeys([*paths, *(each.strip().strip("\ufeff").strip() for each in paths)]))


def _glob(call: Call) -> str:
    """The files that Grep searches, or the folders that Glob lists."""
    value = call.arguments.get("pattern" if call.tool == "Glob" else "glob")
    if not isinstance(value, str):
        return ""
    return value.rpartition("/")[0] if call.tool == "Glob" else value
