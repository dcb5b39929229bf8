"""The subcommands that make and remove whole checkouts."""

import os

from hooktypes.repository.branches import switch
from hooktypes.repository.commands import FORCE
from hooktypes.repository.questions import Location
from hooktypes.repository.scene import Scene
from hooktypes.repository.state import HEADS, Checkout, NewCommit, Repository, World
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.options import Arguments
from hooktypes.shell.programs import program_for


def worktree(scene: Scene, given: Arguments) -> bool | None:
    action, name, start, *_ = [*given.operands, "", "", ""]
    if action == "add" and name:
        return _add(scene, given, os.path.realpath(os.path.join(scene.folder, name)), start)
    if action != "remove" or not name:
        return None
    made = [root for root, at in scene.world.made.items() if at and at.common == scene.at.common]
    roots = [*list(scene.git.worktrees(scene.at))[1:], *made]
    if UNKNOWN in name:
        scene.doubt = "its worktree is known only at run time"
    else:
        # The last parts of its path are enough to name one.
        path = os.path.realpath(os.path.join(scene.folder, name))
        roots = [path] if path in roots else [root for root in roots if root.endswith(f"/{name}")]
    places = [scene.inquiry.locate(scene.world, root) for root in roots]
    results = [_remove(scene.beside(at), given) for at in places if at and at.root in roots]
    return bool(results) and all(results)


def _add(scene: Scene, given: Arguments, root: str, start: str) -> bool | None:
    new = scene.beside(scene.at._replace(root=root))
    new.checkout.head, new.checkout.changes = new.detached_ref, {}
    scene.repository.refs[new.detached_ref] = scene.tip(scene.head)
    scene.world.made[root] = new.at
    name = os.path.basename(root)
    words = [
        word for each in ("-b", "-B") for value in given.values(each) for word in (each, value)
    ]
    if given.has("-d|--detach"):
        words.append("--detach")
    if start:
        words.append(start)
    elif not words:
        words = [name] if scene.tip(HEADS + name) else ["-b", name]
    if given.has(FORCE):
        words.append("--ignore-other-worktrees")
    return switch(new, program_for("git", "checkout").split(words))


def _remove(scene: Scene, given: Arguments) -> bool:
    if not given.has(FORCE) and scene.changes:
        return False
    forget_checkout(scene)
    return True


def forget_checkout(scene: Scene) -> None:
    """Drops the index, the files and the HEAD of a worktree."""
    scene.changes.clear()
    scene.point_head_at("refs/none")


def start_repository(world: World, root: str, is_clone: bool) -> None:
    """`git init` or `git clone`. Only a clone's first branch can be one that others share."""
    root = os.path.realpath(root)
    if os.path.lexists(f"{root}/.git"):
        return
    at = world.made[root] = Location(root, "", root)
    repository = world.repositories[root] = Repository(at)
    checkout = repository.checkouts[at] = Checkout()
    checkout.head = HEADS + (UNKNOWN if is_clone else "…")
    if is_clone:
        repository.refs[checkout.head] = checkout.names["FETCH_HEAD"] = NewCommit(None)
