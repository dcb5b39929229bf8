"""The report of `explain` as lines for a person: the decision first, then what made it."""

import json
from collections.abc import Iterator
from typing import Any

from hooktypes.catalog.classic import classic_event
from hooktypes.events.refusals import STRONGEST_FIRST

Fields = dict[str, Any]


def text_lines(report: Fields, shows_all: bool) -> Iterator[str]:
    """Without `shows_all`, other events are left out, and so are the misses beside a match."""
    handlers = [each for each in report["handlers"] if shows_all or each["hears_event"]]
    firing = [each for each in handlers if each["fires"]]
    yield from _decided(report) if "decision" in report else _foreseen(report["event"], firing)
    yield from report["problems"]
    yield f"{report['event']}: {len(firing)} of {len(handlers)} handlers fire"
    for handler in firing + [each for each in handlers if not each["fires"]]:
        verb = "fires" if handler["fires"] else "skips"
        yield f"{verb}  {handler['place']}  {handler['type']}: {handler['label']}"
        details = [handler["reason"], *_hook_lines(handler, shows_all), handler.get("answer")]
        for detail in filter(None, details):
            yield from _hanging("       ", detail)


def _hanging(start: str, text: str) -> Iterator[str]:
    """A text's later lines are indented, so that none can pass for a line of the report."""
    first, *rest = text.rstrip("\n").split("\n")
    yield start + first
    yield from (" " * (len(start) + 2) + line for line in rest)


def _headline(event: str, decision: str | None) -> str:
    effect = classic_event(event).refusal if decision in ("deny", "block") else None
    return f"decision: {decision} ({effect})" if effect else f"decision: {decision or 'none'}"


def _decided(report: Fields) -> Iterator[str]:
    yield _headline(report["event"], report["decision"])
    if report["reason"]:
        yield from _hanging("reason: ", report["reason"])
    if report["updatedInput"] is not None:
        yield f"updated input: {json.dumps(report['updatedInput'], ensure_ascii=False)}"
    yield from (f"context: {text}" for text in report["additionalContext"])
    if not report["continue"]:
        yield f"the turn ends: {report['stopReason'] or 'no reason given'}"


def _foreseen(event: str, firing: list[Fields]) -> Iterator[str]:
    """What the rules alone decide. A function or a script has to be run to know its answer."""
    hooks = [hook for handler in firing for hook in handler["hooks"]]
    forms = {hook["form"] for hook in hooks if hook["matches"] or hook["form"] is None}
    ruled = next((verdict for verdict in STRONGEST_FIRST if verdict in forms), None)
    has_code = forms - {*STRONGEST_FIRST} or not all(handler["hooks"] for handler in firing)
    if ruled == "deny" or not has_code:
        yield _headline(event, ruled)
    elif ruled:
        yield f"decision: {ruled}, unless a function or a script objects; --run shows that"
    else:
        yield "decision: up to a function or a script; --run shows it"


def _hook_lines(handler: Fields, shows_all: bool) -> Iterator[str]:
    hooks = [each for each in handler["hooks"] if shows_all or each["hears_event"]]
    matching = [each for each in hooks if each["matches"]]
    missing = [each for each in hooks if not each["matches"]]
    for hook in matching:
        verb = "matches" if hook["is_certain"] else "cannot tell"
        found = f": found {hook['found']}" if hook["found"] else ""
        effect = f"; it {hook['effect']}" if hook["effect"] else ""
        yield f"{hook['name']} ({hook['place']}) {verb}{found}{effect}"
    if matching and missing and not shows_all:
        yield f"other hooks that do not match: {len(missing)}; --all says why"
        return
    for hook in missing:
        yield f"{hook['name']} ({hook['place']}) does not match: {hook['reason']}"
