"""Findings at a `file:line` of a hooks module."""

import re
from pathlib import Path

from hooktypes.settings.findings import Finding, Severity


def split_place(place: str) -> tuple[str, int]:
    """A place with no line stands for the file's first."""
    file, _, line = place.rpartition(":")
    return (file, int(line)) if line.isdigit() else (place, 1)


def finding(place: str, code: str, message: str, fix: str, severity: Severity = "error") -> Finding:
    file, line = split_place(place)
    return Finding(Path(file), line, code, severity, message, fix)


def from_text(place: str, code: str, text: str, fallback: str) -> Finding:
    """Splits an error's text, which gives the cause and then, if it knows one, the fix."""
    parts = re.split(r"; |\. (?=Did you mean|Valid: |If it is newer|For a newer)", text, maxsplit=1)
    cause, fix = (*parts, fallback)[:2]
    fix = re.sub(r"^Did you mean (.+?)\?( |$)", r"write \1.\2", fix).replace(
        "Valid: ", "use one of "
    )
    return finding(place, code, cause.rstrip("."), (fix[:1].lower() + fix[1:]).rstrip("."))
