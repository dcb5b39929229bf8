"""One problem, at one line of one of the user's files."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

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


class Splice(NamedTuple):
    """A change that is certain to mend a finding: `value[start:end]` becomes `new`."""

    line: int
    # The key on that line that holds the value. In a script it is "", and the value the line.
    key: str
    value: str
    start: int
    end: int
    new: str


@dataclass(frozen=True, order=True)
class Finding:
    file: Path
    line: int
    code: str
    severity: Severity
    message: str
    fix: str
    splices: tuple[Splice, ...] = ()
    # Findings with the same code and cause are shown as one. Without one, equal texts are.
    cause: str = field(default="", compare=False)
    # The places of the others, once they have been merged into this one.
    also: tuple[tuple[Path, int], ...] = ()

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
