"""A command of git, and whether it could lose work or move a branch in any repository."""

import os
from collections.abc import Callable

from hooktypes.repository import HARMLESS
from hooktypes.shell.options import Arguments, is_one_of
from hooktypes.shell.programs import program_for, program_name
from hooktypes.shell.reading import Invocation
from hooktypes.shell.records import NamedTuple

FORCE, DRY_RUN = "-f|--force", "-n|--dry-run"
FORCE_CREATE, ABANDON = "-B -C|--force-create", "--abort --skip"

Test = Callable[[Arguments], bool]


def is_set(given: Arguments, option: str) -> bool:
    """Whether an option such as `-f|--force` is given, and no `--no-force` after it."""
    spellings = option.split("|")
    negated = "--no-" + spellings[-1].lstrip("-")
    names = [name for name, _ in given.options if name == negated or is_one_of(name, spellings)]
    return bool(names) and names[-1] != negated


def _always(given: Arguments) -> bool:
    return True


def _with(options: str) -> Test:
    return lambda given: given.has(options)


def _action(names: str) -> Test:
    return lambda given: any(name in names.split() for name in given.operands[:1])


def _has_target(given: Arguments) -> bool:
    return any(":" in refspec for refspec in given.operands[1:])


def _may_overwrite(given: Arguments) -> bool:
    is_forced = any(refspec.startswith(("+", ":")) for refspec in given.operands[1:])
    return is_forced or given.has("-f|--force --force-with-lease -d|--delete --mirror --prune")


_MAY_LOSE: dict[str, Test] = {
    # Any switch leaves behind the commits of a detached HEAD.
    **dict.fromkeys(("checkout", "switch"), _always),
    **dict.fromkeys(("checkout-index", "read-tree", "reset", "restore", "update-ref"), _always),
    **dict.fromkeys(("mv", "rm", "submodule"), _with(FORCE)),
    **dict.fromkeys(("fetch", "pull"), _has_target),
    **dict.fromkeys(("push", "send-pack"), _may_overwrite),
    **dict.fromkeys(("am", "cherry-pick", "merge", "revert"), _with(ABANDON)),
    "apply": _with("-R|--reverse"),
    "branch": _with(f"{FORCE} -D -M -C"),
    "clean": lambda given: not is_set(given, DRY_RUN),
    "rebase": _with(f"--onto {ABANDON}"),
    "reflog": _action("expire delete"),
    "stash": _action("drop clear"),
    "tag": _with(f"-d|--delete {FORCE}"),
    "worktree": lambda given: given.has("-B") or "remove" in given.operands,
}
_MAY_MOVE: dict[str, Test] = {
    **dict.fromkeys(("am", "cherry-pick", "commit", "merge", "revert", "subtree"), _always),
    **dict.fromkeys(("filter-branch", "filter-repo", "rebase", "update-ref"), _always),
    **dict.fromkeys(("push", "send-pack"), _always),
    **dict.fromkeys(("checkout", "switch", "worktree"), _with(FORCE_CREATE)),
    "branch": _with(f"{FORCE} -D -M -C -d|--delete -m|--move"),
    "fetch": _has_target,
    "pull": lambda given: len(given.operands) > 1,
    "reset": lambda given: given.operands[: given.dashes] != [],
}
RISKY = _MAY_LOSE.keys() | _MAY_MOVE.keys()


class GitCommand(NamedTuple):
    """A command of git. `outer` are the options before its subcommand."""

    name: str
    words: list[str]
    outer: Arguments

    @property
    def given(self) -> Arguments:
        return program_for("git", self.name).split(self.words)

    @property
    def may_be_alias(self) -> bool:
        return self.name not in RISKY and self.name not in HARMLESS.split()

    @property
    def may_lose(self) -> bool:
        return _MAY_LOSE[self.name](self.given) if self.name in _MAY_LOSE else self.may_be_alias

    @property
    def may_move(self) -> bool:
        return _MAY_MOVE[self.name](self.given) if self.name in _MAY_MOVE else self.may_be_alias

    def folder(self, start: str) -> str:
        return os.path.join(start, *self.outer.values("-C"))


def git_command(invocation: Invocation) -> GitCommand | None:
    """None for another program, for a git on another machine, and for one that prints its help."""
    if invocation.remote:
        return None
    program, *words = invocation.argv or ("",)
    program = program_name(program)
    if program.removeprefix("git-") in RISKY and program.startswith("git-"):
        program, words = "git", [program.removeprefix("git-"), *words]
    return split_git(words) if program == "git" else None


def split_git(words: list[str]) -> GitCommand | None:
    outer = program_for("git").split(words, until_operand=1)
    if not outer.operands or outer.has("--help --version"):
        return None
    command = GitCommand(outer.operands[0], outer.operands[1:], outer)
    return None if {"-h", "--help"} & {name for name, _ in command.given.options} else command
