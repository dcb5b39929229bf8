"""Brace expansion: `a{b,c}` and `{1..3}`."""

import re
from collections.abc import Sequence
from itertools import pairwise

from hooktypes.shell.limits import Budget
from hooktypes.shell.nodes import Part, Text

Parts = tuple[Part, ...]

_OPEN, _COMMA, _CLOSE = (Text(mark, False) for mark in "{,}")
_NUMBERS = r"(?a)([-+]?\d{1,18})\.\.([-+]?\d{1,18})(?:\.\.[-+]?(\d{1,18}))?"
_LETTERS = r"(?a)([A-Za-z])\.\.([A-Za-z])(?:\.\.[-+]?(\d{1,18}))?"


def expand_braces(parts: Parts, budget: Budget) -> list[Parts]:
    """The words that the parts of one word become."""
    if not any(isinstance(part, Text) and not part.quoted and "{" in part.text for part in parts):
        return [parts]
    atoms: list[Part] = []
    for part in parts:
        if isinstance(part, Text) and not part.quoted:
            pieces = re.findall(r"[{,}]|[^{,}]+", part.text)
            budget.spend(len(pieces))
            atoms += (Text(piece, False) for piece in pieces)
        else:
            atoms.append(part)
    return _Braces(atoms, budget).expand(0, len(atoms))


class _Braces:
    def __init__(self, atoms: Sequence[Part], budget: Budget) -> None:
        self._atoms = atoms
        self._budget = budget
        # For each closed `{`, the places of itself, its own commas and its `}`.
        self._marks: dict[int, list[int]] = {}
        unclosed: list[list[int]] = []
        for index, atom in enumerate(atoms):
            if atom == _OPEN:
                unclosed.append([index])
            elif unclosed and atom in (_COMMA, _CLOSE):
                unclosed[-1].append(index)
                if atom == _CLOSE:
                    marks = unclosed.pop()
                    self._marks[marks[0]] = marks

    def expand(self, start: int, end: int) -> list[Parts]:
        words: list[Parts] = [()]
        index = start
        while index < end:
            if choices := self._choices(self._marks.get(index, ())):
                before = tuple(self._atoms[start:index])
                words = self._product(words, [before + choice for choice in choices])
                start = index = self._marks[index][-1] + 1
            else:
                index += 1
        return self._product(words, [tuple(self._atoms[start:end])]) if start < end else words

    def _choices(self, marks: Sequence[int]) -> list[Parts]:
        if len(marks) > 2:
            with self._budget:
                spans = pairwise(marks)
                return [word for left, right in spans for word in self.expand(left + 1, right)]
        inner = self._atoms[marks[0] + 1] if marks and marks[1] - marks[0] == 2 else None
        if isinstance(inner, Text) and not inner.quoted:
            return [(Text(item, False),) for item in self._sequence(inner.text)]
        return []

    def _product(self, heads: list[Parts], tails: list[Parts]) -> list[Parts]:
        count = len(heads) * len(tails)
        self._budget.spend(count // 4, 8 * count * (len(heads[0]) + len(tails[0])))
        return [head + tail for head in heads for tail in tails]

    def _sequence(self, text: str) -> list[str]:
        numbers = re.fullmatch(_NUMBERS, text)
        found = numbers or re.fullmatch(_LETTERS, text)
        if not found:
            return []
        first, last = (int(end) if numbers else ord(end) for end in (found[1], found[2]))
        step = int(found[3] or 1) or 1
        items = range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
        self._budget.spend(len(items) // 4)
        if not numbers:
            return list(map(chr, items))
        padded = any(re.match(r"-?0\d", end) for end in (found[1], found[2]))
        width = max(len(found[1]), len(found[2])) if padded else 0
        return [str(item).zfill(width) for item in items]
