"""All that one rule covers: its patterns, and its named sets less the exceptions after them."""

import os
from collections.abc import Callable, Sequence

from hooktypes.paths import Folders, PathPattern
from hooktypes.paths.coverage import Bases, Coverage
from hooktypes.paths.sets import HOOKS, OUTSIDE, PathSet
from hooktypes.shell.effects.record import FRESH

_DEVICES = ("/dev", "/proc/self/fd")
_TEMPORARY_FOLDERS = ("/tmp", "/var/tmp", "/var/folders")


class Scope:
    """A path is given as its spellings, of which the last has no link in it."""

    def __init__(
        self,
        items: Sequence[PathPattern | PathSet],
        patterns_of: Callable[[PathSet], list[PathPattern]],
        folders: Folders,
        bases: Bases,
    ) -> None:
        self._own = Coverage([each for each in items if isinstance(each, PathPattern)], bases)
        # Each list of patterns, with the exceptions that are not part of it.
        self._parts = [(self._own, Coverage([], bases))]
        self._searched = [self._own]
        self._outside: tuple[_Outside, Coverage] | None = None
        for index, item in enumerate(items):
            if isinstance(item, PathPattern):
                continue
            later = [each for each in items[index:] if isinstance(each, PathPattern)]
            exceptions = Coverage([each.without_sign() for each in later if each.excepts], bases)
            if item is OUTSIDE:
                self._outside = _Outside(folders), exceptions
                continue
            self._parts.append((Coverage(patterns_of(item), bases), exceptions))
            # The settings of a subproject count when they are named. They are not worth a walk.
            self._searched += [] if item is HOOKS else [self._parts[-1][0]]

    @property
    def has_outside(self) -> bool:
        return self._outside is not None

    @property
    def clues(self) -> list[list[str]]:
        """A covered path has all the pieces of one of these lists in it."""
        lists = [
            each.clues for part, _ in self._parts for each in part.patterns if not each.excepts
        ]
        return [[]] if self._outside else lists

    def covered(self, spellings: Sequence[str], is_remote: bool = False) -> str | None:
        """The first spelling that is covered."""
        for part, exceptions in self._parts:
            for path in spellings:
                if part.covers(path) and not exceptions.covers(path):
                    return path
        if self._outside and not is_remote:
            outside, exceptions = self._outside
            if outside.covers(spellings) and not any(map(exceptions.covers, spellings)):
                return spellings[-1]
        return None

    def is_on_the_way(self, spellings: Sequence[str]) -> bool:
        """Whether a pattern spells a path through this folder."""
        return any(
            part.is_on_the_way(path) and not exceptions.covers(path)
            for part, exceptions in self._parts
            for path in spellings
        )

    def may_be_beneath(self, spellings: Sequence[str]) -> bool:
        """Whether it is worth looking into this folder."""
        if any(part.floats_beneath(path) for part in self._searched for path in spellings):
            return True
        if self._outside and not self._outside[0].is_ours(spellings[-1]):
            return True
        return self.is_on_the_way(spellings) or self.covered(spellings) is not None


class _Outside:
    def __init__(self, folders: Folders) -> None:
        self._project, self._home = map(os.path.realpath, (folders.project, folders.home))
        named = filter(None, map(os.environ.get, ("TMPDIR", "TEMP")))
        self._temporary = [
            folder
            for folder in map(os.path.realpath, (*_TEMPORARY_FOLDERS, *named))
            if not _is_within(self._project, folder) and folder != self._home
        ]

    def covers(self, spellings: Sequence[str]) -> bool:
        path = spellings[-1]
        if any(_is_within(os.path.dirname(each), d) for each in spellings for d in _DEVICES):
            return False
        return not (self.is_ours(path) and path not in self._temporary)

    def is_ours(self, path: str) -> bool:
        """Whether it is the project or a temporary folder, or is in one of them."""
        if _is_within(path, self._project) or FRESH in path:
            return True
        # A home folder in a temporary one is still a home.
        folders = (each for each in self._temporary if _is_within(path, each))
        return any(
            not _is_within(self._home, each) or not _is_within(path, self._home) for each in folders
        )


def _is_within(path: str, folder: str) -> bool:
    path, folder = os.path.normcase(path), os.path.normcase(folder)
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)
