"""What the scanner hands to the grammar."""

from hooktypes.shell.nodes import Array, Case, For, Redirect, SimpleCommand
from hooktypes.shell.records import NamedTuple

COMMAND = "c"


class Token(NamedTuple):
    """A simple command, an operator, a keyword, or the head of a compound statement.

    `symbol` is the simplest shell text of the same kind, such as `c` or `for v ;`. `value` is
    what it stands for: a command, a function's name, the patterns of a `case` arm, or a statement
    whose body is still to be filled in.
    """

    symbol: str
    value: SimpleCommand | For | Case | Array | str | None = None
    negated: bool = False
    redirects: tuple[Redirect, ...] = ()
