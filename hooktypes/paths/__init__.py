"""Patterns of paths: gitignore's, with `~/` and `//` as in the engine's rules.

Every call needs the patterns, the named `sets` and the `shortcut`. Only a call that the shortcut
cannot rule out loads `coverage`, which says whether they cover a path.
"""

from __future__ import annotations

import os

from hooktypes.shell import literal_piece
from hooktypes.shell.windows import native_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


class BadPattern(ValueError):
    """Its two arguments are the cause and the fix."""


class Folders:
    """The folders that paths and patterns start from, for one tool call."""

    __slots__ = ("home", "project", "working")

    def __init__(self, working: str | None, transcript: str | None = None) -> None:
        project = os.environ.get("CLAUDE_PROJECT_DIR")
        self.working = os.path.abspath(native_path(working or project or ".").replace("\0", ""))
        if not project:
            # A server has no CLAUDE_PROJECT_DIR, and the model's `cd` must not move the root.
            from hooktypes.sessions import ENTRYS_PROJECT, starting_folder

            project = ENTRYS_PROJECT.get()
            if transcript and not project:
                project = starting_folder(self.working, transcript)
        self.project = os.path.abspath(native_path(project or self.working))
        self.home = os.path.abspath(os.path.expanduser("~"))


class PathPattern:
    """One pattern. `names` are the globs for the names of a path, from the folder that `base` says.

    `base` is "project", "home" or "root", or "" for one name that holds in any folder. A path that
    it covers has every one of `clues` in it, in some case.
    """

    __slots__ = ("base", "clues", "excepts", "names", "only_folders", "text")

    def __init__(self, text: str) -> None:
        self.excepts = text.startswith("!")
        line = text.removeprefix("!")
        line = line if line.endswith("\\ ") else line.rstrip()
        line = "/" + line if _is_plainly_absolute(line) else line
        if line.startswith(("//", "~/")):
            self.base, line = "root" if line[0] == "/" else "home", line[1:]
        else:
            self.base = "project" if "/" in line.rstrip("/") or line in ("/", "./") else ""
        names = [name for name in line.split("/") if name not in ("", ".")]
        self.only_folders = bool(names) and line.endswith("/")
        # As in git, `***` means `**`.
        self.names = ["**" if name[1:] and not name.strip("*") else name for name in names] or [
            "**"
        ]
        self.clues = [] if self.excepts else list(clues_of(text))[::-1]
        self.text = text

    def without_sign(self) -> PathPattern:
        """The pattern that covers what this one excepts."""
        return PathPattern(self.text[1:])


def clues_of(line: str) -> Iterator[str]:
    """The pieces that each path has which this line of a pattern fits, from the last name back."""
    for name in reversed(line.lstrip("!~").rstrip().split("/")):
        if name != "." and (piece := literal_piece(name)):
            yield piece


def _is_plainly_absolute(line: str) -> bool:
    """Whether it starts with the project's own path or the home folder's, as `str(path)` does."""
    if not line.startswith("/") or line.startswith(("//", "/**")) or line.count("/") < 3:
        return False
    folders = Folders(None)
    # A root such as /app may also be the name of a folder in the project.
    roots = (each for each in (folders.project, folders.home) if each.count("/") > 1)
    return any(line.startswith(f"{root}/") for root in roots)


def checked_pattern(text: str) -> PathPattern:
    """A user's pattern. Raises BadPattern for one that would not mean what it seems to."""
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
            line.startswith("^") or "\\." in line or (line.endswith("$") and line[-2:] != "\\$"),
            "looks like a regex",
            'write it as in .gitignore, such as "*.pem"',
        ),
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
    return PathPattern(text)
