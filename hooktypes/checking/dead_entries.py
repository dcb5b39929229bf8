"""Entries that are meant to run a hooks module, and run none of its hooks."""

import os
import re
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path

from hooktypes.analysis.scripts.runs import CodeReader
from hooktypes.checking import codes
from hooktypes.checking.projects import is_hooks_module, python_text
from hooktypes.hosts.classic.entries import mark_of, module_of
from hooktypes.settings.codes import MISSING_SCRIPT
from hooktypes.settings.findings import Finding
from hooktypes.settings.model import CommandHandler, Configuration
from hooktypes.settings.variables import folder_variables

# A module may start a host itself, or name hooktypes as its interpreter.
_STARTS_ITSELF = re.compile(rb"\A#!.*hooktypes|__main__|hooktypes\.(?:cli|hosts)|^register\(", re.M)


def missing_modules(configuration: Configuration, linted: Collection[Finding]) -> Iterator[Finding]:
    """Behind a launcher or a URL, a module is no script that the lint has looked for."""
    reported = {(each.file, each.line) for each in linted if each.code == MISSING_SCRIPT}
    for handler in configuration.handlers:
        module = module_of(handler, configuration) if mark_of(handler.raw) else None
        place = (handler.file, handler.line_of("command"))
        if module and not os.path.exists(module) and place not in reported:
            fix = f"restore it, or run `hooktypes install --remove` on {module.name}"
            yield Finding(*place, MISSING_SCRIPT, "error", f"{module} does not exist", fix)


def modules_run_as_scripts(configuration: Configuration) -> Iterator[Finding]:
    reader, only_defines = CodeReader(), cache(_only_defines_hooks)
    project = (configuration.project or Path()).absolute()
    for handler in configuration.handlers:
        if not isinstance(handler, CommandHandler) or ".py" not in handler.label:
            continue
        folders = folder_variables(handler.origin, project, configuration.home)
        for run in reader.runs(handler, folders | {"HOME": str(configuration.home)}, project):
            if run.script and only_defines(run.script):
                name, line = run.script.name, handler.line_of("command")
                message = f"this runs {name} as a script, which defines register and calls no hook"
                fix = f"remove this entry, and run `hooktypes install` on {name}"
                yield Finding(handler.file, line, codes.MODULE_RUN_AS_SCRIPT, "error", message, fix)


def _only_defines_hooks(file: Path) -> bool:
    return is_hooks_module(file) and not _STARTS_ITSELF.search(python_text(file))
