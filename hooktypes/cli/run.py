"""Reads one classic event from stdin, dispatches it, and writes the engine's answer to stdout."""

from __future__ import annotations

import os
from types import SimpleNamespace

from hooktypes.cli.host_flags import HOST_FLAGS, add_host_flags, add_log_flag, host_settings
from hooktypes.hosts.classic.host import say
from hooktypes.hosts.command.main import run
from hooktypes.loading import LoadError

TYPE_CHECKING = False
if TYPE_CHECKING:
    import argparse


def arguments(parser: argparse.ArgumentParser) -> None:
    add_host_flags(parser)
    add_log_flag(parser)
    summary = "run the hooks under .background, and no others"
    parser.add_argument("--background", action="store_true", help=summary)
    summary = "the project's root, for a session that starts in one of its subfolders or worktrees"
    parser.add_argument("--root", metavar="DIR", help=summary)
    summary = "more options, in the JSON file that `install` keeps sensitive ones in"
    parser.add_argument("--private-options", metavar="FILE", help=summary)


def main(args: argparse.Namespace | SimpleNamespace) -> int:
    if args.root:
        from hooktypes.hosts.classic.entry_flags import project_for

        start = os.environ.get("CLAUDE_PROJECT_DIR", args.root)
        os.environ["CLAUDE_PROJECT_DIR"] = project_for(args.root, start)
    if args.private_options:
        from hooktypes.hosts.classic.entry_flags import private_options

        try:
            private = private_options(args.private_options)
        except LoadError as error:
            say(f"hooktypes: {error}")
            return 1
        if private is None:
            # The engine shows this only if the module then fails.
            say("hooktypes: give your sensitive options with `hooktypes install --options`")
        args.options = {**(args.options or {}), **(private or {})}
    return run(args.file, background=args.background, log=args.log, **host_settings(args))


def run_if_plain(words: list[str]) -> int | None:
    """Runs a command line as `install` writes it, without argparse, which is slow to import.

    Returns None for any other, or for one with a mistake, which argparse then explains.
    """
    if not words or words[0].startswith("-"):
        return None
    given = {flag: default for flag, (_, default) in HOST_FLAGS.items()}
    rest = [word for word in words[1:] if word != "--background"]
    try:
        for flag, text in zip(rest[::2], rest[1::2], strict=True):
            given[flag] = HOST_FLAGS[flag][0](text)
    except (KeyError, ValueError):
        return None
    fields = {flag[2:].replace("-", "_"): value for flag, value in given.items()}
    return main(SimpleNamespace(file=words[0], background="--background" in words, **fields))
