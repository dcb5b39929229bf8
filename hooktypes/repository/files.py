"""The subcommands that work on the index and the files. Each says whether it succeeds."""

import os
from collections.abc import Sequence

from hooktypes.repository.commands import ABANDON, DRY_RUN, FORCE, is_set
from hooktypes.repository.scene import Scene, is_within
from hooktypes.repository.state import NOTHING, Change, Commit, NewCommit
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.options import Arguments


def pathspecs(scene: Scene, given: Arguments, start: int = 0) -> list[str]:
    """The operands from `start` on. Those in a file are known only at run time."""
    for source in given.values("--pathspec-from-file"):
        is_given = source == "-" and not given.has("--pathspec-file-nul")
        return (is_given and scene.command.stdin.splitlines()) or [UNKNOWN]
    return given.operands[start:]


def revision_and_paths(scene: Scene, given: Arguments) -> tuple[str | None, list[str]]:
    """Without `--`, the first operand is a revision if there is one of that name."""
    count = given.dashes
    if count is None:
        count = 1 if given.operands and scene.commit(given.operands[0]) else 0
    return (given.operands[0] if count else None), pathspecs(scene, given, count)


def add(scene: Scene, given: Arguments) -> bool:
    paths = pathspecs(scene, given)
    # An unknown path may be any file, so it is not sure to save this one.
    known = [path for path in paths if UNKNOWN not in path]
    if given.has(f"{DRY_RUN} -p|--patch -i|--interactive") or (paths and not known):
        return True
    if given.has("-N|--intent-to-add"):
        for path, change in scene.selected(known):
            scene.put(path, change._replace(in_index=True))
    elif known or given.has("-A|--all -u|--update"):
        _stage(scene, known, with_untracked=not given.has("-u|--update"))
    return True


def _stage(scene: Scene, paths: Sequence[str], with_untracked: bool) -> None:
    for path, change in scene.selected(paths):
        if change.in_index or (with_untracked and change.file):
            scene.put(path, change._replace(staged=change.file, in_index=bool(change.file)))


def commit(scene: Scene, given: Arguments) -> bool | None:
    if given.has("--dry-run --short --porcelain --long"):
        return None
    paths = pathspecs(scene, given)
    if UNKNOWN not in "".join(paths) and (paths or given.has("-a|--all")):
        _stage(scene, paths, with_untracked=False)
    taken = scene.selected(() if given.has("-i|--include") else paths)
    for path, change in taken:
        scene.put(path, Change(NOTHING, change.file - change.staged, *[change.in_index] * 2))
    works = NOTHING.union(*(change.staged for _, change in taken))
    old = scene.tip(scene.head)
    parent = scene.commit("HEAD~") if given.has("--amend") else old
    scene.add_commit(NewCommit(parent, works, [old, scene.checkout.names.pop("MERGE_HEAD", None)]))
    return True if works or given.has("--allow-empty --amend") else None


def reset(scene: Scene, given: Arguments) -> bool:
    revision, paths = revision_and_paths(scene, given)
    is_mixed = not given.has("--soft --hard --merge --keep")
    # A lone unknown word after a plain `git reset` is taken for the path that it usually is.
    if paths or given.has("-p|--patch") or (is_mixed and UNKNOWN in (revision or "")):
        if is_mixed:
            _unstage(scene, paths)
        return is_mixed
    if revision in (None, "HEAD") and given.has("--hard"):
        # No branch moves, so git is not asked where they are.
        _discard(scene, given, None)
        scene.checkout.names["ORIG_HEAD"] = "HEAD"
        return True
    old, new = scene.tip(scene.head), scene.commit(revision or "HEAD")
    if revision and not new:
        return False
    if given.has("--hard"):
        _discard(scene, given, new)
    elif given.has("--merge --keep"):
        if _has_conflict(scene, new) and given.has("--keep"):
            return False
        for path, change in scene.selected() if given.has("--merge") else ():
            if change.in_index and change.staged == change.file:
                del scene.changes[path]
    elif old != new:
        scene.unpack(new)
    if not given.has("--soft"):
        _unstage(scene, ())
    if old:
        scene.checkout.names["ORIG_HEAD"] = old
    scene.set_ref(scene.head, new)
    return True


def _discard(scene: Scene, given: Arguments, commit: Commit | None) -> None:
    scene.discard_changes(commit)
    if not scene.inquiry.reads_files or given.has("--no-recurse-submodules"):
        return
    if given.has("--recurse-submodules") or scene.is_on("submodule.recurse", default=False):
        for inner in _submodules(scene, ()):
            inner.discard_changes(None)


def abandon(scene: Scene, given: Arguments, with_edits: bool = False) -> None:
    """`--abort` and `--skip`. What is staged is taken for git's own merge, which it can redo."""
    if not given.has(ABANDON) or not scene.inquiry.reads_files:
        return
    conflicts = {each.path for each in scene.git.status(scene.at) if each.in_conflict}
    for path, change in scene.selected():
        if change.in_index and (with_edits or path in conflicts):
            scene.put(path, change._replace(file=change.staged))


def _unstage(scene: Scene, paths: Sequence[str]) -> None:
    for path, change in scene.selected(paths):
        scene.put(path, change._replace(staged=NOTHING, in_index=change.in_head))


def _has_conflict(scene: Scene, commit: Commit | None) -> bool:
    differing = scene.paths_that_differ(commit)
    return bool(differing) and not differing.keys().isdisjoint(scene.changes)


