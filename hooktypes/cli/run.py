"""Reads one classic event from stdin, dispatches it, and writes the engine's answer to stdout."""

import argparse

from hooktypes.cli.host_flags import add_host_flags, host_settings
from hooktypes.hosts.command.main import run


def arguments(parser: argparse.ArgumentParser) -> None:
    add_host_flags(parser)


def main(args: argparse.Namespace) -> int:
    return run(args.file, **host_settings(args))
