"""A finding that does not yet know where it is."""

from pathlib import Path
from typing import NamedTuple

from hooktypes.settings.findings import Finding, Severity


class Fault(NamedTuple):
    code: str
    message: str
    fix: str
    severity: Severity = "error"

    def at(self, file: Path, line: int) -> Finding:
        return Finding(file, line, self.code, self.severity, self.message, self.fix)
