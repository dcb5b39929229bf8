"""Writes what a replay found as it goes, as text or as one JSON object."""

import json
import os
from collections.abc import Callable, Iterator

from hooktypes.replay import lines
from hooktypes.replay.masking import masked, masked_json
from hooktypes.replay.past_event import PastEvent, PastVerdict
from hooktypes.replay.replayer import Replayed, Replayer
from hooktypes.replay.tally import Tally

JSON_FORMAT = 1
_SHOWN_CHARACTERS = 200
_SKIPPED = {
    lines.CUT_OFF: "lines that are cut off or not JSON",
    lines.UNKNOWN: "lines of an unknown kind",
    lines.TOO_LONG: f"lines over {lines.MAX_LINE_BYTES >> 20} MiB",
    lines.NEWER_FORMAT: "log lines in a newer format (upgrade hooktypes)",
    lines.SHORTENED: "log lines whose payload was shortened",
    lines.NO_RESULT: "PostToolUse events whose result the transcript lacks",
    lines.NO_CALL: "results whose call the transcript lacks",
    lines.UNCLEAR_ERROR: "errors that may be a tool's failure or a hook's refusal",
    lines.SIDE_EFFECT: "events on which a hook would have changed something",
    lines.UNREADABLE_FILE: "files that cannot be read",
}


class TextReport:
    def __init__(self, write: Callable[[str], object]) -> None:
        self._write = write

    def add(self, outcome: Replayed) -> None:
        event, verdict = outcome.event, outcome.verdict
        change = f"{event.logged.kind} -> " if event.logged else ""
        details = [f"{change}{verdict.kind}: {_described(event)}"]
        if verdict.reason:
            details.append(f"reason: {_one_line(verdict.reason)}")
        elif event.logged and event.logged.reason:
            details.append(f"earlier reason: {_one_line(event.logged.reason)}")
        if verdict.replacement is not None:
            shown = json.dumps(masked_json(verdict.replacement), ensure_ascii=False)
            details.append(f"to: {_shortened(shown)}")
        details.append(_one_line(f"{event.time} {event.file.name}:{event.line}"))
        self._write(details[0])
        for detail in details[1:]:
            self._write(f"    {detail}")

    def finish(self, replayer: Replayer) -> None:
        self._write("")
        self._write("Hooks:")
        for tally in replayer.tallies:
            for at, line in enumerate(_tally_lines(tally)):
                self._write(f"      {line}" if at else f"  {line}")
        verdicts = ", ".join(f"{count:,} {kind}" for kind, count in replayer.verdicts.most_common())
        events, files = (
            _counted(replayer.verdicts.total(), "event"),
            _counted(replayer.files, "file"),
        )
        self._write("")
        self._write(f"{events} in {files}: {verdicts or 'nothing to replay'}.")
        if replayer.logged:
            self._write(f"{replayer.differences:,} of {replayer.logged:,} verdicts would change.")
        if replayer.prevented:
            self._write(f"Left out results of calls that would be refused: {replayer.prevented:,}.")
        for key, what in _SKIPPED.items():
            if replayer.skipped[key]:
                self._write(f"Passed over {what}: {replayer.skipped[key]:,}.")
        if replayer.first_side_effect:
            first = _one_line(replayer.first_side_effect)
            self._write(f"The first would {first}. To let hooks do that, give --side-effects.")


def _tally_lines(tally: Tally) -> Iterator[str]:
    place = tally.hook.place.removeprefix(os.path.join(os.getcwd(), ""))
    verdicts = ", ".join(f"{n:,} {kind}" for kind, n in tally.verdicts.most_common())
    count = f"matched {_counted(tally.matched, 'event')}" if tally.matched else "never matched"
    if tally.matched and not tally.is_run:
        verdicts = "not run" if tally.hook.form == "background" else "not run without --observers"
    yield f"{place} {tally.hook.name}: {count}" + (f" ({verdicts})" if verdicts else "")
    if tally.first_failure:
        first = _one_line(tally.first_failure, 500)
        yield f"failed {_counted(tally.failed, 'time')}, first: {first}"
    if miss := tally.nearest_miss:
        yield f"nearest miss: {_described(miss.event)}"
        yield _one_line(miss.why, 500)
    elif not tally.matched:
        patterns = dict.fromkeys(clause.pattern.text for clause in tally.hook.clauses)
        yield f"these files hold no {' or '.join(patterns)} event"


def _described(event: PastEvent) -> str:
    return _one_line(
        f"{event.name} {event.payload.get('tool_name', '')}".strip() + f" {event.subject}"
    )


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def _one_line(text: str, longest: int = _SHOWN_CHARACTERS) -> str:
    return _shortened(masked(text.strip()), longest)


def _shortened(text: str, longest: int = _SHOWN_CHARACTERS) -> str:
    return text if len(text) <= longest else f"{text[:longest]}…"


class JsonReport:
    """Each event is a line of its own, written as soon as the next shows that a comma is due."""

    def __init__(self, write: Callable[[str], object]) -> None:
        self._write = write
        self._last_event: str | None = None
        write(f'{{"format": {JSON_FORMAT}, "events": [')

    def add(self, outcome: Replayed) -> None:
        if self._last_event:
            self._write(f"{self._last_event},")
        logged = outcome.event.logged
        entry = {
            **_event_fields(outcome.event),
            **_verdict_fields(outcome.verdict),
            "hooks": [hook.place for hook in outcome.hooks],
            "logged": _verdict_fields(logged) if logged else None,
        }
        self._last_event = json.dumps(entry)

    def finish(self, replayer: Replayer) -> None:
        summary = {
            "files": replayer.files,
            "events": replayer.verdicts.total(),
            "verdicts": replayer.verdicts,
            "logged": replayer.logged,
            "would_change": replayer.differences,
            "prevented": replayer.prevented,
            "skipped": {key: replayer.skipped[key] for key in _SKIPPED},
        }
        hooks = json.dumps([_tally_fields(tally) for tally in replayer.tallies])
        self._write(
            f'{self._last_event or ""}],\n"hooks": {hooks},\n"summary": {json.dumps(summary)}}}'
        )


def _event_fields(event: PastEvent) -> dict[str, object]:
    return {
        "file": str(event.file),
        "line": event.line,
        "time": event.time,
        "event": event.name,
        "tool": event.payload.get("tool_name"),
        "subject": masked(event.subject),
    }


def _verdict_fields(verdict: PastVerdict) -> dict[str, object]:
    reason, replacement = map(masked_json, (verdict.reason, verdict.replacement))
    return {"verdict": verdict.kind, "reason": reason, "replacement": replacement}


def _tally_fields(tally: Tally) -> dict[str, object]:
    miss = tally.nearest_miss
    return {
        "name": tally.hook.name,
        "place": tally.hook.place,
        "run": tally.is_run,
        "matched": tally.matched,
        "verdicts": tally.verdicts,
        "failed": tally.failed,
        "first_failure": masked_json(tally.first_failure),
        "nearest_miss": {**_event_fields(miss.event), "why": masked(miss.why)} if miss else None,
    }
