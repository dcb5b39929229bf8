"""Reads the code of each command handler, and applies the rules about code to it."""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from hooktypes.analysis.scripts.runs import CodeReader, Run
from hooktypes.catalog import current
from hooktypes.checking.rules.dropped_output import check_answers
from hooktypes.checking.rules.fields import check_fields
from hooktypes.checking.rules.handlers import is_installed
from hooktypes.checking.rules.inputs import check_arguments, check_variables
from hooktypes.checking.rules.payloads import Audience, Payload, audience_of
from hooktypes.checking.rules.refusals import check_refusals
from hooktypes.checking.rules.scripts import (
    check_encoding,
    check_inner_start,
    check_quoting,
    check_start,
)
from hooktypes.settings.findings import Finding
from hooktypes.settings.model import CommandHandler, Configuration, Handler
from hooktypes.settings.variables import folder_variables


def check_commands(configuration: Configuration) -> Iterator[Finding]:
    reader, env = CodeReader(), configuration.env
    runs: list[Run] = []
    for handler in configuration.handlers:
        if isinstance(handler, CommandHandler) and handler.shell == "bash":
            projects = _possible_projects(handler, configuration)
            attempts = (_read(reader, handler, project, configuration) for project in projects)
            found, findings = min(attempts, key=lambda attempt: _count_errors(attempt[1]))
            yield from findings
            # `install` wrote this command and its launcher, and `check` reads the module itself.
            if not is_installed(handler):
                runs += found
    # Many handlers may show the same fault in one script, each in its own words.
    distinct = {
        (each.file, each.line, each.code, each.fix): each for each in _check_code(runs, env)
    }
    yield from distinct.values()


def _read(
    reader: CodeReader, handler: CommandHandler, project: Path | None, configuration: Configuration
) -> tuple[list[Run], list[Finding]]:
    """Return the code that a handler runs in `project`, and what keeps it from starting there."""
    own, *inner = runs = reader.runs(handler, _folders(handler, project, configuration), project)
    findings = list(check_start(own, project, configuration.home))
    for run in inner:
        findings += check_inner_start(run, project, configuration.home)
    return runs, findings


def _count_errors(findings: list[Finding]) -> int:
    return sum(finding.severity == "error" for finding in findings)


def _check_code(runs: list[Run], env: dict[str, str]) -> Iterator[Finding]:
    @cache
    def payload_of(audience: Audience) -> Payload:
        return Payload(audience, current())

    by_code: dict[object, list[Run]] = {}
    for run in runs:
        by_code.setdefault((run.code, run.script or run.handler), []).append(run)
        payload = payload_of(audience_of(run.handler, current()))
        yield from check_variables(run, payload, env)
        yield from check_arguments(run, payload)
        yield from check_refusals(run)
        yield from check_quoting(run)
        yield from check_encoding(run)
    for same_code in by_code.values():
        yield from check_fields(same_code, payload_of)
        yield from check_answers(same_code)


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
