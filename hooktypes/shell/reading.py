"""What reading a text finds."""

from __future__ import annotations

import re

from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.parameters import single_quoted
from hooktypes.shell.records import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from hooktypes.shell.programs import Usage

    # "any" runs one of its arms. "if" runs the first if the command before succeeded, or else the
    # second. The other kinds have one arm.
    ForkKind = Literal["any", "if", "on success", "on failure", "maybe", "negated", "subshell"]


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
    launcher: Invocation | None
    # The exported variables that are known, or that the text has set.
    environment: tuple[tuple[str, str], ...] = ()
    # The text on its standard input: empty if there is none, or if that is a file on the disk.
    stdin: str = ""
    # It runs on another machine or in a container.
    remote: bool = False
    # It stands among the words of an unfamiliar program, which may or may not run it.
    guessed: bool = False
    # With `line`, this tells the command from the others in its text.
    position: int = 0
    # Each of its words that names a file which the same text wrote, with what that holds.
    texts: tuple[tuple[str, str], ...] = ()
    # Nothing is known of what it starts, so it may be a wrapper.
    may_wrap: bool = False
    # What it prints is thrown away, or only counted.
    is_unseen: bool = False

    def own_part(self, usage: Usage) -> Usage:
        """A reading of `argv`, without the words of what it starts."""
        hands_on = len(self.own_words) < len(self.argv) - 1
        return usage._replace(words=self.own_words) if hands_on else usage

    def __str__(self) -> str:
        words = [_quoted(word) for word in self.argv[:30]]
        if len(self.argv) > 30:
            words.append("…")
        words += (f"{r.descriptor}{r.operator} {_quoted(r.target)}" for r in self.redirections[:5])
        return " ".join(words)


class Fork(NamedTuple):
    """A place where the commands of a text do not simply follow one another."""

    kind: ForkKind
    arms: list[list[Step]]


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
        # The bound that left something out, if one did. That stands as UNFOLLOWED in the commands.
        self.unfollowed: str | None = None
        # The first thing that can change what a later command means, such as an assignment.
        self.indirection: str | None = None

    def add(self, other: Reading) -> None:
        """Takes in what another shell would make of the same text."""
        known = set(self.invocations)
        if new := [each for each in other.invocations if each not in known]:
            self.invocations += new
            self.steps = [Fork("any", [self.steps, other.steps])]
        if self.unparsed and not other.unparsed:
            self.unparsed = []
            self.indirection = "it is valid only in zsh"
        self.past_limit = self.past_limit or other.past_limit
        self.unfollowed = self.unfollowed or other.unfollowed
        self.indirection = self.indirection or other.indirection


def shown(text: str) -> str:
    """`text` with `…` for each piece that is known only at run time."""
    return re.sub(f"{UNKNOWN}+", "…", text) if UNKNOWN in text else str(text)


def _quoted(word: str) -> str:
    word = shown(word if len(word) <= 80 else word[:80] + UNKNOWN)
    return word if word and not set(word) & set(" \t\n'\";&|") else single_quoted(word)