def may_move_files_to(scene: Scene, commit: Commit | None, given: Arguments) -> bool:
    """Makes the files ready for a switch to `commit`. Git refuses one that would overwrite any."""
    if is_set(given, FORCE) or given.has("--discard-changes"):
        _discard(scene, given, commit)
        return True
    return given.has("-m|--merge") or not _has_conflict(scene, commit)


def restore(scene: Scene, given: Arguments) -> bool:
    staged, source = given.has("-S|--staged"), next(iter(given.values("-s|--source")), None)
    paths = pathspecs(scene, given)
    if paths or given.has("-p|--patch"):
        if not staged or given.has("-W|--worktree"):
            source = source or ("HEAD" if staged else None)
            overwrite(scene, source, paths, removes=not given.has("--overlay"), unstages=staged)
        else:
            _unstage(scene, paths)
    return bool(paths)


def overwrite(
    scene: Scene, source: str | None, paths: Sequence[str], removes: bool, unstages: bool
) -> None:
    """Writes files from a commit, or from the index. `removes` also deletes those that it lacks."""
    selected = scene.selected(paths)
    differing = scene.paths_that_differ(scene.commit(source)) if source and selected else {}
    for path, change in selected:
        if source is None:
            if change.in_index:
                scene.put(path, change._replace(file=change.staged))
        elif differing.get(path, change.in_head) or (removes and change.in_index):
            scene.put(path, Change() if unstages else change._replace(file=NOTHING))


def checkout_index(scene: Scene, given: Arguments) -> bool:
    paths = [UNKNOWN] if given.has("--stdin") else given.operands or ["."]
    if given.has(FORCE) and not given.has("--prefix --temp"):
        overwrite(scene, None, paths, removes=False, unstages=False)
    return True


def read_tree(scene: Scene, given: Arguments) -> bool:
    if given.has(f"{DRY_RUN} -m --prefix"):
        return True
    if given.has("-u") and given.operands:
        scene.discard_changes(scene.commit(given.operands[0].removesuffix("^{tree}")))
    _unstage(scene, ())
    return True


def diff(scene: Scene, given: Arguments) -> bool | None:
    """Only the status of `git diff --quiet` matters, to a text that tests for changes first."""
    options = {name for name, _ in given.options} - {"--cached", "--staged"}
    is_test = bool(options) and options <= {"--quiet", "--exit-code"}
    revision = given.operands
    if not is_test or revision not in ([], ["HEAD"]):
        return None
    tracked = [change for change in scene.changes.values() if change.in_index]
    if given.has("--cached --staged"):
        differs = any(each.staged for each in tracked)
    else:
        differs = any(each.file - (NOTHING if revision else each.staged) for each in tracked)
    # A deleted file is a difference too, but it holds no work.
    return False if differs else None


def clean(scene: Scene, given: Arguments) -> bool:
    needs_force = scene.is_on("clean.requireforce", default=True)
    if is_set(given, DRY_RUN) or given.has("-X"):
        return True
    if needs_force and not is_set(given, FORCE) and not given.has("-i|--interactive"):
        return False
    doomed = [path for path, each in scene.selected(given.operands or ["."]) if not each.in_index]
    if doomed and not scene.doubt:
        # Git can speak only of the files that are untracked already.
        spared = {each.path for each in scene.git.status(scene.at) if not each.in_index}
        removed = scene.git.cleaned(scene.at, scene.folder, given)
        doomed = [path for path in doomed if path not in spared or _is_in_one(path, removed)]
    for path in doomed:
        scene.put(path, scene.changes[path]._replace(file=NOTHING))
    return True


def _is_in_one(path: str, folders: set[str]) -> bool:
    while path and path not in folders:
        path = os.path.dirname(path)
    return bool(path) or "." in folders


def remove(scene: Scene, given: Arguments) -> bool:
    paths = pathspecs(scene, given)
    if not paths or is_set(given, DRY_RUN):
        return bool(paths)
    tracked = [(path, change) for path, change in scene.selected(paths) if change.in_index]
    keeps_files = given.has("--cached")
    if not keeps_files and not is_set(given, FORCE) and any(each.file for _, each in tracked):
        return False
    for path, change in tracked:
        scene.put(
            path, Change(NOTHING, change.file if keeps_files else NOTHING, change.in_head, False)
        )
    return True


def move(scene: Scene, given: Arguments) -> bool:
    if len(given.operands) < 2 or is_set(given, DRY_RUN) or UNKNOWN in "".join(given.operands):
        return True
    *sources, target = (
        os.path.relpath(os.path.join(scene.folder, each), scene.at.root) for each in given.operands
    )
    is_folder = os.path.isdir(f"{scene.at.root}/{target}")
    for source in sources:
        new = os.path.normpath(f"{target}/{os.path.basename(source)}") if is_folder else target
        if os.path.lexists(f"{scene.at.root}/{new}") and not is_set(given, FORCE):
            return False
        scene.changes.pop(new, None)
        for path in [path for path in scene.changes if is_within(path, source)]:
            moved = scene.changes.pop(path)._replace(in_head=False)
            scene.put(new + path.removeprefix(source), moved)
    return True


def submodule(scene: Scene, given: Arguments) -> None:
    if given.operands[:1] not in (["update"], ["deinit"]) or not given.has(FORCE):
        return
    for inner in _submodules(scene, given.operands[1:]):
        inner.discard_changes(None)
        if given.operands[0] == "deinit":
            inner.changes.clear()


def _submodules(scene: Scene, paths: Sequence[str]) -> list[Scene]:
    chosen = filter(scene.path_test(paths), scene.git.submodules(scene.at))
    places = (scene.git.locate(f"{scene.at.root}/{path}") for path in chosen)
    return [scene.beside(at) for at in places if at]
