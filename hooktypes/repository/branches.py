"""The subcommands that make, move and switch branches. Each says whether it succeeds."""

import os
import re

from hooktypes.repository import files
from hooktypes.repository.commands import FORCE, FORCE_CREATE, is_set
from hooktypes.repository.scene import Scene, is_copy_of
from hooktypes.repository.stashes import drop_stashes
from hooktypes.repository.state import HEADS, Commit, NewCommit, Work, held_by, real_commit
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.options import Arguments
from hooktypes.shell.programs import program_for

CREATE = "-b -c|--create --orphan"
_ORDER = r"^(update|create|delete) (\S+) ?(\S*)"
_LISTING = "-l|--list --contains --no-contains --merged --no-merged --points-at"
_NO_NEW_BRANCH = f"{_LISTING} -a|--all -r|--remotes --edit-description --unset-upstream"


def checkout(scene: Scene, given: Arguments) -> bool | None:
    if given.has(f"{CREATE} {FORCE_CREATE} -t|--track --detach"):
        return switch(scene, given)
    if len(given.operands) == 1 and not given.has("-p|--patch") and given.dashes != 0:
        [name] = given.operands
        if UNKNOWN in name and given.dashes is None:
            files.overwrite(scene, None, [name], removes=False, unstages=False)
        if scene.commit(name) or _remote_branch(scene, name):
            return switch(scene, given)
    source, paths = files.revision_and_paths(scene, given)
    if not paths and not given.has("-p|--patch"):
        return files.may_move_files_to(scene, None, given)
    files.overwrite(scene, source, paths, removes=given.has("--no-overlay"), unstages=True)
    return True


def switch(scene: Scene, given: Arguments) -> bool | None:
    name = next(iter(given.operands), "HEAD")
    new = next(iter(given.values(f"{CREATE} {FORCE_CREATE}")), None)
    if new is None and given.has("-t|--track"):
        new = name.removeprefix("refs/").removeprefix("remotes/").partition("/")[2]
    ref = HEADS + name if UNKNOWN in name or scene.tip(HEADS + name) else scene.ref_named(name)
    if new is None and ref is None and (remote := _remote_branch(scene, name)):
        new, name = name, remote
    if new is not None:
        return _create(scene, given, new, name)
    commit = scene.commit(ref or name)
    if given.has("-d|--detach") or not (ref or "").startswith(HEADS):
        ref = scene.detached_ref
    elif scene.is_checked_out_elsewhere(ref or "") and not given.has("--ignore-other-worktrees"):
        return False
    if not commit:
        # A fetch may bring it. Until then, nothing says where HEAD is.
        return _enter_fetched(scene, name)
    if not files.may_move_files_to(scene, commit, given):
        return False
    scene.point_head_at(ref or "")
    if ref == scene.detached_ref or UNKNOWN in name:
        scene.set_ref(scene.head, commit, is_pull=True)
    return None if UNKNOWN in name else True


def _enter_fetched(scene: Scene, name: str) -> bool | None:
    """A branch that is not known here can be switched to only if the text has fetched."""
    if "FETCH_HEAD" not in scene.checkout.names:
        return False
    scene.point_head_at(HEADS + name)
    scene.set_ref(scene.head, NewCommit(None))
    return None


def _remote_branch(scene: Scene, name: str) -> str | None:
    copies = (ref for ref in scene.refs_under("refs/remotes/") if is_copy_of(ref, HEADS + name))
    return next(copies, None)


def _create(scene: Scene, given: Arguments, name: str, start: str) -> bool:
    ref, commit = new_branch_ref(name, given.has(FORCE_CREATE)), scene.commit(start)
    if scene.tip(ref) and not given.has(FORCE_CREATE):
        return False
    if not commit and start != "HEAD":
        if "FETCH_HEAD" not in scene.checkout.names:
            return False
        commit = NewCommit(None)
    if not files.may_move_files_to(scene, commit, given):
        return False
    track(scene, ref, scene.ref_named(start), given)
    scene.set_ref(ref, None if given.has("--orphan") else commit)
    scene.point_head_at(ref)
    return True


def new_branch_ref(name: str, may_exist: bool) -> str:
    """A name that git takes only if it is new is none of today's branches, whatever it is."""
    return HEADS + (name if may_exist else name.replace(UNKNOWN, "…"))


def track(scene: Scene, ref: str, upstream: str | None, given: Arguments) -> None:
    """Makes a branch track a remote's branch that it starts from, as git does."""
    if upstream and upstream.startswith("refs/remotes/") and not given.has("--no-track"):
        remote, _, merged = upstream.removeprefix("refs/remotes/").partition("/")
        section = f"branch.{ref.removeprefix(HEADS)}"
        scene.repository.config |= {f"{section}.remote": remote, f"{section}.merge": HEADS + merged}


