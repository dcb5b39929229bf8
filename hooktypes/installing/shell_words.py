"""Turns words into the text of a shell command, and what a user typed into words."""

import shlex
from collections.abc import Iterable

from hooktypes.hosts.classic.entries import PROJECT


def shell_text(words: Iterable[str]) -> str:
    """Each word stays one word, and only the project's folder is expanded in it."""
    return " ".join(map(_quoted, words))


def typed_words(text: str) -> list[str]:
    """Splits as a shell does, but keeps a backslash that escapes no space, as in a Windows path.

    Raises ValueError if a quote is not closed.
    """
    lexer = shlex.shlex(text.replace("\\ ", "\0"), posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    return [word.replace("\0", " ") for word in lexer]


def _quoted(word: str) -> str:
    return f'"{PROJECT}"'.join(part and shlex.quote(part) for part in word.split(PROJECT)) or "''"
