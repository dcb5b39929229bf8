"""The quick test that spares most calls from being read.

A call can reach a covered path in four ways: it spells all the plain pieces of a pattern, together
with the folder that it starts from; it passes a symbolic link; it has a glob or `..`; or it runs a
program that finds files by itself. One that does none of these is unrelated.
"""

import os

from hooktypes.paths import Folders, clues_of
from hooktypes.shell import has_glob, plain_text
from hooktypes.shell.program_names import FIND_FILES, MAY_REMOVE

_MOST_ENTRIES = 2000
_POWERSHELL_REMOVERS = ("remove-item", "ri", "del", "erase", "rd", "move-item", "move", "mi")
_GAPS = str.maketrans(dict.fromkeys(";&|<>)=,:@/.!+#", " "))


class Glance:
    """What a call plainly says. `plain` is in lower case, or None if the call must be read."""

    def __init__(self, plain: str | None, starts: list[str]) -> None:
        self.plain, self._starts = plain, starts
        self._spelt: str | None = None
        self._passes_link: bool | None = None

    def spells(self, lines: list[str]) -> bool:
        """Whether it has all the pieces of one of these patterns."""
        if self._spelt is None:
            folders = [*self._starts, *map(os.path.realpath, self._starts)]
            self._spelt = _comparable(" ".join([self.plain or "", *folders]))
        has = self._spelt.__contains__
        return any(all(map(has, clues_of(_comparable(line)))) for line in lines if line[0] != "!")

    def passes_link(self) -> bool:
        if self._passes_link is None:
            self._passes_link = self._finds_link()
        return self._passes_link

    def _finds_link(self) -> bool:
        return any(os.path.realpath(path) != os.path.normpath(path) for path in self._starts)

    def may_remove(self) -> bool:
        return self.plain is None

    def may_leave(self, project: str) -> bool:
        """Whether it could name a path outside the project, other than by a link."""
        return not all(f"{start}{os.sep}".startswith(project + os.sep) for start in self._starts)


def glance_at_paths(paths: list[str], folders: Folders) -> Glance:
    """For the paths that a file tool is given."""
    is_plain = not any("\0" in p or ".." in p or p[:1] == "~" or not p.isascii() for p in paths)
    if os.name == "nt" and any(path.startswith("/") for path in paths):
        is_plain = False
    starts = [os.path.join(folders.working, path) for path in paths]
    return Glance("" if is_plain else None, starts)


class TextGlance(Glance):
    """For shell text."""

    def __init__(self, text: str, folders: Folders) -> None:
        plain = plain_text(text)
        # `./...`, as in `go test`, is no way up.
        if plain is not None and (has_glob(plain) or ".." in plain.replace("...", "")):
            plain = None
        self._words = None if plain is None else program_words(plain)
        if self._words is not None and _has_program(self._words, FIND_FILES):
            plain = None
        # `cd` alone goes home.
        goes_home = "cd" in (plain or "")
        super().__init__(plain, [folders.working, folders.home] if goes_home else [folders.working])

    def may_remove(self) -> bool:
        return self._words is None or has_remover(self._words)

    def may_leave(self, project: str) -> bool:
        return "/" in (self.plain or "") or ":" in (self.plain or "") or super().may_leave(project)

    def _finds_link(self) -> bool:
        """Whether the text has the name of a link in a folder that it starts from or names."""
        plain, seen = self.plain or "", 0
        folders = [*self._starts, os.path.abspath(os.sep)] if "/" in plain else [*self._starts]
        for folder in folders:
            prefix = "/" if folder == os.path.abspath(os.sep) != self._starts[0] else ""
            try:
                with os.scandir(folder) as entries:
                    for entry in entries:
                        seen += 1
                        named = prefix + _comparable(entry.name) in plain
                        if seen > _MOST_ENTRIES or (named and entry.is_symlink()):
                            return True
                        if named and entry.is_dir():
                            folders.append(entry.path)
            except FileNotFoundError:
                pass
            except (OSError, ValueError):
                return True
        return False


def _comparable(text: str) -> str:
    """As `plain_text` gives it, which drops every quote, even one that is part of a name."""
    return text.replace("'", "").replace('"', "").lower()


def program_words(plain: str) -> set[str]:
    """Every word that could be the name of a program, as `rm` is in `/bin/rm` and in `-xrm`."""
    words = set(plain.translate(_GAPS).split())
    options = [word for word in words if word[0] == "-" and word[1:2] != "-"]
    words.update(word[start:] for word in options for start in range(2, min(len(word), 12)))
    return words | {word.rstrip("0123456789") for word in words}


def has_remover(words: set[str]) -> bool:
    return _has_program(words, (*MAY_REMOVE, *_POWERSHELL_REMOVERS))


def _has_program(words: set[str], names: tuple[str, ...]) -> bool:
    return any(words.issuperset(name.split()) for name in names)
