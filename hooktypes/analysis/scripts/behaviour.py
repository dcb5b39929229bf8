"""What one piece of a handler's code was seen to do. Lines are counted within that code."""

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from hooktypes.analysis.scripts.values import EVENT, Field, FieldPath, Input, Value
from hooktypes.shell.nodes import Word

# The `program` of a read that throws stdin away.
DISCARD = "cat >/dev/null"


class Gap(Enum):
    """Why a handler was not read. Each value follows a number, as in "3 in JavaScript"."""

    JAVASCRIPT = "in JavaScript"
    LANGUAGE = "in another language"
    SYNTAX = "with code that does not parse"
    NOT_FOUND = "whose script was not found in the project"
    TOO_LARGE = "too large to follow"
    PROGRAM = "with a program whose source is not here"
    IN_PART = "followed only in part"
    NO_COMMAND = "with no command to read"


class Message(NamedTuple):
    text: str
    line: int


class Exit(NamedTuple):
    """An exit with a known status, and what led up to it."""

    status: int
    line: int
    always: bool
    # Whether the last test on the way here was of the event's content.
    follows_judgement: bool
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
    # Whether the event is piped to it, or is still unread on the stdin that it inherits.
    has_event: bool = True


@dataclass(eq=False)
class StdinRead:
    """A program or a call that takes all of the code's own stdin."""

    program: str
    line: int
    always: bool
    # The reads that surely came before it, and how many branchings had been followed by then.
    earlier: "tuple[StdinRead, ...]"
    branchings: int
    # Set for a script, which takes stdin only if its own code does.
    command: Command | None = None
    # Whether the code allows for its failing, as it would if the program were not installed.
    may_fail: bool = False


@dataclass
class Behaviour:
    gap: Gap | None = None
    syntax_error: Message | None = None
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
    stdin_reads: list[StdinRead] = field(default_factory=list)
    # Variables that are parsed as JSON, each with the arguments of its parser.
    parsed: dict[Input, str] = field(default_factory=dict)
    # Whether it compares an argument with a word such as `start`, and with one such as `--test`.
    has_modes: bool = False
    has_options: bool = False
    # Whether it may set any variable, as `source` and `eval` can.
    sets_unknown_variables: bool = False
    exits: list[Exit] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)
    commands: list[Command] = field(default_factory=list)
    # Shell words in which a folder's variable stands without quotes, with their lines.
    unquoted_folders: list[tuple[Word, int]] = field(default_factory=list)
    # Shell syntax that only Bash has.
    bashisms: list[Message] = field(default_factory=list)
    # Plain text on stdout or stderr, and whether a failing exit may follow it.
    printed: dict[Message, bool] = field(default_factory=dict)

    @property
    def fields(self) -> list[Field]:
        """The parts of the event that it reads."""
        return [each for each in self.reads if isinstance(each, Field)]

    @property
    def has_stdin_as_fallback(self) -> bool:
        """Whether it takes the event from an argument or a variable, or else from stdin."""
        whole = (inputs for inputs in self.fallbacks if Field(()) in inputs)
        return any(not isinstance(each, Field) for inputs in whole for each in inputs)
