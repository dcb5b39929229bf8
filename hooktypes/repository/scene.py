"""One checkout at one point of a text, and the steps that git's commands are made of."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Sequence

from hooktypes.repository.pathspecs import path_test
from hooktypes.repository.questions import Location, Questions
from hooktypes.repository.state import (
    HEADS,
    NOTHING,
    Blame,
    Change,
    Checkout,
    Commit,
    NewCommit,
    Repository,
    Work,
    World,
    held_by,
    real_commit,
)
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.reading import Invocation
from hooktypes.shell.records import NamedTuple

_DETACHED = "the detached HEAD of "
_UNKNOWN_BRANCH = "its branch is known only at run time"


class Move(NamedTuple):
    """A branch that a command moves. `remote` is empty for a branch of this repository."""

    branch: str
    remote: str
    blame: Blame


class Inquiry:
    """What all the ways through one text share."""

    def __init__(
        self, git: Questions, folder: str, reads_files: bool, under: Sequence[str] = ()
    ) -> None:
        self.git, self.folder = git, folder
        # Where no answer depends on the files, git is not made to look at them.
        self.reads_files = reads_files
        # If there are any, no files matter but those at or in these paths.
        self.under = under
        self.moves: list[Move] = []
        # The files that programs other than git have read, and those that they have made.
        self.read_paths: set[str] = set()
        self.written_paths: set[str] = set()

    def locate(self, world: World, folder: str, options: Sequence[str] = ()) -> Location | None:
        """The checkout that holds `folder`, which need not exist yet."""
        folder = os.path.realpath(folder)
        while not world.made.get(folder) and not os.path.isdir(folder):
            folder = os.path.dirname(folder)
        made = [at for root, at in world.made.items() if at and is_within(folder, root)]
        if made and not options:
            return max(made, key=lambda at: len(at.root))
        return self.git.locate(folder, options)


def is_within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies in it. An empty `folder` holds every path."""
    return not folder or path == folder or path.startswith(folder.rstrip("/") + "/")


