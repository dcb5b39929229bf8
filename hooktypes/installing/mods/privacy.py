"""Tells which of the user's files are not for sharing, and so stay out of a mod."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from pathspec import GitIgnoreSpec

from hooktypes.catalog import find_above
from hooktypes.git_process import GitUnavailable, run_git

# Other hidden files are left out, since they are where secrets are kept.
_HIDDEN_PARTS = (".claude-plugin", ".mcp.json", ".lsp.json")


class Privacy:
    """For the files under `root`. A rule that would keep `wanted` itself out does not count."""

    def __init__(self, root: Path, wanted: Path) -> None:
        self._root, self._wanted = root, wanted
        repository = find_above(str(root), ".git")
        self._top = Path(repository).parent if repository else Path(root.anchor)
        self._rules_in = cache(self._read_rules)

    def is_private(self, path: Path) -> bool:
        """True for what git ignores, and for a link to that, to a hidden file or to outside."""
        target, root = path.resolve(), self._root.resolve()
        if path == self._wanted:
            return False
        if not target.is_relative_to(root):
            return not self._wanted.is_symlink() or not target.is_relative_to(
                self._wanted.resolve()
            )
        inside = target.relative_to(root)
        is_link = self._root / inside != path
        if is_link and (any(map(is_hidden, inside.parts)) or self.is_ignored(self._root / inside)):
            return True
        return self.is_ignored(path)

    def is_ignored(self, path: Path) -> bool:
        """As in git, the nearest rule decides, and all that is in an ignored folder is ignored."""
        if self._wanted.is_relative_to(path):
            return False
        if self.is_ignored(path.parent):
            return True
        for folder in path.parents:
            if (
                verdict := self._rules_in(folder).check_file(_name(path, folder)).include
            ) is not None:
                return verdict
            if folder == self._top:
                break
        return False

    def _read_rules(self, folder: Path) -> GitIgnoreSpec:
        files = [*(_own_excludes(folder) if folder == self._top else ()), folder / ".gitignore"]
        texts = (file.read_text("utf-8-sig", "replace") for file in files if os.path.isfile(file))
        lines = [line for text in texts for line in text.splitlines()]
        return GitIgnoreSpec.from_lines(line for line in lines if self._counts(line, folder))

    def _counts(self, line: str, folder: Path) -> bool:
        try:
            rule = GitIgnoreSpec.from_lines([line])
        except ValueError:  # Git passes over a malformed pattern too.
            return False
        is_above = self._wanted.is_relative_to(folder)
        return not (is_above and rule.match_file(_name(self._wanted, folder)))


def is_hidden(name: str) -> bool:
    return name.startswith((".", "__pycache__")) and name not in _HIDDEN_PARTS


def _name(path: Path, folder: Path) -> str:
    name = path.relative_to(folder).as_posix()
    return f"{name}/" if path.is_dir() else name


def _own_excludes(top: Path) -> Iterator[Path]:
    """The user's and the repository's own lists, which are not committed."""
    usual = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git", "ignore")
    with suppress(GitUnavailable):
        chosen = run_git(str(top), "config", "--path", "core.excludesFile")
        yield Path(os.fsdecode(chosen.strip())) if chosen else usual
        if local := run_git(str(top), "rev-parse", "--git-path", "info/exclude"):
            yield top / os.fsdecode(local.strip())
