"""Whether a file tool's path, or shell text, reaches a path that patterns cover."""

import os
from collections.abc import Iterable, Iterator, Sequence

from hooktypes.paths import Folders, PathPattern
from hooktypes.paths.coverage import Coverage
from hooktypes.paths.disk import spellings
from hooktypes.shell.braces import expand_braces
from hooktypes.shell.files import Use, file_uses
from hooktypes.shell.find import ANY_DEPTH
from hooktypes.shell.globs import files_fitting, is_glob
from hooktypes.shell.limits import Budget, PastLimit
from hooktypes.shell.nodes import UNKNOWN, Text, Word
from hooktypes.shell.programs.record import Access
from hooktypes.shell.reader import read
from hooktypes.shell.reading import Surroundings, Verdict
from hooktypes.shell.rough import read_powershell, rough_words

_WRITING = (Access.WRITE, Access.REPLACE, Access.REMOVE)
# No system opens a longer path.
_LONGEST_PATH = 32_767


class Search:
    """Looks for a covered path in one tool call. With `writes`, reading one does not count."""

    def __init__(self, patterns: Sequence[PathPattern], folders: Folders, writes: bool) -> None:
        self._coverage = Coverage(patterns, folders)
        self._folders = folders
        self._writes = writes
        self._budget = Budget()
        self._new_links: dict[str, str] = {}
        self._judged: dict[tuple[str, Use], None] = {}

    def in_paths(self, paths: Sequence[str], writes: bool, glob: str = "") -> Verdict:
        """Judges the paths given to a file tool, and the glob that narrows a search in them."""
        access = Access.WRITE if writes else Access.READ
        globs = [glob] if "{" in glob else glob.replace(",", " ").split()
        uses = (
            Use(os.path.expanduser(p.replace("\0", "")), access, g)
            for p in paths
            for g in ["", *globs]
        )
        return self._verdict((self._folders.working, use, "the call") for use in uses)

    def in_shell_text(self, text: str, powershell: bool) -> Verdict:
        return self._verdict(self._shell_uses(text, powershell))

    def _shell_uses(self, text: str, powershell: bool) -> Iterator[tuple[str, Use, object]]:
        working, home = self._folders.working, self._folders.home
        surroundings = Surroundings(working, home, self._folders.project)
        reading = read_powershell(text) if powershell else read(text, surroundings)
        for command in reading.invocations:
            yield from ((command.folder, use, command) for use in file_uses(command))
        if reading.past_limit:
            raise PastLimit(reading.past_limit)
        for unread in dict.fromkeys(reading.unparsed):
            user = f"text that is not parsed ({unread.reason}) names, and so perhaps"
            for word in rough_words(unread.text):
                path = home + word[1:] if word.startswith("~/") else word
                for each in files_fitting(path, working, self._budget, frozenset()) or [path]:
                    yield working, Use(each, Access.WRITE), user

    def _verdict(self, uses: Iterable[tuple[str, Use, object]]) -> Verdict:
        try:
            for folder, use, user in uses:
                self._budget.spend()
                if path := self._covered_path(folder, use):
                    subject = user if isinstance(user, str) else f"`{user}`"
                    return Verdict(True, f"that {subject} {use.access.value} {path}")
        except PastLimit as error:
            return Verdict(True, f"text that could reach any path, since {error}")
        others = list(dict.fromkeys(use.path[:80].replace(UNKNOWN, "…") for _, use in self._judged))
        if not others:
            return Verdict(False, "no path that is written" if self._writes else "no path")
        return Verdict(False, "only " + ", ".join(others[:5]) + " and more" * (len(others) > 5))

    def _covered_path(self, folder: str, use: Use) -> str | None:
        if (self._writes and use.access not in _WRITING) or (folder, use) in self._judged:
            return None
        if not use.path.strip(UNKNOWN) or len(use.path) > _LONGEST_PATH:
            return None
        self._judged[folder, use] = None
        start, found, name = use.path.rpartition(ANY_DEPTH)
        if found and is_glob(name):
            use = Use(start, use.access, name)
        written = _absolute(folder, use.path)
        if use.access is Access.LIST and not os.path.isdir(written) and not use.path.endswith("/"):
            return None
        whole = use.access in (Access.REPLACE, Access.REMOVE)
        for path in self._searched(written, use.glob) if use.glob else [written]:
            depth = path.count("/")
            for each in spellings(
                path, self._new_links, follows_last=use.access is not Access.REMOVE
            ):
                self._budget.spend(3 + depth + depth * depth // 50)
                if self._coverage.covering(each, with_contents=whole):
                    return each
        if use.link_to:
            self._new_links[os.path.normpath(written)] = use.link_to.replace(UNKNOWN, "…")
        return None

    def _searched(self, folder: str, glob: str) -> Iterator[str]:
        """What a search picks out by a glob: the glob itself, and files near the top that fit."""
        for parts in expand_braces((Text(glob.replace("\0", ""), False),), self._budget):
            each = (Word(parts, "").literal or "").lstrip("/")
            if each.startswith("!") or not each.strip("*/") or len(each) > _LONGEST_PATH:
                continue
            yield os.path.join(folder, each)
            near = each.replace("**/", "")
            for name in files_fitting(near, folder, self._budget, frozenset(["dotglob"])):
                yield os.path.join(folder, name)


def _absolute(folder: str, path: str) -> str:
    """A name that is wholly unknown stands as `…`, and other unknown text is read as empty."""
    if not path.split("/")[0].strip(UNKNOWN):
        folder = os.sep
    names = os.path.join(os.sep, folder, path).split("/")
    return "/".join(name.replace(UNKNOWN, "") or name[:1].replace(UNKNOWN, "…") for name in names)
