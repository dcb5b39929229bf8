"""Writes the settings entries that run a hooks module, or takes them out again.

The module is imported, so its top-level code runs. Everything else in the file is kept, and so
are the flags of the last `install` and the keys that you added to its entries.
"""

import argparse
import json
import os
import re
import shutil
import sys
from pathlib import Path
from urllib.parse import urlsplit

from hooktypes.checking.projects import project_root
from hooktypes.cli.host_flags import add_host_flags, add_log_flag
from hooktypes.hosts import http
from hooktypes.hosts.classic.entries import PROJECT, REMIND
from hooktypes.installing.choices import Choices, start_of
from hooktypes.installing.git_files import subprojects_in
from hooktypes.installing.main import InstallReport, install, remove
from hooktypes.installing.packages import requirement_for
from hooktypes.installing.reminder import reminder
from hooktypes.installing.shell_words import typed_words
from hooktypes.installing.target import Target
from hooktypes.loading import LoadError
from hooktypes.requirements.origins import without_credentials
from hooktypes.settings.editing import fix_for
from hooktypes.settings.findings import SettingsError
from hooktypes.settings.places import session_folder, settings_path


def arguments(parser: argparse.ArgumentParser) -> None:
    add_host_flags(parser)
    add_log_flag(parser)
    # A flag that is not given keeps the value that the entries have.
    parser.set_defaults(budget_ms=None, catch_ms=None)
    add = parser.add_argument
    add("--scope", choices=("project", "local", "user"), default="project", help="default: project")
    add("--project", type=Path, metavar="DIR", help="default: the working folder")
    add(
        "--subprojects",
        nargs="*",
        type=Path,
        metavar="DIR",
        help="also cover sessions that start in these folders (default: every subproject)",
    )
    how = parser.add_mutually_exclusive_group()
    how.add_argument(
        "--command",
        dest="launcher",
        metavar="WORDS",
        help="what starts hooktypes in place of the launcher, such as 'uv run hooktypes'",
    )
    how.add_argument(
        "--http", nargs="?", const=f"http://127.0.0.1:{http.DEFAULT_PORT}/", metavar="URL",
        help="write http entries for `hooktypes serve` (default: %(const)s)",
    )  # fmt: skip
    add(
        "--source",
        metavar="URL",
        help="the URL or path that teammates install hooktypes from (default: this copy's)",
    )
    add("--reset", action="store_true", help="forget the flags and subprojects of earlier installs")
    add("--dry-run", action="store_true", help="show the diff, and write nothing")
    add("--remove", action="store_true", help="take the module's entries out")
    add(REMIND, action="store_true", help="for the SessionStart entry: name hooks that are off")


def main(args: argparse.Namespace) -> int:
    if args.remind:
        text = reminder(args.file, Path(os.environ.get("CLAUDE_PROJECT_DIR", ".")))
        print(json.dumps({"systemMessage": text} if text else {}))
        return 0
    if args.remove and args.subprojects:
        args.parser.error("--remove takes out all; to cover fewer, give --reset --subprojects DIR")
    target = _target(args)
    found = subprojects_in(target.project) if args.scope == "project" and not args.remove else []
    try:
        if args.remove:
            outcome = remove(target, dry_run=args.dry_run)
        else:
            choices, subprojects = _choices(args, target), _subprojects(args, target, found)
            outcome = install(target, choices, subprojects, args.reset, args.dry_run)
    except SettingsError as error:
        print(error.finding, file=sys.stderr)
        return 1
    except OSError as error:
        raise LoadError(f"{error.strerror}", place=error.filename, fix=fix_for(error)) from None
    for warning in outcome.warnings:
        _warn(warning)
    if outcome.obstacle:
        print(
            f"hooktypes: {target.settings} has the entries, but {args.file} will not run: "
            f"{outcome.obstacle}",
            file=sys.stderr,
        )
        return 1
    _report(args, target, outcome)
    if left_out := [name for name in found if name not in outcome.subprojects]:
        names = ", ".join(left_out[:3]) + (f" or {len(left_out) - 3} more" if left_out[3:] else "")
        print(
            f"a session that starts in a subfolder, such as {names}, does not run {target.name}; "
            f"to cover those subprojects, run `{target.install_command} --subprojects`"
        )
    return 0


