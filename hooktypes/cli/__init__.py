"""The `hooktypes` command. Private: its interface is the command line."""

import gc
import os
import sys


def main() -> int:
    arguments = sys.argv[1:]
    if arguments[:1] == ["run"]:
        # Imports leave no garbage to find. The collector is turned on again before a hook runs.
        gc.disable()
        if os.environ.get("HOOKTYPES_LAUNCHER") == "borrow" and arguments[1:]:
            from hooktypes.requirements.project_packages import borrow_project_packages

            borrow_project_packages(arguments[1])
        if len(arguments) == 2 and not arguments[1].startswith("-"):
            from hooktypes.hosts.command.main import run

            return run(arguments[1])
        from hooktypes.cli.run import run_if_plain

        if (status := run_if_plain(arguments[1:])) is not None:
            return status
    from hooktypes.cli.commands import run_command

    return run_command(arguments)
