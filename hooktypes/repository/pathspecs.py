"""Git's pathspecs, for paths that the disk may not have yet."""

import os
import re
from collections.abc import Callable, Sequence
from fnmatch import translate

from hooktypes.shell.nodes import UNKNOWN

_SHORT_MAGIC = {"/": "top", "!": "exclude", "^": "exclude"}


def path_test(
    words: Sequence[str], folder: str, root: str, is_literal: bool = False
) -> Callable[[str], bool]:
    """Whether `words`, given in `folder`, select a path from `root`. No words select all.

    Text that is known only at run time selects all that it could, and excludes nothing.
    """
    included, excluded = [], []
    for word in words:
        magic, pattern = ({"literal"}, word) if is_literal else _split(word)
        if "exclude" not in magic:
            included.append(_regex(magic, pattern, folder, root))
        elif UNKNOWN not in word:
            excluded.append(_regex(magic, pattern, folder, root))
    wanted, unwanted = (re.compile("|".join(each), re.S) for each in (included, excluded))
    return lambda path: bool(wanted.match(path)) and not (excluded and unwanted.match(path))


def _split(word: str) -> tuple[set[str], str]:
    """The magic of a pathspec, and its pattern."""
    if found := re.match(r":\(([^)]*)\)", word):
        return set(found[1].split(",")), word[found.end() :]
    if found := re.match(r":([/!^]*):?", word):
        return {_SHORT_MAGIC[sign] for sign in found[1]}, word[found.end() :]
    return set(), word


def _regex(magic: set[str], pattern: str, folder: str, root: str) -> str:
    known, unknown, _ = pattern.partition(UNKNOWN)
    if unknown and not known:
        return ""
    start = root if "top" in magic else folder
    above, name = os.path.split(known)
    above = os.path.realpath(os.path.join(start, above)) if os.path.isabs(known) else above
    path = os.path.relpath(os.path.join(start, above, name), root)
    if path == ".":
        return ""
    options = [re.escape(path) + ("" if unknown else r"(?:/|\Z)")]
    if "glob" in magic:
        options.append(re.sub(r"\*\*/|\*\*|\[.+?\]|.", _glob_piece, path) + r"\Z")
    elif "literal" not in magic and re.search(r"[*?[]", known):
        options.append(translate(path))
    return f"(?{'i' if 'icase' in magic else ''}:{'|'.join(options)})"


def _glob_piece(piece: re.Match[str]) -> str:
    pieces = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    # `translate` ends its regex with an anchor of two characters.
    return pieces.get(piece[0]) or translate(piece[0])[:-2]
