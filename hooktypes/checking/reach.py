"""Holds a module's hooks to the settings entries that run it."""

from collections.abc import Iterator, Sequence

from hooktypes.catalog import current
from hooktypes.checking import codes
from hooktypes.checking.modules import ModuleReport
from hooktypes.checking.places import finding
from hooktypes.hosts.classic.needs import Need
from hooktypes.matching.regexp import RegExp
from hooktypes.settings.events import TOOL_EVENTS
from hooktypes.settings.findings import Finding
from hooktypes.settings.matchers import matcher_fires
from hooktypes.settings.model import Handler
from hooktypes.settings.rules import parse_rule


def reach_faults(report: ModuleReport, entries: Sequence[Handler]) -> Iterator[Finding]:
    """`entries` are the handlers that run the module."""
    for kind in {entry.type for entry in entries}:
        yield from report.unservable.get(kind, ())
    again = f"run `hooktypes install` on {report.file.name} again, or widen the entry"
    for place in dict.fromkeys(need.place for need in report.needs):
        needs = [need for need in report.needs if need.place == place]
        # One event is enough for a glob, but each that is named must be heard.
        is_heard = any(entry.event == need.event for need in needs for entry in entries)
        for need in needs:
            own = [entry for entry in entries if entry.event == need.event]
            if own:
                yield from _value_faults(need, own, again)
            elif need.is_named or (not is_heard and need is needs[0]):
                what = need.event if need.is_named else "any of its events"
                message = f"{need.hook} is never reached: no entry runs this module on {what}"
                yield finding(place, codes.UNREACHED, message, again)


def _value_faults(need: Need, entries: list[Handler], again: str) -> Iterator[Finding]:
    tools = current().tool_names if need.event in TOOL_EVENTS else ()
    found = [tool for regex in need.regexes for tool in filter(RegExp(regex).search, tools)]
    missed = [name for name in need.names if not _firing(entries, name)]
    if found and not any(_firing(entries, tool) for tool in found):
        missed += found[:3]
    if missed:
        has = ", ".join(f'"{entry.rule or entry.matcher}" at {entry.place}' for entry in entries)
        message = (
            f"{need.hook} is never reached for {', '.join(missed)}: its entry takes only {has}"
        )
        yield finding(need.place, codes.UNREACHED, message, again)
    # Of equal handlers that fire, the engine keeps the last.
    last = [each for name in (*need.names, *found) for each in _firing(entries, name)[-1:]]
    for entry in (last or entries[-1:]) if need.fails_closed and not missed else ():
        if entry.on_failure != "block":
            message = f"the guard {need.hook} is skipped if hooktypes cannot start or be reached"
            fix = 'add "onFailure": "block" to this entry'
            yield finding(entry.place, codes.ENTRY_FAILS_OPEN, message, fix, "warning")


def _firing(entries: list[Handler], value: str) -> list[Handler]:
    return [
        entry
        for entry in entries
        if matcher_fires(entry.event, entry.matcher, value)
        and (not entry.rule or parse_rule(entry.rule).tool == value)
    ]


def not_installed(report: ModuleReport) -> Iterator[Finding]:
    # One that needs more than classic events is a mod's source.
    if report.needs and not report.unservable["command"]:
        message = "no settings entry here runs this module, so its hooks are never reached"
        fix = f"run `hooktypes install` on {report.file.name}, unless another host runs it"
        yield finding(report.needs[0].place, codes.NOT_INSTALLED, message, fix, "warning")
