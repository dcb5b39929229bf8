"""Findings at a `file:line` of a hooks module."""

import re
from pathlib import Path

from hooktypes.settings.findings import Finding, Severity


def finding(place: str, code: str, message: str, fix: str, severity: Severity = "error") -> Finding:
    file, _, line = place.rpartition(":")
    if not line.isdigit():
        file, line = place, "1"
    return Finding(Path(file), int(line), code, severity, message, fix)


def from_text(place: str, code: str, text: str, fallback: str) -> Finding:
    """Splits an error's text, which gives the cause and then, if it knows one, the fix."""
    parts = re.split(r"; |\. (?=Did you mean|Valid: |If it is newer|For a newer)", text, maxsplit=1)
    cause, fix = (*parts, fallback)[:2]
    fix = re.sub(r"^Did you mean (.+?)\?( |$)", r"write \1.\2", fix).replace(
        "Valid: ", "use one of "
    )
    return finding(place, code, cause.rstrip("."), (fix[:1].lower() + fix[1:]).rstrip("."))
