"""Wildcards as git, `find` and `grep` read them, where a backslash escapes the next character."""

import re
from collections.abc import Callable, Sequence
from fnmatch import translate
from functools import lru_cache

from hooktypes.shell import literal_piece

# None of these starts with `!`, which would negate a class that it opens.
POSIX_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "blank": " \t",
    "cntrl": "\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": '"-~!',
    "lower": "a-z",
    "print": " -~",
    "punct": ":-@!-/[-`{-~",
    "space": " \t-\r",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}
_ESCAPE_OR_CLASS = r"(?s)\\(.)|\[([!^]?)(\]?(?:\[:[a-z]+:\]|\\.|[^]\\])*+)\]"
# No path is this long, and a longer glob would be slow to compile.
_LONGEST_GLOB = 5000


def text_fits(glob: str, text: str) -> bool:
    """Whether the whole of `text` fits. A wildcard also stands for `/`."""
    return bool(_test_for(glob)(text))


@lru_cache(maxsize=4096)
def _test_for(glob: str) -> Callable[[str], object]:
    if len(glob) > _LONGEST_GLOB or not any(mark in glob for mark in "*?[\\"):
        return glob.__eq__
    piece = literal_piece(glob)
    # Compiling is slow, and most texts lack even the plain part of the glob.
    return lambda text: piece in text.lower() and _compiled(glob).match(text)


@lru_cache(maxsize=4096)
def _compiled(glob: str) -> re.Pattern[str]:
    if "[" in glob or "\\" in glob:
        glob = re.sub(_ESCAPE_OR_CLASS, _spelt_for_fnmatch, glob)
    return re.compile(translate(glob))


def _spelt_for_fnmatch(found: re.Match[str]) -> str:
    escaped, negation, members = found.groups()
    if escaped:
        return f"[{escaped}]" if escaped in "*?[" else str(escaped)
    if "\\]" in members:
        members = "]" + members.replace("\\]", "")
    members = re.sub(r"\\(.)", r"\1", members)
    members = re.sub(r"\[:([a-z]+):\]", lambda name: POSIX_CLASSES.get(name[1], ""), members)
    return f"[!{members}]" if negation else f"[{members}]"


def split_glob(glob: str) -> list[str]:
    """The glob for each name of a path. As in git, `***` means `**`."""
    names = filter(None, glob.split("/"))
    return ["**" if name.startswith("**") and not name.strip("*") else name for name in names]


def names_fit(globs: Sequence[str], names: Sequence[str]) -> bool:
    """Whether a path's names fit. `**` stands for any number, or at the end for at least one."""
    if "**" not in globs:
        return len(globs) == len(names) and all(map(text_fits, globs, names))
    # How many names the globs so far may have taken.
    taken: Sequence[int] = [0]
    for glob in [*globs, "*"] if globs[-1] == "**" else globs:
        if glob == "**":
            taken = range(taken[0], len(names) + 1)
        else:
            taken = [n + 1 for n in taken if n < len(names) and text_fits(glob, names[n])]
        if not taken:
            return False
    return taken[-1] == len(names)


def alternatives(glob: str, most: int = 256) -> list[str]:
    """The globs that one with `{a,b}` stands for. Past `most`, a group fits anything."""
    globs, finished = [glob], []
    while globs:
        glob = globs.pop()
        if not (group := re.search(r"(?<!\\)\{([^{}]*)\}", glob)):
            finished.append(glob)
            continue
        choices = group[1].split(",") if len(globs) + len(finished) < most else ["*"]
        globs += [glob[: group.start()] + choice + glob[group.end() :] for choice in choices]
    return finished
