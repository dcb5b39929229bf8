"""Loads one hooks module, and reports what it hooks and what is wrong with it."""

from __future__ import annotations

import functools
import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hooktypes.analysis.atom_uses import AtomUse, atom_uses
from hooktypes.analysis.source import author_of
from hooktypes.chain.chain import Chain
from hooktypes.chain.hook import Plugin
from hooktypes.chain.registration import RegistrationError
from hooktypes.checking import codes
from hooktypes.checking.bodies import body_faults, class_test_faults
from hooktypes.checking.guards import guard_faults
from hooktypes.checking.isolation import NoAnswer, in_isolation
from hooktypes.checking.listing import ListedHook, listed_hook
from hooktypes.checking.places import finding, from_text
from hooktypes.checking.registrations import registration_faults
from hooktypes.checking.results import result_faults
from hooktypes.hosts import http
from hooktypes.hosts.classic.needs import Need, needs_of
from hooktypes.hosts.classic.support import unservable
from hooktypes.hosts.command import main as command
from hooktypes.loading import LoadError
from hooktypes.requirements.providing import load_with_requirements
from hooktypes.settings.findings import Finding
from hooktypes.state.atoms import AtomTypeError

_PLACED = re.compile(r"(.+?:\d+): (?:plugin [^:]*: )?(.*)", re.DOTALL)


@dataclass
class ModuleReport:
    file: Path
    findings: list[Finding] = field(default_factory=list)
    hooks: list[ListedHook] = field(default_factory=list)
    # What the module does with each atom, such as "reads".
    atoms: dict[str, list[str]] = field(default_factory=dict)
    needs: list[Need] = field(default_factory=list)
    # By handler type, what that host cannot serve.
    unservable: dict[str, list[Finding]] = field(default_factory=dict)
    # The user's other files that it imports.
    imported: set[Path] = field(default_factory=set)


def report_on(file: Path, options: Mapping[str, object] | None = None) -> ModuleReport:
    try:
        return in_isolation(_report, file, options)
    except NoAnswer as error:
        fix = "move work that is not registration into the hooks"
        return ModuleReport(file, [finding(str(file), codes.NOT_LOADED, str(error), fix)])


class _Inert:
    """Stands for a registration that was refused, so that the module's others are still seen."""

    def __call__(self, *_: object) -> _Inert:
        return self

    def __getattr__(self, name: str) -> _Inert:
        if name.startswith("_"):
            raise AttributeError(name)
        return self


class _LenientChain(Chain):
    def __init__(self, refusals: list[RegistrationError]) -> None:
        super().__init__()
        self._refusals = refusals

    def load(self, register: Callable[..., object], **settings: Any) -> Chain:
        @functools.wraps(register)
        def leniently(on: Callable[..., object], *rest: object) -> object:
            return register(functools.partial(self._attempt, on), *rest)

        return super().load(leniently, **settings)

    def _attempt(self, on: Callable[..., object], *arguments: object) -> object:
        try:
            return _Inert() if any(isinstance(a, _Inert) for a in arguments) else on(*arguments)
        except RegistrationError as error:
            self._refusals.append(error)
            return _Inert()


def _report(file: Path, options: Mapping[str, object] | None) -> ModuleReport:
    report, refusals = ModuleReport(file), list[RegistrationError]()
    try:
        plugin = load_with_requirements(str(file), lambda: _LenientChain(refusals), options).plugin
    except LoadError as error:
        report.findings = [_placed(file, each) for each in (*refusals, error)]
        return report
    hooks, uses = plugin.hooks, atom_uses(plugin)
    report.findings = [
        *(_placed(file, refusal) for refusal in refusals),
        *_unapplied(file, plugin, bool(refusals)),
        *(each for hook in hooks for each in registration_faults(hook)),
        *(each for hook in hooks for each in (*body_faults(hook), *result_faults(hook))),
        *class_test_faults(hooks),
        *guard_faults(hooks),
        *(each for use in uses for each in _atom_faults(use)),
    ]
    report.hooks = sorted(map(listed_hook, hooks), key=lambda hook: (hook.file, hook.line))
    report.atoms = {use.name: use.verbs for use in uses}
    report.needs = list(needs_of(hooks))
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


def _placed(file: Path, error: object, code: str = codes.NOT_LOADED) -> Finding:
    cause = getattr(error, "__cause__", None) or error
    if kind := getattr(cause, "kind", None):
        code = codes.OF_REFUSAL.get(kind, codes.BAD_REGISTRATION)
    found = _PLACED.fullmatch(str(error))
    place, text = found.groups() if found else (str(file), str(error).removeprefix(f"{file}: "))
    return from_text(place, code, text, "correct it")


def _unapplied(file: Path, plugin: Plugin, has_refusals: bool) -> Iterator[Finding]:
    for hooking in plugin.unapplied:
        fix = "put @ before it, or pass the hook to it"
        yield finding(hooking._place, codes.NO_HOOK, "this call of on was given no hook", fix)
    if not (plugin.hooks or plugin.unapplied or has_refusals):
        message, fix = "register adds no hook", "call on(pattern, hook) inside it"
        yield finding(str(file), codes.NO_HOOK, message, fix, "warning")


def _atom_faults(use: AtomUse) -> Iterator[Finding]:
    if use.written_at and not use.is_own:
        message = f"only its owner may update the atom {use.name}"
        yield finding(use.written_at, codes.BAD_ATOM, message, "keep an atom of your own")
    try:
        use.atom.check(use.atom.initial)
    except AtomTypeError as error:
        yield from_text(
            error.place, codes.BAD_ATOM, error.cause, "correct its type or its initial value"
        )