class Scene:
    """Reads what a command finds from the world or else from the disk, and changes the world."""

    def __init__(self, inquiry: Inquiry, world: World, at: Location, command: Invocation) -> None:
        self.inquiry, self.world, self.at, self.command = inquiry, world, at, command
        self.git = inquiry.git
        self.repository = world.repositories.setdefault(at.common, Repository(at))
        self.checkout = self.repository.checkouts.setdefault(at, Checkout())
        self.folder = at.root
        # What git's own options say for this command alone.
        self.settings: dict[str, str] = {}
        self.has_literal_paths = False
        # What had to be assumed, since only a run could tell.
        self.doubt = ""

    def beside(self, at: Location) -> Scene:
        """The same moment in another checkout."""
        return Scene(self.inquiry, self.world, at, self.command)

    def config(self, key: str) -> list[str]:
        """The values of a key, the strongest first."""
        own = [each[key] for each in (self.settings, self.repository.config) if key in each]
        return own or self.git.config(self.at, key)[::-1]

    def setting(self, key: str, default: str = "") -> str:
        return next(iter(self.config(key)), default)

    def is_on(self, key: str, default: bool) -> bool:
        return self.setting(key, str(default)).lower() not in ("false", "no", "off", "0", "")

    # Refs and commits

    @property
    def head(self) -> str:
        """The ref that HEAD names."""
        if self.checkout.head is None:
            self.checkout.head = self.git.branch(self.at) or self.detached_ref
        return self.checkout.head

    @property
    def detached_ref(self) -> str:
        return _DETACHED + self.at.root

    def tip(self, ref: str) -> Commit | None:
        if ref in self.repository.refs:
            return self.repository.refs[ref]
        if ref == self.detached_ref:
            return None if self.git.branch(self.at) else self.git.commit(self.at, "HEAD")
        return self.git.refs(self.at).get(ref)

    def refs_under(self, prefix: str) -> list[str]:
        refs = self.git.refs(self.at) | self.repository.refs
        return [ref for ref, commit in refs.items() if commit and ref.startswith(prefix)]

    def upstream(self, ref: str) -> str | None:
        """The ref that a branch tracks."""
        branch = ref.removeprefix(HEADS)
        remote, merged = (self.setting(f"branch.{branch}.{key}") for key in ("remote", "merge"))
        if not remote or not merged:
            return None
        return merged if remote == "." else f"refs/remotes/{remote}/{merged.removeprefix(HEADS)}"

    def ref_named(self, name: str) -> str | None:
        """The ref that a name such as `main`, `HEAD` or `@{u}` stands for."""
        if name in ("HEAD", "@"):
            return self.head
        name = "@{-1}" if name == "-" else name
        named = self.checkout.names.get(name)
        if isinstance(named, str) and named.startswith(("refs/", "HEAD")):
            return self.head if named == "HEAD" else named
        if name.startswith("@{-") and named is None:
            return self.git.earlier_branch(self.at, name)
        if found := re.fullmatch(r"(.*)@\{(?:u|upstream|push)\}", name, re.I):
            return self.upstream(self.ref_named(found[1] or "HEAD") or "")
        prefixes = ("", "refs/", "refs/tags/", HEADS, "refs/remotes/")
        return next((each + name for each in prefixes if self.tip(each + name)), None)

    def commit(self, revision: str) -> Commit | None:
        """The commit that a revision names, or None if it names none."""
        if UNKNOWN in revision:
            self.doubt = "its revision is known only at run time"
            return NewCommit(None)
        name, steps = re.fullmatch(r"(.*?)((?:[~^]\d*)*)", revision, re.S).groups()  # type: ignore[union-attr]
        name = "@{-1}" if name == "-" else name
        ref = self.ref_named(name)
        found = self.tip(ref) if ref else self.checkout.names.get(name)
        if found is None and not ref:
            return self.git.commit(self.at, name + steps)
        for sign, digits in re.findall(r"([~^])(\d*)", steps):
            found = self._ancestor(found, sign, int(digits[:9] or 1))
        return found

    def _ancestor(self, commit: Commit | None, sign: str, count: int) -> Commit | None:
        while isinstance(commit, NewCommit) and count:
            if commit.parent is None:
                return commit
            commit, count = commit.parent, count - 1
        if isinstance(commit, str) and count:
            return self.git.commit(self.at, f"{commit}{sign}{count}")
        return commit

    def leads_to(self, earlier: Commit | None, later: Commit | None) -> bool:
        """Whether `later` has all that `earlier` has."""
        has = held_by(later)
        tips = [each for each in has if isinstance(each, str)]
        return all(
            isinstance(each, str) and not self.git.commits(self.at, each, tips)
            for each in held_by(earlier) - has
        )

    def set_ref(self, ref: str, new: Commit | None, is_pull: bool = False) -> None:
        """Points a ref at a commit, or deletes it. To make a branch or to pull it is no move."""
        if UNKNOWN in ref:
            self._set_unknown_ref(ref, new, is_pull)
        old = self.tip(ref)
        if old == new:
            return
        if isinstance(old, str) and ref not in self.repository.refs:
            self.world.at_stake[Work("branch", ref, old)] = self.at.common
        self.repository.refs[ref] = new
        if old and ref.startswith(HEADS) and not is_pull and not self._catches_up(ref, old, new):
            self.note_move(ref)

    def _set_unknown_ref(self, ref: str, new: Commit | None, is_pull: bool) -> None:
        self.doubt = _UNKNOWN_BRANCH
        for each in self.refs_under(ref.partition(UNKNOWN)[0] or "refs/"):
            if UNKNOWN not in each and each != self.head and ref != self.head:
                self.set_ref(each, new, is_pull)

    def _catches_up(self, ref: str, old: Commit, new: Commit | None) -> bool:
        if not isinstance(new, str):
            return False
        copies = (each for each in self.refs_under("refs/remotes/") if is_copy_of(each, ref))
        return any(self.tip(each) == new for each in copies) and self.leads_to(old, new)

    def note_move(self, ref: str, remote: str = "") -> None:
        if ref.startswith(HEADS):
            is_assumed = UNKNOWN in ref or self.doubt == _UNKNOWN_BRANCH
            doubt = _UNKNOWN_BRANCH if is_assumed else ""
            move = Move(ref.removeprefix(HEADS), remote, Blame(self.command, doubt))
            self.inquiry.moves.append(move)

    def add_commit(self, commit: NewCommit, is_pull: bool = False) -> None:
        """Puts a new commit on the current branch."""
        if not is_pull and not self.tip(self.head):
            self.note_move(self.head)
        self.checkout.names["ORIG_HEAD"] = self.tip(self.head) or commit
        self.set_ref(self.head, commit, is_pull)

    def point_head_at(self, ref: str) -> None:
        old = self.head
        previous = self.tip(old) if old == self.detached_ref else old
        self.checkout.names["@{-1}"] = previous or old
        if old == self.detached_ref != ref:
            self.set_ref(old, None)
        self.checkout.head = ref

    def is_checked_out_elsewhere(self, ref: str) -> bool:
        others = self.git.worktrees(self.at)
        others |= {
            at.root: each.head for at, each in self.repository.checkouts.items() if each.head
        }
        return any(head == ref and root != self.at.root for root, head in others.items())

    # Files

    @property
    def changes(self) -> dict[str, Change]:
        """Each path that is not as HEAD has it."""
        if self.checkout.changes is None:
            self.checkout.changes = dict(self._changes_on_disk())
        return self.checkout.changes

    def _changes_on_disk(self) -> Iterable[tuple[str, Change]]:
        root, under = self.at.root, self.inquiry.under
        if not self.inquiry.reads_files or not root:
            return
        if any(is_within(root, path) for path in under):
            under = ()
        for each in self.git.status(self.at, [path for path in under if is_within(path, root)]):
            staged = file = self.stake("staged", each.path) if each.staged else NOTHING
            if each.edited:
                file |= self.stake("edit" if each.in_index else "untracked", each.path)
            elif not os.path.lexists(f"{root}/{each.path}"):
                file = NOTHING
            yield each.path, Change(staged, file, each.in_head, each.in_index)

    def stake(self, kind: str, path: str, origin: str = "") -> frozenset[Work]:
        """A piece of work that has just been found, and must be held at the end."""
        work = Work(kind, path, origin or self.at.root)  # type: ignore[arg-type]
        self.world.at_stake[work] = self.at.common
        return frozenset([work])

    def put(self, path: str, change: Change) -> None:
        if change.staged or change.file or change.in_head != change.in_index:
            self.changes[path] = change
        else:
            self.changes.pop(path, None)

    def path_test(self, pathspecs: Sequence[str]) -> Callable[[str], bool]:
        if any(UNKNOWN in each for each in pathspecs):
            self.doubt = "its paths are known only at run time"
        return path_test(pathspecs, self.folder, self.at.root, self.has_literal_paths)

    def selected(self, pathspecs: Sequence[str] = ()) -> list[tuple[str, Change]]:
        """The changes that the pathspecs select. With none, all of them."""
        is_selected = self.path_test(pathspecs)
        return [(path, change) for path, change in self.changes.items() if is_selected(path)]

    def paths_that_differ(self, commit: Commit | None) -> dict[str, bool]:
        """The paths in which a commit differs from HEAD, each with whether the commit has it."""
        new = real_commit(commit)
        old = new and real_commit(self.tip(self.head))
        if not old or not new or old == new:
            return {}
        return {
            path: bool(blob) for path, (_, blob) in self.git.differences(self.at, old, new).items()
        }

    def discard_changes(self, commit: Commit | None) -> None:
        """Makes the index and the tracked files what a commit has."""
        differing = self.paths_that_differ(commit) if self.changes else {}
        for path, change in self.selected():
            if change.in_index or differing.get(path, change.in_head):
                del self.changes[path]

    def unpack(self, new: Commit | None) -> None:
        """Before HEAD moves to `new` with the files left alone: what it leaves becomes staged."""
        if not self.inquiry.reads_files:
            return
        base = real_commit(new)
        for item in held_by(self.tip(self.head)) - held_by(new):
            if isinstance(item, Work):
                if item.path:
                    self._stage_again(item.path, frozenset([item]), item.kind != "untracked")
                continue
            self.repository.unpacked.add(item)
            for path, (old, blob) in (
                self.git.differences(self.at, base, item).items() if base else ()
            ):
                if blob:
                    self._stage_again(path, self.stake("commit", path, item), bool(old))

    def _stage_again(self, path: str, works: frozenset[Work], in_head: bool) -> None:
        staged, file, _, in_index = self.changes.get(path, Change())
        self.put(path, Change(staged | works, file | works, in_head, in_index))


def is_copy_of(ref: str | None, branch_ref: str) -> bool:
    """Whether `ref` is what a remote has of this branch."""
    parts = (ref or "").split("/", 3)
    return parts[:2] == ["refs", "remotes"] and HEADS + parts[-1] == branch_ref
