"""Keeps text from a user's files from acting as a command to a terminal or to a CI runner."""

import re

# Control characters, those that reorder or break a line, lone surrogates, and the openings of
# GitHub's and Azure's commands: `::` at the start of a line, and `##[` or `##vso[` anywhere.
_ACTIVE = re.compile(
    r"[\0-\x08\n-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]|#(?=#(?:vso)?\[)"
)
_LEADING_COLON = re.compile(r"^(\s*):(?=:)")


def printable(line: str) -> str:
    """One line of output, with whatever would act spelt as a Python escape. Newlines are too."""
    return _LEADING_COLON.sub(r"\1\\x3a", _ACTIVE.sub(lambda found: _escape(found[0]), line))


def _escape(character: str) -> str:
    return r"\x23" if character == "#" else character.encode("unicode_escape").decode()
