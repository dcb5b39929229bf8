"""Entries that are meant to run a hooks module, and run none of its hooks."""

import os
from collections.abc import Collection, Iterator

from hooktypes.hosts.classic.entries import mark_of, module_of
from hooktypes.settings.codes import MISSING_SCRIPT
from hooktypes.settings.findings import Finding
from hooktypes.settings.model import Configuration


def dead_entries(configuration: Configuration, linted: Collection[Finding]) -> Iterator[Finding]:
    """`linted` are the findings that the configuration has already."""
    missing = {(each.file, each.line) for each in linted if each.code == MISSING_SCRIPT}
    for handler in configuration.handlers:
        module, place = (
            module_of(handler, configuration),
            (handler.file, handler.line_of("command")),
        )
        # Behind a launcher or a URL, the module is no script that the lint would look for.
        if module and mark_of(handler.raw) and not os.path.exists(module) and place not in missing:
            fix = f"restore it, or run `hooktypes install --remove` on {module.name}"
            yield Finding(*place, MISSING_SCRIPT, "error", f"{module} does not exist", fix)
