"""One problem, at one line of one of the user's files."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Severity = Literal["error", "warning"]

# Reading and editing settings meet these faults themselves. Their rules, like all the others, are
# in `checking/rules/`, which this layer cannot import.
UNREADABLE = "HT201"
OVER_LIMIT = "HT202"
VOIDED = "HT203"
SKIPPED_ENTRY = "HT204"
UNKNOWN_EVENT = "HT205"
MISPLACED = "HT206"
REPEATED_KEY = "HT207"
NOT_EDITED = "HT240"


@dataclass(frozen=True, order=True)
class Finding:
    file: Path
    line: int
    code: str
    severity: Severity
    message: str
    fix: str

    @property
    def text(self) -> str:
        return f"{self.message}. Fix: {self.fix}{'' if self.fix.endswith('?') else '.'}"

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.severity} {self.code}: {self.text}"


class SettingsError(ValueError):
    """A file that cannot be read, or cannot be edited safely."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding)
        self.finding = finding
