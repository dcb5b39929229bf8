"""An upper bound on the steps that a backtracking regex takes to search one text.

A search tries every start, and every length of every repeat. The bound follows those tries through
the regex as a number of bundles, each of at most `spread` tries at different places in the text. A
repeat turns each try into a bundle. A literal lets through only as many tries of a bundle as the
text has places that hold it, which is why an ordinary regex on an ordinary text comes out cheap.
"""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import groupby, pairwise

from hooktypes.matching.regex_syntax import (
    Anchor,
    Characters,
    Group,
    Item,
    Repeat,
    Unsupported,
    parse_regex,
)

_DIGITS, _LETTERS = "0123456789", "abcdefghijklmnopqrstuvwxyz"
_CLASSES = {"d": _DIGITS, "s": " \t\n\r\f\v", "w": _LETTERS + _LETTERS.upper() + _DIGITS + "_"}
# A group that repeats no more often than this is followed through each time.
_MAX_UNROLLED = 16
# Characters that most texts are full of. A repeat that excludes one cannot run past it.
_SEPARATORS = "\n e/"

# The number of bundles, and the most tries in one.
_Tries = tuple[int, int]

_parsed = lru_cache(maxsize=512)(parse_regex)


def most_steps(source: str, flags: int | str, text: str) -> float:
    """The bound; infinity for a regex that may take exponential time, or that is not understood."""
    bound = _Bound(text)
    try:
        bound.item(_parsed(source, flags), (1, len(text) + 1))
    except (Unsupported, RecursionError):
        return float("inf")
    return bound.steps


class _Bound:
    def __init__(self, text: str) -> None:
        self.text, self.steps = text, 0
        self._longest_between: dict[str, int] = {}

    def sequence(self, items: list[Item], tries: _Tries) -> _Tries:
        for is_literal, run in groupby(items, lambda item: _literal(item) is not None):
            if is_literal:
                tries = self.word([item for item in run if isinstance(item, Characters)], tries)
                continue
            for item in run:
                tries = self.item(item, tries)
        return tries

    def word(self, letters: list[Characters], tries: _Tries) -> _Tries:
        bundles, spread = tries
        self.steps += bundles * spread
        word, text = "".join(letter.literal or "" for letter in letters), self.text
        if letters[0].flags & re.I:
            if not text.isascii():
                return tries  # Letters outside ASCII may fold to those of the word.
            word, text = word.lower(), text.lower()
        # `count` passes over places that overlap.
        places = text.count(word) * (len(word) if word[0] in word[1:] else 1)
        return bundles, min(spread, places)

    def item(self, item: Item, tries: _Tries) -> _Tries:
        bundles, spread = tries
        if not bundles * spread:
            return tries
        self.steps += bundles * spread
        if isinstance(item, Anchor):
            is_start = item.kind == "A" or (item.kind == "^" and not item.flags & re.M)
            return bundles, 1 if is_start else spread
        if isinstance(item, Repeat):
            return self.repeat(item, tries)
        if not isinstance(item, Group):
            return tries
        if item.lookaround.startswith("?<") and not all(map(_is_flat, item.branches)):
            raise Unsupported  # It is matched backwards.
        ends = [self.sequence(branch, tries) for branch in item.branches]
        ends = [end for end in ends if end[1]] or [(0, 0)]
        return tries if item.lookaround else (sum(n for n, _ in ends), max(n for _, n in ends))

    def repeat(self, repeat: Repeat, tries: _Tries) -> _Tries:
        item, (bundles, spread) = repeat.item, tries
        if isinstance(item, Group) and repeat.most is not None and repeat.most <= _MAX_UNROLLED:
            optional = [Group([[item], []])] * (repeat.most - repeat.least)
            return self.sequence([*[item] * repeat.least, *optional], tries)
        if isinstance(item, Group) and not _has_one_way(item):
            raise Unsupported
        reach = self.longest_run(item) if isinstance(item, Characters) else len(self.text)
        if isinstance(item, Characters) and repeat.most is not None:
            reach = min(reach, repeat.most)
        self.steps += bundles * spread * reach
        is_fixed = isinstance(item, Characters) and repeat.least == repeat.most
        return tries if is_fixed else (bundles * spread, reach + 1)

    def longest_run(self, characters: Characters) -> int:
        stops = [each for each in _SEPARATORS if not _may_hold(characters, each)]
        for stop in stops:
            if stop not in self._longest_between:
                self._longest_between[stop] = max(map(len, self.text.split(stop)))
        return min((self._longest_between[stop] for stop in stops), default=len(self.text))


def _literal(item: Item) -> str | None:
    """The character that an item stands for, if it is just one and in ASCII."""
    literal = item.literal if isinstance(item, Characters) else None
    return literal if literal is not None and literal.isascii() else None


def _is_flat(items: list[Item]) -> bool:
    return all(isinstance(item, Characters | Anchor) for item in items)


def _may_hold(characters: Characters, letter: str) -> bool:
    """Whether a printable ASCII character or a newline may be one of `characters`."""
    if characters.flags & re.I and letter.isalpha():
        # Folding only adds members, some of them from outside ASCII.
        return not characters.negated or not _is_member(characters, letter)
    return _is_member(characters, letter) != characters.negated


def _is_member(characters: Characters, letter: str) -> bool:
    return any(
        (letter in _CLASSES[member.lower()]) == member.islower()
        if isinstance(member, str)
        else member[0] <= letter <= member[1]
        for member in characters.members
    )


def _are_apart(first: Item, second: Item) -> bool:
    """Whether both match one character, and surely never the same."""
    if not isinstance(first, Characters) or not isinstance(second, Characters):
        return False
    for one, other in ((first, second), (second, first)):
        letter = _literal(one)
        if letter is not None and (letter.isprintable() or letter == "\n"):
            cases = {letter, letter.swapcase()} if one.flags & re.I else {letter}
            if not any(_may_hold(other, case) for case in cases):
                return True
    return False


def _has_one_way(group: Group) -> bool:
    """Whether the next character settles each choice in a group, so that repeating it is linear."""
    if group.lookaround or not all(group.branches):
        return False
    firsts = [branch[0] for branch in group.branches]
    if not all(_are_apart(one, other) for at, one in enumerate(firsts) for other in firsts[:at]):
        return False
    return all(
        isinstance(branch[-1], Characters)
        and all(
            isinstance(item, Characters)
            or (isinstance(item, Repeat) and _are_apart(item.item, after))
            for item, after in pairwise(branch)
        )
        for branch in group.branches
    )
