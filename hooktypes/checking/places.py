"""Findings at a `file:line` of a hooks module."""

from pathlib import Path

from hooktypes.settings.findings import Finding, Severity


def split_place(place: str) -> tuple[str, int]:
    """A place with no line stands for the file's first."""
    file, _, line = place.rpartition(":")
    return (file, int(line)) if line.isdigit() else (place, 1)


def finding(place: str, code: str, message: str, fix: str, severity: Severity = "error") -> Finding:
    file, line = split_place(place)
    return Finding(Path(file), line, code, severity, message, fix)
