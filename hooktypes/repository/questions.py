"""The repositories on the disk, as git describes them."""

import os
import re
from collections.abc import Collection, Sequence

from hooktypes.checkouts import git_folders
from hooktypes.git_process import GitUnavailable
from hooktypes.repository.risks import nearest_repository
from hooktypes.shell.effects.git_answers import GitAnswers, Place, blob_or_none
from hooktypes.shell.effects.walking import text_of
from hooktypes.shell.options import Arguments
from hooktypes.shell.records import NamedTuple

# With one of these settings, the checkout may not be the folder that holds `.git`.
_MOVES_THE_FILES = r"(?im)(^|\])\s*(worktree|bare\b(?!\s*=\s*false)|\[include)"


class Location(NamedTuple):
    """One checkout. `common` is the git folder that all worktrees of its repository share.

    `root` is empty for a bare repository, and `git_dir` for one that the text is yet to make.
    """

    root: str
    git_dir: str
    common: str


class FileStatus(NamedTuple):
    """A path that is not as HEAD has it. `staged` and `edited` say where new content lies."""

    path: str
    in_head: bool
    in_index: bool
    staged: bool
    edited: bool
    in_conflict: bool = False


class Questions:
    """Raises GitUnavailable when git fails, or when all answers together take too long."""

    def __init__(self, answers: GitAnswers) -> None:
        self.answers = answers
        self._refs: dict[str, tuple[dict[str, str], str | None]] = {}
        # The checkouts that git finds from their roots without being told more.
        self._plain: set[Location] = set()

    def _place(self, at: Location) -> Place:
        if at in self._plain:
            return (at.root,)
        if not os.path.isdir(at.root):
            return at.git_dir, f"--git-dir={at.git_dir}"
        return at.root, f"--git-dir={at.git_dir}", f"--work-tree={at.root}"

    def _ask(self, at: Location, *words: str, stdin: str = "") -> str | None:
        return self.answers.ask(self._place(at), *words, stdin=stdin) if at.git_dir else None

    def locate(self, folder: str, options: Sequence[str] = ()) -> Location | None:
        """The checkout that git finds from `folder`, with options such as `--git-dir`."""
        if not options:
            if not (folder := nearest_repository(folder) or ""):
                return None
            if at := _plain_checkout(folder):
                self._plain.add(at)
                return at
        wanted = ("--absolute-git-dir", "--git-common-dir", "--show-cdup")
        output = self.answers.ask((folder, *options), "rev-parse", *wanted)
        if output is None:
            return None
        git_dir, common, *up = (
            os.path.realpath(os.path.join(folder, line)) for line in output.split("\n")[:-1]
        )
        if len(up) > 1:
            raise GitUnavailable("the repository's path has a line break in it")
        return Location("".join(up), git_dir, common)

    def config(self, at: Location, key: str) -> list[str]:
        """The values of a key, the strongest last."""
        entries = self.answers.config(self._place(at)) if at.git_dir else []
        return [value for name, value in entries if name == key]

    def branch(self, at: Location) -> str | None:
        """The ref that HEAD names. None if it is detached."""
        # A branch with no commit yet is not among the refs.
        name = self._listed(at)[1] or self._ask(at, "symbolic-ref", "-q", "HEAD") or ""
        return name.removesuffix("\n") or None

    def earlier_branch(self, at: Location, name: str) -> str | None:
        """The ref that a name such as `@{-1}` stands for."""
        found = self._ask(at, "rev-parse", "-q", "--verify", "--symbolic-full-name", name)
        return (found or "").removesuffix("\n") or None

    def refs(self, at: Location) -> dict[str, str]:
        """Each ref that holds commits for good. The stash is apart."""
        return self._listed(at)[0]

    def _listed(self, at: Location) -> tuple[dict[str, str], str | None]:
        if at.git_dir not in self._refs:
            columns = "--format=%(refname):%(objectname):%(symref):%(HEAD)"
            lines = (self._ask(at, "for-each-ref", columns) or "").split("\n")[:-1]
            rows = [line.split(":") for line in lines]
            self._refs[at.git_dir] = (
                {ref: commit for ref, commit, link, _ in rows if not link and ref != "refs/stash"},
                next((ref for ref, _, _, mark in rows if mark == "*"), None),
            )
        return self._refs[at.git_dir]

    def commit(self, at: Location, revision: str) -> str | None:
        """The commit that a revision names, or None."""
        if revision.startswith("-") or ":" in revision:
            return None
        try:
            found = self._ask(at, "rev-parse", "-q", "--verify", f"{revision}^{{commit}}")
        except GitUnavailable:
            # Git dies, and does not just say no, on a missing upstream or reflog entry.
            if "@{" not in revision:
                raise
            return None
        return found and found.strip()

    def commits(self, at: Location, tip: str, without: Collection[str]) -> list[str]:
        """The commits that lead up to `tip`, and to none of `without`."""
        lines = "".join(f"^{each}\n" for each in sorted(without))
        return (self._ask(at, "rev-list", "--stdin", stdin=f"{tip}\n{lines}") or "").split()

    def merge_base(self, at: Location, one: str, other: str) -> str:
        return (self._ask(at, "merge-base", one, other) or "").strip()

    def stashes(self, at: Location) -> list[str]:
        """The commit of each stash, the newest first."""
        if not self.commit(at, "refs/stash"):
            return []
        return (self._ask(at, "rev-list", "-g", "refs/stash", "--") or "").split()

    def differences(self, at: Location, *commits: str) -> dict[str, tuple[str | None, str | None]]:
        """For each path that differs, its old and its new blob. One commit is all that is in it."""
        options = ("-r", "-z", "--root", "--no-commit-id", "--no-renames", "--ignore-submodules")
        fields = (self._ask(at, "diff-tree", *options, *commits, "--") or "").split("\0")[:-1]
        found = {}
        for summary, path in zip(fields[::2], fields[1::2], strict=True):
            old, new = summary.split()[2:4]
            found[path] = blob_or_none(old), blob_or_none(new)
        return found

    def blobs(self, at: Location, paths: Collection[str]) -> dict[str, str]:
        """The blob that each of these files would be, for those that are plain files."""
        files = [path for path in paths if os.path.isfile(f"{at.root}/{path}") and "\n" not in path]
        lines = "".join(f"{at.root}/{path}\n" for path in files)
        listed = self._ask(at, "hash-object", "--no-filters", "--stdin-paths", stdin=lines)
        return dict(zip(files, (listed or "").split(), strict=False))

    def status(self, at: Location, under: Sequence[str] = ()) -> list[FileStatus]:
        """The changed and the untracked files; with `under`, only those at or in these paths."""
        if not _has_files(at):
            return []
        rows = self.answers.status(self._place(at), [f":(literal){path}" for path in under])
        committed, found = {row.in_head for row in rows}, dict[str, FileStatus]()
        for path, index, file, in_head, blob in rows:
            if index == "?":
                found[path] = FileStatus(path, path in found, False, False, True)
            elif index == "U":
                # Git can make a conflict again, but not the way in which someone has settled it.
                is_settled = "<<<<<<< " not in (text_of(f"{at.root}/{path}") or "<<<<<<< ")
                found[path] = FileStatus(path, True, True, False, is_settled, in_conflict=True)
            else:
                # A file that was only renamed, or made executable, has content that HEAD holds.
                staged = index in "AMT" and blob not in committed
                found[path] = FileStatus(path, bool(in_head), index != "D", staged, file in "AMT")
        return list(found.values())

    def cleaned(self, at: Location, folder: str, given: Arguments) -> set[str]:
        """The files and whole folders, from the root, that `git clean` would remove now."""
        if not _has_files(at) or not os.path.isdir(folder):
            return set()
        names = self.answers.cleaned((folder, *self._place(at)[1:]), given)
        return {os.path.relpath(os.path.join(folder, name), at.root) for name in names}

    def submodules(self, at: Location) -> list[str]:
        """The paths of the submodules that are checked out."""
        if not _has_files(at) or not os.path.exists(f"{at.root}/.gitmodules"):
            return []
        rows = self.answers.fields(self._place(at), "ls-files", "-z", "--stage")
        paths = (row.partition("\t")[2] for row in rows if row.startswith("160000"))
        return [path for path in paths if os.path.lexists(f"{at.root}/{path}/.git")]

    def worktrees(self, at: Location) -> dict[str, str | None]:
        """The folder of each worktree, with the ref that it has checked out."""
        found: dict[str, str | None] = {}
        if os.path.isdir(f"{at.common}/worktrees"):
            for block in (self._ask(at, "worktree", "list", "--porcelain") or "").split("\n\n"):
                facts = dict(line.partition(" ")[::2] for line in block.split("\n"))
                if "worktree" in facts:
                    found[os.path.realpath(facts["worktree"])] = facts.get("branch")
        return found


def _has_files(at: Location) -> bool:
    return bool(at.git_dir) and os.path.isdir(at.root)


def _plain_checkout(root: str) -> Location | None:
    """The usual layouts are told from their files, which spares one run of git."""
    try:
        own, common = git_folders(root)
    except (OSError, ValueError):
        return None
    config = text_of(f"{common}/config")
    if config is None or re.search(_MOVES_THE_FILES, config):
        return None
    return Location(root, own, common) if os.path.exists(f"{own}/HEAD") else None
