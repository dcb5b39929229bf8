# The matchers that read commands and paths.
from collections.abc import Mapping
from typing import Final, Literal, NamedTuple

from hooktypes._types.matching import CallMatcher, Leaf, Shells
from hooktypes.events import AnyEvent
from hooktypes.events.classic import PreToolUse

class Runs(CallMatcher[Shells], Leaf):
    """Matches shell text that runs a command on any branch, however it is quoted or wrapped.

    `Runs("git push -f|--force")` names the program, its operands in order, and options that may
    stand anywhere. Give it to `on` for every tool that runs shell text, or use it as a field's
    value: `Bash.where(command=Runs(...))`. With `computed=True`, words that are known only at run
    time match too. `unless` holds the words of a spec, or a list of such, that exempt a command.
    Raises MatcherError for a malformed spec.
    """

    def __init__(
        self, spec: str, *, computed: bool = False, unless: str | list[str] | tuple[str, ...] = ()
    ) -> None: ...

class RunsOnly(CallMatcher[Shells], Leaf):
    """Matches shell text in which every command fits one of the specs, for allow-lists.

    A word known only at run time, a redirection to a file, and an option that writes or runs
    something do not fit, unless a spec names that option. Nor does a command with the words of
    `unless`. Raises MatcherError for a malformed spec.
    """

    def __init__(
        self, spec: str, /, *specs: str, unless: str | list[str] | tuple[str, ...] = ()
    ) -> None: ...

class PathSet:
    """A set of paths that has a name. It goes wherever a pattern does, and `!` may follow it."""

SECRETS: Final[PathSet]
"""The usual credential files, in the project and at home, but not examples or public keys."""
OUTSIDE: Final[PathSet]
"""All that is outside the project, but not devices, other machines or temporary folders."""
HOOKS: Final[PathSet]
"""What would switch a guard off: settings, launchers, installed modules and their imports."""

class Touches(CallMatcher[PreToolUse]):
    """Matches a tool call that reads, lists, changes or removes a file.

    The patterns are gitignore's, from the project's root: `Touches(".env*", "!.env.example")`.
    """

    def __init__(self, pattern: str | PathSet, /, *patterns: str | PathSet) -> None: ...

class Reads(CallMatcher[PreToolUse]):
    """Matches a tool call that reads, copies or packs a file, or that would print from it.

    The patterns are gitignore's, from the project's root: `Reads(SECRETS, "!tests/fixtures/")`.
    """

    def __init__(self, pattern: str | PathSet, /, *patterns: str | PathSet) -> None: ...

class Writes(CallMatcher[PreToolUse]):
    """Matches a tool call that creates, changes, moves or removes a file.

    The patterns are gitignore's, from the project's root: `Writes("*.lock", "/migrations/")`.
    """

    def __init__(self, pattern: str | PathSet, /, *patterns: str | PathSet) -> None: ...

class Removes(CallMatcher[Shells]):
    """Matches shell text that deletes a file, or moves it away.

    The patterns are gitignore's, from the project's root: `Removes(OUTSIDE, "/data/")`.
    """

    def __init__(self, pattern: str | PathSet, /, *patterns: str | PathSet) -> None: ...

class LosesWork(CallMatcher[Shells]):
    """Matches shell text that would destroy content that nothing else holds.

    That is uncommitted changes, untracked files that are not ignored, a stash, and commits on no
    other branch or remote. It asks git, so `git reset --hard` in a clean tree is no match. Nor is
    `rm` of an untracked file by its name, or anything outside a repository.
    """

    def __init__(self) -> None: ...

class ChangesBranch(CallMatcher[Shells]):
    """Matches shell text that would move or delete one of these branches, here or on a remote.

    A name may be a glob: `ChangesBranch("main", "release/*")`. It asks git, so `git commit` matches
    only on such a branch. To pull or fetch the branch is no match. Raises MatcherError for a name
    that no branch can have.
    """

    def __init__(self, name: str, /, *names: str) -> None: ...

class Redirection(NamedTuple):
    """A redirection such as `2> errors.txt`. For a here-document, `target` is its text."""

    operator: str
    target: str
    descriptor: str = ""
    @property
    def reads(self) -> bool:
        """Whether `target` is a file that is opened for reading."""

    @property
    def writes(self) -> bool:
        """Whether `target` is a file that is opened for writing."""

class FileEffect(NamedTuple):
    """One thing that a command does to one path."""

    path: str
    """It is absolute, unless it starts with run-time text, which stands as `…`."""
    kind: Literal["read", "write", "remove", "open"]
    """To "open" is to list a folder or to run a file."""
    recursive: bool
    """Whether it also reaches what is in that folder."""

class Command(NamedTuple):
    """One command that shell text may run."""

    program: str
    """Its name without a folder. It is empty where there are only redirections."""
    arguments: tuple[str, ...]
    """Without quotes, and with known variables filled in. Run-time text stands as `…`."""
    redirections: tuple[Redirection, ...]
    computed: bool
    """Whether some of its text is known only at run time."""
    line: int
    """Counted from 1."""
    @property
    def subcommand(self) -> str:
        """Such as "push" or "compose up". It is empty if the program is not known to have any."""

    @property
    def options(self) -> Mapping[str, tuple[str, ...]]:
        """The values of each option that is given, under every spelling that is known."""

    @property
    def operands(self) -> tuple[str, ...]:
        """The arguments after the subcommand that are neither options nor their values."""

    @property
    def folder(self) -> str:
        """Where it works, after `cd` and `git -C`. Raises ValueError if only text was parsed."""

    @property
    def effects(self) -> tuple[FileEffect, ...]:
        """What it does to this machine's files. Raises ValueError if only text was parsed."""

def parse_commands(text: str | AnyEvent | Mapping[str, object]) -> list[Command]:
    """Every command that a tool call, or its bare text, may run on any branch.

    A wrapper comes before what it starts: `sudo git push` gives `sudo`, then `git`. Raises
    ValueError if the text is not valid Bash or is past a limit, so a guard that calls it refuses.
    """
