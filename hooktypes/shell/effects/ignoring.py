"""The ignore files that ripgrep and its kin obey."""

import os
from collections.abc import Iterable, Sequence

from hooktypes.checkouts import checkout_around, main_checkout
from hooktypes.shell.effects.walking import lines_of, names_between
from hooktypes.shell.wildcards import alternatives, names_fit, split_glob, text_fits

GIT_IGNORE = ".gitignore"


class Rules:
    """Lines in the syntax of gitignore, which hold from `folder` down."""

    def __init__(self, folder: str, lines: Iterable[str]) -> None:
        self._folder = folder
        self._rules: list[tuple[bool, bool, bool, list[str]]] = []
        for line in lines:
            line = line if line.endswith("\\ ") else line.rstrip()
            for glob in () if line.startswith("#") else alternatives(line.removeprefix("!")):
                if globs := split_glob(glob):
                    is_anchored = "/" in glob.rstrip("/")
                    self._rules.append((line[0] != "!", glob.endswith("/"), is_anchored, globs))
        self._rules.reverse()

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        """True if the last line that fits is plain, False if it has `!`, and None if none fits."""
        if not self._rules:
            return None
        names = names_between(self._folder if path.startswith(self._folder) else "", path)
        for is_plain, only_folders, is_anchored, globs in self._rules if names else ():
            fits = (is_folder or not only_folders) and text_fits(globs[-1], names[-1])
            if fits and (not is_anchored or names_fit(globs, names)):
                return is_plain
        return None


class IgnoreFiles:
    """The files of these `names`, the strongest first, in the folders above each path.

    With `needs_git`, a `.gitignore` counts only inside its own repository.
    """

    def __init__(self, names: Sequence[str], needs_git: bool = True) -> None:
        self._names, self._needs_git = names, needs_git
        self._above: dict[tuple[str, str], list[Rules]] = {}

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        """True if the path is ignored, False if a `!` line asks for it, and else None."""
        folder = os.path.dirname(path)
        every = (rules for name in self._names for rules in self._rules(folder, name))
        verdicts = (rules.verdict(path, is_folder) for rules in every)
        return next((each for each in verdicts if each is not None), None)

    def _rules(self, folder: str, name: str) -> list[Rules]:
        """The nearest file comes first."""
        if (folder, name) not in self._above:
            self._above[folder, name] = self._read(folder, name)
        return self._above[folder, name]

    def _read(self, folder: str, name: str) -> list[Rules]:
        lines = lines_of(os.path.join(folder, name))
        own = [Rules(folder, lines)] if lines else []
        if name == GIT_IGNORE and os.path.lexists(os.path.join(folder, ".git")):
            return own + [Rules(folder, lines_of(file)) for file in _git_excludes(folder)]
        if own and name == GIT_IGNORE and self._needs_git and not checkout_around(folder):
            return []
        parent = os.path.dirname(folder)
        return own if parent == folder else own + self._rules(parent, name)


def _git_excludes(checkout: str) -> list[str]:
    config = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    own = os.path.join(main_checkout(checkout), ".git", "info", "exclude")
    return [own, os.path.join(config, "git", "ignore")]
