"""Patterns of paths: gitignore's, with `~/` and `//` as in the engine's rules.

`verdicts` judges whether a tool call reaches a path that they cover. This file holds the patterns,
and the quick test that spares most calls from loading that. A call can reach such a path in three
ways: its text spells a piece of a pattern, it starts from a folder that does, or it passes a
symbolic link. One that does none of these is unrelated.
"""

import os

from hooktypes.shell import has_glob, literal_piece, plain_text
from hooktypes.shell.program_names import TAKE_FOLDERS

_MOST_ENTRIES = 2000


class BadPattern(ValueError):
    """Its two arguments are the cause and the fix."""


class Folders:
    """The folders that paths and patterns start from, for one tool call."""

    __slots__ = ("home", "project", "working")

    def __init__(self, working: str | None, transcript: str | None = None) -> None:
        project = os.environ.get("CLAUDE_PROJECT_DIR")
        self.working = os.path.abspath((working or project or ".").replace("\0", ""))
        if transcript and not project:
            # A server has no CLAUDE_PROJECT_DIR, and the model's `cd` must not move the root.
            from hooktypes.paths.sessions import starting_folder

            project = starting_folder(self.working, transcript)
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
        line = "/" + line if _is_plainly_absolute(line) else line
        if line.startswith(("//", "~/")):
            self.base, line = "root" if line[0] == "/" else "home", line[1:]
        else:
            self.base = "project" if "/" in line.rstrip("/") or line in ("/", "./") else ""
        names = [name for name in line.split("/") if name not in ("", ".")]
        self.names = names or ["**"]
        self.line = "/" * bool(self.base) + "/".join(self.names)
        if names and line.endswith("/"):
            self.line += "/"

    @property
    def clues(self) -> list[str]:
        """A path that this covers, or that leads to one, has one of these in it."""
        return [piece for name in self.names if (piece := literal_piece(name))] or [""]


def _is_plainly_absolute(line: str) -> bool:
    """Whether it starts with the project's own path or the home folder's, as `str(path)` does."""
    if not line.startswith("/"):
        return False
    folders = Folders(None)
    # A root such as /app may also be the name of a folder in the project.
    roots = (each for each in (folders.project, folders.home) if each.count("/") > 1)
    return any(line.startswith(f"{root}/") for root in roots)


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


def path_is_unrelated(patterns: list[PathPattern], path: str, folders: Folders) -> bool:
    if "\0" in path or not path.isascii() or path.startswith("~") or ".." in path:
        return False
    path = os.path.join(folders.working, path)
    return not _has_clue(patterns, path) and not _passes_link(path)


def text_is_unrelated(patterns: list[PathPattern], text: str, folders: Folders) -> bool:
    plain = plain_text(text)
    if plain is None or has_glob(plain) or ".." in plain or _has_clue(patterns, plain):
        return False
    if any(each.base for each in patterns) and any(name in plain for name in TAKE_FOLDERS):
        return False
    # `cd` alone goes home.
    starts = [folders.working, folders.home] if "cd" in plain else [folders.working]
    if any(_has_clue(patterns, start) or _passes_link(start) for start in starts):
        return False
    return not _names_link(plain, [*starts, os.sep] if "/" in plain else starts)


def _has_clue(patterns: list[PathPattern], text: str) -> bool:
    text = text.lower()
    return any(clue in text for each in patterns if not each.excepts for clue in each.clues)


def _passes_link(path: str) -> bool:
    return os.path.realpath(path) != os.path.normpath(path)


def _names_link(plain: str, folders: list[str]) -> bool:
    """Whether the text has the name of a link in `folders`, or in a subfolder that it names."""
    seen = 0
    for folder in folders:
        prefix = "/" if folder == os.sep else ""
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    seen += 1
                    named = prefix + entry.name.lower() in plain
                    if seen > _MOST_ENTRIES or (named and entry.is_symlink()):
                        return True
                    if named and entry.is_dir():
                        folders.append(entry.path)
        except FileNotFoundError:
            pass
        except (OSError, ValueError):
            return True
    return False