def branch(scene: Scene, given: Arguments) -> bool | None:
    names, is_forced = given.operands, is_set(given, FORCE) or given.has("-D -M -C")
    if given.has("-d|--delete -D"):
        results = [] if given.has("-r|--remotes") else [_delete(scene, n, is_forced) for n in names]
        return all(results)
    for upstream in given.values("-u|--set-upstream-to"):
        track(scene, HEADS + names[0] if names else scene.head, scene.ref_named(upstream), given)
        return True
    is_renamed = given.has("-m|--move -M")
    if is_renamed or given.has("-c|--copy -C"):
        if not names:
            return False
        old, name = HEADS + names[0] if names[1:] else scene.head, names[-1]
        start = old
    elif names and not given.has(_NO_NEW_BRANCH):
        old, name, start = "", names[0], names[1] if names[1:] else "HEAD"
    else:
        return True
    ref, commit = new_branch_ref(name, is_forced), scene.commit(start)
    if ref == old:
        return True
    is_in_use = (ref == scene.head and scene.at.root) or scene.is_checked_out_elsewhere(ref)
    if not commit or (scene.tip(ref) and (is_in_use or not is_forced)):
        return False
    scene.set_ref(ref, commit)
    if is_renamed:
        scene.set_ref(old, None)
        if scene.head == old:
            scene.checkout.head = ref
    return True


def _delete(scene: Scene, name: str, is_forced: bool) -> bool:
    ref = (scene.ref_named(name) or "") if name == "-" or "@{" in name else HEADS + name
    if UNKNOWN in name:
        # Without force, git deletes only what is merged. That is how branches are tidied.
        if is_forced:
            scene.set_ref(ref, None)
        return True
    commit = scene.tip(ref)
    if not commit or ref == scene.head or scene.is_checked_out_elsewhere(ref):
        return False
    merged_into = scene.tip(scene.upstream(ref) or "") or scene.tip(scene.head)
    if not is_forced and not scene.leads_to(commit, merged_into):
        return False
    scene.set_ref(ref, None)
    return True


def tag(scene: Scene, given: Arguments) -> None:
    refs = [f"refs/tags/{name.replace(UNKNOWN, '…')}" for name in given.operands]
    if given.has("-d|--delete"):
        for ref in refs:
            scene.set_ref(ref, None)
    elif refs and not given.has(f"{_LISTING} -n -v|--verify"):
        commit = scene.commit(given.operands[1] if refs[1:] else "HEAD")
        if commit and (given.has(FORCE) or not scene.tip(refs[0])):
            scene.set_ref(refs[0], commit)


def update_ref(scene: Scene, given: Arguments) -> bool:
    if not given.has("--stdin"):
        name, value, *_ = [*given.operands, "", ""]
        return _update(scene, given, name, None if given.has("-d") else value)
    if UNKNOWN in (scene.command.stdin or UNKNOWN) or given.has("-z"):
        return _update(scene, given, HEADS + UNKNOWN, UNKNOWN)
    for verb, name, value in re.findall(_ORDER, scene.command.stdin, re.M):
        _update(scene, given, name, None if verb == "delete" else value)
    return True


def _update(scene: Scene, given: Arguments, name: str, value: str | None) -> bool:
    """No value, or one of zeros, deletes the ref."""
    is_deleted = value is None or (len(value) >= 40 and not value.strip("0"))
    commit = None if is_deleted else scene.commit(value or "")
    if not commit and not is_deleted:
        return False
    if name == "refs/stash" and not commit:
        drop_stashes(scene, 0)
    elif name == "HEAD" and given.has("--no-deref"):
        scene.point_head_at(scene.detached_ref)
    ref = scene.head if name == "HEAD" else name
    if ref == scene.head and commit:
        scene.unpack(commit)
    # The remote still has what a remote-tracking ref had.
    if not ref.startswith("refs/remotes/"):
        scene.set_ref(ref, commit)
    return True


def symbolic_ref(scene: Scene, given: Arguments) -> None:
    if len(given.operands) == 2 and given.operands[0] == "HEAD":
        scene.point_head_at(given.operands[1])


def merge(scene: Scene, given: Arguments) -> None:
    files.abandon(scene, given)
    if given.has("--continue"):
        scene.add_commit(NewCommit(scene.tip(scene.head)))
    if given.has("--abort --quit --continue"):
        return
    old, names = scene.tip(scene.head), given.operands or ["@{u}"]
    is_pull = not given.operands or all(_is_own_upstream(scene, name) for name in names)
    others = [scene.commit(name) for name in names]
    # After a fetch, a remote's branch may have more than it has now.
    is_stale = "FETCH_HEAD" in scene.checkout.names or not all(others) or bool(scene.doubt)
    if not is_stale and all(scene.leads_to(each, old) for each in others):
        return
    scene.doubt = ""
    merged = NewCommit(old, merged=others)
    can_skip_ahead = not given.has("--no-ff") and scene.leads_to(old, others[0])
    if given.has("--squash") or (given.has("--no-commit") and not can_skip_ahead):
        scene.checkout.names["MERGE_HEAD"] = merged
    else:
        scene.add_commit(merged, is_pull)


