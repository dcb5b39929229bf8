"""Reads the events of a file, whether it is a transcript or the event log."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from hooktypes import event_log
from hooktypes.hosts.classic.wire import PayloadError, checked_payload
from hooktypes.replay.lines import NEWER_FORMAT, SHORTENED, UNKNOWN, Skipped, read_lines
from hooktypes.replay.past_event import PastEvent, decision_in
from hooktypes.replay.transcripts import Transcript

if TYPE_CHECKING:
    from hooktypes.events.frozen import JsonObject


def read_events(
    file: Path, skipped: Skipped, on_read: Callable[[int], object]
) -> Iterator[PastEvent]:
    transcript = Transcript(file, skipped)
    for line, row in read_lines(file, skipped, on_read):
        if "type" in row or not isinstance(row.get("format"), int):
            yield from transcript.events(row, line)
        elif event := _logged_event(row, file, line, skipped):
            yield event
    yield from transcript.end()


def _logged_event(row: JsonObject, file: Path, line: int, skipped: Skipped) -> PastEvent | None:
    if row["format"] > event_log.FORMAT:
        skipped[NEWER_FORMAT] += 1
    elif row.get("cut"):
        # A hook could judge the shortened payload otherwise than the real one.
        skipped[SHORTENED] += 1
    elif not row.get("background"):
        try:
            payload = checked_payload(row.get("payload"))
        except PayloadError:
            skipped[UNKNOWN] += 1
            return None
        answer = row.get("answer")
        logged = decision_in(answer if isinstance(answer, dict) else None, payload)
        return PastEvent(payload, file, line, str(row.get("time", "")), logged)
    return None
