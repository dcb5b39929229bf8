"""How much shell text is read, and the two ways in which reading gives up."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence

from hooktypes.shell.nodes import UNFOLLOWED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Shared = Callable[[object, Callable[[], Any]], Any]

MAX_LENGTH = 1_000_000
MAX_COMMANDS = 12_000
MAX_DEPTH = 50
MAX_STEPS = 200_000
MAX_EXPANDED_LENGTH = 20_000_000
MAX_FILES = 1_000_000

# Past these, reading goes on, and what is left out stands as UNFOLLOWED.
MAX_VALUES = 16
MAX_COMBINATIONS = 256
MAX_ROUNDS = 32
MAX_NUMBERS = 1000
MAX_RECURSION = 8
MAX_SEARCHED = 200

_STEPS_BETWEEN_CLOCKS = 1000


class Unreadable(ValueError):
    """What the text runs cannot be worked out."""


class Unparsable(Unreadable):
    """The text is not valid Bash."""

    # Where the parser gave up, if it was reading statements.
    line = 1


class PastLimit(Unreadable):
    """The text is too long or too deep, or expands to too much."""


def _unshared(key: object, make: Callable[[], Any]) -> Any:
    return make()


class Budget:
    """The work that is left for one text. `with budget:` counts one level of nesting.

    `deadline` is a time of `time.monotonic`. `bound` names the first bound that left something out.
    `shared` works a thing out, or recalls it from another rule's look at the same call.
    """

    def __init__(self, deadline: float = float("inf"), shared: Shared = _unshared) -> None:
        self.shared = shared
        self.bound: str | None = None
        self.deadline = deadline
        self._next_clock = MAX_STEPS - _STEPS_BETWEEN_CLOCKS
        self._steps = MAX_STEPS
        self._characters = MAX_EXPANDED_LENGTH
        self._files = MAX_FILES
        self._depth = self._commands = 0

    def spend(self, steps: int = 1, characters: int = 0) -> None:
        self._steps -= steps
        self._characters -= characters
        if self._steps < 0:
            raise PastLimit(f"it takes more than {MAX_STEPS:,} steps to read")
        if self._characters < 0:
            raise PastLimit(f"it expands to more than {MAX_EXPANDED_LENGTH:,} characters")
        if self._steps < self._next_clock:
            self._next_clock = self._steps - _STEPS_BETWEEN_CLOCKS
            if time.monotonic() > self.deadline:
                raise PastLimit("it takes longer to read than the hook's budget allows")

    def count_command(self) -> None:
        """Counts a command as it is written. Parsing is quick, so a long list is refused early."""
        self._commands += 1
        if self._commands > MAX_COMMANDS:
            raise PastLimit(f"it has more than {MAX_COMMANDS:,} commands")

    def spend_on_files(self, count: int) -> None:
        """Counts the entries of folders that are looked at."""
        self._files -= count
        if self._files < 0:
            raise PastLimit(f"it reaches more than {MAX_FILES:,} files")
        if time.monotonic() > self.deadline:
            raise PastLimit("it reaches more files than can be looked at within the hook's budget")

    @property
    def spent(self) -> int:
        return MAX_STEPS - self._steps

    def leave_out(self, bound: str) -> str:
        """Notes why something is not followed, and gives the text that stands for it."""
        self.bound = self.bound or bound
        return UNFOLLOWED

    def __enter__(self) -> None:
        if self._depth >= MAX_DEPTH:
            raise PastLimit(f"it nests more than {MAX_DEPTH} levels deep")
        self._depth += 1

    def __exit__(self, *_: object) -> None:
        self._depth -= 1


def filled(words: Sequence[str], mark: str, item: str) -> list[str]:
    """`words` with `item` in place of each `mark`, as `xargs -I` and `find -exec` make them."""
    Budget().spend(0, sum(word.count(mark) for word in words) * len(item))
    return [word.replace(mark, item) for word in words]


def check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise PastLimit(f"it is longer than {MAX_LENGTH:,} characters")
