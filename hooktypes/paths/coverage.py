"""Whether patterns cover an absolute path."""

import os
from collections.abc import Sequence
from fnmatch import fnmatchcase

from hooktypes.paths import Folders, PathPattern
from hooktypes.paths.disk import ignores_case
from hooktypes.paths.gitignore import line_test
from hooktypes.shell import literal_piece

_WORKTREES = [".claude", "worktrees"]


class Coverage:
    """The patterns of one rule, with the folders of one tool call."""

    def __init__(self, patterns: Sequence[PathPattern], folders: Folders) -> None:
        self._patterns = patterns
        self._bases = {
            name: list(dict.fromkeys([_names(folder), _names(os.path.realpath(folder))]))
            for name, folder in (("project", folders.project), ("home", folders.home))
        }
        self._bases["root"] = [_names(os.path.abspath(os.sep))]

    def covering(self, path: str, *, with_contents: bool = False) -> bool:
        """With `with_contents`, a folder on the way to a covered path counts too."""
        exact, folded = (self._covers(path, fold, with_contents) for fold in (False, True))
        return folded if folded != exact and ignores_case(path) else exact

    def _covers(self, path: str, fold: bool, with_contents: bool) -> bool:
        names = _names(path.lower() if fold else path)
        starts = {base: self._start(base, names, fold) for base in self._bases}
        # Inside the project, the names of the folders above it do not count.
        starts[""] = starts["project"] or 0
        copy = _worktree_in(names, starts["project"])
        covered = False
        for end in range(1, len(names) + 1):
            for pattern in reversed(self._patterns):
                start = starts[pattern.base]
                if copy and pattern.base in ("project", "") and pattern.names[:2] != _WORKTREES:
                    start = len(copy)
                if start is None or start >= end or not _fits(pattern, names, start, end, fold):
                    continue
                if end == len(names) and pattern.line.endswith("/") and os.path.isfile(path):
                    continue
                # As in git, a bare name after `!` does not reach into a covered folder.
                covered = not pattern.excepts or (covered and not pattern.base)
                break
        if covered or not with_contents or os.path.isfile(path):
            return covered
        return any(
            _leads_to(names, base, pattern, fold, os.path.isdir(path))
            for pattern in self._patterns
            if pattern.base and not pattern.excepts
            for base in [*self._bases[pattern.base], *[copy] * (pattern.base == "project")]
            if base is not None
        )

    def _start(self, base: str, names: Sequence[str], fold: bool) -> int | None:
        """How many of `names` spell the base folder, or None for a path outside it."""
        for own in self._bases[base]:
            if names[: len(own)] == (tuple(map(str.lower, own)) if fold else own):
                return len(own)
        return None


def _worktree_in(names: tuple[str, ...], project: int | None) -> tuple[str, ...] | None:
    """The worktree that a path lies in, if the engine made one. It is the project over again."""
    if project is None or list(names[project : project + 2]) != _WORKTREES:
        return None
    return names[: project + 3] if len(names) > project + 3 else None


def _names(path: str) -> tuple[str, ...]:
    return tuple(filter(None, path.split(os.sep)))


def _name_fits(glob: str, name: str, fold: bool) -> bool:
    glob = glob.lower() if fold else glob
    if literal_piece(glob) not in name.lower():
        return False
    # pathspec is slow to load, and is not needed for a name with nothing but `*` and `?`.
    if "[" in glob or "\\" in glob:
        return line_test(f"/{glob}")(name)
    return fnmatchcase(name, glob)


def _fits(pattern: PathPattern, names: Sequence[str], start: int, end: int, fold: bool) -> bool:
    """Whether the path of `names[start:end]` fits. An exception also holds for what is beneath."""
    if not pattern.base:
        return _name_fits(pattern.names[0], names[end - 1], fold)
    if "**" not in pattern.names:
        stop = min(end, start + len(pattern.names)) if pattern.excepts else end
        return stop - start == len(pattern.names) and _all_fit(
            pattern.names, names[start:stop], fold
        )
    if not pattern.excepts and not _name_fits(pattern.names[-1], names[end - 1], fold):
        return False
    line = pattern.line.lower() if fold else pattern.line
    relative = "/".join(names[start:end]).replace("\n", " ")
    return line_test(line)(relative + "/" * line.endswith("/"))


def _leads_to(
    names: Sequence[str], base: Sequence[str], pattern: PathPattern, fold: bool, is_folder: bool
) -> bool:
    """Whether the pattern names a path through the folder of `names`."""
    if any((own.lower() if fold else own) != name for own, name in zip(base, names, strict=False)):
        return False
    inside, globs = names[len(base) :], pattern.names
    if globs[0] == "**" and inside:
        leading = [globs[1:end] for end in range(2, len(globs))]
        return any(_all_fit(each, inside[-len(each) :], fold) for each in leading)
    if "**" in globs:
        inside = inside[: globs.index("**")]
    # A glob such as `*` could fit any folder, so that folder must at least be there.
    leading_globs = globs[: len(inside)]
    certain = is_folder or not any("*" in glob for glob in leading_globs)
    return certain and len(inside) < len(globs) and _all_fit(leading_globs, inside, fold)


def _all_fit(globs: Sequence[str], names: Sequence[str], fold: bool) -> bool:
    pairs = zip(globs, names, strict=False)
    return len(globs) == len(names) and all(_name_fits(glob, name, fold) for glob, name in pairs)
