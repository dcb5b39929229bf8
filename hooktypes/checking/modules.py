"""Loads one hooks module, and reports what it hooks and what is wrong with it."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from pathlib import Path

from hooktypes.analysis.hooks.atom_uses import atom_uses
from hooktypes.analysis.hooks.source import author_of
from hooktypes.chain.registration import RegistrationError
from hooktypes.checking.isolation import NoAnswer, in_isolation
from hooktypes.checking.lenient import LenientChain
from hooktypes.checking.listing import listed_hook
from hooktypes.checking.report import ModuleReport
from hooktypes.checking.rules.modules.loading import Loading, NotLoaded
from hooktypes.checking.rules.modules.reach import Unserved
from hooktypes.checking.rules.registry import findings_in
from hooktypes.hosts import http
from hooktypes.hosts.classic.needs import needs_of
from hooktypes.hosts.classic.support import unservable, unserved_events
from hooktypes.hosts.command import main as command
from hooktypes.loading import LoadError
from hooktypes.requirements.providing import load_with_requirements


def report_on(file: Path, options: Mapping[str, object] | None = None) -> ModuleReport:
    try:
        return in_isolation(_report, file, options)
    except NoAnswer as error:
        fix = "move work that is not registration into the hooks"
        return ModuleReport(file, [NotLoaded(str(error), fix).at(file, 1)])


def _report(file: Path, options: Mapping[str, object] | None) -> ModuleReport:
    refusals: list[RegistrationError] = []
    try:
        loaded = load_with_requirements(str(file), lambda: LenientChain(refusals), options)
    except LoadError as error:
        return ModuleReport(file, findings_in([Loading(file, error, refusals)], "modules"))
    plugin = loaded.plugin
    hooks, uses = plugin.hooks, atom_uses(plugin)
    subjects = [Loading(file, loaded, refusals), plugin, *hooks, *uses]
    report = ModuleReport(file, findings_in(subjects, "modules"))
    report.hooks = sorted(map(listed_hook, hooks), key=lambda hook: (hook.file, hook.line))
    report.atoms = {use.name: use.verbs for use in uses}
    report.needs = list(needs_of(hooks))
    report.has_mod_events = any(unserved_events(hooks, command.NAME))
    report.imported = _users_files() - {file}
    for kind, host in (("command", (command.NAME,)), ("http", (http.NAME, http.UNSERVED))):
        report.unservable[kind] = [
            Unserved(problem.cause, problem.fix).at_place(problem.place)
            for problem in unservable(hooks, *host)
        ]
    return report


def _users_files() -> set[Path]:
    files = {
        name: getattr(each, "__dict__", {}).get("__file__") for name, each in sys.modules.items()
    }
    return {
        Path(os.path.realpath(file))
        for name, file in files.items()
        if isinstance(file, str) and author_of(file, name) == "user"
    }
