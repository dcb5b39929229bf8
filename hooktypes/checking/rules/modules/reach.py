"""Checks that the settings entries which run a module serve each of its hooks."""

from collections.abc import Iterator
from dataclasses import replace

from hooktypes.catalog import current
from hooktypes.catalog.classic import classic_event
from hooktypes.chain.budgets import Budgets
from hooktypes.checking.report import ModuleReport
from hooktypes.checking.rules.examples import file, module, module_entry
from hooktypes.checking.rules.modules.guards import GuardNotAwaited
from hooktypes.checking.rules.registry import Rule, check
from hooktypes.hosts.classic.entries import budget_ms_of, is_background
from hooktypes.hosts.classic.needs import EntryRequirement
from hooktypes.hosts.mod.record import RECORD
from hooktypes.matching.regexp import RegExp
from hooktypes.settings.aliases import current_name
from hooktypes.settings.duplicates import identity
from hooktypes.settings.findings import Finding, Severity
from hooktypes.settings.loading import is_plugin
from hooktypes.settings.matchers import matcher_fires
from hooktypes.settings.model import CommandHandler, Handler
from hooktypes.settings.rules import parse_rule

_NO_PUSHES = module('on(Runs("git push")).deny("no pushes")')


class EntryFailsOpen(Rule, code="HT121", severity="warning"):
    """A guard refuses on failure, but its entry lacks `"onFailure": "block"`.

    `hooktypes install` writes it.
    """

    wrong = _NO_PUSHES | module_entry()
    right = module_entry(onFailure="block")


class BudgetCutShort(Rule, code="HT124", severity="error or warning"):
    """The entry's `timeout`, or the event's default, is shorter than the hook's budget.

    It is a warning for a hook that sets no budget of its own.
    """

    wrong = module("on(Stop).with_budget(300_000).observe(print)")
    wrong |= module_entry("Stop", timeout=60)
    right = module_entry("Stop", timeout=330)


class Unreached(Rule, code="HT130"):
    """The module's entries do not reach this hook. Run `hooktypes install` again."""

    wrong = module("on(Edit | Write).observe(print)") | module_entry("PreToolUse Edit")
    right = module_entry("PreToolUse Edit|Write")


class Unserved(Rule, code="HT132", severity="error or warning"):
    """The host that an entry names cannot serve an event or an `api` call. A mod can.

    It is a warning for a module of classic hooks that has no entry yet, and lies in no plugin.
    """

    wrong = module('on(Stop).observe(lambda api, e: api.ui.toast("done"))') | module_entry("Stop")
    right = module('on(Stop).observe(lambda api, e: api.ui.log("done"))')


@check(ModuleReport)
def _entry_faults(report: ModuleReport) -> Iterator[Finding]:
    if not (entries := report.entries):
        return
    for kind in {entry.type for entry in entries}:
        yield from report.unservable.get(kind, ())
    # A server runs its background hooks itself. `run` is started apart for them.
    serving: dict[tuple[str, bool], list[Handler]] = {}
    for entry in entries:
        for in_background in (False, True) if entry.type == "http" else (is_background(entry),):
            serving.setdefault((entry.event, in_background), []).append(entry)
    by_hook: dict[tuple[str, str], list[EntryRequirement]] = {}
    for need in report.needs:
        by_hook.setdefault((need.place, need.hook), []).append(need)
    again = f"run `hooktypes install` on {report.file.name} again, or widen the entry"
    for needs in by_hook.values():
        # One event is enough for a glob, but each event that is named must have an entry.
        is_reached = any((need.event, need.is_background) in serving for need in needs)
        for need in needs:
            if own := serving.get((need.event, need.is_background)):
                yield from _served_faults(need, own, again)
            elif need.is_named or (not is_reached and need is needs[0]):
                what = need.event if need.is_named else "any of its events"
                how = " in the background" if need.is_background else ""
                message = f"{need.hook} is never reached: no entry runs this module{how} on {what}"
                yield Unreached(message, again).at_place(need.place)


