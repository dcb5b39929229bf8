"""Loads one hooks module, and reports what it hooks and what is wrong with it."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hooktypes.analysis.atom_uses import AtomUse, atom_uses, atoms_alive
from hooktypes.chain.chain import Chain
from hooktypes.chain.registration import Plugin, RegistrationError
from hooktypes.checking import codes
from hooktypes.checking.isolation import NoAnswer, in_isolation
from hooktypes.checking.mistakes import mistakes_in
from hooktypes.checking.places import finding, from_text
from hooktypes.hosts import http
from hooktypes.hosts.classic.host import unservable
from hooktypes.hosts.classic.needs import Need, needs_of
from hooktypes.hosts.command import main as command
from hooktypes.loading import LoadError, load_for_reading
from hooktypes.matching import nodes
from hooktypes.settings.findings import Finding
from hooktypes.state.declared_type import check_value

if TYPE_CHECKING:
    from hooktypes.chain.registration import Registration

_PLACED = re.compile(r"(.+?:\d+): (?:plugin [^:]*: )?(.*)", re.DOTALL)


@dataclass
class ModuleReport:
    file: Path
    findings: list[Finding] = field(default_factory=list)
    hooks: list[dict[str, Any]] = field(default_factory=list)
    atoms: list[dict[str, Any]] = field(default_factory=list)
    needs: list[Need] = field(default_factory=list)
    # By handler type, what that host would refuse at load.
    unservable: dict[str, list[Finding]] = field(default_factory=dict)


def report_on(file: Path, options: dict[str, object] | None = None) -> ModuleReport:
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


def _report(file: Path, options: dict[str, object] | None) -> ModuleReport:
    report, refusals = ModuleReport(file), list[RegistrationError]()
    try:
        loaded = load_for_reading(str(file), lambda: _LenientChain(refusals), options)
    except LoadError as error:
        report.findings = [_placed(file, each) for each in (*refusals, error)]
        return report
    plugin = loaded.plugin
    report.findings = [_placed(file, refusal) for refusal in refusals]
    report.findings += _unapplied(file, plugin, bool(refusals))
    report.findings += [each for hook in plugin.hooks for each in mistakes_in(hook)]
    report.hooks = [_listed(hook) for hook in plugin.hooks]
    uses = atom_uses(plugin, atoms_alive())
    report.atoms = [{"name": use.name, "uses": use.verbs} for use in uses]
    report.findings += [each for use in uses for each in _atom_faults(use)]
    report.needs = list(needs_of(plugin.hooks))
    for kind, host in (("command", (command.NAME,)), ("http", (http.NAME, http.UNSERVED))):
        problems = unservable(loaded, *host)
        report.unservable[kind] = [_placed(file, text, codes.UNSERVED) for text in problems]
    return report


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
        check_value(use.atom, use.atom.initial)
    except TypeError as error:
        text = str(error).removeprefix(f"{use.atom._place}: ")
        yield from_text(
            use.atom._place, codes.BAD_ATOM, text, "correct its type or its initial value"
        )


def _listed(hook: Registration) -> dict[str, Any]:
    heard = [f"{c.pattern.text} {nodes.unparse(c.written) or ''}".rstrip() for c in hook._clauses]
    file, _, line = hook._place.rpartition(":")
    return {"name": hook._name, "file": file, "line": int(line), "hears": heard}
