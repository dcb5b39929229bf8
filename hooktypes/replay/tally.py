"""Counts what one hook did, and keeps its nearest miss for as long as it has never matched."""

from __future__ import annotations

import re
from collections import Counter
from difflib import SequenceMatcher
from typing import NamedTuple

from hooktypes.chain.clauses import explained
from hooktypes.chain.hook import Hook
from hooktypes.events.classes import Event, name_of
from hooktypes.matching import nodes
from hooktypes.replay.past_event import PastEvent

_WORD = re.compile(r"\w+")
_COMPARED_CHARACTERS = 1000
_TOOL_KEYS = ("tool", "tool_name")


class Miss(NamedTuple):
    event: PastEvent
    why: str
    # Compared in order. See `Tally._nearness`.
    nearness: tuple[int, ...]


class Tally:
    def __init__(self, hook: Hook) -> None:
        self.hook = hook
        self.is_run = True
        self.matched = 0
        self.failed = 0
        self.first_failure: str | None = None
        # What the hook itself answered, whatever the others made of it.
        self.verdicts: Counter[str] = Counter()
        self.nearest_miss: Miss | None = None
        self._words = [word for clause in hook.clauses for word in _wanted_words(clause.node)]

    def note_run(self, verdict: str, failure: str | None) -> None:
        self.matched += 1
        if failure is not None:
            self.failed += 1
            self.first_failure = self.first_failure or failure
        self.verdicts[verdict] += 1
        self.nearest_miss = None

    def note_no_run(self, e: Event, event: PastEvent, memo: nodes.Memo) -> None:
        """A hook that matches does not run if it is left out, or one above it has answered."""
        clauses = [clause for clause in self.hook.clauses if clause.pattern.selects(name_of(e))]
        trial = nodes.Trial(e, memo)
        if any(clause.test(trial) >= self.hook.least_degree for clause in clauses):
            self.matched += 1
            self.nearest_miss = None
        elif not self.matched and (miss := explained(clauses, e, memo)) is not None:
            nearness = self._nearness(miss.path, event)
            if self.nearest_miss is None or nearness > self.nearest_miss.nearness:
                self.nearest_miss = Miss(event, miss.in_brief(), nearness)

    def _nearness(self, path: nodes.Path, event: PastEvent) -> tuple[int, ...]:
        """The right tool, the depth reached, the matcher's words in a row, in all, and alone."""
        has_the_tool = not path or path[0] not in _TOOL_KEYS
        words = _words(event.subject[:_COMPARED_CHARACTERS])
        in_a_row = SequenceMatcher(None, self._words, words, autojunk=False).find_longest_match()
        return has_the_tool, len(path), in_a_row.size, len({*words} & {*self._words}), -len(words)


def _wanted_words(tree: nodes.Object) -> list[str]:
    """The words that the user wrote in a matcher, in order."""
    texts = []
    for node in nodes.walk(tree.without(*_TOOL_KEYS)):
        if isinstance(node, nodes.Regex):
            texts.append(re.sub(r"\\\w", " ", node.source))
        elif isinstance(node, nodes.Scalar):
            texts.append(str(node.value))
        elif not node.parts():
            texts += re.findall(r"'([^']*)'", repr(node))
    return _words(" ".join(texts))


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())
