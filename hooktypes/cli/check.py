"""Finds hooks that cannot fire or cannot work, in modules, settings files, plugins or projects.

It imports the hooks modules that it checks, so their top-level code and their `register` run.
It never runs a command from a settings file. Exits 0 when there is no error, 1 when there is one,
and 2 on wrong usage.
"""

import argparse
import json
import os
from dataclasses import asdict, replace
from pathlib import Path

from hooktypes.checking.modules import ModuleReport, report_on
from hooktypes.checking.reach import not_installed, reach_faults
from hooktypes.checking.targets import gather
from hooktypes.cli.host_flags import add_options_flag
from hooktypes.cli.paths import shown
from hooktypes.settings.findings import Finding
from hooktypes.settings.lint import lint


def arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        type=Path,
        default=[Path()],
        metavar="PATH",
        help="default: the working folder",
    )
    add("--format", choices=("text", "json", "github"), default="text", help="default: text")
    add("--strict", action="store_true", help="exit 1 on warnings too")
    add(
        "--only-hooks", action="store_true", help="pass over Python files that are no hooks modules"
    )
    add_options_flag(parser)


def main(args: argparse.Namespace) -> int:
    for path in args.paths:
        if not os.path.lexists(path):
            args.parser.error(f"{path} does not exist")
    targets = gather(args.paths, args.only_hooks)
    found = [each for configuration in targets.configurations for each in lint(configuration)]
    reports = [report_on(file, args.options) for file in targets.modules]
    for report in reports:
        found += report.findings
        if entries := targets.modules[report.file]:
            found += reach_faults(report, entries)
        elif targets.expects_entries:
            found += not_installed(report)
    findings = sorted({replace(each, file=Path(shown(each.file))) for each in found})
    files = {source.origin.file for each in targets.configurations for source in each.sources}
    if args.format == "json":
        print(json.dumps(_as_json(findings, reports), indent=2))
    elif args.format == "github":
        print(*map(_annotation, findings), sep="\n", end="\n" * bool(findings))
    else:
        _print_text(findings, reports, len(files))
    return int(any(args.strict or each.severity == "error" for each in findings))


def _as_json(findings: list[Finding], reports: list[ModuleReport]) -> dict[str, object]:
    modules = [
        {
            "file": shown(report.file),
            "hooks": [{**hook, "file": shown(hook["file"])} for hook in report.hooks],
            "atoms": report.atoms,
        }
        for report in reports
    ]
    return {"findings": [{**asdict(f), "file": str(f.file)} for f in findings], "modules": modules}


def _annotation(finding: Finding) -> str:
    def escaped(text: object, special: str = "") -> str:
        return "".join(f"%{ord(c):02X}" if c in "%\r\n" + special else c for c in str(text))

    place = f"file={escaped(finding.file, ':,')},line={finding.line},title={finding.code}"
    return f"::{finding.severity} {place}::{escaped(f'{finding.message}. Fix: {finding.fix}.')}"


def _print_text(findings: list[Finding], reports: list[ModuleReport], files: int) -> None:
    for report in reports:
        if report.hooks or report.atoms:
            print(shown(report.file))
        for hook in report.hooks:
            print(f"  line {hook['line']}: {hook['name']} hooks {' | '.join(hook['hears'])}")
        for atom in report.atoms:
            print(f"  atom {atom['name']}: {', '.join(atom['uses']) or 'unused'}")
    for finding in findings:
        print(finding)
    errors = sum(finding.severity == "error" for finding in findings)
    counts = (
        (errors, "error"),
        (len(findings) - errors, "warning"),
        (len(reports), "module"),
        (files, "settings file"),
    )
    print("{}, {} in {} and {}".format(*(f"{n} {noun}{'s' * (n != 1)}" for n, noun in counts)))
