"""Recognises the settings entries that run a hooks module. `installing/` writes them."""

import json
import os
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from hooktypes.settings.model import Configuration, Handler
from hooktypes.settings.variables import expanded, folder_variables

FORMAT = 3
# The engine ignores keys that it does not know. This one says whose entry it is.
MARK = "hooktypes"
BACKGROUND = "--background"


class RunCommand(NamedTuple):
    """A command of the form `START run FILE FLAGS`. A flag that takes no value has None."""

    start: list[str]
    file: str
    flags: dict[str, str | None]


def mark_of(raw: Mapping[str, Any]) -> Mapping[str, Any]:
    """What `install` noted on an entry; empty for an entry that it did not write."""
    mark = raw.get(MARK)
    return mark if isinstance(mark, Mapping) and isinstance(mark.get("module"), str) else {}


def run_command(raw: Mapping[str, Any]) -> RunCommand | None:
    """The parts of an entry's command, if that is `hooktypes run` or `install` wrote it."""
    words = _words(raw)
    starts = [at for at in range(1, len(words)) if words[at] == "run"]
    named = [at for at in starts if Path(words[at - 1]).stem == "hooktypes"]
    for at in named[:1] or (starts[-1:] if mark_of(raw) else ()):
        rest, files = iter(words[at + 1 :]), []
        flags: dict[str, str | None] = {}
        while (word := next(rest, "||")) != "||":
            flag, equals, value = word.partition("=")
            if not word.startswith("-"):
                files.append(word)
            else:
                flags[flag] = value if equals else None if flag == BACKGROUND else next(rest, "")
        return RunCommand(words[:at], files[0], flags) if files else None
    return None


def module_of(handler: Handler, configuration: Configuration) -> Path | None:
    """The hooks module that a handler runs, if it runs one and its path can be told."""
    project = configuration.project or Path.cwd()
    variables = folder_variables(handler.origin, project, configuration.home)
    command = run_command(handler.raw)
    path = command.file if command else mark_of(handler.raw).get("module")
    if not path or "\0" in path or (handler.type == "command" and not command):
        return None
    path = expanded(path, variables | {"HOME": str(configuration.home)})
    if path.startswith("~/"):
        path = os.path.join(configuration.home, path[2:])
    return Path(os.path.abspath(project / path))


def is_background(handler: Handler) -> bool:
    """Whether the entry runs the module's background hooks, and so none of the others."""
    command = run_command(handler.raw)
    return command is not None and BACKGROUND in command.flags


def budget_ms_of(handler: Handler) -> float | None:
    """The entry's `--budget-ms`."""
    try:
        return float(_flag(handler, "--budget-ms"))
    except ValueError:
        return None


def options_of(handler: Handler) -> dict[str, object]:
    """The entry's `--options`."""
    try:
        return dict(json.loads(_flag(handler, "--options")).items())
    except (ValueError, AttributeError):
        return {}


def _flag(handler: Handler, flag: str) -> str:
    command = run_command(handler.raw)
    return (command.flags.get(flag) if command else None) or ""


def _words(raw: Mapping[str, Any]) -> list[str]:
    command, arguments = str(raw.get("command", "")), raw.get("args")
    try:
        words = [command, *arguments] if isinstance(arguments, list) else shlex.split(command)
    except ValueError:
        return []
    return list(map(str, words))
