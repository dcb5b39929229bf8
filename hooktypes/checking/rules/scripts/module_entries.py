"""Entries that are meant to run a hooks module, and run none of its hooks."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from hooktypes.checking.projects import is_hooks_module, python_text
from hooktypes.checking.rules.examples import (
    entry,
    module,
    module_entry,
)
from hooktypes.checking.rules.registry import Rule, check
from hooktypes.checking.rules.scripts.starting import MissingScript
from hooktypes.checking.rules.scripts.subjects import Start
from hooktypes.hosts.classic.entries import mark_of, module_of, run_command
from hooktypes.settings.findings import Finding
from hooktypes.settings.model import Configuration
from hooktypes.settings.variables import expanded

# A module may start a host itself, or name hooktypes as its interpreter.
_STARTS_ITSELF = re.compile(rb"\A#!.*hooktypes|__main__|hooktypes\.(?:cli|hosts)|^register\(", re.M)


class ModuleRunAsScript(Rule, code="HT133"):
    """An entry starts a hooks module as a script, which defines `register` and guards nothing."""

    wrong = entry("PreToolUse", 'uv run --script "$CLAUDE_PROJECT_DIR"/guard.py')
    wrong |= module('on(Runs("git push")).deny("no pushes")')
    right = module_entry(onFailure="block")


@check(Start)
def _module_run_as_script(start: Start) -> Iterator[Finding]:
    for run in start.runs:
        if run.script and _only_defines_hooks(run.script):
            name = run.script.name
            message = f"this runs {name} as a script, which defines register and calls no hook"
            fix = f"remove this entry, and run `hooktypes install` on {name}"
            yield ModuleRunAsScript(message, fix).at_key(start.handler, "command")


@check(Start)
def _missing_launcher(start: Start) -> Iterator[Finding]:
    """An entry of `install`'s tests for its launcher, so the usual rule passes over that."""
    command = run_command(start.handler.raw)
    project = start.runs[0].surroundings.project
    if project and command and mark_of(start.handler.raw) and command.start[:2] == ["[", "-f"]:
        path = os.path.normpath(expanded(command.start[2], {"CLAUDE_PROJECT_DIR": str(project)}))
        if not os.path.exists(path):
            fix = "restore it, or run `hooktypes install` on its module"
            yield MissingScript(f"{path} does not exist", fix).at_key(start.handler, "command")


def missing_modules(configuration: Configuration, linted: Collection[Finding]) -> Iterator[Finding]:
    """Behind a launcher or a URL, a module is no script that the lint has looked for."""
    reported = {(each.file, each.line) for each in linted if each.code == MissingScript.code}
    for each in configuration.handlers:
        path = module_of(each, configuration) if mark_of(each.raw) else None
        is_reported = (each.file, each.line_of("command")) in reported
        if path and not os.path.exists(path) and not is_reported:
            fix = f"restore it, or run `hooktypes install --remove` on {path.name}"
            yield MissingScript(f"{path} does not exist", fix).at_key(each, "command")


def _only_defines_hooks(file: Path) -> bool:
    return is_hooks_module(file) and not _STARTS_ITSELF.search(python_text(file))
