"""Applies the rules to a configuration and to the code of its handlers. Nothing is ever run."""

import os
from pathlib import Path

from hooktypes.analysis.scripts.behaviour import Gap
from hooktypes.analysis.scripts.coverage import gap_in
from hooktypes.analysis.scripts.runs import CodeReader, Run, Surroundings
from hooktypes.checking.rules.registry import findings_in
from hooktypes.checking.rules.scripts.module_entries import missing_modules
from hooktypes.checking.rules.scripts.subjects import SharedCode, Start
from hooktypes.checking.rules.settings.handlers import is_installed
from hooktypes.hosts.classic.entries import module_of
from hooktypes.settings.findings import Finding
from hooktypes.settings.model import CommandHandler, Configuration, Handler
from hooktypes.settings.variables import folder_variables


def lint(configuration: Configuration) -> list[Finding]:
    """Return every finding, sorted by file and line."""
    return examine(configuration, CodeReader())[0]


def examine(
    configuration: Configuration, reader: CodeReader
) -> tuple[list[Finding], list[Gap | None]]:
    """The findings, and for each handler why its code was not read, or None if it was."""
    handlers, gaps = configuration.handlers, list[Gap | None]()
    groups = {handler.group for handler in handlers}
    findings = findings_in([configuration, *groups, *handlers], "settings")
    by_code: dict[object, list[Run]] = {}
    loaders: dict[str, list[CommandHandler]] = {}
    for handler in handlers:
        runs: list[Run] = []
        if isinstance(handler, CommandHandler) and handler.shell == "bash":
            start, problems = _likeliest_start(reader, handler, configuration)
            findings += problems
            runs = start.runs
        gaps.append(_gap(handler, configuration, runs))
        # `install` wrote this command and its launcher, and `check` reads the module itself.
        for run in () if is_installed(handler) else runs:
            by_code.setdefault((run.code, run.script or handler), []).append(run)
            for part in run.code.sources.parts[1:]:
                loaders.setdefault(part.path or "", []).append(run.handler)
    pieces = [each for runs in by_code.values() for each in (*runs, SharedCode(runs, loaders))]
    # Many handlers may show the same fault in one script, each in its own words.
    distinct = {
        (each.file, each.line, each.code, each.fix, each.splices): each
        for each in findings_in(pieces, "scripts")
    }
    return sorted({*findings, *missing_modules(configuration, findings), *distinct.values()}), gaps


def _gap(handler: Handler, configuration: Configuration, runs: list[Run]) -> Gap | None:
    if module := module_of(handler, configuration):
        return None if os.path.isfile(module) else Gap.NOT_FOUND
    if is_installed(handler):
        return None
    if not isinstance(handler, CommandHandler):
        return Gap.NO_COMMAND
    return gap_in(runs) if runs else Gap.LANGUAGE


def _likeliest_start(
    reader: CodeReader, handler: CommandHandler, configuration: Configuration
) -> tuple[Start, list[Finding]]:
    """Return the start in the project that has the fewest errors, and what is wrong with it."""
    attempts = []
    for project in _possible_projects(handler, configuration):
        surroundings = _surroundings(handler, project, configuration.home)
        runs = reader.runs(handler, surroundings, frozenset(configuration.env))
        start = Start(handler, runs, configuration)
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


def _surroundings(handler: CommandHandler, project: Path | None, home: Path) -> Surroundings:
    origin, home = handler.origin, Path(os.path.abspath(home))
    folders = folder_variables(origin, project, home)
    # A plugin fills this folder while it runs, so what is in it now says nothing.
    folders.pop("CLAUDE_PLUGIN_DATA", None)
    if handler.args is None:
        folders["HOME"] = str(home)
    is_shared = origin.plugin or (project and origin.kind in ("project", "skill", "agent"))
    return Surroundings(folders, project, home if is_shared and not is_installed(handler) else None)
