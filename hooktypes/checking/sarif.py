"""Findings as SARIF 2.1.0, which code-scanning services read."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from hooktypes.checking.reference import explanation
from hooktypes.checking.rules.registry import all_rules
from hooktypes.settings.findings import Finding

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_ROOT = "%SRCROOT%"


def sarif_log(findings: Sequence[Finding], notes: Sequence[str], start: Path) -> dict[str, object]:
    """Paths are given from the repository around `start`, or from `start` if there is none."""
    from importlib import metadata  # It is slow to import, and only this format needs it.

    start = start.resolve()
    root = next((up for up in (start, *start.parents) if os.path.lexists(up / ".git")), start)
    used = sorted({finding.code for finding in findings})
    driver = {
        "name": "hooktypes",
        "version": metadata.version("hooktypes"),
        "rules": [_rule(code) for code in used],
    }
    notices = [{"level": "note", "message": {"text": each}} for each in notes]
    run = {
        "tool": {"driver": driver},
        "originalUriBaseIds": {_ROOT: {"uri": root.as_uri().removesuffix("/") + "/"}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "results": [_result(each, used.index(each.code), root) for each in findings],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(code: str) -> dict[str, object]:
    rule = all_rules()[code]
    return {
        "id": code,
        "name": rule.__name__,
        "shortDescription": {"text": rule.summary()},
        "fullDescription": {"text": " ".join(rule.help().split())},
        "help": {"text": explanation(rule), "markdown": explanation(rule)},
    }


def _result(finding: Finding, rule_index: int, root: Path) -> dict[str, object]:
    result: dict[str, object] = {
        "ruleId": finding.code,
        "ruleIndex": rule_index,
        "level": finding.severity,
        # Brackets would let text from the user's files become a link.
        "message": {"text": re.sub(r"\](?=\()", r"\\]", finding.text)},
        "locations": [_location(finding.file, finding.line, root)],
    }
    if finding.also:
        result["relatedLocations"] = [_location(*place, root) for place in finding.also]
    return result


def _location(path: Path, line: int, root: Path) -> dict[str, object]:
    file = Path(os.path.realpath(path))
    artifact = {"uri": file.as_uri()}
    if file.is_relative_to(root):
        inside = os.fsencode(file.relative_to(root).as_posix())
        artifact = {"uri": quote(inside), "uriBaseId": _ROOT}
    return {"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": line}}}
