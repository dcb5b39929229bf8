"""Results that a hook builds, and that its event or its tool does not take."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from hooktypes.analysis.hooks.returned_values import ReturnedValue
from hooktypes.analysis.hooks.scan import UNKNOWN, scan
from hooktypes.analysis.hooks.values import SCALARS
from hooktypes.chain.hook import Hook
from hooktypes.checking.rules.examples import (
    module,
)
from hooktypes.checking.rules.modules.delivery import delivered, listed
from hooktypes.checking.rules.registry import Rule, check
from hooktypes.events.classes import Event, envelope_keys, event_class, info_of, name_of
from hooktypes.events.refusals import can_refuse, refusal
from hooktypes.events.results import checked_result
from hooktypes.events.returned import REPLACED_PARTS
from hooktypes.matching.diagnose import misfit_text
from hooktypes.matching.suggest import nearest
from hooktypes.schemas.schema import branches, field
from hooktypes.schemas.validate import misfit
from hooktypes.settings.findings import Finding, Severity

if TYPE_CHECKING:
    from hooktypes.schemas.schema import Lookup, Schema

_VERDICTS = {"deny": "Deny", "ask": "Ask", "allow": "Allow", "block": "Block"}


class WrongResult(Rule, code="HT117", severity="error or warning"):
    """The event does not take the result, or a new input or output does not fit the tool.

    It is a warning where a branch may keep the result from those events.
    """

    wrong = module('on(Bash).guard(lambda e: Block("no shell"))')
    right = module('on(Bash).guard(lambda e: Deny("no shell"))')


@check(Hook)
def _wrong_results(hook: Hook) -> Iterator[Finding]:
    found = scan(hook)
    # The scan does not say which answer goes to which event.
    if not found.answers or found.tells_events_apart:
        return
    classes = delivered(hook)
    events = list(dict.fromkeys(map(name_of, classes)))
    for answer in found.answers:
        yield from _wrong_verdicts(hook, answer, events)
        yield from _wrong_replacements(answer, classes)


def _wrong_verdicts(hook: Hook, answer: ReturnedValue, events: list[str]) -> Iterator[Finding]:
    for key, written in _VERDICTS.items():
        if answer.fields.get(key) is None:
            continue
        others = [name for name in events if not _takes(hook, name, key)]
        if not others:
            continue
        names = [name.removeprefix("classic.") for name in others]
        message = f"{listed(names)} {'takes' if len(names) == 1 else 'take'} no {written}"
        fix = "test the event first, with isinstance or next.is_"
        if others == events:
            fix = _own_refusal(hook, events[0], key) or "return the event's own Result"
        is_certain = others == events or not _reads_what_some_lack(hook, events)
        severity: Severity = "error" if is_certain else "warning"
        yield WrongResult(f"{message}, so the hook fails there", fix, severity).at_place(
            answer.place
        )


def _reads_what_some_lack(hook: Hook, events: list[str]) -> bool:
    """A branch on such a field, as with `getattr(e, "command", None)`, tells events apart."""
    found, catalog = scan(hook), hook.catalog
    names = {read.names[0] for read in found.event_reads}
    return found.has_branches and any(
        names - {*info_of(event_class(catalog, event)).fields, *envelope_keys(catalog, event)}
        for event in events
    )


def _takes(hook: Hook, event: str, key: str) -> bool:
    try:
        checked_result(event_class(hook.catalog, event).Result, {key: key == "allow" or "why"})
    except TypeError:
        return False
    return True


def _own_refusal(hook: Hook, event: str, key: str) -> str | None:
    if key not in ("deny", "block") or not can_refuse(hook.catalog, event):
        return None
    own = next(iter(refusal(hook.catalog, event, "") or ()))
    return f"return {_VERDICTS[own]}(reason)" if own in _VERDICTS else None


def _wrong_replacements(answer: ReturnedValue, classes: list[type[Event]]) -> Iterator[Finding]:
    infos = list(map(info_of, classes))
    if not all(info.tag and info.catalog.tool_tag(info.pattern) for info in infos):
        return
    for key, part in REPLACED_PARTS.items():
        value = answer.fields.get(key)
        faults = [
            _misfit(info.catalog.entry(f"tool/{info.tag}")[part], value, info.catalog.lookup)
            for info in (infos if value is not None else ())
        ]
        if faults and all(faults) and faults[0]:
            cause, fix = faults[0]
            message = f"{key} does not fit the {part} of {infos[0].tag}: {cause}"
            yield WrongResult(message, fix).at_place(answer.place)


def _misfit(schema: Schema, value: object, lookup: Lookup) -> tuple[str, str] | None:
    """A cause and a fix, judged on the parts of `value` that are known."""
    if not isinstance(value, Mapping):
        found = misfit(schema, value, lookup) if isinstance(value, SCALARS) else None
        return (misfit_text(found), "give it the tool's own shape") if found else None
    options = branches(schema, lookup)
    for key, item in value.items():
        fields = [each for option in options if (each := field(option, str(key))) is not False]
        if not fields and key is not UNKNOWN:
            names = list(dict.fromkeys(k for each in options for k in each.get("properties", ())))
            guess = nearest(str(key), names)
            return f"it has no {key!r}", f"write {guess!r}" if guess else f"use {listed(names)}"
        # A key whose value is None is left out of the answer.
        is_known = key is not UNKNOWN and isinstance(item, SCALARS) and item is not None
        if is_known and (found := misfit({"anyOf": fields}, item, lookup, (str(key),))):
            return misfit_text(found), "give it the tool's own shape"
    return None
