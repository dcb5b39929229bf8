"""The files that `diff` would print from."""

import os
from collections.abc import Iterator
from functools import partial

from hooktypes.shell.effects.job import Job
from hooktypes.shell.effects.record import Effect
from hooktypes.shell.effects.walking import is_folder, names_between, text_of, walk
from hooktypes.shell.limits import Budget
from hooktypes.shell.wildcards import text_fits


def effects(job: Job) -> Iterator[Effect]:
    paths = [job.path(word) for word in job.given.operands if word]
    for path, other in zip(paths, reversed(paths), strict=True):
        if not os.path.isdir(path):
            yield Effect(path, "read")
        elif not os.path.isdir(other):
            yield Effect(os.path.join(path, os.path.basename(other)), "read")
        else:
            yield Effect(path, "open")
            if not job.given.has("--brief --quiet --stat --name-only --name-status"):
                files, shows = partial(_files, job, path), partial(_differs, job, path, other)
                yield Effect(path, "read", True, follows_links=True, contents=files, shows=shows)


def _files(job: Job, top: str, budget: Budget) -> Iterator[str]:
    is_recursive, excluded = job.given.has("-r --no-index"), job.given.values("--exclude")

    def takes(path: str) -> bool:
        return not any(text_fits(glob, os.path.basename(path)) for glob in excluded)

    entries = walk(top, budget, lambda folder: is_recursive and takes(folder), follows_links=True)
    return (entry.path for entry in entries if takes(entry.path) and not is_folder(entry, True))


def _differs(job: Job, top: str, other: str, path: str, budget: Budget) -> bool:
    twin = text_of(os.path.join(other, *names_between(top, path)))
    if twin is None:
        return job.given.has("-N --unidirectional-new-file --no-index")
    return twin != text_of(path) or job.given.has("-y")
