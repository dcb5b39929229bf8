"""Applies the rules to a configuration and to the code of its handlers. Nothing is ever run."""

import os
from pathlib import Path

from hooktypes.analysis.scripts.runs import CodeReader, Run
from hooktypes.checking.rules.registry import findings_in
from hooktypes.checking.rules.scripts.module_entries import missing_modules
from hooktypes.checking.rules.scripts.subjects import SharedCode, Start
from hooktypes.checking.rules.settings.handlers import is_installed
from hooktypes.settings.findings import Finding
from hooktypes.settings.model import CommandHandler, Configuration, Handler
from hooktypes.settings.variables import folder_variables


def lint(configuration: Configuration) -> list[Finding]:
    """Return every finding, sorted by file and line."""
    handlers, reader = configuration.handlers, CodeReader()
    groups = {handler.group for handler in handlers}
    findings = findings_in([configuration, *groups, *handlers], "settings")
    by_code: dict[object, list[Run]] = {}
    for handler in handlers:
        if isinstance(handler, CommandHandler) and handler.shell == "bash":
            start, problems = _likeliest_start(reader, handler, configuration)
            findings += problems
            # `install` wrote this command and its launcher, and `check` reads the module itself.
            for run in () if is_installed(handler) else start.runs:
                by_code.setdefault((run.code, run.script or handler), []).append(run)
    pieces = [each for runs in by_code.values() for each in (*runs, SharedCode(runs))]
    # Many handlers may show the same fault in one script, each in its own words.
    distinct = {
        (each.file, each.line, each.code, each.fix): each for each in findings_in(pieces, "scripts")
    }
    return sorted({*findings, *missing_modules(configuration, findings), *distinct.values()})


def _likeliest_start(
    reader: CodeReader, handler: CommandHandler, configuration: Configuration
) -> tuple[Start, list[Finding]]:
    """Return the start in the project that has the fewest errors, and what is wrong with it."""
    attempts = []
    for project in _possible_projects(handler, configuration):
        folders = _folders(handler, project, configuration)
        runs = reader.runs(handler, folders, project, configuration.env)
        start = Start(handler, runs, project, configuration)
        attempts.append((start, findings_in([start], "scripts")))
    return min(attempts, key=lambda each: [found.severity for found in each[1]].count("error"))


def _possible_projects(handler: Handler, configuration: Configuration) -> list[Path | None]:
    """None stands for a file that serves every project, whose relative paths cannot be judged."""
    origin = handler.origin
    shared = handler.file.absolute().is_relative_to(configuration.home.absolute() / ".claude")
    if origin.plugin or origin.kind in ("user", "managed") or (shared and origin.kind != "flag"):
        return [None]
    if configuration.project:
        return [configuration.project.absolute()]
    return [Path.cwd(), handler.file.absolute().parent]


def _folders(
    handler: CommandHandler, project: Path | None, configuration: Configuration
) -> dict[str, str]:
    folders = folder_variables(handler.origin, project, configuration.home)
    # A plugin fills this folder while it runs, so what is in it now says nothing.
    folders.pop("CLAUDE_PLUGIN_DATA", None)
    if handler.args is None:
        folders["HOME"] = os.path.abspath(configuration.home)
    return folders
