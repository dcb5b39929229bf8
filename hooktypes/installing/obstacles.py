"""Finds what would keep the entries that `install` has written from doing their work."""

import json
from collections.abc import Iterator

from hooktypes.installing.target import Target
from hooktypes.installing.writing import WEAKENING_KEYS, Entry
from hooktypes.settings.duplicates import identity
from hooktypes.settings.loading import load_project
from hooktypes.settings.switches import disabler_of


def why_not_run(target: Target, count: int) -> str | None:
    """Why the engine would not run all `count` entries of the module, with the fix; or None."""
    configuration = load_project(target.project / target.subproject)
    for source in configuration.sources:
        if source.origin.file.resolve() != target.settings.resolve():
            continue
        if source.voided_by:
            return f"the engine ignores the whole file: {source.voided_by}"
        if switch := disabler_of(source, configuration):
            return f"{switch.key} is set at {switch.file}:{switch.line}; take it out"
        own = [handler for handler in source.handlers if target.owns(handler.raw)]
        if len(own) < count:
            return f"the engine ignores an entry: {' '.join(map(str, source.problems))}"
        urls = {identity(handler) for handler in own if handler.type == "http"}
        for other in source.handlers:
            if identity(other) in urls and other not in own:
                return (
                    f"the entry at {other.place} has the same URL, and the engine calls a URL "
                    "once; give each module a port of its own with --http URL"
                )
    return None


def warnings_about(entry: Entry) -> Iterator[str]:
    """What the user's own keys do to an entry."""
    slot, handler = entry.slot, entry.handler
    where = f"the {slot.event} entry for {slot.matcher or '*'}"
    for key, value in entry.dropped.items():
        cause = "has a new command" if key == "command" else "now holds a guard"
        yield (
            f'{where} {cause}, so your "{key}": {json.dumps(value)} was taken out of it; '
            "put it back if you mean it"
        )
    for key in WEAKENING_KEYS if slot.role == "guard" else ():
        if handler.get(key):
            effect = "sees only the calls that fit it" if key == "if" else "cannot refuse anything"
            yield f'{where} has "{key}", so its guard {effect}; take that out unless you mean it'
    timeout, longest = handler.get("timeout"), slot.longest_seconds(entry.budgets)
    if (
        isinstance(timeout, int | float)
        and timeout < longest
        and timeout != slot.timeout(entry.budgets)
    ):
        yield (
            f'{where} has "timeout": {timeout:g}, so the engine would cut short a hook that may '
            f"take {longest:g} s; raise it, or take it out"
        )
