"""The table of git's subcommands: what each does, and when that can matter."""

import os
from collections.abc import Callable

from hooktypes.repository import HARMLESS, branches, files, remotes, stashes, worktrees
from hooktypes.repository.scene import Scene
from hooktypes.shell.options import Arguments
from hooktypes.shell.programs import program_for, program_name
from hooktypes.shell.reading import Invocation
from hooktypes.shell.records import NamedTuple

Test = Callable[[Arguments], bool]


def _never(given: Arguments) -> bool:
    return False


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


def _set_config(scene: Scene, given: Arguments) -> None:
    words = given.operands[1:] if given.operands[:1] == ["set"] else given.operands
    if len(words) == 2 and not given.has("--get --get-all --get-regexp --unset -f|--file"):
        scene.repository.config[config_key(words[0])] = words[1]


class Subcommand(NamedTuple):
    """Git is started only for a text in which one command may lose work, or may move a branch."""

    run: Callable[[Scene, Arguments], bool | None]
    may_lose: Test = _never
    may_move: Test = _never


_ALTERS_BRANCH = _with("-f|--force -D -M -C -d|--delete -m|--move")
_RESETS_BRANCH = _with(branches.FORCE_CREATE)

SUBCOMMANDS = {
    "add": Subcommand(files.add),
    "am": Subcommand(branches.apply_commits, may_move=_always),
    "apply": Subcommand(files.apply, _with("-R|--reverse")),
    "branch": Subcommand(branches.branch, _with("-f|--force -D -M -C"), _ALTERS_BRANCH),
    # Any switch leaves behind the commits of a detached HEAD.
    "checkout": Subcommand(branches.checkout, _always, _RESETS_BRANCH),
    "checkout-index": Subcommand(files.checkout_index, _always),
    "cherry-pick": Subcommand(branches.cherry_pick, may_move=_always),
    "clean": Subcommand(files.clean, lambda given: not files.is_set(given, files.DRY_RUN)),
    "commit": Subcommand(files.commit, may_move=_always),
    "config": Subcommand(_set_config),
    "fetch": Subcommand(remotes.fetch, _has_target, _has_target),
    "filter-branch": Subcommand(branches.rewrite_history, may_move=_always),
    "filter-repo": Subcommand(branches.rewrite_history, may_move=_always),
    "merge": Subcommand(branches.merge, may_move=_always),
    "mv": Subcommand(files.move, _with(files.FORCE)),
    "pull": Subcommand(remotes.pull, _has_target, lambda given: len(given.operands) > 1),
    "push": Subcommand(remotes.push, _may_overwrite, _always),
    "read-tree": Subcommand(files.read_tree, _always),
    "rebase": Subcommand(branches.rebase, _with("--onto"), _always),
    "reflog": Subcommand(stashes.reflog, _action("expire delete")),
    "reset": Subcommand(files.reset, _always, lambda given: given.operands[: given.dashes] != []),
    "restore": Subcommand(files.restore, _always),
    "revert": Subcommand(branches.apply_commits, may_move=_always),
    "rm": Subcommand(files.remove, _with(files.FORCE)),
    "send-pack": Subcommand(remotes.push, _may_overwrite, _always),
    "stage": Subcommand(files.add),
    "stash": Subcommand(stashes.stash, _action("drop clear")),
    "submodule": Subcommand(files.submodule, _with(files.FORCE)),
    "subtree": Subcommand(branches.subtree, may_move=_always),
    "switch": Subcommand(branches.switch, _always, _RESETS_BRANCH),
    "symbolic-ref": Subcommand(branches.symbolic_ref),
    "tag": Subcommand(branches.tag, _with("-d|--delete -f|--force")),
    "update-ref": Subcommand(branches.update_ref, _always, _always),
    "worktree": Subcommand(
        worktrees.worktree, lambda given: given.has("-B") or "remove" in given.operands, _with("-B")
    ),
}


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
        return self.name not in SUBCOMMANDS and self.name not in HARMLESS.split()

    def folder(self, start: str) -> str:
        return os.path.join(start, *self.outer.values("-C"))


def git_command(invocation: Invocation) -> GitCommand | None:
    """None for another program, for a git on another machine, and for one that prints its help."""
    if invocation.remote:
        return None
    program, *words = invocation.argv or ("",)
    program = program_name(program)
    if program.removeprefix("git-") in SUBCOMMANDS and program.startswith("git-"):
        program, words = "git", [program.removeprefix("git-"), *words]
    return split_git(words) if program == "git" else None


def split_git(words: list[str]) -> GitCommand | None:
    outer = program_for("git").split(words, until_operand=1)
    if not outer.operands or outer.has("--help --version"):
        return None
    command = GitCommand(outer.operands[0], outer.operands[1:], outer)
    return None if {"-h", "--help"} & {name for name, _ in command.given.options} else command


def config_key(key: str) -> str:
    """A key as git lists it, which keeps the case only of the part between its dots."""
    section, _, rest = key.partition(".")
    middle, dot, name = rest.rpartition(".")
    return f"{section.lower()}.{middle}{dot}{name.lower()}"
