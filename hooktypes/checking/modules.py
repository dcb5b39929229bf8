"""Loads one hooks module, and reports what it hooks and what is wrong with it."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from hooktypes.analysis.hooks.atom_uses import AtomUse, atom_uses
from hooktypes.analysis.hooks.source import author_of
from hooktypes.chain.hook import UNAPPLIED, Plugin
from hooktypes.chain.registration import RegistrationError
from hooktypes.checking import codes
from hooktypes.checking.bodies import body_faults, class_test_faults
from hooktypes.checking.guards import guard_faults
from hooktypes.checking.isolation import NoAnswer, in_isolation
from hooktypes.checking.lenient import LenientChain
from hooktypes.checking.listing import ListedHook, listed_hook
from hooktypes.checking.places import finding
from hooktypes.checking.registrations import registration_faults
from hooktypes.checking.results import result_faults
from hooktypes.hosts import http
from hooktypes.hosts.classic.needs import EntryRequirement, needs_of
from hooktypes.hosts.classic.support import unservable, unserved_events
from hooktypes.hosts.command import main as command
from hooktypes.loading import LoadError
from hooktypes.matching.errors import MatcherError, spell_path
from hooktypes.requirements.providing import load_with_requirements
from hooktypes.settings.findings import Finding
from hooktypes.state.atoms import AtomTypeError


@dataclass
class ModuleReport:
    file: Path
    findings: list[Finding] = field(default_factory=list)
    hooks: list[ListedHook] = field(default_factory=list)
    # What the module does with each atom, such as "reads".
    atoms: dict[str, list[str]] = field(default_factory=dict)
    needs: list[EntryRequirement] = field(default_factory=list)
    # By handler type, what that host cannot serve.
    unservable: dict[str, list[Finding]] = field(default_factory=dict)
    has_mod_events: bool = False
    # The user's other files that it imports.
    imported: set[Path] = field(default_factory=set)


def report_on(file: Path, options: Mapping[str, object] | None = None) -> ModuleReport:
    try:
        return in_isolation(_report, file, options)
    except NoAnswer as error:
        fix = "move work that is not registration into the hooks"
        return ModuleReport(file, [finding(str(file), codes.NOT_LOADED, str(error), fix)])


def _report(file: Path, options: Mapping[str, object] | None) -> ModuleReport:
    report, refusals = ModuleReport(file), list[RegistrationError]()
    try:
        plugin = load_with_requirements(str(file), lambda: LenientChain(refusals), options).plugin
    except LoadError as error:
        report.findings = [
            *(_refused(each, str(file)) for each in refusals),
            _not_loaded(file, error),
        ]
        return report
    hooks, uses = plugin.hooks, atom_uses(plugin)
    report.findings = [
        *(_refused(refusal, str(file)) for refusal in refusals),
        *_unapplied(file, plugin, refusals),
        *(each for hook in hooks for each in registration_faults(hook)),
        *(each for hook in hooks for each in (*body_faults(hook), *result_faults(hook))),
        *class_test_faults(hooks),
        *guard_faults(hooks),
        *(each for use in uses for each in _atom_faults(use)),
    ]
    report.hooks = sorted(map(listed_hook, hooks), key=lambda hook: (hook.file, hook.line))
    report.atoms = {use.name: use.verbs for use in uses}
    report.needs = list(needs_of(hooks))
    report.has_mod_events = any(unserved_events(hooks, command.NAME))
    report.imported = _users_files() - {file}
    for kind, host in (("command", (command.NAME,)), ("http", (http.NAME, http.UNSERVED))):
        report.unservable[kind] = [
            finding(problem.place, codes.UNSERVED, problem.cause, problem.fix)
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


def _not_loaded(file: Path, error: LoadError) -> Finding:
    if isinstance(error.__cause__, MatcherError):
        return _refused(error.__cause__, error.place or str(file))
    return finding(
        error.place or str(file), codes.NOT_LOADED, error.cause, error.fix or "correct it"
    )


def _refused(error: MatcherError, place: str) -> Finding:
    """`place` is used where the error has none."""
    code = codes.BAD_MATCHER
    if isinstance(error, RegistrationError):
        code, place = codes.BAD_REGISTRATION, error.file_and_line or place
    cause = f"at {spell_path(error.path)}: {error.cause}" if error.path else error.cause
    fix = (error.fix[:1].lower() + error.fix[1:]).rstrip(".") or "correct it"
    return finding(place, codes.OF_REFUSAL.get(error.kind, code), cause.rstrip("."), fix)


def _unapplied(file: Path, plugin: Plugin, refusals: list[RegistrationError]) -> Iterator[Finding]:
    for place in set(plugin.unapplied) - {each.file_and_line for each in refusals}:
        yield finding(place, codes.NO_HOOK, *UNAPPLIED)
    if not (plugin.hooks or plugin.unapplied or refusals):
        message, fix = "register adds no hook", "call on(pattern, hook) inside it"
        yield finding(str(file), codes.NO_HOOK, message, fix, "warning")


def _atom_faults(use: AtomUse) -> Iterator[Finding]:
    if use.written_at and not use.is_own:
        message = f"only its owner may update the atom {use.name}"
        yield finding(use.written_at, codes.BAD_ATOM, message, "keep an atom of your own")
    try:
        use.atom.check(use.atom.initial)
    except AtomTypeError as error:
        fix = "correct its type or its initial value"
        yield finding(error.place, codes.BAD_ATOM, error.cause, fix)
