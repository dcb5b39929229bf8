"""The repositories on the disk, as git describes them. Each question is asked once for a call."""

import os
from collections.abc import Collection, Sequence
from time import monotonic

from hooktypes.git_process import MOST_SECONDS, GitUnavailable, run_git, without_filters
from hooktypes.shell.records import NamedTuple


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


def may_be_in_repository(folder: str) -> bool:
    """False if git would certainly find no repository from `folder`."""
    while not any(os.path.lexists(os.path.join(folder, name)) for name in (".git", "HEAD")):
        if folder == (folder := os.path.dirname(folder)):
            return False
    return True


class Questions:
    """Raises GitUnavailable when git fails, or when all answers together take too long."""

    def __init__(self) -> None:
        self._answers: dict[object, str | None] = {}
        self._refs: dict[str, dict[str, str]] = {}
        self._seconds_left = MOST_SECONDS
        self.deadline = float("inf")

    def _run(self, folder: str, *words: str, stdin: str = "", filters: bool = False) -> str | None:
        key = folder, words, stdin
        if key not in self._answers:
            settings = without_filters(self._filter_keys(folder, words[:2])) if filters else {}
            started = monotonic()
            seconds = min(self._seconds_left, self.deadline - started)
            output = run_git(
                folder, *words, stdin=os.fsencode(stdin), settings=settings, seconds=seconds
            )
            self._seconds_left -= monotonic() - started
            self._answers[key] = None if output is None else os.fsdecode(output)
        return self._answers[key]

    def _filter_keys(self, folder: str, options: Sequence[str]) -> list[str]:
        return _fields(self._run(folder, *options, "config", "-z", "--name-only", "--list"))

    def _ask(self, at: Location, *words: str, stdin: str = "") -> str | None:
        if not at.git_dir:
            return None
        return self._run(at.git_dir, f"--git-dir={at.git_dir}", *words, stdin=stdin)

    def _ask_of_files(self, at: Location, *words: str, filters: bool = False) -> list[str]:
        if not at.git_dir or not os.path.isdir(at.root):
            return []
        options = (f"--git-dir={at.git_dir}", f"--work-tree={at.root}", "--literal-pathspecs")
        output = self._run(at.root, *options, *words, filters=filters)
        if output is None:
            raise GitUnavailable(f"git {words[0]} failed in {at.root}")
        return _fields(output)

    def locate(self, folder: str, options: Sequence[str] = ()) -> Location | None:
        """The checkout that git finds from `folder`, with options such as `--git-dir`."""
        if not options:
            if not may_be_in_repository(folder):
                return None
            # All folders of one checkout share one question.
            while not any(os.path.lexists(f"{folder}/{name}") for name in (".git", "HEAD")):
                folder = os.path.dirname(folder)
        wanted = ("--absolute-git-dir", "--git-common-dir", "--show-cdup")
        output = self._run(folder, *options, "rev-parse", *wanted)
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
        entries = (each.partition("\n") for each in _fields(self._ask(at, "config", "-z", "-l")))
        return [value if is_set else "true" for name, is_set, value in entries if name == key]

    def branch(self, at: Location, name: str = "HEAD") -> str | None:
        """The ref that HEAD, or another symbolic ref, names. None if it is detached."""
        return (self._ask(at, "symbolic-ref", "-q", name) or "").removesuffix("\n") or None

    def earlier_branch(self, at: Location, name: str) -> str | None:
        """The ref that a name such as `@{-1}` stands for."""
        found = self._ask(at, "rev-parse", "-q", "--verify", "--symbolic-full-name", name)
        return (found or "").removesuffix("\n") or None

    def refs(self, at: Location) -> dict[str, str]:
        """Each ref that holds commits for good. The stash is apart."""
        if at.common not in self._refs:
            listed = self._ask(at, "for-each-ref", "--format=%(refname) %(objectname) %(symref)")
            rows = (line.split(" ") for line in (listed or "").split("\n")[:-1])
            self._refs[at.common] = {
                name: commit for name, commit, link in rows if not link and name != "refs/stash"
            }
        return self._refs[at.common]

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
        fields = _fields(self._ask(at, "diff-tree", *options, *commits, "--"))
        found = {}
        for summary, path in zip(fields[::2], fields[1::2], strict=True):
            old, new = summary.split()[2:4]
            found[path] = _blob(old), _blob(new)
        return found

    def blobs(self, at: Location, paths: Collection[str]) -> dict[str, str]:
        """The blob that each of these files would be, for those that are plain files."""
        files = [path for path in paths if os.path.isfile(f"{at.root}/{path}") and "\n" not in path]
        lines = "".join(f"{at.root}/{path}\n" for path in files)
        listed = self._ask(at, "hash-object", "--no-filters", "--stdin-paths", stdin=lines)
        return dict(zip(files, (listed or "").split(), strict=False))

    def status(self, at: Location, under: Sequence[str] = ()) -> list[FileStatus]:
        """The changed and the untracked files; with `under`, only those at or in these paths."""
        # Looking into a submodule would run the filters of its own configuration.
        options = ("--porcelain=v2", "-z", "-uall", "--no-renames", "--ignore-submodules=all")
        rows = self._ask_of_files(at, "status", *options, "--", *under, filters=True)
        tracked = [row.split(" ", 8) for row in rows if row.startswith("1 ")]
        committed = {row[6] for row in tracked}
        found = {}
        for _, letters, _, mode_in_head, _, _, _, blob, path in tracked:
            index, file = letters[0], letters[1]
            # A file that was only renamed, or made executable, has content that HEAD holds.
            staged = index in "AMT" and blob not in committed
            in_head = bool(mode_in_head.strip("0"))
            found[path] = FileStatus(path, in_head, index != "D", staged, file in "AMT")
        for path in (row[2:].rstrip("/") for row in rows if row.startswith("? ")):
            found[path] = FileStatus(path, path in found, False, False, True)
        return list(found.values())

    def untracked_folders(self, at: Location) -> list[str]:
        """The topmost folders with no tracked file in them, each with a `/` at its end."""
        options = ("-z", "--others", "--exclude-standard", "--directory")
        return [path for path in self._ask_of_files(at, "ls-files", *options) if path[-1] == "/"]

    def submodules(self, at: Location) -> list[str]:
        """The paths of the submodules that are checked out."""
        if not os.path.exists(f"{at.root}/.gitmodules"):
            return []
        rows = self._ask_of_files(at, "ls-files", "-z", "--stage")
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


def _fields(output: str | None) -> list[str]:
    return (output or "").split("\0")[:-1]


def _blob(name: str) -> str | None:
    return name if name.strip("0") else None