def _target(args: argparse.Namespace) -> Target:
    args.project = args.project or _usual_project(args)
    if not args.project.is_dir():
        args.parser.error(f"{args.project} is not a folder")
    target = Target(args.file, args.scope, args.project)
    if args.scope == "project" and target.settings.resolve() in _users_files():
        if not args.remove:
            args.parser.error(
                f"{target.settings} holds your own settings, which apply to every project; "
                "use --scope user for that, or run this in a project's folder"
            )
    elif args.scope == "project" and not target.module.startswith(PROJECT):
        args.parser.error(
            f"{args.file} is outside the project, where others would not find it; "
            "move it in, install it from its own folder with --subprojects, "
            "or use --scope local or --scope user"
        )
    if "${" in target.name:
        args.parser.error(f"the engine would read a variable in the path {args.file}; rename it")
    return target


def _users_files() -> set[Path]:
    """The home folder's file counts even while CLAUDE_CONFIG_DIR names another."""
    return {settings_path(scope, Path.home()).resolve() for scope in ("user", "project")}


def _subprojects(args: argparse.Namespace, target: Target, found: list[str]) -> list[str]:
    if args.subprojects is None:
        return []
    if args.scope != "project":
        args.parser.error(
            f"--scope {args.scope} at a repository's root covers its subfolders already"
        )
    names = {target.inside_project(folder.resolve()) for folder in args.subprojects}
    if None in names or not all(folder.is_dir() for folder in args.subprojects):
        args.parser.error(f"--subprojects takes folders inside {target.project.absolute()}")
    if not (names or found):
        args.parser.error("no subproject was found; name the folders after --subprojects")
    return sorted(name for name in names or found if name and name != ".")


def _usual_project(args: argparse.Namespace) -> Path:
    """The working folder, unless that plainly is only a part of the project."""
    here = Path.cwd()
    start = session_folder(here)
    root = project_root(start)
    if args.scope == "user" or start != here:
        return Path() if args.scope == "user" else start
    if root == here:
        return Path()
    if args.scope == "project" and not Path(os.path.abspath(args.file)).is_relative_to(here):
        if not (args.remove or args.subprojects):
            _warn(
                f"this installs for sessions that start in {root}; add `--subprojects .` for here"
            )
        return root
    _warn(f"only sessions that start in this folder get it; for all of {root}, give --project")
    return Path()


def _choices(args: argparse.Namespace, target: Target) -> Choices:
    given = {
        "--plugin": args.plugin,
        "--options": None if args.options is None else json.dumps(args.options),
        "--budget-ms": args.budget_ms and f"{args.budget_ms:.15g}",
        "--catch-ms": args.catch_ms and f"{args.catch_ms:.15g}",
        "--log": args.log and target.spelt(args.log),
    }
    flags = {flag: value for flag, value in given.items() if value}
    if args.http is not None and urlsplit(args.http).scheme not in ("http", "https"):
        args.parser.error(f"{args.http!r} is not an http URL")
    if args.http and urlsplit(args.http).password and target.scope == "project":
        args.parser.error(f"the URL holds a password; set {http.TOKEN_VARIABLE} in its place")
    if args.http and flags:
        args.parser.error(f"with --http, give {next(iter(flags))} to `hooktypes serve`")
    if args.source and without_credentials(args.source) != args.source:
        _warn("the credentials and the query of --source are left out, since others will read it")
    source = requirement_for(args.source, target) if args.source else None
    return Choices(_start(args), args.http, flags, source)


def _start(args: argparse.Namespace) -> str | None:
    try:
        words = typed_words(args.launcher or "")
    except ValueError:
        args.parser.error("a quote in --command is not closed")
    if words and not {"/", "\\", "="} & {*words[0]} and not shutil.which(words[0]):
        _warn(f"{words[0]} is not on PATH, where Claude Code will look for it")
    if re.match(r"(uvx|uv tool run|pipx run) hooktypes\b", " ".join(words)):
        _warn(
            "--command would fetch hooktypes from a package index, where it is not; "
            "name its URL, as in 'uvx --from URL hooktypes'"
        )
    return start_of(words) if words else None


def _warn(text: str) -> None:
    print(f"hooktypes: warning: {text}", file=sys.stderr)


def _report(args: argparse.Namespace, target: Target, outcome: InstallReport) -> None:
    if not outcome.diff and not outcome.launcher_files:
        print(
            f"{target.settings}: {'no entries for ' + args.file if args.remove else 'up to date'}"
        )
    elif args.dry_run:
        print(outcome.diff, end="")
        for path in outcome.launcher_files:
            print(f"would write {path}")
    else:
        print(f"{target.settings}: {'removed' if args.remove else 'installed'} {args.file}")
        for entry in outcome.entries:
            print(f"  {entry.summary}")
        if outcome.subprojects:
            print(f"  and in the .claude/settings.json of {', '.join(outcome.subprojects)}")
        if target.launcher in outcome.launcher_files and args.scope == "project":
            print(f"commit it together with {target.launcher.parent}/")
