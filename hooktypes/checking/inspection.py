"""Checks all the targets, and keeps the findings that are not silenced."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from hooktypes.analysis.scripts.behaviour import Gap
from hooktypes.analysis.scripts.runs import CodeReader
from hooktypes.checking.lint import examine
from hooktypes.checking.rules.settings.own_setup import NothingToCheck
from hooktypes.checking.silencing import Ignore, Silencer
from hooktypes.checking.targets import Targets, handler_key
from hooktypes.settings.findings import Finding
from hooktypes.settings.model import Handler

if TYPE_CHECKING:
    from hooktypes.checking.report import ModuleReport


@dataclass(frozen=True)
class Inspection:
    findings: list[Finding]
    reports: list[ModuleReport]
    settings_files: int
    silenced: int
    # Each handler, with the reason if its code was not read.
    handlers: list[tuple[Handler, Gap | None]]
    # Hooks modules that no entry and no argument names, and that were therefore not loaded.
    unnamed: list[Path]

    def fixable_only_under(self, paths: Iterable[Path]) -> Inspection:
        """Keeps `--fix` from files that were only met, such as an installed plugin's."""
        roots = [os.path.abspath(each) for each in paths]
        findings = [
            each if any(map(each.file.is_relative_to, roots)) else replace(each, splices=())
            for each in self.findings
        ]
        return replace(self, findings=findings)


def inspect(
    targets: Targets,
    searched: Iterable[Path],
    ignores: Iterable[Ignore] = (),
    options: Mapping[str, object] | None = None,
) -> Inspection:
    """`searched` are the folders that the targets were looked for in."""
    found, files = set[Finding](), targets.settings_files
    reader, handlers = CodeReader(), {}
    for configuration in targets.configurations:
        linted, gaps = examine(configuration, reader)
        found.update(linted)
        for handler, gap in zip(configuration.handlers, gaps, strict=True):
            handlers[handler_key(handler)] = handler, gap
    reports: list[ModuleReport] = []
    if targets.modules:
        # Most projects have no hooks module, and need neither the chain nor the scanner.
        from hooktypes.checking.module_set import check_modules

        reports = check_modules(targets, options)
        found.update(each for report in reports for each in report.findings)
    folders = list(searched)
    parts = {Path(os.path.realpath(hook.file)) for report in reports for hook in report.hooks}
    unnamed = targets.met - targets.modules.keys() - parts
    if not reports and not files and not unnamed:
        found.update(_nothing_in(folders))
    found = {replace(each, file=Path(os.path.abspath(each.file))) for each in found}
    silencer = Silencer(ignores, (h for each in targets.configurations for h in each.handlers))
    for folder in folders or [Path()]:
        silencer.configured(folder)
    kept = [each for each in found if not silencer.is_silenced(each)]
    findings, silenced = sorted(kept + silencer.problems), len(found) - len(kept)
    return Inspection(
        findings, reports, len(files), silenced, [*handlers.values()], sorted(unnamed)
    )


def _nothing_in(folders: Iterable[Path]) -> Iterator[Finding]:
    for folder in folders:
        message = (
            f"there is nothing to check in {os.path.abspath(folder)} or under it: no "
            ".claude/settings.json, plugin, marketplace, or Python file with register(on)"
        )
        fix = "name the project's folder, or pass --all to check your own settings and plugins"
        yield NothingToCheck(message, fix).at(folder, 1)
