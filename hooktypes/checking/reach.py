"""Checks that the settings entries which run a module serve each of its hooks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from hooktypes.catalog import current
from hooktypes.chain.budgets import Budgets
from hooktypes.checking import codes
from hooktypes.checking.modules import ModuleReport
from hooktypes.checking.places import finding
from hooktypes.hosts.classic.entries import budget_ms_of, is_background
from hooktypes.hosts.classic.needs import EntryRequirement
from hooktypes.hosts.mod.record import RECORD
from hooktypes.matching.regexp import RegExp
from hooktypes.settings.aliases import current_name
from hooktypes.settings.duplicates import identity
from hooktypes.settings.events import TOOL_EVENTS, default_timeout
from hooktypes.settings.findings import Finding, Severity
from hooktypes.settings.loading import is_plugin
from hooktypes.settings.matchers import matcher_fires
from hooktypes.settings.model import CommandHandler, Handler
from hooktypes.settings.rules import parse_rule


def entry_faults(report: ModuleReport, entries: Sequence[Handler]) -> Iterator[Finding]:
    """`entries` are the handlers that run the module."""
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
                how = " in the background" * need.is_background
                message = f"{need.hook} is never reached: no entry runs this module{how} on {what}"
                yield finding(need.place, codes.UNREACHED, message, again)


def _served_faults(need: EntryRequirement, entries: list[Handler], again: str) -> Iterator[Finding]:
    tools = current().tool_names if need.event in TOOL_EVENTS else ()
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
        yield finding(need.place, codes.UNREACHED, message, again)
        return
    # Where no value tells which entries fire, the best of them is taken to.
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
        place = f"{entry.file}:{entry.line_of(key)}"
        yield finding(place, codes.GUARD_NOT_AWAITED, message, f'remove "{key}"')
    elif need.fails_closed and not any(each.on_failure == "block" for each in awaited):
        message = f"the guard {need.hook} is skipped if hooktypes cannot start or be reached"
        fix = 'add "onFailure": "block" to this entry'
        yield finding(entry.place, codes.ENTRY_FAILS_OPEN, message, fix, "warning")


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
        place = f"{entry.file}:{entry.line_of('timeout')}"
        severity: Severity = "error" if need.budget_ms else "warning"
        yield finding(place, codes.BUDGET_CUT_SHORT, message, fix, severity)


def _seconds(entry: Handler) -> float:
    return entry.timeout or default_timeout(entry.event)


def not_installed(report: ModuleReport, has_settings: bool) -> Iterator[Finding]:
    # A module that needs more than classic events is a mod's source, and so is one in a built mod.
    is_built = any((up / RECORD).exists() for up in report.file.parents)
    if is_built or report.has_mod_events:
        return
    # Its events suit a command hook, but its calls do not. In a plugin that is surely meant.
    if report.unservable.get("command"):
        if not any(map(is_plugin, report.file.absolute().parents)):
            yield from (replace(each, severity="warning") for each in report.unservable["command"])
    elif report.needs and has_settings:
        message = "no settings entry here runs this module, so its hooks are never reached"
        fix = f"run `hooktypes install` on {report.file.name}, unless another host runs it"
        yield finding(report.needs[0].place, codes.NOT_INSTALLED, message, fix, "warning")
