"""What the disk says about a path: where its links lead, and whether case matters."""

import os
from collections.abc import Iterator

# The system itself gives up after this many.
_MOST_LINKS = 40


class Links:
    """Follows symbolic links, and looks at each folder only once."""

    def __init__(self) -> None:
        self._made: dict[str, str] = {}
        self._folders: dict[str, list[str]] = {}

    def add(self, path: str, target: str) -> None:
        """Notes a link that the call makes before it goes on."""
        self._made[self.spellings(path, follows_last=False)[-1]] = target
        self._folders.clear()

    def spellings(self, path: str, follows_last: bool) -> list[str]:
        """An absolute path as written, and again after each link on its way is followed.

        The steps between matter: `link` may lead to `.env`, which is itself a link to elsewhere.
        """
        folder, name = os.path.split(path)
        if name in ("", ".", ".."):
            return list(self._steps(path))
        if folder not in self._folders:
            is_near = os.path.dirname(folder) in self._folders
            self._folders[folder] = (
                self.spellings(folder, True) if is_near else [*self._steps(folder)]
            )
        found = [f"{each.rstrip(os.sep)}{os.sep}{name}" for each in self._folders[folder]]
        if follows_last and self._target(found[-1]):
            found += list(self._steps(found[-1]))[1:]
        return found

    def _steps(self, path: str) -> Iterator[str]:
        for _ in range(_MOST_LINKS):
            yield os.path.normpath(path)
            drive, rest = os.path.splitdrive(path.replace(os.sep, "/"))
            names, reached = rest.split("/"), drive + os.sep
            for index, name in enumerate(names):
                reached = os.path.normpath(os.path.join(reached, name))
                if target := self._target(reached):
                    path = os.path.join(os.path.dirname(reached), target, *names[index + 1 :])
                    break
            else:
                return

    def _target(self, path: str) -> str | None:
        try:
            return self._made.get(path) or os.readlink(path)
        except (OSError, ValueError):
            return None


def ignores_case(path: str) -> bool:
    """Whether the nearest part of `path` that exists is also found in another case."""
    while True:
        folder, name = os.path.split(path)
        if not name:
            return False
        if name != name.swapcase() and os.path.exists(path):
            other = os.path.join(folder, name.swapcase())
            return os.path.exists(other) and os.path.samefile(path, other)
        path = folder
