"""Findings at a `file:line` of a hooks module."""

from pathlib import Path

from hooktypes.chain.places import split_place
from hooktypes.settings.findings import Finding, Severity


def finding(place: str, code: str, message: str, fix: str, severity: Severity = "error") -> Finding:
    file, line = split_place(place)
    return Finding(Path(file), line, code, severity, message, fix)
