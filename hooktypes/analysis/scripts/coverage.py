"""Says why the code of a handler was not read, where some of it was not."""

import os
import re
from collections.abc import Iterator, Sequence

from hooktypes.analysis.scripts.behaviour import Command, Gap
from hooktypes.analysis.scripts.launching import SOURCING, launch_of, without_wrappers
from hooktypes.analysis.scripts.runs import Run
from hooktypes.analysis.scripts.sources import MAX_SCRIPT_BYTES, content_of
from hooktypes.analysis.scripts.values import EVENT
from hooktypes.shell.programs import PROGRAMS, program_name

_JAVASCRIPT = re.compile(r"(?:(?:npx|bunx|pnpm|yarn) .*?)?\b(?:node|nodejs|bun|deno|tsx|ts-node) ")
_JAVASCRIPT_FILE = re.compile(r".*\.[cm]?[jt]s")
_OTHER_LANGUAGES = ("ruby", "perl", "php", "pwsh", "powershell", "cmd", "lua", "fish")
# These run a package that may be the whole hook.
_PACKAGE_RUNNERS = ("npx", "bunx", "uvx", "pipx", "python", "python3")
# Hooks often start these, and none of them looks at the event.
_PLAIN_PROGRAMS = (
    *("afplay", "aplay", "paplay", "say", "osascript", "notify-send", "terminal-notifier"),
    *("date", "wc", "mktemp", "whoami", "hostname", "uname", "base64", "diff"),
)


def gap_in(runs: Sequence[Run]) -> Gap | None:
    """`runs` are those of one handler. Of several gaps, the one that `Gap` lists first."""
    gaps = set(_gaps(runs))
    return next((gap for gap in Gap if gap in gaps), None)


def _gaps(runs: Sequence[Run]) -> Iterator[Gap | None]:
    followed = {id(run.command) for run in runs}
    for run in runs:
        yield run.code.behaviour.gap
        is_own = run.script is None
        for command in run.commands:
            if id(command) not in followed and (is_own or (run.gets_event and command.has_event)):
                yield _gap_of(command, run)


def _gap_of(command: Command, run: Run) -> Gap | None:
    argv = without_wrappers(command.argv)
    program, launch = program_name(argv[0]), launch_of(command.argv)
    if _JAVASCRIPT.match(" ".join([program, *argv[1:], ""])) or _JAVASCRIPT_FILE.fullmatch(program):
        return Gap.JAVASCRIPT
    if launch and launch.file and not launch.is_module:
        return _gap_of_script(run.path_of(launch.file, command))
    if not command.has_event or argv[0] in SOURCING:
        return None
    if program in _OTHER_LANGUAGES:
        return Gap.LANGUAGE
    # Inside a script, a program that merely inherits stdin is a step, and not the hook itself.
    is_the_hook = run.script is None or command.answers_for_caller or command.stdin is not EVENT
    is_plain = program in _PLAIN_PROGRAMS or (
        program in PROGRAMS and program not in _PACKAGE_RUNNERS
    )
    return Gap.PROGRAM if is_the_hook and not is_plain else None


def _gap_of_script(path: str | None) -> Gap:
    if path is None or not os.path.isfile(path):
        return Gap.NOT_FOUND
    if os.path.getsize(path) > MAX_SCRIPT_BYTES:
        return Gap.TOO_LARGE
    first_line = (content_of(path) or b"").partition(b"\n")[0]
    if not first_line.startswith(b"#!"):
        return Gap.PROGRAM
    return Gap.JAVASCRIPT if re.search(rb"node|bun|deno|tsx", first_line) else Gap.LANGUAGE
