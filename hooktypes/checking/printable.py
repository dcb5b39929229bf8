"""Keeps text from a user's files from acting as a command to a terminal or to a CI runner."""

import json
import re

# Control characters, those that reorder or break a line, lone surrogates, and the openings of
# GitHub's and Azure's commands: `::` at the start of a line, and `##[` or `##vso[` anywhere.
_ACTIVE = re.compile(
    r"[\0-\x08\n-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]|#(?=#(?:vso)?\[)"
)
_ACTIVE_IN_JSON = re.compile(r"\x7f|#(?=#(?:vso)?\[)")
_LEADING_COLON = re.compile(r"^(\s*):(?=:)")


def printable(line: str) -> str:
    """One line of output, with whatever would act spelt as a Python escape. Newlines are too."""
    return _LEADING_COLON.sub(r"\1\\x3a", _ACTIVE.sub(lambda found: _escape(found[0]), line))


def printable_json(value: object) -> str:
    """JSON of the same value, with nothing in it that would act."""
    return _ACTIVE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, indent=2))


def _escape(character: str) -> str:
    return r"\x23" if character == "#" else character.encode("unicode_escape").decode()
