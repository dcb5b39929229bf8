"""Shell globs: whether text fits one, and which files on disk do."""

import os
import re
from fnmatch import fnmatchcase

from hooktypes.shell.limits import Budget

# No file name is this long, and a longer glob would be slow to compile.
_LONGEST_GLOB = 1000
_CLASSES = {
    "[:alpha:]": "a-zA-Z",
    "[:alnum:]": "a-zA-Z0-9",
    "[:digit:]": "0-9",
    "[:lower:]": "a-z",
    "[:upper:]": "A-Z",
    "[:space:]": " \t\n",
    "[:punct:]": "._~+=@,#%",
    "[^": "[!",
}
_EXTENDED_GROUP = r"[?*+@!]\([^()]*\)"


def is_glob(text: str) -> bool:
    return any(mark in text for mark in ("*", "?", "[", "@(", "+(", "!("))


def escape(text: str) -> str:
    """A glob that fits only `text`."""
    return text.translate({ord(mark): f"[{mark}]" for mark in "*?[("})


def glob_fits(glob: str, text: str) -> bool:
    """Whether `text` fits. A group of an extended glob, such as `@(a|b)`, counts as `*`."""
    if len(glob) > _LONGEST_GLOB:
        return False
    for posix, plain in _CLASSES.items():
        glob = glob.replace(posix, plain)
    return fnmatchcase(text, re.sub(_EXTENDED_GROUP, "*", glob) if "(" in glob else glob)


def files_fitting(glob: str, folder: str, budget: Budget, options: frozenset[str]) -> list[str]:
    """The paths that `glob` becomes in `folder`, with the `shopt` options that are on."""
    paths = ["/"] if glob.startswith("/") else [""]
    for segment in filter(None, glob.split("/")):
        budget.spend(len(paths))
        if segment == "**" and "globstar" in options:
            paths = _descendants(paths, folder, budget, options)
        elif is_glob(segment):
            paths = [
                found for path in paths for found in _in(path, segment, folder, budget, options)
            ]
        else:
            paths = [os.path.join(path, segment) for path in paths]
    ending = "/" if glob.endswith("/") else ""
    return [p + ending for p in paths if p and os.path.lexists(os.path.join(folder, p + ending))]


def _in(path: str, glob: str, folder: str, budget: Budget, options: frozenset[str]) -> list[str]:
    try:
        names = os.listdir(os.path.join(folder, path))
    except (OSError, ValueError):
        return []
    budget.spend(len(names) // 10)
    if "dotglob" not in options and not glob.startswith(".") and not re.search(r"[(|]\.", glob):
        names = [name for name in names if not name.startswith(".")]
    fold = str.lower if "nocaseglob" in options else str
    return [os.path.join(path, name) for name in sorted(names) if glob_fits(fold(glob), fold(name))]


def _descendants(
    paths: list[str], folder: str, budget: Budget, options: frozenset[str]
) -> list[str]:
    """`paths`, and what is in them at any depth."""
    found = list(paths)
    for path in found:
        budget.spend()
        if not os.path.islink(os.path.join(folder, path)):
            found += _in(path, "*", folder, budget, options)
    return found
