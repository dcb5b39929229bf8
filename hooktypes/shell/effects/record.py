"""`Effect`: one thing that a call does to one path."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from hooktypes.shell.effects.walking import walk
from hooktypes.shell.limits import Budget
from hooktypes.shell.records import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    # To "open" is to list a folder or to run a file. It hands over nothing that a file holds.
    Kind = Literal["read", "write", "remove", "open"]
else:
    Kind = str

Contents = Callable[[Budget], Iterable[str]]
# `mktemp` replaces these letters, so a name that has them stands for a file that the call makes.
FRESH = "XXXXXXXXXX"


class Effect(NamedTuple):
    """`path` is absolute, but neither normalised nor resolved. Unknown text in it is UNKNOWN.

    Making an effect costs little. The two functions do the slow work, for a rule that needs it,
    and raise `Unreadable` if they cannot tell.
    """

    path: str
    kind: Kind
    # It also reaches what is in the folder.
    recursive: bool = False
    # A write after which the old content is gone, unlike an edit or an append.
    replaces: bool = False
    # What a write is copied or moved from, and where a removed file is moved to.
    source: str = ""
    moves_to: str = ""
    # Where `path` leads from now on, if the command makes it a link.
    link_to: str = ""
    # The path is on another machine, or in a container.
    remote: bool = False
    follows_links: bool = False
    # If the command picks among the paths at and beneath `path`, this gives those that it reaches.
    contents: Contents | None = None
    # A search reads only the files for which this is true: those that it would print from.
    shows: Callable[[str, Budget], bool] | None = None

    def files(self, budget: Budget) -> Iterable[str]:
        """The paths that it reaches without naming them."""
        if self.contents:
            return self.contents(budget)
        if not self.recursive or self.remote:
            return ()
        return (entry.path for entry in walk(self.path, budget, follows_links=self.follows_links))
