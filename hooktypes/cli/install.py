"""Writes the settings entries that run a hooks module, or takes them out again.

The module is imported, so its top-level code runs. Everything else in the file is kept.
"""

import argparse
import os
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from hooktypes.cli.host_flags import add_host_flags, host_words
from hooktypes.hosts import http
from hooktypes.hosts.classic.entries import FORMAT, MARK, groups_for, mark_of
from hooktypes.hosts.classic.host import unservable
from hooktypes.hosts.classic.needs import needs_of
from hooktypes.hosts.command import main as command
from hooktypes.loading import LoadError, load_for_reading
from hooktypes.settings.editing import plan_edit
from hooktypes.settings.findings import SettingsError
from hooktypes.settings.loading import load_file, settings_path

_PROJECT = "${CLAUDE_PROJECT_DIR}"
# What `install` decides. Any other key on an entry is the user's, and stays.
_OWN_KEYS = ("type", "command", "args", "url", "headers", "allowedEnvVars", "onFailure", MARK)


def arguments(parser: argparse.ArgumentParser) -> None:
    add_host_flags(parser)
    add = parser.add_argument
    add("--scope", choices=("project", "local", "user"), default="project", help="default: project")
    add("--project", type=Path, default=Path(), metavar="DIR", help="default: the working folder")
    how = parser.add_mutually_exclusive_group()
    how.add_argument(
        "--command",
        dest="launcher",
        metavar="WORDS",
        help="what starts hooktypes, such as 'uv run hooktypes'",
    )
    how.add_argument(
        "--http", nargs="?", const=f"http://127.0.0.1:{http.DEFAULT_PORT}/", metavar="URL",
        help="write http entries for `hooktypes serve` (default: %(const)s)",
    )  # fmt: skip
    add("--dry-run", action="store_true", help="show the diff, and write nothing")
    add("--remove", action="store_true", help="take the module's entries out")


def main(args: argparse.Namespace) -> int:
    if not args.project.is_dir():
        args.parser.error(f"{args.project} is not a folder")
    module = _spelt(args.file, args)
    if args.scope == "project" and not module.startswith(_PROJECT):
        args.parser.error(
            f"{args.file} is outside the project, where others would not find it; "
            "move it in, or use --scope local or --scope user"
        )
    if "${" in module.removeprefix(_PROJECT):
        args.parser.error(f"the engine would read a variable in the path {args.file}; rename it")
    path = settings_path(args.scope, args.project)

    def is_ours(raw: Mapping[str, Any]) -> bool:
        return bool(mark_of(raw).get("module") == module)

    old = [handler for handler in load_file(path).handlers if is_ours(handler.raw)]
    for handler in old:
        if mark_of(handler.raw).get("format") != FORMAT:
            raise LoadError(f"{handler.place}: written by a newer hooktypes; upgrade")
    wanted = {} if args.remove else _wanted(args, module)
    for handler in old:
        kept = {key: value for key, value in handler.raw.items() if key not in _OWN_KEYS}
        for group in wanted.get(handler.event, ()):
            group["hooks"][0] |= kept
    try:
        edit = plan_edit(path, is_ours, wanted)
        if not args.dry_run:
            edit.write()
    except SettingsError as error:
        print(error.finding, file=sys.stderr)
        return 1
    if not edit.changed:
        print(f"{path}: {'no entries for ' + args.file if args.remove else 'up to date'}")
    elif args.dry_run:
        print(edit.diff, end="")
    else:
        print(f"{path}: {'removed' if args.remove else 'installed'} {args.file}")
        for event, groups in wanted.items():
            for group in groups:
                closed = ", blocks on failure" * ("onFailure" in group["hooks"][0])
                print(f"  {event} {group.get('matcher', '*')}{closed}")
    return 0


def _spelt(file: str, args: argparse.Namespace) -> str:
    """A path as an entry holds it: from the project's root where the scope allows."""
    for resolve in (os.path.abspath, os.path.realpath) if args.scope != "user" else ():
        path, project = Path(resolve(file)), resolve(args.project)
        if path.is_relative_to(project):
            return f"{_PROJECT}/{path.relative_to(project).as_posix()}"
    return os.path.abspath(file)


def _wanted(args: argparse.Namespace, module: str) -> dict[str, list[dict[str, Any]]]:
    with redirect_stdout(sys.stderr):
        loaded = load_for_reading(args.file, options=args.options)
    name, unserved = (http.NAME, http.UNSERVED) if args.http else (command.NAME, ())
    for problem in unservable(loaded, name, unserved):
        raise LoadError(problem)
    needs = list(needs_of(loaded.plugin.hooks, unserved))
    if not needs:
        raise LoadError(f"{args.file}: it hooks no classic event, so there is nothing to install")
    return groups_for(needs, module, _http_handler(args) if args.http else _command(args, module))


def _http_handler(args: argparse.Namespace) -> dict[str, object]:
    if urlsplit(args.http).scheme not in ("http", "https"):
        args.parser.error(f"{args.http!r} is not an http URL")
    if host_words(args):
        args.parser.error(f"with --http, give {host_words(args)[0]} to `hooktypes serve`")
    token = http.TOKEN_VARIABLE
    headers = {"Authorization": f"Bearer ${token}"}
    return {"type": "http", "url": args.http, "headers": headers, "allowedEnvVars": [token]}


def _command(args: argparse.Namespace, module: str) -> dict[str, object]:
    program, *words = shlex.split(args.launcher or "") or _launcher(args)
    if "/" not in program and not shutil.which(program):
        print(
            f"hooktypes: warning: {program} is not on PATH, where Claude Code will look for it; "
            "add it there, or use --command or --scope local",
            file=sys.stderr,
        )
    return {
        "type": "command",
        "command": program,
        "args": [*words, "run", module, *host_words(args)],
    }


def _launcher(args: argparse.Namespace) -> list[str]:
    script = shutil.which("hooktypes", path=sysconfig.get_path("scripts"))
    program = _spelt(script or sys.executable, args)
    if args.scope == "project" and not program.startswith(_PROJECT):
        return ["hooktypes"]
    return [program] if script else [program, "-m", "hooktypes"]
