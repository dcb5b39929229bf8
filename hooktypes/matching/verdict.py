"""Yes, no, and cannot tell.

A test of a value gives a `Degree`. False and True are the two ends. Between them lie two kinds of
"cannot tell", which differ in what `matches()` answers when it must choose. So `&` is the least
degree, `|` is the greatest, and `~` mirrors it.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

Degree = float

# An allow-list that cannot tell leans to no, and every other matcher to yes.
LEANS_NO, LEANS_YES = 0.25, 0.75


def is_unsure(degree: Degree) -> bool:
    """Whether it is either kind of "cannot tell"."""
    return degree in (LEANS_NO, LEANS_YES)


def greatest(degrees: Iterable[Degree]) -> Degree:
    """Like `any`, it stops at the first that is surely true."""
    best: Degree = False
    for degree in degrees:
        if degree == 1:
            return True
        best = max(best, degree)
    return best


class Verdict:
    """What a matcher makes of a call. `answer` is None if it cannot tell.

    `found` is what it saw, in words that follow "found". With no answer, it says what stood in
    the way, and names the limit.
    """

    __slots__ = ("answer", "found")

    def __init__(self, answer: bool | None, found: str) -> None:
        self.answer, self.found = answer, found
