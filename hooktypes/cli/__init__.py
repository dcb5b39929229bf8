"""The `hooktypes` command. Private: its interface is the command line."""

import gc
import sys


def main() -> int:
    arguments = sys.argv[1:]
    # The command of every settings entry, which cannot afford to import argparse.
    if len(arguments) == 2 and arguments[0] == "run" and not arguments[1].startswith("-"):
        # Imports leave no garbage to find. `run` turns it on again for the hooks.
        gc.disable()
        from hooktypes.cli.own_imports import take_over

        take_over()
        from hooktypes.hosts.command.main import run

        return run(arguments[1])
    from hooktypes.cli.commands import run_command

    return run_command(arguments)
