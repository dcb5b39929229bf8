"""Writes a plugin that runs a hooks module inside the engine's own chain.

The module is imported, so its top-level code runs. Load the result with `claude --plugin-dir DIR`.
"""

import argparse
import os
import sys
import warnings
from contextlib import redirect_stdout
from pathlib import Path

from hooktypes.cli.host_flags import add_host_flags, host_settings
from hooktypes.hosts.mod.build.folder import write_plugin
from hooktypes.hosts.mod.build.main import build
from hooktypes.loading import LoadError


def arguments(parser: argparse.ArgumentParser) -> None:
    add_host_flags(parser, takes_options=False)
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="the plugin's folder")
    add(
        "--python",
        metavar="PROGRAM",
        help="the interpreter to start (default: this one, then python3)",
    )
    add(
        "--include",
        type=Path,
        action="append",
        default=[],
        metavar="PATH",
        help="a data file or folder to take along",
    )


def main(args: argparse.Namespace) -> int:
    module = Path(os.path.abspath(args.file))
    if module.resolve().is_relative_to(args.out.resolve() / "python"):
        args.parser.error(f"{args.file} is a build's own copy; build from the original")
    try:
        with redirect_stdout(sys.stderr), warnings.catch_warnings(record=True) as caught:
            files, record = build(
                module,
                name=args.plugin,
                python=args.python,
                included=args.include,
                budgets=host_settings(args)["budgets"],
            )
        write_plugin(args.out, files, record)
    except OSError as error:
        raise LoadError(f"{error.filename}: {error.strerror}; check the path") from None
    for warning in caught:
        print(f"hooktypes: warning: {warning.message}", file=sys.stderr)
    print(f"wrote {args.out}; load it with: claude --plugin-dir {args.out}")
    print(f"  api calls: {', '.join(record['calls']) or 'none'}")
    return 0
