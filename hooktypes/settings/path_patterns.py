"""The pattern of an `if` rule on a file tool."""

import os
import re
from pathlib import PurePath

from hooktypes.settings.gitignore import line_test
from hooktypes.settings.wildcards import wildcard_matches

# The engine has no negated character classes: `[!a]` is `!` or `a`.
_NEGATED_CLASS = re.compile(r"(?<!\\)\[([!^])([^]]+)\]")


def path_miss(pattern: str, path: str, *, cwd: str, project: str, home: str) -> str | None:
    """Why `pattern` does not cover the file at `path`, or None if it does."""
    path = os.path.normpath(os.path.join(cwd, path))
    # These two forms are also tried on the absolute path, so they reach outside the project.
    if pattern == path or (pattern.lstrip().startswith("*") and wildcard_matches(pattern, path)):
        return None
    root, line = _anchor(pattern, cwd, project, home)
    resolved = os.path.realpath if "\0" not in path else str
    places = [(PurePath(path), root), (PurePath(resolved(path)), resolved(root))]
    inside = [file.relative_to(base) for file, base in places if file.is_relative_to(base)]
    if not inside:
        return f'the pattern is relative to {root}, and "{path}" is outside it'
    if any(file.parts and _ignores(line, file) for file in inside):
        return None
    return f'the pattern does not cover "{inside[0].as_posix()}", the path relative to {root}'


def _anchor(pattern: str, cwd: str, project: str, home: str) -> tuple[str, str]:
    """The folder that the pattern is relative to, and the pattern as a gitignore line there."""
    if pattern.startswith("//"):
        root, line = "/", pattern[1:]
    elif pattern.startswith("~/"):
        root, line = home, pattern[1:]
    elif pattern.startswith("/"):
        root, line = project, pattern
    else:
        root, line = cwd, pattern.removeprefix("./")
    line = re.sub("/{2,}", "/", line)
    if line.endswith("/**") and line != "/**":
        # `src/**` covers `src` itself too.
        line = "/" + line.removesuffix("/**").removeprefix("/")
    return root, line


def _ignores(line: str, file: PurePath) -> bool:
    if line == "/":
        return False
    fits = line_test(_NEGATED_CLASS.sub(r"[\2\1]", line).lower())
    name = file.as_posix().lower()
    folders = (f"{parent.as_posix().lower()}/" for parent in file.parents if parent.parts)
    return fits(name) or any(map(fits, folders))
