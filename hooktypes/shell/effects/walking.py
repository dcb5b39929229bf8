"""Looks at the disk, within a budget. What cannot be opened is passed over, as a command would."""

import os
from collections.abc import Callable, Iterator

from hooktypes.shell.limits import Budget, PastLimit

_LARGEST_FILE = 64 << 20
# A file of /proc says that it is empty.
_UNSIZED = 1 << 16


def walk(
    top: str,
    budget: Budget,
    enters: Callable[[str], bool] | None = None,
    follows_links: bool = False,
) -> Iterator[os.DirEntry[str]]:
    """What is in a folder, at any depth. `enters` is asked about a folder after that is yielded."""
    pending, followed = [top], set()
    while pending:
        for entry in entries_of(pending.pop(), budget):
            yield entry
            if not is_folder(entry, follows_links) or (enters and not enters(entry.path)):
                continue
            if entry.is_symlink():
                # A link is followed once, so that a circle of them ends.
                link = os.path.join(os.path.realpath(os.path.dirname(entry.path)), entry.name)
                if link in followed:
                    continue
                followed.add(link)
            pending.append(entry.path)


def entries_of(folder: str, budget: Budget) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as found:
            entries = list(found)
    except (OSError, ValueError):
        return []
    budget.spend_on_files(len(entries) + 1)
    return entries


def is_folder(entry: os.DirEntry[str], follows_links: bool = False) -> bool:
    if entry.is_symlink():
        return follows_links and os.path.isdir(entry.path)
    return entry.is_dir()


def names_between(folder: str, path: str) -> list[str]:
    """The names that lead from a folder to a path that starts with it."""
    return [name for name in path[len(folder) :].split(os.sep) if name]


def text_of(path: str) -> str | None:
    """What a regular file holds. Anything else could keep us waiting, and gives None."""
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            if (size := os.fstat(file.fileno()).st_size) > _LARGEST_FILE:
                raise PastLimit(f"{path} is larger than the limit of {_LARGEST_FILE >> 20} MiB")
            return file.read(size or _UNSIZED).decode(errors="surrogateescape")
    except OSError:
        return None


def lines_of(path: str) -> list[str]:
    return (text_of(path) or "").splitlines()
