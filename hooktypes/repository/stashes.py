"""`git stash`, and the other ways to drop a stash."""

import re

from hooktypes.repository.files import pathspecs
from hooktypes.repository.scene import Scene
from hooktypes.repository.state import HEADS, NOTHING, Change, NewCommit, Stash
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.options import Arguments


def stash(scene: Scene, given: Arguments) -> bool | None:
    action, *rest = given.operands if given.operands and given.dashes != 0 else ["push"]
    if action in ("push", "save"):
        is_named = given.dashes != 0 and bool(given.operands)
        return _push(
            scene, given, pathspecs(scene, given, 1 if is_named else 0) if action == "push" else []
        )
    if action == "branch" and rest:
        scene.point_head_at(HEADS + rest[0])
        scene.set_ref(scene.head, scene.commit("@{-1}"))
        action, rest = "pop", rest[1:]
    if not scene.inquiry.reads_files or action not in ("clear", "apply", "pop", "drop"):
        return None
    if action == "clear":
        drop_stashes(scene, 0)
        return True
    which = rest[0] if rest else "0"
    if UNKNOWN in which and action == "drop":
        scene.doubt = "its stash is known only at run time"
        drop_stashes(scene, 0)
    found = re.fullmatch(r"(\d{1,9})|(?:refs/)?stash(?:@\{(\d{1,9})\})?", which)
    number = int(found[1] or found[2] or 0) if found else None
    if number is None or number >= len(_stashes(scene)):
        return None if number is None else False
    changes = _contents(scene, number)
    if action != "drop":
        for path, change in changes.items():
            now = scene.changes.get(path, change._replace(staged=NOTHING))
            scene.put(path, now._replace(file=now.file | change.file | change.staged))
    if action != "apply":
        del _stashes(scene)[number]
    return True if action == "drop" else None


def reflog(scene: Scene, given: Arguments) -> None:
    """The list of stashes is a reflog."""
    action, *refs = given.operands or ["show"]
    names_stash = given.has("--all") or any("stash" in ref for ref in refs)
    is_now = bool({"now", "all"} & set(given.values("--expire --expire-unreachable")))
    if names_stash and (action == "delete" or is_now) and not given.has("-n|--dry-run"):
        drop_stashes(scene, 0)


def drop_stashes(scene: Scene, first: int) -> None:
    """Drops the stash of this number, and all that are older."""
    if scene.inquiry.reads_files:
        for number in range(first, len(_stashes(scene))):
            _contents(scene, number)
        del _stashes(scene)[first:]


def _stashes(scene: Scene) -> list[Stash]:
    repository = scene.repository
    if repository.stashes is None:
        repository.stashes = [Stash(f"{each}^", None, each) for each in scene.git.stashes(scene.at)]
    return repository.stashes


def _push(scene: Scene, given: Arguments, paths: list[str]) -> bool | None:
    if given.has("-p|--patch") or UNKNOWN in "".join(paths):
        return None
    taken = {
        path: change
        for path, change in scene.selected(paths)
        if change.in_index or change.in_head or given.has("-u|--include-untracked -a|--all")
        if change.staged or not given.has("-S|--staged")
    }
    for path, change in taken.items():
        kept = change._replace(file=change.staged)
        scene.put(path, kept if given.has("-k|--keep-index") else Change())
    if taken:
        # Whatever it takes away, a stash records the whole index.
        index = NOTHING.union(*(change.staged for change in scene.changes.values()))
        _stashes(scene).insert(0, Stash(NewCommit(scene.tip(scene.head), index), taken))
    return True


def _contents(scene: Scene, number: int) -> dict[str, Change]:
    """What a stash holds. A file that has the same content already holds it too."""
    entry = _stashes(scene)[number]
    if entry.changes is not None:
        return entry.changes
    git, at = scene.git, scene.at
    blobs = git.differences(at, f"{entry.commit}^", entry.commit)
    untracked = git.differences(at, third) if (third := git.commit(at, f"{entry.commit}^3")) else {}
    blobs |= untracked
    on_disk, changes = git.blobs(at, blobs), {}
    as_found = {each.path for each in git.status(at)} if on_disk else set()
    for path, (old, new) in blobs.items():
        is_applied = new is not None and on_disk.get(path) == new
        if new is None or (is_applied and path not in as_found):
            continue
        works = scene.stake("stash", path, entry.commit)
        changes[path] = Change(NOTHING, works, bool(old), path not in untracked)
        if is_applied and (now := scene.changes.get(path)) and now.file:
            scene.put(path, now._replace(file=now.file | works))
    _stashes(scene)[number] = entry._replace(changes=changes)
    return changes
