"""A finding without its file and line, which the caller adds."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from hooktypes.analysis.scripts.runs import Run
from hooktypes.settings.findings import Finding, Severity


class Fault(NamedTuple):
    code: str
    message: str
    fix: str
    severity: Severity = "error"

    def at(self, file: Path, line: int) -> Finding:
        return Finding(file, line, self.code, self.severity, self.message, self.fix)

    def in_code(self, run: Run, line: int) -> Finding:
        """Place it at a line of a handler's code. A fix for a JSON file is escaped to fit there."""
        file, line = run.place(line)
        if file.suffix != ".json":
            return self.at(file, line)
        fix = re.sub(r"`.*`", lambda code: json.dumps(code[0], ensure_ascii=False)[1:-1], self.fix)
        return self._replace(fix=fix).at(file, line)
