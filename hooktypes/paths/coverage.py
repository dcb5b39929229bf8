"""Whether patterns cover an absolute path."""

import os
from collections.abc import Sequence

from hooktypes.paths import Folders, PathPattern
from hooktypes.paths.disk import ignores_case
from hooktypes.shell.wildcards import names_fit, text_fits

_WORKTREES = (".claude", "worktrees")

Names = tuple[str, ...]
# The spellings of each folder that a pattern can start from.
Bases = dict[str, list[Names]]
# How many of a path's names spell each of those folders, or None for a path outside it.
_Starts = dict[str, int | None]


def bases_of(folders: Folders) -> Bases:
    bases = {
        name: list(dict.fromkeys([_names(folder), _names(os.path.realpath(folder))]))
        for name, folder in (("project", folders.project), ("home", folders.home))
    }
    return bases | {"root": [()]}


class Coverage:
    """A list of patterns, in which the last that fits decides, with the folders of one call."""

    def __init__(self, patterns: Sequence[PathPattern], bases: Bases) -> None:
        self.patterns, self._bases = patterns, bases
        # Whether each folder that was met is covered.
        self._folders: dict[object, bool] = {}

    def covers(self, path: str) -> bool:
        if not self.patterns:
            return False
        exact = self._covers(_names(path), False, path)
        folded = self._covers(_names(path.lower()), True, path)
        return folded if folded != exact and ignores_case(path) else exact

    def _covers(self, names: Names, fold: bool, path: str) -> bool:
        starts = self._starts(names, fold)
        folder = names[:-1], fold, *starts.values()
        if folder not in self._folders:
            covered = False
            for end in range(1, len(names)):
                covered = self._after(covered, names[:end], starts, fold, None)
            self._folders[folder] = covered
        return self._after(self._folders[folder], names, starts, fold, path)

    def _after(
        self, covered: bool, names: Names, starts: _Starts, fold: bool, path: str | None
    ) -> bool:
        """Whether a path is covered, given its folder. `path` is None for a folder on the way."""
        for pattern in reversed(self.patterns):
            start = starts[pattern.base]
            if pattern.base == "project" and tuple(pattern.names[:2]) != _WORKTREES:
                start = starts["worktree"]
            if start is not None and names[start:] and _fits(pattern, names[start:], fold, path):
                # As in git, a bare name after `!` does not reach into a covered folder.
                return not pattern.excepts or (covered and not pattern.base)
        return covered

    def _starts(self, names: Names, fold: bool) -> _Starts:
        starts = {
            base: next((len(own) for own in spelt if names[: len(own)] == _cased(own, fold)), None)
            for base, spelt in self._bases.items()
        }
        project = starts["project"]
        # A worktree that the engine made is the project over again.
        if project is not None and names[project:][:2] == _WORKTREES and names[project + 3 :]:
            project += 3
        # Inside the project, the names of the folders above it do not count.
        return starts | {"worktree": project, "": project or 0}

    def is_on_the_way(self, folder: str) -> bool:
        """Whether a pattern spells a path through this folder."""
        fold = ignores_case(folder)
        names = _cased(_names(folder), fold)
        worktree = self._starts((*names, ""), fold)["worktree"]
        copies = [] if worktree is None else [names[:worktree]]
        return any(
            _leads_to(names, _cased(base, fold), _cased(pattern.names, fold), folder)
            for pattern in self.patterns
            if pattern.base and not pattern.excepts
            for base in self._bases[pattern.base] + (copies if pattern.base == "project" else [])
        )

    def floats_beneath(self, folder: str) -> bool:
        """Whether a pattern that fits at any depth could fit in this folder."""
        fold = ignores_case(folder)
        names = _cased(_names(folder), fold)
        starts = self._starts((*names, ""), fold)
        for pattern in (each for each in self.patterns if not each.excepts):
            if not pattern.base:
                return True
            for start in (
                {starts[pattern.base], starts["worktree"]} if "**" in pattern.names else ()
            ):
                globs = _cased(pattern.names[: pattern.names.index("**")], fold)
                if start is not None and all(map(text_fits, globs, names[start:])):
                    return True
        return False


def _names(path: str) -> Names:
    return tuple(filter(None, path.split(os.sep)))


def _cased(names: Sequence[str], fold: bool) -> Names:
    return tuple(map(str.lower, names) if fold else names)


def _fits(pattern: PathPattern, names: Names, fold: bool, path: str | None) -> bool:
    globs = _cased(pattern.names, fold) if fold else pattern.names
    if not pattern.base:
        fits = text_fits(globs[0], names[-1])
    elif pattern.excepts and names_fit([*globs, "**"], names):
        # An exception with a slash also holds for all that is beneath it.
        return True
    else:
        fits = text_fits(globs[-1], names[-1]) and names_fit(globs, names)
    if not fits or not pattern.only_folders or path is None:
        return fits
    # A path that is not there may become a folder, so it is covered and not excepted.
    return os.path.isdir(path) if pattern.excepts else not os.path.isfile(path)


def _leads_to(names: Names, base: Names, globs: Names, folder: str) -> bool:
    if any(own != name for own, name in zip(base, names, strict=False)):
        return False
    inside = names[len(base) :]
    if globs[0] == "**" and inside:
        leading = [globs[1:end] for end in range(2, len(globs))]
        return any(names_fit(each, inside[-len(each) :]) for each in leading)
    if "**" in globs:
        inside = inside[: globs.index("**")]
    leading_globs = globs[: len(inside)]
    if len(inside) >= len(globs) or not names_fit(leading_globs, inside):
        return False
    # A glob such as `*` could fit any folder, so that folder must at least be there.
    return not any("*" in glob for glob in leading_globs) or os.path.isdir(folder)
