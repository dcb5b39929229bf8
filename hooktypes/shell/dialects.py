"""Parses text as Bash or as zsh, once for all readings of it."""

import re
from functools import lru_cache

from hooktypes.shell.limits import Budget, Unparsable
from hooktypes.shell.nodes import Block, Statement, Unparsed
from hooktypes.shell.parser import Scanner

_SHORT = 10_000
# Without one of these, zsh parses what Bash can parse in the same way, and expands globs alike.
_ZSH_MARKS = (
    *(">!", ">>|", ">>&", "&>|", ">&!", ">&|", "&!", "**/", "=(", "*(", "?(", "!(", "+(", "@("),
    *("$=", "$~", "$^", "${=", "${~", "${^", "${(", "argv", "repeat", "foreach"),
)
_ZSH_FORMS = (
    r"\$\{?[\w@]+(?:\[|:[a-zA-Z])"  # a subscript or a modifier
    r"|(?<![^\s;&|(])(?:=\w|\{[^\s{}])"  # `=git` and `{git status}`
    r"|<\d*-\d*>|\$#\w"
)


def has_zsh_syntax(text: str) -> bool:
    if any(mark in text for mark in _ZSH_MARKS):
        return True
    return any(mark in text for mark in "$={<") and bool(re.search(_ZSH_FORMS, text))


def parsed(text: str, line: int, as_zsh: bool, deadline: float) -> tuple[Block, int]:
    """The statements, and the steps that parsing took. Invalid text ends in `Unparsed`."""
    # A short text takes no time, and without a deadline its statements serve every rule.
    return _parsed(text, line, as_zsh, deadline if len(text) > _SHORT else float("inf"))


@lru_cache(maxsize=16)
def _parsed(text: str, line: int, as_zsh: bool, deadline: float) -> tuple[Block, int]:
    scanner = Scanner
    if as_zsh:
        # Few texts need it.
        from hooktypes.shell.zsh_parser import ZshScanner

        scanner = ZshScanner
    budget, found = Budget(deadline), list[Statement]()
    try:
        found.extend(scanner(text, budget, line).statements())
    except Unparsable as error:
        found.append(Unparsed(text, str(error)))
    return Block(tuple(found)), budget.spent
