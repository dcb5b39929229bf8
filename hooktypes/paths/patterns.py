"""Patterns as users write them: gitignore's, with `~/` and `//` as in the engine's rules."""

import os

from hooktypes.shell.shortcut import literal_piece


class BadPattern(ValueError):
    """Its two arguments are the cause and the fix."""


class Folders:
    """The folders that paths and patterns start from, for one tool call."""

    __slots__ = ("home", "project", "working")

    def __init__(self, working: str | None) -> None:
        project = os.environ.get("CLAUDE_PROJECT_DIR")
        self.working = os.path.abspath((working or project or ".").replace("\0", ""))
        self.project = os.path.abspath(project or self.working)
        self.home = os.path.abspath(os.path.expanduser("~"))


class PathPattern:
    """One pattern. `line` is its gitignore line, without `!`, for the folder named by `base`.

    `base` is "project", "home" or "root", or "" for a name that holds in any folder.
    """

    __slots__ = ("base", "excepts", "line", "names")

    def __init__(self, text: str) -> None:
        _check(text)
        self.excepts = text.startswith("!")
        line = text.removeprefix("!")
        line = line if line.endswith("\\ ") else line.rstrip()
        if line.startswith(("//", "~/")):
            self.base, line = "root" if line[0] == "/" else "home", line[1:]
        else:
            self.base = "project" if "/" in line.rstrip("/") or line in ("/", "./") else ""
        self.names = [name for name in line.split("/") if name not in ("", ".")] or ["**"]
        self.line = "/" * bool(self.base) + "/".join(self.names)
        if line.endswith("/") and self.names[-1] != "**":
            self.line += "/"

    @property
    def clues(self) -> list[str]:
        """A path that this covers, or that leads to one, has one of these in it."""
        return [piece for name in self.names if (piece := literal_piece(name))] or [""]


def _check(text: str) -> None:
    if not isinstance(text, str):
        cause = f"a pattern is text, not {type(text).__name__}"
        raise BadPattern(cause, 'give each as its own argument, as in (".env*", "secrets/")')
    line = text.removeprefix("!")
    problems = (
        (line.strip() in ("", ".", "~"), "names no file", 'write a name, or "**" for every file'),
        ("\n" in line or "\0" in line, "is more than one line", "give each line as an argument"),
        (text.startswith("#"), "is a comment in gitignore", "write `\\#` for a `#`"),
        (line[:1].isspace(), "starts with a blank", "leave the blank out"),
        (".." in line.split("/"), "has `..`", "start it with `~/` or `//` to leave the project"),
        (line.startswith("$"), "starts with a variable", "use `/` for the project, `~/` for home"),
        (
            "," in line.partition("{")[2].rpartition("}")[0] or "|" in line,
            "lists choices, which gitignore cannot",
            "give each choice as its own pattern",
        ),
        (
            any(
                not piece or piece[0].isalnum()
                for piece in line.replace("\\\\", "/").split("\\")[1:]
            ),
            "has a backslash that escapes nothing",
            "separate folders with `/` on every system",
        ),
        (
            "]" not in line.replace("\\[", "").rpartition("[")[2]
            and "[" in line.replace("\\[", ""),
            "has a `[` that is not closed",
            "write `\\[` for a `[`",
        ),
    )
    for found, cause, fix in problems:
        if found:
            raise BadPattern(f"the pattern {text!r} {cause}", fix)
