"""Recognises the settings entries that run a hooks module. `installing/` writes them."""

import json
import os
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from hooktypes.hosts.classic.entry_flags import (
    PRIVATE_OPTIONS,
    ROOT,
    ROOT_HEADER,
    private_options,
    project_by_header,
    project_for,
)
from hooktypes.loading import LoadError
from hooktypes.settings.model import Configuration, Handler, HttpHandler
from hooktypes.settings.variables import expanded, folder_variables

FORMAT = 3
# The engine ignores keys that it does not know. This one says whose entry it is.
MARK = "hooktypes"
BACKGROUND = "--background"
# With this flag `install` writes nothing, and tells the user of hooks that have no entry.
REMIND = "--remind"
PROJECT = "${CLAUDE_PROJECT_DIR}"


class RunCommand(NamedTuple):
    """A command of the form `START run FILE FLAGS`. A flag that takes no value has None."""

    start: list[str]
    file: str
    flags: dict[str, str | None]


def mark_of(raw: Mapping[str, Any]) -> Mapping[str, Any]:
    """What `install` noted on an entry; empty for an entry that it did not write."""
    mark = raw.get(MARK)
    return mark if isinstance(mark, Mapping) and isinstance(mark.get("module"), str) else {}


def marked_module(raw: Mapping[str, Any], settings_file: Path) -> str | None:
    """The absolute path of the module that `install` wrote this entry for."""
    if mark := mark_of(raw):
        root = os.path.join(settings_file.absolute().parents[1], str(mark.get("root", "")))
        return os.path.abspath(str(mark["module"]).replace(PROJECT, root))
    return None


def run_command(raw: Mapping[str, Any]) -> RunCommand | None:
    """The parts of an entry's command, if that is `hooktypes run` or `install` wrote it."""
    if not mark_of(raw) and "hooktypes" not in str(raw):
        return None  # Most entries are no module's, and splitting their words is slow.
    words = [] if mark_of(raw).get("role") == "reminder" else command_words(raw)
    starts = [at for at in range(1, len(words)) if words[at] == "run"]
    named = [at for at in starts if Path(words[at - 1]).stem == "hooktypes"]
    for at in named[:1] or (starts[-1:] if mark_of(raw) else ()):
        rest, files = iter(words[at + 1 :]), []
        flags: dict[str, str | None] = {}
        while (word := next(rest, "||")) not in ("||", ");"):
            flag, equals, value = word.partition("=")
            if not word.startswith("-"):
                files.append(word)
            else:
                flags[flag] = value if equals else None if flag == BACKGROUND else next(rest, "")
        return RunCommand(words[:at], files[0], flags) if files else None
    return None


def module_of(handler: Handler, configuration: Configuration) -> Path | None:
    """The hooks module that a handler runs, if it runs one and its path can be told."""
    command = run_command(handler.raw)
    path = command.file if command else marked_module(handler.raw, handler.file)
    if not path or "\0" in path or (handler.type == "command" and not command):
        return None
    project = configuration.project or Path.cwd()
    variables = folder_variables(handler.origin, project, configuration.home)
    path = expanded(path, variables | {"HOME": str(configuration.home)})
    if path.startswith("~/"):
        path = os.path.join(configuration.home, path[2:])
    return Path(os.path.abspath(project / path))


def entries_of(module: str, configuration: Configuration) -> list[Handler]:
    """The handlers that run this module."""
    found = ((each, module_of(each, configuration)) for each in configuration.handlers)
    return [each for each, path in found if path and path.resolve() == Path(module).resolve()]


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
    """The entry's `--options`, with the private ones that this machine has."""
    try:
        options = dict(json.loads(_flag(handler, "--options") or "{}").items())
        if path := _flag(handler, PRIVATE_OPTIONS):
            folder = str(handler.file.absolute().parents[1])
            options |= private_options(path.replace(PROJECT, folder)) or {}
    except (ValueError, AttributeError, LoadError):
        return {}
    return options


def project_of(handler: Handler, configuration: Configuration) -> Path | None:
    """The folder that the module takes as its project, where its anchored patterns start."""
    root, start = _flag(handler, ROOT), configuration.project
    if start and isinstance(handler, HttpHandler) and ROOT_HEADER in handler.headers:
        return Path(project_by_header(handler.headers[ROOT_HEADER], os.path.abspath(start)))
    return (
        Path(project_for(root.replace(PROJECT, str(start)), str(start)))
        if root and start
        else start
    )


def _flag(handler: Handler, flag: str) -> str:
    command = run_command(handler.raw)
    return (command.flags.get(flag) if command else None) or ""


def command_words(raw: Mapping[str, Any]) -> list[str]:
    """The words of an entry's command. A command that a shell cannot split has none."""
    command, arguments = str(raw.get("command", "")), raw.get("args")
    try:
        words = [command, *arguments] if isinstance(arguments, list) else shlex.split(command)
    except ValueError:
        return []
    return list(map(str, words))
