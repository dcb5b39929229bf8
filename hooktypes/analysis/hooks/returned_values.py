"""Reads the values that a hook returns and passes on, as results and as literals."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, product
from typing import Literal

from hooktypes.analysis.hooks.heap import Heap
from hooktypes.analysis.hooks.values import (
    UNKNOWN,
    Known,
    Made,
    Member,
    Value,
    Values,
    is_from_next,
)
from hooktypes.events.refusals import REFUSING_KEYS, verdict_of
from hooktypes.events.results import Result

Certainty = Literal["yes", "no", "unknown"]

# Fields whose value names the verdict. In the others, any value gives it.
_NAMING_KEYS = ("decision", "permissionDecision", "action")
_MOST_COMBINATIONS = 64
_DEEPEST_LITERAL = 3


@dataclass(frozen=True)
class ReturnedValue:
    """A result of the hook's own. The key UNKNOWN stands for fields that cannot be told."""

    fields: Mapping[object, object]
    place: str

    def decides(self, *verdicts: str) -> Certainty:
        """Whether it gives one of these verdicts. Any kind of refusal is "deny"."""
        for key, value in self.fields.items():
            is_reason = value is UNKNOWN and key in REFUSING_KEYS
            if verdict_of({str(key): "a reason" if is_reason else value}) in verdicts:
                return "yes"
        named = [self.fields.get(key) for key in _NAMING_KEYS]
        named += [each.get("behavior") for each in named if isinstance(each, Mapping)]
        return "unknown" if UNKNOWN in self.fields or any(x is UNKNOWN for x in named) else "no"


def strongest(certainties: Iterable[Certainty]) -> Certainty:
    found = set(certainties)
    return "yes" if "yes" in found else "unknown" if "unknown" in found else "no"


def answers_in(values: Values, place: str, heap: Heap) -> Iterator[ReturnedValue]:
    """The answers among returned values. `None`, and what `next` gave, are not the hook's own."""
    for value in values:
        if is_from_next(value):
            continue
        if isinstance(value, Known) and not isinstance(value.value, Mapping):
            continue
        for fields in literals({value}, heap):
            shown = value.place if isinstance(value, Made) else place
            yield ReturnedValue(
                fields if isinstance(fields, Mapping) else {UNKNOWN: UNKNOWN}, shown
            )


def combinations(sets: Iterable[Values], heap: Heap, depth: int = 0) -> list[tuple[object, ...]]:
    """Each way of choosing one literal from every set."""
    choices = [literals(each, heap, depth) for each in sets]
    found = list(islice(product(*choices), _MOST_COMBINATIONS + 1))
    if len(found) <= _MOST_COMBINATIONS:
        return found
    return [tuple(each[0] if len(each) == 1 else UNKNOWN for each in choices)]


def literals(values: Values, heap: Heap, depth: int = 0) -> list[object]:
    """The objects that these values stand for, with UNKNOWN for what cannot be told."""
    found = [each for value in values for each in _literals(value, heap, depth)]
    told = [each for each in found if each is not UNKNOWN]
    return told if found and len(told) == len(found) else [*told, UNKNOWN]


def _literals(value: Value, heap: Heap, depth: int) -> list[object]:
    if isinstance(value, Member) and value.name == "where()":
        return _literals(value.owner, heap, depth)
    if isinstance(value, Known) and not (isinstance(value.value, dict) and heap.slots(value)):
        return [value.value]
    if depth == _DEEPEST_LITERAL or not isinstance(value, Made | Known):
        return [UNKNOWN]
    cls = value.cls if isinstance(value, Made) else dict
    slots = value.slots if isinstance(value, Made) else heap.contents(value)
    if cls is tuple and UNKNOWN not in slots:
        return list(combinations(slots.values(), heap, depth + 1))
    if cls is dict or issubclass(cls, Result):
        chosen = combinations(slots.values(), heap, depth + 1)
        return [dict(zip(slots, each, strict=True)) for each in chosen]
    return [UNKNOWN]
