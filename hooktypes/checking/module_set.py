"""Checks the hooks modules of the targets together, and against the entries that run them."""

from collections.abc import Mapping

from hooktypes.checking.modules import report_on
from hooktypes.checking.report import ModuleReport
from hooktypes.checking.rules.registry import findings_in
from hooktypes.checking.targets import Targets
from hooktypes.hosts.classic.entries import options_of


def check_modules(targets: Targets, options: Mapping[str, object] | None) -> list[ModuleReport]:
    """With no `options`, a module gets those that its entry gives it."""
    reports = [
        report_on(file, options or next(filter(None, map(options_of, entries.values())), None))
        for file, entries in targets.modules.items()
    ]
    reports, has_settings = _without_parts(reports, targets), bool(targets.settings_files)
    for report in reports:
        report.entries = list(targets.modules[report.file].values())
        report.has_settings = has_settings
        report.findings += findings_in([report], "modules")
    return reports


def _without_parts(reports: list[ModuleReport], targets: Targets) -> list[ModuleReport]:
    """Leaves out each module that no entry runs, and whose `register` another module calls."""
    kept = {report.file: report for report in reports}
    for whole in sorted(reports, key=lambda report: not targets.modules[report.file]):
        places = {(hook.file, hook.line) for hook in whole.hooks}
        for file in whole.imported if whole.file in kept else ():
            part = kept.get(file)
            is_unused = part and any((hook.file, hook.line) not in places for hook in part.hooks)
            if part and not is_unused and not targets.modules[file]:
                del kept[file]
    return list(kept.values())
