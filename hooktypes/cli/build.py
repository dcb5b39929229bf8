"""Writes a plugin that runs a hooks module inside the engine's own chain.

The module is imported, so its top-level code runs. Load the result with `claude --plugin-dir DIR`.
"""

import argparse
import os
import subprocess
import sys
import warnings
from contextlib import redirect_stdout, suppress
from pathlib import Path

from hooktypes.chain.budgets import Budgets
from hooktypes.cli.host_flags import add_host_flags
from hooktypes.installing.mods.folder import write_plugin
from hooktypes.installing.mods.main import Mod, put_together
from hooktypes.installing.mods.staleness import why_stale
from hooktypes.installing.mods.watching import changes
from hooktypes.loading import LoadError
from hooktypes.requirements.script_block import normal_name
from hooktypes.settings.findings import SettingsError

_NAMES_SHOWN = 12
_VERSION_NOTE = (
    "`claude plugin update` brings this build to others only if the version is no longer {}; "
    "raise it, or take it out of plugin.json so that each commit is an update"
)
_GUARD_NOTE = (
    "this mod has a guard. In a folder that was never trusted, `claude -p` may leave a mod out "
    "without a word, while it runs command hooks; to guard a project, use `hooktypes install`"
)


def arguments(parser: argparse.ArgumentParser) -> None:
    add_host_flags(parser, takes_options=False)
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="the folder to write the mod into")
    add(
        "--python",
        metavar="PROGRAM",
        help="the interpreter to start (default: python3, or else one from uv)",
    )
    add(
        "--include",
        type=Path,
        action="append",
        default=[],
        metavar="PATH",
        help="a data file or folder to take along",
    )
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--watch", action="store_true", help="build again whenever a file of the mod changes")
    mode("--check", action="store_true", help="write nothing, and exit 1 if DIR is out of date")


def main(args: argparse.Namespace) -> int:
    module = Path(os.path.abspath(args.file))
    try:
        return _watch(module, args) if args.watch else _build(module, args)
    except SettingsError as error:
        print(error.finding, file=sys.stderr)
        return 1
    except OSError as error:
        raise LoadError(f"{error.strerror}", place=error.filename, fix="check the path") from None


def _build(module: Path, args: argparse.Namespace) -> int:
    with redirect_stdout(sys.stderr), warnings.catch_warnings(record=True) as caught:
        mod = put_together(
            module,
            args.out,
            name=args.plugin,
            python=args.python,
            included=args.include,
            budgets=Budgets(hook_ms=args.budget_ms, catch_ms=args.catch_ms),
        )
    for warning in caught:
        print(f"hooktypes: warning: {warning.message}", file=sys.stderr)
    if not args.check:
        write_plugin(args.out, mod.files, mod.record)
        _describe(mod, args.out)
    elif cause := why_stale(args.out, mod):
        print(f"{args.out}: stale, since {cause}; build it without --check", file=sys.stderr)
        return 1
    return 0


def _describe(mod: Mod, out: Path) -> None:
    print(f"wrote {out}; load it with: claude --plugin-dir {out}")
    print(f"  api calls: {', '.join(mod.record['calls']) or 'none'}")
    needs = mod.record["requirements"]
    lists = {
        "packages": needs["module"],
        "packages for hooktypes": list(map(normal_name, needs["hooktypes"])),
        "your files": mod.taken,
        "left out (see --include)": mod.left_out,
    }
    for label, names in lists.items():
        more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
        if names:
            print(f"  {label}: {', '.join(names[:_NAMES_SHOWN])}{more}")
    if mod.version:
        print(f"note: {_VERSION_NOTE.format(mod.version)}")
    if mod.record["guards"]:
        print(f"note: {_GUARD_NOTE}")


def _watch(module: Path, args: argparse.Namespace) -> int:
    flags = [("out", args.out), ("plugin", args.plugin), ("python", args.python)]
    flags += [("budget-ms", args.budget_ms), ("catch-ms", args.catch_ms)]
    flags += [("include", path) for path in args.include]
    once = [sys.executable, "-P", "-m", "hooktypes", "build", str(module)]
    once += [f"--{flag}={value}" for flag, value in flags if value is not None]
    with suppress(KeyboardInterrupt):
        for _ in changes(module, args.include, args.out):
            # A new process imports the module and its neighbours afresh. A failure ends only it.
            subprocess.run(once, stdin=subprocess.DEVNULL)
            print("watching for changes; press Ctrl-C to stop", flush=True)
    return 0
