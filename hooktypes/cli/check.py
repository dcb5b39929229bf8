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

from hooktypes.checking.inspection import Inspection, inspect
from hooktypes.checking.projects import project_root
from hooktypes.checking.sarif import sarif_log
from hooktypes.checking.silencing import Ignore, parse_ignore
from hooktypes.checking.targets import gather
from hooktypes.cli.host_flags import add_options_flag
from hooktypes.cli.paths import shown
from hooktypes.settings.findings import Finding
from hooktypes.settings.places import session_folder


def _ignore(text: str) -> Ignore:
    pattern, _, written = text.rpartition(":")
    try:
        return parse_ignore(written.split(","), pattern or None, Path())
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"{error}; write HT120, or legacy/:HT230,HT3") from None


def arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        type=Path,
        default=[],
        metavar="PATH",
        help="default: the project's root",
    )
    add(
        "--all",
        action="store_true",
        help="check all that a session here would load: your own settings and plugins too",
    )
    add(
        "--format",
        choices=("text", "json", "github", "sarif"),
        default="text",
        help="default: text",
    )
    add("--strict", action="store_true", help="exit 1 on warnings too")
    add(
        "--ignore",
        type=_ignore,
        action="append",
        default=[],
        metavar="[PATH:]CODES",
        help="silence findings, such as HT120 or legacy/:HT230,HT3; may be repeated",
    )
    add(
        "--only-hooks",
        action="store_true",
        help="for a commit's files: skip other Python files, and check their project's settings",
    )
    add_options_flag(parser)


def main(args: argparse.Namespace) -> int:
    for path in args.paths:
        if not os.path.lexists(path):
            args.parser.error(f"{path} does not exist")
    root = project_root(Path())
    paths = args.paths or [root]
    folders = [path for path in paths if path.is_dir()]
    named = next((path for path in args.paths if path.is_dir()), Path())
    targets = gather(paths, args.only_hooks, session_folder(named), args.all)
    result = inspect(targets, folders, args.ignore, args.options)
    findings = [replace(each, file=Path(shown(each.file))) for each in result.findings]
    if args.format == "json":
        print(json.dumps(_as_json(findings, result), indent=2))
    elif args.format == "sarif":
        print(json.dumps(sarif_log(findings, root), indent=2))
    elif args.format == "github":
        for finding in findings:
            print(_annotation(finding))
    else:
        _print_text(findings, result)
    return int(any(args.strict or each.severity == "error" for each in findings))


def _as_json(findings: list[Finding], result: Inspection) -> dict[str, object]:
    modules = [
        {
            "file": shown(report.file),
            "hooks": [{**asdict(hook), "file": shown(hook.file)} for hook in report.hooks],
            "atoms": [{"name": name, "uses": uses} for name, uses in report.atoms.items()],
        }
        for report in result.reports
    ]
    return {
        "findings": [{**asdict(each), "file": str(each.file)} for each in findings],
        "modules": modules,
        "silenced": result.silenced,
    }


def _annotation(finding: Finding) -> str:
    def escaped(text: object, special: str = "") -> str:
        return "".join(f"%{ord(c):02X}" if c in "%\r\n" + special else c for c in str(text))

    place = f"file={escaped(finding.file, ':,')},line={finding.line},title={finding.code}"
    return f"::{finding.severity} {place}::{escaped(finding.text)}"


def _print_text(findings: list[Finding], result: Inspection) -> None:
    for report in result.reports:
        if report.hooks or report.atoms:
            print(shown(report.file))
        for hook in report.hooks:
            is_own = os.path.realpath(hook.file) == str(report.file)
            place = f"line {hook.line}" if is_own else f"{shown(hook.file)}:{hook.line}"
            print(f"  {place}: {hook.summary}")
        for name, uses in report.atoms.items():
            print(f"  atom {name}: {', '.join(uses) or 'unused'}")
    for finding in findings:
        print(finding)
    errors = sum(finding.severity == "error" for finding in findings)
    counts = (
        (errors, "error"),
        (len(findings) - errors, "warning"),
        (len(result.reports), "module"),
        (result.settings_files, "settings file"),
    )
    summary = "{}, {} in {} and {}".format(*(f"{n} {noun}{'s' * (n != 1)}" for n, noun in counts))
    print(summary + f"; {result.silenced} silenced" * bool(result.silenced))
