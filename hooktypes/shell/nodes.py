"""The syntax tree of shell text: statements, their words, and the parts of a word."""

from __future__ import annotations

from collections.abc import Iterator
from operator import itemgetter

from hooktypes.shell.records import NamedTuple, dataclass_transform

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self

# Stands for text that is known only at run time. No real argument can hold this character.
UNKNOWN = "\0"
# Stands for text that could have been worked out, but lay past a bound of the reader. It passes
# through every expansion as unknown text does, and a rule that depends on it cannot tell.
UNFOLLOWED = UNKNOWN * 13
# Stands for the name of a branch or a commit that git prints, which `repository/` can work out.
GIT_ANSWER = UNKNOWN * 5
# Stands for an item of a list that the disk shows to be empty. What would be done with each item is
# still followed, since there may be one by then, but this name is not taken to lead anywhere.
NO_NAME = "…"
# At the end of a glob, zsh's qualifier that lets it fit hidden files.
DOT_FILES = "(D)"


@dataclass_transform()
class _Node(tuple[object, ...]):
    """A named tuple of the annotated fields, which type checkers see as a plain class.

    mypy never finishes on real named tuples that hold each other, and `dataclasses` is slow to
    import.
    """

    _defaults: tuple[object, ...]

    def __init_subclass__(cls) -> None:
        cls._defaults = tuple(map(vars(cls).get, cls.__annotations__))
        cls.__match_args__ = tuple(cls.__annotations__)  # type: ignore[attr-defined, misc]
        for index, name in enumerate(cls.__annotations__):
            setattr(cls, name, property(itemgetter(index)))

    def __new__(cls, *values: object) -> Self:
        return super().__new__(cls, values + cls._defaults[len(values) :])


class UnknownWords(str):
    """An argument with unknown text outside quotes, which may become any number of arguments."""


class Glob(str):
    """An argument that the shell would replace with the names of the files that fit it."""


class Text(NamedTuple):
    """Literal text, with its quotes and escapes removed."""

    text: str
    quoted: bool


class Parameter(_Node):
    """`$name`, or `${<prefix>name[subscript]<operator><operand>}`. zsh's flags are a prefix."""

    name: str
    quoted: bool
    prefix: str = ""
    subscript: Word | None = None
    operator: str = ""
    operand: Word | None = None


class Substitution(_Node):
    """Commands inside a word. `opener` is `$(`, a backtick, `<(` or `>(`."""

    body: Statement
    quoted: bool
    opener: str


class Arithmetic(_Node):
    expression: Word


class Array(_Node):
    """The `(a b)` of `name=(a b)`."""

    elements: tuple[Word, ...]


Part = Text | Parameter | Substitution | Arithmetic | Array


class Word(_Node):
    parts: tuple[Part, ...]
    source: str

    @property
    def literal(self) -> str | None:
        """The text without its quotes, or None if the word has an expansion."""
        texts = [part.text for part in self.parts if isinstance(part, Text)]
        return "".join(texts) if len(texts) == len(self.parts) else None


class Assignment(_Node):
    name: str
    subscript: Word | None
    appends: bool
    value: Word


class Redirect:
    """`2>target`. The target of a here-document is its body, which is read after the line ends."""

    def __init__(self, descriptor: str, operator: str, target: Word) -> None:
        self.descriptor = descriptor
        self.operator = operator
        self.target = target


class SimpleCommand(_Node):
    """A program with its arguments. `[[ … ]]` and `(( … ))` have their opener as the program."""

    assignments: tuple[Assignment, ...]
    words: tuple[Word, ...]
    redirects: tuple[Redirect, ...]
    line: int
    position: int = 0  # where it ends in its text


class Block(_Node):
    """Statements that run in turn: a script, a body, or `{ … }`."""

    statements: tuple[Statement, ...]


class Pipeline(_Node):
    stages: tuple[Statement, ...]


class AndOr(_Node):
    """`first && a || b`. Each of `rest` is an operator and the statement after it."""

    first: Statement
    rest: tuple[tuple[str, Statement], ...]


class Negated(_Node):
    body: Statement


class Subshell(_Node):
    body: Statement


class Background(_Node):
    body: Statement


class Redirected(_Node):
    """A compound statement with redirections after it, such as `done < file`."""

    body: Statement
    redirects: tuple[Redirect, ...]


class If(_Node):
    """Each of `branches` is the condition and the body of the `if` or of an `elif`."""

    branches: tuple[tuple[Block, Block], ...]
    otherwise: Block


class While(_Node):
    condition: Block
    body: Block
    until: bool


class For(_Node):
    """`for` or `select`. `for ((…))` has no variable, and its one value is the arithmetic."""

    variable: str
    values: tuple[Word, ...]
    body: Block


class Case(_Node):
    """Each of `arms` is the patterns and their body."""

    subject: Word
    arms: tuple[tuple[tuple[Word, ...], Block], ...]


class Function(_Node):
    name: str
    body: Statement


class Unparsed(_Node):
    """Invalid text, such as between backticks, which Bash notices only when it gets there."""

    source: str
    reason: str = "part of it is not valid Bash"


Statement = (
    SimpleCommand
    | Block
    | Pipeline
    | AndOr
    | Negated
    | Subshell
    | Background
    | Redirected
    | If
    | While
    | For
    | Case
    | Function
    | Unparsed
)


def parts_within(word: Word | None) -> Iterator[Part]:
    """The parts of a word and of the words inside it, without entering substitutions."""
    for part in word.parts if word else ():
        yield part
        if isinstance(part, Parameter):
            yield from parts_within(part.subscript)
            yield from parts_within(part.operand)
        elif isinstance(part, Arithmetic):
            yield from parts_within(part.expression)
        elif isinstance(part, Array):
            for element in part.elements:
                yield from parts_within(element)


def words_of(command: SimpleCommand) -> Iterator[Word]:
    """Every word that a command expands, with those of its assignments and redirections."""
    for assignment in command.assignments:
        if assignment.subscript:
            yield assignment.subscript
        yield assignment.value
    yield from command.words
    yield from (redirect.target for redirect in command.redirects)
