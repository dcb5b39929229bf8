"""What each of git's subcommands does to a scene. Each says whether it succeeds, if it knows."""

from collections.abc import Callable

from hooktypes.repository import branches, files, remotes, stashes, worktrees
from hooktypes.repository.scene import Scene
from hooktypes.shell.options import Arguments


def _set_config(scene: Scene, given: Arguments) -> None:
    words = given.operands[1:] if given.operands[:1] == ["set"] else given.operands
    if len(words) == 2 and not given.has("--get --get-all --get-regexp --unset -f|--file"):
        scene.repository.config[config_key(words[0])] = words[1]


SUBCOMMANDS: dict[str, Callable[[Scene, Arguments], bool | None]] = {
    "add": files.add,
    "am": branches.apply_commits,
    "branch": branches.branch,
    "checkout": branches.checkout,
    "checkout-index": files.checkout_index,
    "cherry-pick": branches.cherry_pick,
    "clean": files.clean,
    "commit": files.commit,
    "config": _set_config,
    "diff": files.diff,
    "fetch": remotes.fetch,
    "filter-branch": branches.rewrite_history,
    "filter-repo": branches.rewrite_history,
    "merge": branches.merge,
    "mv": files.move,
    "pull": remotes.pull,
    "push": remotes.push,
    "read-tree": files.read_tree,
    "rebase": branches.rebase,
    "reflog": stashes.reflog,
    "reset": files.reset,
    "restore": files.restore,
    "revert": branches.apply_commits,
    "rm": files.remove,
    "send-pack": remotes.push,
    "stage": files.add,
    "stash": stashes.stash,
    "submodule": files.submodule,
    "subtree": branches.subtree,
    "switch": branches.switch,
    "symbolic-ref": branches.symbolic_ref,
    "tag": branches.tag,
    "update-ref": branches.update_ref,
    "worktree": worktrees.worktree,
}


def config_key(key: str) -> str:
    """A key as git lists it, which keeps the case only of the part between its dots."""
    section, _, rest = key.partition(".")
    middle, dot, name = rest.rpartition(".")
    return f"{section.lower()}.{middle}{dot}{name.lower()}"
