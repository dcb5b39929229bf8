"""Counts what one hook did, and keeps its nearest miss for as long as it has never matched."""

import re
from collections import Counter
from typing import NamedTuple

from hooktypes.chain.hook import Hook
from hooktypes.events.classes import Event, name_of
from hooktypes.matching.alternatives import Alternative
from hooktypes.matching.explain import explain
from hooktypes.replay.past_event import PastEvent

_WORD = re.compile(r"\w+")
_COMPARED_CHARACTERS = 1000


class Miss(NamedTuple):
    event: PastEvent
    why: str
    # Whether the tool was right, how deep the matcher got, and how many of its words were there.
    nearness: tuple[bool, int, int]


class Tally:
    def __init__(self, hook: Hook) -> None:
        self.hook = hook
        self.matched = 0
        self.failed = 0
        self.first_failure: str | None = None
        # The verdicts on the events for which it ran.
        self.verdicts: Counter[str] = Counter()
        self.nearest_miss: Miss | None = None

    def note_run(self, verdict: str, failure: str | None) -> None:
        self.matched += 1
        self.failed += failure is not None
        self.first_failure = self.first_failure or failure
        self.verdicts[verdict] += 1
        self.nearest_miss = None

    def note_no_run(self, e: Event, event: PastEvent) -> None:
        """A hook that matches does not run if one above it has answered, or in the background."""
        clauses = [clause for clause in self.hook.clauses if clause.pattern.selects(name_of(e))]
        if any(clause.holds(e) for clause in clauses):
            self.matched += 1
            self.nearest_miss = None
        elif clauses and not self.matched:
            miss = explain([Alternative(clause.owner, clause.node) for clause in clauses], e)
            subject = event.subject[:_COMPARED_CHARACTERS]
            shared = _words(miss.wanted) & _words(f"{subject} {event.payload.get('tool_name', '')}")
            nearness = (miss.path not in (("tool",), ("tool_name",)), len(miss.path), len(shared))
            if self.nearest_miss is None or nearness > self.nearest_miss.nearness:
                self.nearest_miss = Miss(event, str(miss).removeprefix("the value: "), nearness)


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))
