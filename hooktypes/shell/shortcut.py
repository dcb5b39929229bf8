"""Tells, without parsing, that a text cannot spell a word.

Most commands have nothing to do with a given rule, and loading the reader takes longer than all
the rest of a hook. So this module imports nothing. Whenever the reader learns a new way to put a
word together from pieces, that way must be listed here too.
"""

# Longer text could be past a limit of the reader, where every rule matches.
_LONGEST, _MOST_WORDS = 2000, 50
_BUILDS_WORDS = ("$", "`", "\\", "{", "(", "~", "\0", "printf", "xargs", "parallel")


def plain_text(text: str) -> str | None:
    """The text in lower case without its quotes, if every word that it can make is in there."""
    if len(text) > _LONGEST or len(text.split()) > _MOST_WORDS or not text.isascii():
        return None
    plain = text.replace("'", "").replace('"', "").lower()
    if any(mark in plain for mark in _BUILDS_WORDS):
        return None
    # `echo -n` leaves its line open, so what is printed next can finish a word.
    if "echo" in plain and ("-n" in plain or "-e" in plain):
        return None
    return plain


def has_glob(text: str) -> bool:
    return "*" in text or "?" in text or "[" in text


def literal_piece(glob: str) -> str:
    """The longest text, in lower case, that is part of everything that fits `glob`."""
    before_class = glob.partition("[")[0].partition("(")[0]
    pieces = before_class.replace("?", "*").replace("\\", "*").split("*")
    return max(pieces, key=len).lower()