def _is_own_upstream(scene: Scene, name: str) -> bool:
    """Whether `name` is what a remote has of the current branch, so that to take it is a pull."""
    return is_copy_of(scene.ref_named(name), scene.head)


def apply_commits(scene: Scene, given: Arguments) -> None:
    """`revert` and `am`."""
    files.abandon(scene, given)
    if not given.has("--abort --quit --no-commit --show-current-patch"):
        scene.add_commit(NewCommit(scene.tip(scene.head)))


def cherry_pick(scene: Scene, given: Arguments) -> None:
    files.abandon(scene, given)
    if given.has("--abort --quit"):
        return
    picked = []
    for word in given.operands if scene.inquiry.reads_files else ():
        start, dots, end = word.rpartition("..")
        last = scene.commit(end or "HEAD")
        picked.append(_copies(scene, scene.commit(start or "HEAD" if dots else f"{end}~"), last))
    scene.doubt = ""
    commit = NewCommit(scene.tip(scene.head), merged=picked)
    if given.has("-n|--no-commit"):
        scene.checkout.names["MERGE_HEAD"] = commit
    else:
        scene.add_commit(commit)


def _copies(scene: Scene, after: Commit | None, last: Commit | None) -> NewCommit:
    """A commit with the content of those that follow `after`, up to `last`."""
    before = held_by(after)
    without = [each for each in before if isinstance(each, str)]
    works = {each for each in held_by(last) - before if isinstance(each, Work)}
    for tip in (each for each in held_by(last) - before if isinstance(each, str)):
        works |= {Work("copy", "", each) for each in scene.git.commits(scene.at, tip, without)}
    return NewCommit(None, frozenset(works))


def rebase(scene: Scene, given: Arguments) -> bool | None:
    if given.has("--continue --skip --abort"):
        _resume_rebase(scene, given)
    if given.has("--continue --skip --abort --quit --edit-todo --show-current-patch"):
        return None
    words = ["", *given.operands] if given.has("--root") else given.operands
    if words[1:] and switch(scene, program_for("git", "switch").split(words[1:2])) is False:
        return False
    name = words[0] if words else "@{u}"
    [onto_name] = given.values("--onto")[-1:] or [name]
    old, upstream, onto = scene.tip(scene.head), scene.commit(name), scene.commit(onto_name)
    rewrites = given.has("-i|--interactive -f|--force-rebase --no-ff --root --onto --autosquash")
    is_pull = not rewrites and (not words or _is_own_upstream(scene, name))
    is_stale = "FETCH_HEAD" in scene.checkout.names or not real_commit(onto)
    if not rewrites and not is_stale and scene.leads_to(onto, old):
        return None
    # Only `--onto` leaves commits behind, and an unknown start is taken to leave none.
    is_cut = given.has("--onto") and real_commit(upstream) and scene.inquiry.reads_files
    kept = _copies(scene, upstream, old) if is_cut else old
    scene.doubt = ""
    scene.add_commit(NewCommit(onto, merged=[kept]), is_pull)
    return None


def _resume_rebase(scene: Scene, given: Arguments) -> None:
    """HEAD is detached during a rebase, and git notes the branch that it will move."""
    for folder in ("rebase-merge", "rebase-apply"):
        if os.path.isfile(path := f"{scene.at.git_dir}/{folder}/head-name"):
            with open(path, "rb") as file:
                scene.checkout.head = os.fsdecode(file.read()).strip()
            files.abandon(scene, given, with_edits=True)
            if not given.has("--abort"):
                scene.note_move(scene.head)


def rewrite_history(scene: Scene, given: Arguments) -> None:
    """`filter-branch` and `filter-repo`, whose result is taken to keep what matters."""
    if given.has("--analyze --dry-run"):
        return
    is_of_all = "filter-repo" in scene.command.argv and not given.has("--refs")
    named = [scene.ref_named(word.rpartition("..")[2]) for word in scene.command.argv[2:]]
    if is_of_all or {"--all", "--branches"} & set(scene.command.argv):
        named += scene.refs_under(HEADS)
    for ref in [ref for ref in named if ref] or [scene.head]:
        scene.set_ref(ref, NewCommit(None, merged=[scene.tip(ref)]))


def subtree(scene: Scene, given: Arguments) -> None:
    if given.operands[:1] in (["add"], ["merge"], ["pull"]):
        scene.add_commit(NewCommit(scene.tip(scene.head)))
    elif given.operands[:1] == ["push"] and given.operands[2:]:
        name = given.operands[2].rpartition(":")[2].removeprefix(HEADS)
        scene.note_move(HEADS + name, given.operands[1])
