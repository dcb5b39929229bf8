"""Shows what a hooks module would have done in past sessions.

No tool is run. The hooks' own code is, but it may change no file, start no program that could, and
open no connection. Atoms start empty and are thrown away.
"""

import argparse
import asyncio
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from tqdm import tqdm

from hooktypes.catalog import current
from hooktypes.checking.printable import printable
from hooktypes.checking.projects import project_root
from hooktypes.cli.host_flags import add_host_flags, host_settings
from hooktypes.hosts.classic.entries import entries_of, project_of
from hooktypes.hosts.exits import refuse_os_exit
from hooktypes.replay.finding_files import files_in, project_transcripts, transcripts_folder
from hooktypes.replay.lines import UNREADABLE_FILE
from hooktypes.replay.replayer import Replayer, ReplayFlags
from hooktypes.replay.reports import JsonReport, TextReport
from hooktypes.settings.loading import load_project
from hooktypes.settings.places import user_folder


def arguments(parser: argparse.ArgumentParser) -> None:
    add_host_flags(parser)
    parser.add_argument(
        "recordings",
        nargs="*",
        type=Path,
        metavar="FILE",
        help="transcripts, logs from --log, or folders (default: the project's transcripts)",
    )
    add = parser.add_argument
    add(
        "--event",
        type=lambda name: name.removeprefix("classic."),
        choices=current().classic_names,
        action="append",
        default=[],
        metavar="NAME",
        help="replay only this event, such as PreToolUse; may be repeated",
    )
    add("--allowed", action="store_true", help="also list the calls that would be approved")
    add("--observers", action="store_true", help="also run the hooks that only observe")
    add(
        "--side-effects",
        action="store_true",
        help="run observers, and let hooks change today's files, start programs and connect",
    )
    add("--format", choices=("text", "json"), default="text")


def main(args: argparse.Namespace) -> int:
    project = project_root(Path.cwd())
    if missing := [path for path in args.recordings if not path.exists()]:
        return _fail(f"{missing[0]} does not exist; name a transcript or a log")
    files = (
        files_in(args.recordings)
        if args.recordings
        else project_transcripts(project, user_folder())
    )
    if not files:
        where = (
            args.recordings[0] if args.recordings else transcripts_folder(project, user_folder())
        )
        return _fail(f"there are no transcripts in {where}; name the files to replay")
    refuse_os_exit()
    try:
        with _take_stdout() as stdout:
            observes = args.observers or args.side_effects
            flags = ReplayFlags(args.event, args.allowed, observes, args.side_effects)
            replayer = Replayer(args.file, _root(args.file, project), flags, **host_settings(args))
            asyncio.run(_replay(replayer, files, args.format, stdout))
    except (BrokenPipeError, KeyboardInterrupt):
        return 1
    return int(replayer.skipped[UNREADABLE_FILE] > 0)


def _root(module: str, start: Path) -> Path:
    """The project's root as the module's entries give it, which may lie above a subproject."""
    session = load_project(start)
    roots = (project_of(entry, session) or start for entry in entries_of(module, session))
    return next((root for root in roots if root != start), start)


async def _replay(replayer: Replayer, files: Sequence[Path], form: str, stdout: TextIO) -> None:
    def write(text: str) -> None:
        if stdout.isatty():
            bar.clear()
        print(text, file=stdout, flush=stdout.isatty())

    total = sum(file.stat().st_size for file in files if file.exists())
    # With `disable=None` the bar is drawn only on a terminal.
    with tqdm(total=total, unit="B", unit_scale=True, leave=False, disable=None) as bar:
        report = (
            JsonReport(write) if form == "json" else TextReport(lambda line: write(printable(line)))
        )
        async for outcome in replayer.outcomes(files, bar.update):
            report.add(outcome)
        report.finish(replayer)


def _take_stdout() -> TextIO:
    """Keeps stdout for the report. What hooks and their child processes print goes to stderr."""
    stdout = open(os.dup(1), "w", errors="backslashreplace")  # noqa: SIM115
    os.dup2(2, 1)
    return stdout


def _fail(message: str) -> int:
    print(f"hooktypes: {message}", file=sys.stderr)
    return 1