def _served_faults(need: EntryRequirement, entries: list[Handler], again: str) -> Iterator[Finding]:
    tools = current().tool_names if classic_event(need.event).carries_call else ()
    found = [tool for regex in need.regexes for tool in filter(RegExp(regex).search, tools)]
    values = (*need.names, *found, *(tools if need.is_open else ()))
    firing = {value: _firing(entries, value) for value in values}
    missed = [name for name in need.names if not firing[name]]
    if not any(firing[tool] for tool in found):
        missed += found[:3]
    if missed:
        has = ", ".join(f'"{entry.rule or entry.matcher}" at {entry.place}' for entry in entries)
        message = (
            f"{need.hook} is never reached for {', '.join(missed)}: its entry takes only {has}"
        )
        yield Unreached(message, again).at_place(need.place)
        return
    # If we cannot tell which entry fires, assume the most favourable.
    for together in [each for each in firing.values() if each] or [entries]:
        yield from _guard_faults(need, together)
        yield from _budget_faults(need, together)


def _firing(entries: list[Handler], value: str) -> list[Handler]:
    """Of equal handlers that fire, the engine keeps the last."""
    kept = {
        identity(entry): entry
        for entry in entries
        if matcher_fires(entry.event, entry.matcher, value)
        and (not entry.rule or current_name(parse_rule(entry.rule).tool) == value)
    }
    return list(kept.values())


def _is_async(entry: Handler) -> bool:
    return isinstance(entry, CommandHandler) and (entry.async_ or entry.async_rewake)


def _guard_faults(need: EntryRequirement, entries: list[Handler]) -> Iterator[Finding]:
    entry, awaited = entries[-1], [each for each in entries if not _is_async(each)]
    if need.is_guard and not awaited:
        key = "async" if entry.raw.get("async") else "asyncRewake"
        message = f"the engine does not wait for this entry, so the guard {need.hook} stops nothing"
        yield GuardNotAwaited(message, f'remove "{key}"').at_key(entry, key)
    elif need.fails_closed and not any(each.on_failure == "block" for each in awaited):
        message = f"the guard {need.hook} is skipped if hooktypes cannot start or be reached"
        fix = 'add "onFailure": "block" to this entry'
        yield EntryFailsOpen(message, fix).at_place(entry.place)


def _budget_faults(need: EntryRequirement, entries: list[Handler]) -> Iterator[Finding]:
    entry = max(entries, key=_seconds)
    budget_ms = need.budget_ms or budget_ms_of(entry) or Budgets().hook_ms
    if need.has_function and budget_ms > _seconds(entry) * 1000:
        whose = "this entry's timeout" if entry.timeout else f"the default for {need.event}"
        message = (
            f"{need.hook} has a budget of {budget_ms / 1000:g} s, "
            f"but the engine stops it after {_seconds(entry):g} s, which is {whose}"
        )
        fix = 'raise this entry\'s "timeout" above the budget, or lower that with .with_budget(ms)'
        severity: Severity = "error" if need.budget_ms else "warning"
        yield BudgetCutShort(message, fix, severity).at_key(entry, "timeout")


def _seconds(entry: Handler) -> float:
    return entry.timeout or classic_event(entry.event).timeout


class NotInstalled(Rule, code="HT131", severity="warning"):
    """The project has settings, and none of them runs the module.

    A module whose `register` is called by another is checked as a part of that one.
    """

    wrong = _NO_PUSHES | file(".claude/settings.json", "{}")
    right = module_entry(onFailure="block")


@check(ModuleReport)
def _not_installed(report: ModuleReport) -> Iterator[Finding]:
    # A module that needs more than classic events is a mod's source, and so is one in a built mod.
    is_built = any((up / RECORD).exists() for up in report.file.parents)
    if report.entries or is_built or report.has_mod_events:
        return
    # Its events suit a command hook, but its calls need a mod. In a plugin, a mod is intended.
    if report.unservable.get("command"):
        if not any(map(is_plugin, report.file.absolute().parents)):
            yield from (replace(each, severity="warning") for each in report.unservable["command"])
    elif report.needs and report.has_settings:
        message = "no settings entry here runs this module, so its hooks are never reached"
        fix = f"run `hooktypes install` on {report.file.name}, unless another host runs it"
        yield NotInstalled(message, fix).at_place(report.needs[0].place)
