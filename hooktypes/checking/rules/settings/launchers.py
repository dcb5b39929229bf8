"""Launchers and programs that an entry of `install`'s starts, and that give no answer."""

import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from hooktypes.checking.rules.examples import Files, entry, file, module
from hooktypes.checking.rules.registry import Rule, check
from hooktypes.hosts.classic.entries import PROJECT, run_command
from hooktypes.settings.findings import Finding
from hooktypes.settings.model import Configuration
from hooktypes.settings.reading.document import CONFLICT_MARKER

# The last line of a launcher of format 3, and of format 2.
_ENDINGS = ('main "$@"', '$(quoted "$hooktypes")$packages"')
_LAUNCHER = ".claude/hooktypes/guard.sh"


def _example(launcher: str) -> Files:
    command = f'sh "{PROJECT}"/{_LAUNCHER} run "{PROJECT}"/guard.py'
    mark = {"format": 3, "module": f"{PROJECT}/guard.py"}
    files = entry("Stop", command, hooktypes=mark) | file(_LAUNCHER, launcher)
    return files | module("on(Stop).observe(lambda e: None)")


class DamagedLauncher(Rule, code="HT242"):
    """The launcher that `install` wrote is empty, cut off, or has conflict markers or CRLF."""

    wrong = _example("#!/bin/sh")
    right = file(_LAUNCHER, "# ...", _ENDINGS[0])


class DamagedProgram(Rule, code="HT243"):
    """The `hooktypes` program that an entry starts is empty, or its Python is gone."""

    wrong = _example(_ENDINGS[0]) | {".venv/bin/hooktypes": ""}
    right = file(".venv/bin/hooktypes", "#!/usr/bin/env python3", "from hooktypes.cli import main")


@check(Configuration)
def _damaged(configuration: Configuration) -> Iterator[Finding]:
    project = os.path.abspath(configuration.project or ".")
    commands = filter(None, (run_command(handler.raw) for handler in configuration.handlers))
    for word in {word for command in commands for word in command.start}:
        text = re.sub(r"\$\{?CLAUDE_PROJECT_DIR\}?", lambda _: project, word)
        path = Path(os.path.normpath(os.path.join(project, text)))
        if "/" not in text or not os.path.isfile(path) or not os.access(path, os.R_OK):
            continue
        if path.parent.stem == "hooktypes" and path.suffix == ".sh":
            yield from _launcher_faults(path)
        else:
            yield from _program_faults(path)


def _launcher_faults(launcher: Path) -> Iterator[Finding]:
    text = os.fsdecode(launcher.read_bytes())
    faults = {
        "is empty": not text.strip(),
        "has conflict markers": CONFLICT_MARKER.search(text),
        "has Windows line ends": "\r\n" in text,
        "is cut off": not text.rstrip().endswith(_ENDINGS),
    }
    if fault := next(filter(faults.get, faults), None):
        fix = "run `hooktypes install` on its module, which writes it afresh"
        yield DamagedLauncher(f"the launcher {fault}, so no hook runs", fix).at(launcher, 1)
        return
    for environment in _environments(launcher, text):
        program, python = environment / "bin/hooktypes", environment / "bin/python"
        if program.is_file() and python.is_symlink() and not python.exists():
            message = f"{python} leads to a Python that is gone"
            yield DamagedProgram(message, f"make {environment} again").at(program, 1)
        elif program.is_file():
            yield from _program_faults(program)
            return


def _environments(launcher: Path, text: str) -> list[Path]:
    """Those that the launcher looks in on this machine, in its order."""
    root = launcher.parent if "\nroot=${0%/*}\n" in text else launcher.parents[2]
    venvs = [word for each in re.findall(r"(?m)^venv=(.*)", text) for word in shlex.split(each)]
    own, note = (
        launcher.parent / "local" / f"{launcher.stem}.{end}" for end in ("runtime", "path")
    )
    noted = os.fsdecode(note.read_bytes()).splitlines() if note.is_file() else []
    found = [root / each for each in (*venvs, str(own), *noted, ".venv")]
    return [own, *found] if "\nkind=script\n" in text else found


def _program_faults(program: Path) -> Iterator[Finding]:
    with program.open("rb") as stream:
        head = stream.read(4096)
    is_cut_off = program.name == "hooktypes" and b"python" in head[:200] and b"main" not in head
    if not head.strip() or (is_cut_off and head.startswith(b"#!")):
        message = "this program is empty or cut off, so the entry that starts it gets no answer"
        yield DamagedProgram(message, "install it again").at(program, 1)
