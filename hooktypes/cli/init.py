"""Starts a project's hooks: writes guard.py with a policy, and a test of it, and installs it.

The policy asks before work is lost, and protects the repository's default branch, secrets, all
that is outside the project, and the hooks themselves. No file is overwritten.
"""

import argparse
import os
import sys
from pathlib import Path

from hooktypes.checking.printable import printable
from hooktypes.checking.projects import project_root
from hooktypes.cli import install
from hooktypes.installing.launcher import uv_project_of
from hooktypes.installing.starter import GUARD, default_branch, starter_files
from hooktypes.installing.target import Target
from hooktypes.loading import LoadError
from hooktypes.safe_writing import write_file


def arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--project", type=Path, metavar="DIR", help="default: the root above the working folder")
    add("--branch", metavar="NAME", help="the branch to protect (default: the repository's own)")
    add("--source", metavar="URL", help="as for `install`: where teammates get hooktypes from")


def main(args: argparse.Namespace) -> int:
    project = args.project or project_root(Path.cwd())
    if not project.is_dir():
        args.parser.error(f"{project} is not a folder")
    guard = os.path.relpath(project / GUARD)
    if os.path.lexists(guard):
        fix = f"run `hooktypes install {guard}` to install it, or move it away"
        raise LoadError("it is already there, so nothing was written", place=guard, fix=fix)
    if project.resolve() == Path.home().resolve():
        fix = "run it in a project's folder"
        raise LoadError("the home folder is no project, so nothing was written", fix=fix)
    branch = args.branch or default_branch(str(project))
    is_uv_project = uv_project_of(Target(guard, "project", project)) is not None
    for name, text in starter_files(branch, is_uv_project).items():
        _write_new(os.path.relpath(project / name), text)
    print(printable(f"{guard} protects the branch {branch}; edit it as you like"), flush=True)
    install.arguments(parser := argparse.ArgumentParser(prog="hooktypes init"))
    parser.set_defaults(parser=parser, project=Path(os.path.relpath(project)), source=args.source)
    if status := install.main(parser.parse_args(["--", guard])):
        print(f"hooktypes: mend that, and then run `hooktypes install {guard}`", file=sys.stderr)
    return status


def _write_new(path: str, text: str) -> None:
    if os.path.lexists(path):
        print(f"kept {path}, which was already there")
        return
    try:
        write_file(path, text.encode())
    except OSError as error:
        raise LoadError(f"{error.strerror}", place=path, fix="check the path") from None
    print(f"wrote {path}")
