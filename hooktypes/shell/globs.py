"""Shell globs: whether text fits one, and which files on disk do."""

import os
import re

from hooktypes.shell.limits import Budget, PastLimit
from hooktypes.shell.wildcards import text_fits
from hooktypes.shell.windows import native_path

# No file name is this long, and a longer glob would be slow to compile.
_LONGEST_GLOB = 1000
_MOST_CHOICES = 256
_INNERMOST_GROUP = r"([?*+@!])\(((?:\[[()]\]|[^()])*)\)"


def is_glob(text: str) -> bool:
    return any(mark in text for mark in ("*", "?", "[", "@(", "+(", "!("))


def escape(text: str) -> str:
    """A glob that fits only `text`."""
    return text.translate({ord(mark): f"[{mark}]" for mark in "*?[("})


def glob_fits(glob: str, text: str) -> bool:
    """Whether `text` fits. Raises PastLimit for a glob that is too long."""
    if len(glob) > _LONGEST_GLOB:
        raise PastLimit(f"it has a glob of more than {_LONGEST_GLOB:,} characters")
    glob = glob.replace("\\", "\\\\")
    if "(" not in glob:
        return text_fits(glob, text)
    if glob.startswith("!(") and glob.endswith(")") and glob.count("(") == 1:
        return not any(text_fits(choice, text) for choice in glob[2:-1].split("|"))
    return any(text_fits(each, text) for each in _without_groups(glob))


def _without_groups(glob: str) -> list[str]:
    """The globs that `@(a|b)` and `?(a|b)` stand for. Any other group counts as `*`."""
    globs, finished = [glob], list[str]()
    while globs:
        glob = globs.pop()
        if not (group := re.search(_INNERMOST_GROUP, glob)):
            finished.append(glob)
            continue
        choices = {"@": group[2].split("|"), "?": [*group[2].split("|"), ""]}.get(group[1], ["*"])
        choices = choices if len(globs) + len(finished) < _MOST_CHOICES else ["*"]
        globs += [glob[: group.start()] + choice + glob[group.end() :] for choice in choices]
    return finished


def files_fitting(glob: str, folder: str, budget: Budget, options: frozenset[str]) -> list[str]:
    """The paths that `glob` becomes in `folder`, with the `shopt` options that are on."""
    drive, glob = os.path.splitdrive(native_path(glob))
    paths = [f"{drive}/"] if glob.startswith("/") else [""]
    segments = list(filter(None, glob.split("/")))
    for segment in segments:
        budget.spend(1 + len(paths) // 10)
        if segment in ("**", "***") and "globstar" in options:
            paths = _descendants(paths, folder, budget, options)
        elif is_glob(segment):
            paths = [
                found for path in paths for found in _in(path, segment, folder, budget, options)
            ]
        else:
            paths = [os.path.join(path, segment) for path in paths]
    ending = "/" if glob.endswith("/") else ""
    if not ending and segments and is_glob(segments[-1]):
        return list(filter(None, paths))
    return [p + ending for p in paths if p and os.path.lexists(os.path.join(folder, p + ending))]


def _in(path: str, glob: str, folder: str, budget: Budget, options: frozenset[str]) -> list[str]:
    try:
        names = os.listdir(os.path.join(folder, path))
    except (OSError, ValueError):
        return []
    budget.spend_on_files(len(names) + 1)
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
        if not os.path.islink(os.path.join(folder, path)):
            found += _in(path, "*", folder, budget, options)
    return found
