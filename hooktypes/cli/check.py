"""Finds hooks that cannot fire or cannot work, in modules, settings files, plugins or projects.

It imports the hooks modules that an entry or an argument names, so their top-level code and their
`register` run. It never runs a command from a settings file. Exits 0 when there is no error, 1 when
there is one, and 2 on wrong usage.
"""

import argparse
import os
import sys
from contextlib import redirect_stdout
from pathlib import Path

from hooktypes.checking.inspection import Inspection, inspect
from hooktypes.checking.projects import project_root
from hooktypes.checking.reference import explanation
from hooktypes.checking.rules.registry import Rule, all_rules
from hooktypes.checking.silencing import Ignore, parse_ignore
from hooktypes.checking.targets import gather
from hooktypes.cli.check_output import FORMATS, print_result
from hooktypes.cli.host_flags import add_options_flag
from hooktypes.settings.places import session_folder


def _ignore(text: str) -> Ignore:
    pattern, _, written = text.rpartition(":")
    try:
        return parse_ignore(written.split(","), pattern or None, Path())
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"{error}; write HT120, or legacy/:HT230,HT3") from None


def _rule(text: str) -> type[Rule]:
    rules = all_rules()
    if rule := rules.get(text.upper()) or rules.get(f"HT{text}"):
        return rule
    raise argparse.ArgumentTypeError(f"{text!r} is no finding's code; write one such as HT331")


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
        choices=FORMATS,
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
    add = parser.add_mutually_exclusive_group().add_argument
    add("--fix", action="store_true", help="make the fixes that are certain, and report the rest")
    add("--diff", action="store_true", help="show what --fix would change, and write nothing")
    add("--explain", type=_rule, metavar="CODE", help="print a rule's help and examples, and stop")


def main(args: argparse.Namespace) -> int:
    if args.explain:
        print(f"{args.explain.code}: {explanation(args.explain)}")
        return 0
    for path in args.paths:
        if not os.path.lexists(path):
            args.parser.error(f"{path} does not exist")
    root = project_root(Path())
    paths = args.paths or [root]
    folders = [path for path in paths if path.is_dir()]
    named = next((path for path in args.paths if path.is_dir()), Path())
    within = {*paths, *map(project_root, paths)}

    def inspected() -> Inspection:
        targets = gather(paths, args.only_hooks, session_folder(named), args.all)
        result = inspect(targets, folders, args.ignore, args.options)
        return result.fixable_only_under(within)

    result, has_failed = inspected(), False
    if args.fix or args.diff:
        # Editing needs YAML and file locks, which are slow to import.
        from hooktypes.cli import check_fixes

        if args.diff:
            check_fixes.print_diffs(result)
        else:
            report = sys.stdout if args.format == "text" else sys.stderr
            result, has_failed = check_fixes.fix(result, inspected, report)
    with redirect_stdout(sys.stderr if args.diff else sys.stdout):
        print_result(result, args.format, root)
    return int(
        has_failed or any(args.strict or each.severity == "error" for each in result.findings)
    )
