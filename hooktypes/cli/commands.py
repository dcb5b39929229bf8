"""Parses the command line. Each command is a module with `arguments` and `main`."""

import argparse
import importlib
import io
import os
import sys

from hooktypes.catalog import CatalogError
from hooktypes.loading import LoadError

COMMANDS = {
    "init": "write a ready-made policy and its test, and install it",
    "run": "answer one classic event from stdin",
    "check": "find hooks that cannot fire or cannot work",
    "explain": "show which hooks an event fires, and why the others do not",
    "replay": "show what a hooks module would have done in past sessions",
    "install": "write the settings entries for a hooks module",
    "serve": "answer classic events over HTTP",
    "build": "make a mod, which runs inside the engine's own chain",
    "stubs": "write exact types for a project's registrations",
    "catalog": "keep a project's own catalogue of events and tools",
}


def run_command(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="hooktypes", description="Typed Claude Code hooks.")
    choices = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = choices.add_parser(name, help=summary)
        # Only the chosen command is imported, with the libraries that it needs.
        if argv[:1] == [name]:
            module = importlib.import_module(f"hooktypes.cli.{name}")
            command.description = module.__doc__
            module.arguments(command)
            command.set_defaults(main=module.main, parser=command)
    try:
        args = parser.parse_args(argv)
    except SystemExit as stop:
        # To the engine, status 2 from a hook is a refusal of the event and not a usage error.
        return 1 if stop.code == 2 and argv[:1] == ["run"] else int(stop.code or 0)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = int(args.main(args))
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would try to flush again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return 1
    except (LoadError, CatalogError) as error:
        print(f"hooktypes: {error}", file=sys.stderr)
        return 1
