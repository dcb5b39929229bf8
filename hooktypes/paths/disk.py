"""What the disk says about a path: where its links lead, and whether case matters."""

import os
from collections.abc import Iterator, Mapping

# The system itself gives up after this many.
_MOST_LINKS = 40


def spellings(path: str, new_links: Mapping[str, str], *, follows_last: bool) -> Iterator[str]:
    """An absolute path as written, and again after each symbolic link on its way is followed.

    The steps between matter: `link` may lead to `.env`, which is itself a link to elsewhere.
    `new_links` are those that the same call makes first.
    """
    for _ in range(_MOST_LINKS):
        yield os.path.normpath(path)
        drive, rest = os.path.splitdrive(path.replace(os.sep, "/"))
        names, reached = rest.split("/"), drive + os.sep
        for index, name in enumerate(names if follows_last else names[:-1]):
            reached = os.path.normpath(os.path.join(reached, name))
            try:
                target = new_links.get(reached) or os.readlink(reached)
            except (OSError, ValueError):
                continue
            path = os.path.join(os.path.dirname(reached), target, *names[index + 1 :])
            break
        else:
            return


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
