"""`push`, `fetch` and `pull`. A remote is taken to have what its remote-tracking refs say."""

from collections.abc import Iterator

from hooktypes.repository.branches import track
from hooktypes.repository.commands import DRY_RUN, FORCE, is_set
from hooktypes.repository.scene import Scene
from hooktypes.repository.state import HEADS, Commit, NewCommit
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.options import Arguments

_EVERY_BRANCH = "refs/heads/*:refs/heads/*"


def push(scene: Scene, given: Arguments) -> None:
    if is_set(given, DRY_RUN):
        return
    remote = next(iter(given.operands or given.values("--repo")), None) or _push_remote(scene)
    refspecs = given.operands[1:]
    # One unknown word may be the remote and its refspecs too.
    if given.operands == [UNKNOWN] and type(remote) is not str:
        refspecs = [*_default_refspecs(scene, remote), UNKNOWN]
    mirrors = given.has("--mirror") or scene.is_on(f"remote.{remote}.mirror", default=False)
    if mirrors or given.has("--all --branches"):
        refspecs = [_EVERY_BRANCH]
    elif given.has("-d|--delete"):
        refspecs = [f":{name}" for name in refspecs]
    elif not refspecs and not given.has("--tags"):
        refspecs = _default_refspecs(scene, remote)
    if "tag" in refspecs:
        del refspecs[refspecs.index("tag") : refspecs.index("tag") + 2]
    is_forced = mirrors or is_set(given, FORCE) or given.has("--force-with-lease")
    prunes = mirrors or given.has("--prune")
    for refspec in refspecs:
        for source, ref in list(_pushed(scene, remote, refspec.removeprefix("+"), prunes)):
            commit = (scene.commit(source) or NewCommit(None)) if source else None
            scene.doubt = ""
            _receive(scene, remote, ref, commit, is_forced or refspec.startswith("+"))
            if given.has("-u|--set-upstream") and (local := scene.ref_named(source)):
                track(scene, local, _tracking(remote, ref), given)


def _push_remote(scene: Scene) -> str:
    section = f"branch.{scene.head.removeprefix(HEADS)}"
    keys = (f"{section}.pushremote", "remote.pushdefault", f"{section}.remote")
    return next(filter(None, map(scene.setting, keys)), "origin")


def _default_refspecs(scene: Scene, remote: str) -> list[str]:
    if configured := scene.config(f"remote.{remote}.push"):
        return configured
    return {"nothing": [], "matching": [":"]}.get(scene.setting("push.default"), [scene.head])


def _pushed(scene: Scene, remote: str, refspec: str, prunes: bool) -> Iterator[tuple[str, str]]:
    """Each revision that a refspec sends, with the remote's ref. An empty revision deletes it."""
    source, colon, target = refspec.partition(":")
    if refspec == ":":
        shared = (ref for ref in scene.refs_under(HEADS) if scene.tip(_tracking(remote, ref)))
        yield from ((ref, ref) for ref in shared)
    elif "*" in source:
        target = _full(target or source)
        yield from _expanded(scene.refs_under("refs/"), _full(source), target)
        theirs = scene.refs_under(_tracking(remote, HEADS)) if prunes else []
        for _, ref in _expanded(theirs, _tracking(remote, target), target):
            if not scene.tip(ref):
                yield "", ref
    elif colon and target:
        is_tag = (scene.ref_named(source or target) or "").startswith("refs/tags/")
        if not is_tag or scene.tip(_tracking(remote, _full(target))) or target.startswith("refs/"):
            yield source, _full(target)
    elif UNKNOWN in source:
        yield source, _full(source)
    elif ref := scene.ref_named(source) or _full(source):
        follows = scene.setting("push.default") in ("upstream", "tracking") and source != "HEAD"
        merged = scene.setting(f"branch.{ref.removeprefix(HEADS)}.merge") if follows else ""
        yield source, merged or ref


def _full(name: str) -> str:
    if name.startswith(("heads/", "tags/")):
        return f"refs/{name}"
    return name if name.startswith("refs/") else HEADS + name


def _expanded(refs: list[str], source: str, target: str) -> Iterator[tuple[str, str]]:
    before, _, after = source.partition("*")
    for ref in refs:
        if ref.startswith(before) and ref[len(before) :].endswith(after):
            yield ref, target.replace("*", ref[len(before) :].removesuffix(after))


def _tracking(remote: str, ref: str) -> str:
    return ref if remote == "." else f"refs/remotes/{remote}/{ref.removeprefix(HEADS)}"


def _receive(scene: Scene, remote: str, ref: str, commit: Commit | None, is_forced: bool) -> None:
    if not ref.startswith(HEADS):
        return
    scene.note_move(ref, "" if remote == "." else remote)
    held_at = _tracking(remote, ref)
    if UNKNOWN in held_at and not is_forced and commit:
        return
    old = scene.tip(held_at)
    # Without force, a push that would drop commits is refused.
    if commit and old and not is_forced and scene.inquiry.reads_files:
        commit = commit if scene.leads_to(old, commit) else old
    scene.set_ref(held_at, commit, is_pull=True)


def fetch(scene: Scene, given: Arguments) -> None:
    if given.has("--dry-run"):
        return
    remote, *refspecs = given.operands or ["origin"]
    scene.checkout.names["FETCH_HEAD"] = scene.upstream(scene.head) or NewCommit(None)
    for refspec in reversed([] if given.has("--multiple --all") else refspecs):
        source, _, target = refspec.removeprefix("+").partition(":")
        theirs = _tracking(remote, _full(source))
        scene.checkout.names["FETCH_HEAD"] = theirs
        pairs = [(theirs, _full(target))] if target else []
        if "*" in source:
            pairs = list(_expanded(scene.refs_under("refs/"), theirs, _full(target)))
        for ref, own in pairs:
            is_forced = refspec.startswith("+") or given.has(FORCE)
            is_in_use = own == scene.head and not given.has("--update-head-ok -u")
            if own.startswith(HEADS) and not is_in_use:
                is_same = remote != "." and ref == _tracking(remote, own)
                _fetch_into(scene, own, ref, is_forced, is_same)


def _fetch_into(scene: Scene, ref: str, theirs: str, is_forced: bool, is_same: bool) -> None:
    old, new = scene.tip(ref), scene.tip(theirs) or scene.commit(theirs.removeprefix(HEADS))
    if is_forced and not scene.leads_to(old, new):
        scene.set_ref(ref, new or NewCommit(None))
    else:
        scene.set_ref(ref, NewCommit(old, merged=[new]), is_pull=is_same)


def pull(scene: Scene, given: Arguments) -> None:
    if given.has("--dry-run"):
        return
    fetch(scene, given)
    remote, *refspecs = given.operands or ["origin"]
    sources = [_full(each.removeprefix("+").partition(":")[0]) for each in refspecs]
    is_own = all(remote != "." and each in (scene.head, HEADS + "HEAD") for each in sources)
    old = scene.tip(scene.head)
    merged = [scene.tip(_tracking(remote, each)) for each in sources]
    if given.has("--squash"):
        scene.checkout.names["MERGE_HEAD"] = NewCommit(old, merged=merged)
    else:
        scene.add_commit(NewCommit(old, merged=merged), is_pull=is_own)
