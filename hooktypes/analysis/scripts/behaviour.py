"""What one piece of a handler's code was seen to do. Lines are counted within that code."""

from dataclasses import dataclass, field
from typing import NamedTuple

from hooktypes.analysis.scripts.values import EVENT, FieldPath, Input, Value


class Message(NamedTuple):
    text: str
    line: int


class Exit(NamedTuple):
    """An exit with a known status, and what led up to it."""

    status: int
    line: int
    always: bool
    # Whether the last test on the way here was of the event's content.
    follows_verdict: bool
    # What was printed since that test, on either stream.
    words: str
    # The last thing that went to stdout since that test.
    stdout: Message | None
    may_have_written_stderr: bool
    may_have_answered: bool


class Output(NamedTuple):
    """Text on stdout that starts as a JSON object does."""

    text: str
    line: int
    always: bool
    # Plain text that was surely printed before it.
    preceded_by: Message | None


class Command(NamedTuple):
    """A program that shell code starts."""

    argv: tuple[str, ...]
    line: int = 1
    stdin: Value = EVENT
    always: bool = True
    is_first: bool = True
    # Where an earlier `cd` went, if there was one. It may hold UNKNOWN.
    folder: str | None = None
    # Whether its exit status, stdout and stderr become those of the code that starts it.
    answers_for_caller: bool = True
    argv_is_complete: bool = True
    # The variables that its caller may have set, or None if that cannot be told.
    variables: frozenset[str] | None = frozenset()


@dataclass
class Behaviour:
    # The first line on which each input is read.
    reads: dict[Input, int] = field(default_factory=dict)
    # Sets of inputs that stand in for each other, as in `a or b`.
    fallbacks: set[frozenset[Input]] = field(default_factory=set)
    # Inputs that the code checks for emptiness, and those for which it has a real default.
    checked: set[Input] = field(default_factory=set)
    defaulted: set[Input] = field(default_factory=set)
    # The names of the variables in which an input is kept.
    aliases: dict[Input, set[str]] = field(default_factory=dict)
    # Fields that the code adds to the event itself.
    added_fields: set[FieldPath] = field(default_factory=set)
    reads_stdin: bool = False
    # Whether it compares an argument with a word such as `start`, and with one such as `--test`.
    has_modes: bool = False
    has_options: bool = False
    # Whether it may set any variable, as `source` and `eval` can.
    sets_unknown_variables: bool = False
    exits: list[Exit] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)
    commands: list[Command] = field(default_factory=list)
    # Shell words in which a folder's variable stands without quotes.
    unquoted_folders: list[Message] = field(default_factory=list)
