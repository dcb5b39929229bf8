"""The result of `check`, in each of its formats."""

import os
import shlex
import sys
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

from hooktypes.analysis.scripts.behaviour import Gap
from hooktypes.checking.inspection import Inspection
from hooktypes.checking.merging import merged
from hooktypes.checking.printable import printable, printable_json
from hooktypes.checking.rules.registry import rule_of
from hooktypes.checking.sarif import sarif_log
from hooktypes.cli.paths import shown
from hooktypes.settings.findings import Finding

FORMATS = ("text", "json", "github", "sarif")


def print_result(result: Inspection, format: str, root: Path) -> None:
    findings = [replace(each, file=Path(shown(each.file))) for each in result.findings]
    findings = merged(findings, lambda one: format == "text" or rule_of(one).is_reported_once)
    notes = [
        f"no entry names the hooks module {shown(file)}, so it was not checked. "
        f"To load it and check it, run: hooktypes check {shlex.quote(shown(file))}"
        for file in result.unnamed
    ]
    if format == "json":
        print(printable_json(_as_json(findings, notes, result)))
    elif format == "sarif":
        print(printable_json(sarif_log(findings, [*notes, _coverage(result)], root)))
    elif format == "github":
        for line in (*map(_annotation, findings), *(f"::notice::{_escaped(n)}" for n in notes)):
            print(line)
        print(_summary(findings, result), file=sys.stderr)
    else:
        for line in _text(findings, notes, result):
            print(printable(line))


def _as_json(findings: list[Finding], notes: list[str], result: Inspection) -> dict[str, object]:
    modules = [
        {
            "file": shown(report.file),
            "hooks": [{**asdict(hook), "file": shown(hook.file)} for hook in report.hooks],
            "atoms": [{"name": name, "uses": uses} for name, uses in report.atoms.items()],
        }
        for report in result.reports
    ]
    unread = [
        {"file": shown(handler.file), "line": handler.line, "reason": gap.name.lower()}
        for handler, gap in result.handlers
        if gap
    ]
    total = len(result.handlers)
    return {
        "findings": list(map(_finding_json, findings)),
        "modules": modules,
        "handlers": {"total": total, "read": total - len(unread), "unread": unread},
        "notes": notes,
        "silenced": result.silenced,
    }


def _finding_json(finding: Finding) -> dict[str, object]:
    keys = ("line", "code", "severity", "message", "fix")
    return {
        "file": str(finding.file),
        **{key: getattr(finding, key) for key in keys},
        "fixable": bool(finding.splices),
        "also": [{"file": str(file), "line": line} for file, line in finding.also],
    }


def _escaped(text: object, special: str = "") -> str:
    """For a workflow command. The runner decodes these, and then shows the text in its log."""
    return "".join(f"%{ord(c):02X}" if c in "%" + special else c for c in printable(str(text)))


def _annotation(finding: Finding) -> str:
    place = f"file={_escaped(finding.file, ':,')},line={finding.line},title={finding.code}"
    text = f"{finding.text} Also at {_other_places(finding)}." if finding.also else finding.text
    return f"::{finding.severity} {place}::{_escaped(text)}"


def _other_places(finding: Finding) -> str:
    return ", ".join(f"{file}:{line}" for file, line in finding.also)


def _text(findings: list[Finding], notes: list[str], result: Inspection) -> Iterator[str]:
    for report in result.reports:
        if report.hooks or report.atoms:
            yield shown(report.file)
        for hook in report.hooks:
            is_own = os.path.realpath(hook.file) == str(report.file)
            place = f"line {hook.line}" if is_own else f"{shown(hook.file)}:{hook.line}"
            yield f"  {place}: {hook.summary}"
        for name, uses in report.atoms.items():
            yield f"  atom {name}: {', '.join(uses) or 'unused'}"
    for finding in findings:
        yield str(finding)
        if finding.also:
            more = counted(len(finding.also), "more place")
            yield f"  likewise in {more}: {_other_places(finding)}"
    yield from (f"note: {each}" for each in notes)
    if fixable := sum(1 for each in result.findings if each.splices):
        yield f"note: --fix mends {counted(fixable, 'place')}, and --diff shows how"
    yield _summary(findings, result)


def _summary(findings: list[Finding], result: Inspection) -> str:
    errors = [each.severity for each in findings].count("error")
    found = f"{counted(errors, 'error')}, {counted(len(findings) - errors, 'warning')}"
    modules = counted(len(result.reports), "module")
    parts = [f"{found} in {modules} and {counted(result.settings_files, 'settings file')}"]
    if result.handlers:
        parts.append(_coverage(result))
    if result.silenced:
        parts.append(f"{result.silenced} silenced")
    return "; ".join(parts)


def _coverage(result: Inspection) -> str:
    gaps = [gap for _, gap in result.handlers]
    read = f"read {gaps.count(None)} of {counted(len(gaps), 'handler')}"
    rest = ", ".join(f"{gaps.count(gap)} {gap.value}" for gap in Gap if gap in gaps)
    return f"{read}; not read: {rest}" if rest else read


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
