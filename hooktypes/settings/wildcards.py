"""The `*` patterns of `if` rules, where a star spans any text, slashes and newlines included."""

import re

_ESCAPE_OR_CHARACTER = re.compile(r"\\[*\\]|.", re.DOTALL)


def wildcard_matches(pattern: str, text: str) -> bool:
    pieces = literal_pieces(pattern.strip())
    if len(pieces) == 1:
        return text == pieces[0]
    first, *middle, last = pieces
    # `git *` also takes a bare `git`, but only while that star is the only one.
    if not middle and not last and first == text + " ":
        return True
    if not text.startswith(first):
        return False
    # Taking the earliest place for each piece is always safe, so nothing backtracks.
    position = len(first)
    for piece in middle:
        found = text.find(piece, position)
        if found < 0:
            return False
        position = found + len(piece)
    return text.endswith(last, position)


def literal_pieces(pattern: str) -> list[str]:
    """The text between unescaped stars."""
    pieces = [""]
    for token in _ESCAPE_OR_CHARACTER.findall(pattern):
        if token == "*":
            pieces.append("")
        else:
            pieces[-1] += token[-1]
    return pieces
