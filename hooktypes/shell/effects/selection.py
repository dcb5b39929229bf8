"""Which files a recursive search looks into."""

import os
from collections.abc import Iterator

from hooktypes.shell.effects.file_types import globs_of_type
from hooktypes.shell.effects.ignoring import GIT_IGNORE, IgnoreFiles, Rules
from hooktypes.shell.effects.job import Job
from hooktypes.shell.effects.walking import is_folder, lines_of, names_between, walk
from hooktypes.shell.limits import Budget
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.wildcards import text_fits


class Selection:
    """It takes everything. A subclass leaves out what one program's filters leave out."""

    follows_links = False
    max_depth: int | None = None

    def takes(self, top: str, path: str, is_folder: bool) -> bool:
        """Whether it takes a path that it finds beneath the operand `top`."""
        return True

    def takes_operand(self, word: str, is_folder: bool) -> bool:
        return True

    def entries(self, top: str, budget: Budget) -> Iterator[os.DirEntry[str]]:
        """What is in the folders that it enters.

        `takes` has not been asked about these. That is slow, and few of them are of any interest.
        """

        def enters(folder: str) -> bool:
            is_near = self.max_depth is None or len(names_between(top, folder)) < self.max_depth
            return is_near and self.takes(top, folder, True)

        return iter(()) if self.max_depth == 0 else walk(top, budget, enters, self.follows_links)

    def files(self, top: str, budget: Budget) -> Iterator[str]:
        for entry in self.entries(top, budget):
            if (self.follows_links or not entry.is_symlink()) and not is_folder(entry, True):
                yield entry.path


class GrepSelection(Selection):
    def __init__(self, job: Job) -> None:
        self.follows_links = job.given.has("-R")
        self._skipped = [glob.rstrip("/") for glob in job.given.values("--exclude-dir")]
        self._filters: list[tuple[bool, str]] = []
        for option, value in job.chosen("--include --exclude --exclude-from"):
            globs = lines_of(job.path(value)) if option == "--exclude-from" else [value]
            if option == "--include":
                self._filters.append((True, value.replace(UNKNOWN, "*")))
            else:
                self._filters += ((False, glob) for glob in globs)

    def takes(self, top: str, path: str, is_folder: bool) -> bool:
        return self._takes([os.path.basename(path)], is_folder)

    def takes_operand(self, word: str, is_folder: bool) -> bool:
        names = word.split("/")
        return self._takes(["/".join(names[start:]) for start in range(len(names))], is_folder)

    def _takes(self, names: list[str], is_folder: bool) -> bool:
        if is_folder:
            return not any(text_fits(glob, name) for glob in self._skipped for name in names)
        for includes, glob in reversed(self._filters):
            if any(text_fits(glob, name) for name in names):
                return includes
        return not (self._filters and self._filters[0][0])


class IgnoringSelection(Selection):
    """As ripgrep selects: by its globs, then by ignore files, by type, and by a leading dot."""

    def __init__(self, folder: str, globs: list[str], ignore_files: list[str]) -> None:
        known = [g.replace(UNKNOWN, "*") for g in globs if not (g[:1] == "!" and UNKNOWN in g)]
        self._globs = Rules(folder if UNKNOWN in folder else os.path.realpath(folder), known)
        self._only_globs = any(not glob.startswith("!") for glob in known)
        self.ignore_files = IgnoreFiles(ignore_files)
        self.takes_hidden = True
        # Each type that is asked for or left out, with its globs.
        self.types: list[tuple[bool, list[str]]] = []
        self._real_tops: dict[str, str] = {}

    def takes(self, top: str, path: str, is_folder: bool) -> bool:
        if top not in self._real_tops:
            self._real_tops[top] = os.path.realpath(top)
        path = os.path.join(self._real_tops[top], *names_between(top, path))
        name = os.path.basename(path)
        if (by_glob := self._globs.verdict(path, is_folder)) is not None:
            return by_glob
        if self._only_globs and not is_folder:
            return False
        if is_ignored := self.ignore_files.verdict(path, is_folder):
            return False
        for is_wanted, globs in () if is_folder else reversed(self.types):
            if any(text_fits(glob, name) for glob in globs):
                return is_wanted
        if not is_folder and any(is_wanted for is_wanted, _ in self.types):
            return False
        return self.takes_hidden or is_ignored is False or not name.startswith(".")


def ripgrep_selection(job: Job) -> Selection:
    """For `rg` and for `fd`, whose options for this have the same long names."""
    given, unrestricted = job.given, 0
    if given.has("-u"):
        # The options of one word are listed once each, so `-uu` is counted here.
        clusters = [word for word in job.words if word[:1] == "-" and word[1:].isalnum()]
        unrestricted = "".join(clusters).count("u") + job.words.count("--unrestricted")
        unrestricted = unrestricted if job.name == "rg" else 2
    names = []
    if not unrestricted and not _is_on(job, "--no-ignore", "--ignore"):
        own = ".rgignore" if job.name == "rg" else ".fdignore"
        names += [] if given.has("--no-ignore-dot") else [own, ".ignore"]
        # These switch off only some of git's files. Without any of them, it takes at least as much.
        partly = "--no-ignore-vcs --no-ignore-parent --no-ignore-exclude --no-ignore-global"
        names += [] if given.has(partly) else [GIT_IGNORE]
    globs = [
        _in_any_case(glob) if option == "--iglob" or given.has("--glob-case-insensitive") else glob
        for option, glob in job.chosen("--glob --iglob" if job.name == "rg" else "")
    ]
    globs += [f"!{glob}" for glob in given.values("--exclude")]
    selection = IgnoringSelection(job.folder, globs, names)
    selection.takes_hidden = unrestricted >= 2 or _is_on(job, "--hidden", "--no-hidden")
    selection.follows_links = given.has("--follow")
    depth = job.last("--max-depth")
    selection.max_depth = int(depth) if depth.isdecimal() and len(depth) < 9 else None
    for option, name in job.chosen("--type --type-not" if job.name == "rg" else ""):
        added = [each.split(":") for each in given.values("--type-add")]
        globs = globs_of_type(name) + [each[-1] for each in added if each[0] == name]
        if option == "--type":
            is_known = globs and not any("include" in each for each in added)
            selection.types.append((True, globs if is_known else ["*"]))
        else:
            # Only a newer ripgrep counts these among the shell's scripts.
            selection.types.append((False, [glob for glob in globs if glob != "*.env"]))
    return selection


def silver_searcher_selection(job: Job) -> Selection:
    """For `ag`. A flag such as `--python` names a type, as it does for `ack`."""
    given = job.given
    names = [".ignore", ".agignore", *([] if given.has("-U -a -t") else [GIT_IGNORE])]
    skipped = given.values("--ignore --ignore-dir")
    selection = IgnoringSelection(job.folder, [f"!{glob}" for glob in skipped], [])
    if job.name == "ag" and not given.has("-u"):
        selection.ignore_files = IgnoreFiles(names, needs_git=False)
        selection.takes_hidden = given.has("--hidden")
    selection.follows_links = given.has("--follow")
    types = [*(name[2:] for name, _ in given.options), *given.values("--type")]
    selection.types = [(True, globs) for globs in map(globs_of_type, types) if globs]
    return selection


def _is_on(job: Job, on: str, off: str) -> bool:
    return [name for name, _ in job.chosen(f"{on} {off}")][-1:] == [on]


def _in_any_case(glob: str) -> str:
    if "[" in glob:
        return glob if glob.startswith("!") else "*"
    return "".join(f"[{c.lower()}{c.upper()}]" if c.isalpha() else c for c in glob)
