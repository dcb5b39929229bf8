"""Repositories as a text has left them so far.

Each piece of content that only this machine has is a `Work`. Files, the index, stashes and commits
each hold a set of them, and a command moves them between those. What nothing holds at the end is
lost. All that the text has not touched is left out here, and read from the disk when it is needed.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count

from hooktypes.repository.questions import Location
from hooktypes.shell.reading import Invocation
from hooktypes.shell.records import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal, Self


HEADS = "refs/heads/"
_NUMBERS = count()


class Work(NamedTuple):
    """`origin` is the checkout that it was found in, or the id of its commit or stash.

    A "branch" is all the commits up to `origin`, and its `path` is the ref that held them. A
    "commit" is one file of such a commit, which a reset took out of it. A "copy" is one whole
    commit without its ancestors, as a cherry-pick takes it.
    """

    kind: Literal["edit", "staged", "untracked", "stash", "branch", "commit", "copy"]
    path: str
    origin: str


Works = frozenset[Work]
NOTHING: Works = frozenset()


class Change(NamedTuple):
    """A path that is not as HEAD has it. A file also holds the work that it was edited from."""

    staged: Works = NOTHING
    file: Works = NOTHING
    in_head: bool = True
    in_index: bool = True


class NewCommit:
    """A commit that the text makes. `merged` are commits whose content it has, besides its parent.

    With no parent, it stands for a commit that nothing is known of.
    """

    def __init__(
        self, parent: Commit | None, works: Works = NOTHING, merged: Iterable[Commit | None] = ()
    ) -> None:
        self.parent = parent
        itself = [Work("copy", "", f"new {next(_NUMBERS)}")]
        self.held: frozenset[Work | str] = held_by(parent).union(
            itself, works, *map(held_by, merged)
        )
        self.nearest_real: str | None = real_commit(parent)


# A commit of the disk is its id.
Commit = str | NewCommit


def held_by(commit: Commit | None) -> frozenset[Work | str]:
    """The work in a commit, and the commits of the disk that it leads to."""
    if isinstance(commit, NewCommit):
        return commit.held
    return frozenset([commit] if commit else [])


def real_commit(commit: Commit | None) -> str | None:
    """The commit itself, or its nearest ancestor on the disk."""
    return commit.nearest_real if isinstance(commit, NewCommit) else commit


class Stash(NamedTuple):
    """`changes` is None for a stash of the disk, until something needs them."""

    base: Commit | None
    changes: dict[str, Change] | None
    commit: str = ""


class Blame(NamedTuple):
    """The command that did something. `doubt` is what had to be assumed, if anything."""

    command: Invocation
    doubt: str = ""


class _Branching:
    """State that is copied where the text branches, and compared where the branches meet."""

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update({name: _copied(value) for name, value in vars(self).items()})
        return twin

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)


def _copied(value: Any) -> Any:
    if isinstance(value, dict) and isinstance(next(iter(value.values()), None), _Branching):
        return {key: each.copy() for key, each in value.items()}
    return value.copy() if isinstance(value, dict | list | set) else value


class Checkout(_Branching):
    """One worktree. A field is None until it is read."""

    def __init__(self) -> None:
        # The ref that HEAD names. A detached HEAD names a ref of its own, outside `refs/`.
        self.head: str | None = None
        self.changes: dict[str, Change] | None = None
        # What `-`, ORIG_HEAD and FETCH_HEAD have come to mean.
        self.names: dict[str, Commit] = {}


class Repository(_Branching):
    """What the worktrees of a repository share. `refs` and `config` hold only what was changed."""

    def __init__(self, at: Location) -> None:
        self.at = at
        self.checkouts: dict[Location, Checkout] = {}
        self.refs: dict[str, Commit | None] = {}
        self.config: dict[str, str] = {}
        self.stashes: list[Stash] | None = None
        # The commits whose files a reset has put back, and which are judged by those files.
        self.unpacked: set[str] = set()

    def held(self) -> set[Work | str]:
        found: set[Work | str] = set()
        found.update(*map(held_by, self.refs.values()))
        changes = [each.changes for each in (*self.checkouts.values(), *(self.stashes or ()))]
        for change in (change for each in changes if each for change in each.values()):
            found.update(change.staged, change.file)
        return found.union(*(held_by(stash.base) for stash in self.stashes or ()))


class World(_Branching):
    """One way in which the text can have run so far."""

    def __init__(self) -> None:
        self.repositories: dict[str, Repository] = {}
        # The folders that the text has made: a checkout, or None for a plain folder.
        self.made: dict[str, Location | None] = {}
        # Work that was copied or moved to a path in no repository.
        self.elsewhere: dict[str, Works] = {}
        # All the work that has been read, with its repository, and what left it unheld.
        self.at_stake: dict[Work, str] = {}
        self.dropped: dict[Work, Blame] = {}
        # Whether the last command succeeded, and the shell's folder. None where it is not known.
        self.succeeded: bool | None = True
        self.folder: str | None = None
        self.has_exited = False
        # Each thing that a question such as `git branch --show-current` has printed.
        self.answers: set[str] = set()

    def note_losses(self, blame: Blame) -> None:
        """Blames a command for the work that it was the last to hold."""
        held = set().union(
            *(r.held() for r in self.repositories.values()), *self.elsewhere.values()
        )
        self.dropped = {
            work: self.dropped.get(work, blame)
            for work in self.at_stake
            if (work.origin if work.kind == "branch" else work) not in held
        }
