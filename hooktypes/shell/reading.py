"""What reading a text finds."""

from typing import Literal, NamedTuple

from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.parameters import single_quoted


class Surroundings(NamedTuple):
    """Where the text runs. Given these, the reader follows `cd` and expands globs on the disk."""

    folder: str
    home: str
    project: str


class Redirection(NamedTuple):
    """A redirection such as `2> errors.txt`. For a here-document, `target` is its text."""

    operator: str
    target: str
    descriptor: str = ""

    @property
    def reads(self) -> bool:
        """Whether `target` is a file that is opened for reading."""
        return self.operator in ("<", "<>")

    @property
    def writes(self) -> bool:
        """Whether `target` is a file that is opened for writing."""
        copies = self.target.removesuffix("-").isdigit() or self.target == "-"
        return ">" in self.operator and not (self.operator == ">&" and copies)


class Invocation(NamedTuple):
    """One command that may run. `argv` is empty where there are only redirections."""

    argv: tuple[str, ...]
    redirections: tuple[Redirection, ...]
    line: int
    folder: str
    # The arguments that are its own: all of them, except those that a wrapper hands on.
    own_words: tuple[str, ...]
    launcher: "Invocation | None"
    # The exported variables that are known, or that the text has set.
    environment: tuple[tuple[str, str], ...] = ()

    def __str__(self) -> str:
        words = [_shown(word) for word in self.argv[:30]]
        if len(self.argv) > 30:
            words.append("…")
        words += (f"{r.descriptor}{r.operator} {_shown(r.target)}" for r in self.redirections[:5])
        return " ".join(words)


# "any" runs one of its arms. "if" runs the first if the command before succeeded, or else the
# second. The other kinds have one arm.
ForkKind = Literal["any", "if", "on success", "on failure", "maybe", "negated", "subshell"]


class Fork(NamedTuple):
    """A place where the commands of a text do not simply follow one another."""

    kind: ForkKind
    arms: "list[list[Step]]"


Step = Invocation | Fork


class Unread(NamedTuple):
    """Text that would be given to a shell, and why it could not be read."""

    text: str
    reason: str


class Reading:
    def __init__(self) -> None:
        self.invocations: list[Invocation] = []
        # The same commands, as they depend on one another.
        self.steps: list[Step] = []
        self.unparsed: list[Unread] = []
        # Why reading stopped early, if it did.
        self.past_limit: str | None = None
        # The first thing that can change what a later command means, such as an assignment.
        self.indirection: str | None = None


class Verdict(NamedTuple):
    """`found` says why, in words that follow "found"."""

    matches: bool
    found: str


def _shown(word: str) -> str:
    word = (word if len(word) <= 80 else word[:80] + UNKNOWN).replace(UNKNOWN, "…")
    return word if word and not set(word) & set(" \t\n'\";&|") else single_quoted(word)
