"""What `ls`, `realpath`, `dirname`, `basename` and `mktemp` print."""

import os

from hooktypes.shell.effects.job import Job
from hooktypes.shell.effects.named import temporary_path
from hooktypes.shell.effects.walking import entries_of
from hooktypes.shell.limits import Budget
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.wildcards import text_fits


def listed(job: Job, budget: Budget) -> list[str] | None:
    words = job.given.operands
    if job.name == "mktemp":
        return [temporary_path(job)]
    if UNKNOWN in "".join(words):
        return None
    if job.name == "dirname":
        return [os.path.dirname(word.rstrip("/") or word) or "." for word in words]
    if job.name == "basename":
        several = job.given.has("-a -s")
        suffix = job.last("-s") if several else "".join(words[1:])
        names = (os.path.basename(word.rstrip("/")) for word in (words if several else words[:1]))
        return [name.removesuffix(suffix) or name for name in names]
    if UNKNOWN in job.folder:
        return None
    if job.name == "ls":
        return _ls(job, budget)
    if job.given.has("--relative-base"):
        return None
    if base := job.last("--relative-to"):
        start = os.path.realpath(job.path(base))
        return [os.path.relpath(os.path.realpath(job.path(word)), start) for word in words]
    if job.name == "realpath" or job.given.has("-f -e -m"):
        return [os.path.realpath(job.path(word)) for word in words]
    return [os.readlink(job.path(word)) for word in words if os.path.islink(job.path(word))]


def _ls(job: Job, budget: Budget) -> list[str]:
    given = job.given
    found: list[str] = []
    for word in given.operands or ["."]:
        path = job.path(word)
        if given.has("-d") or not os.path.isdir(path):
            # A glob that fits nothing stays as it is, and `ls` prints nothing for it.
            found += [word] if os.path.lexists(path) or "*" not in word else []
            continue
        names = sorted(entry.name for entry in entries_of(path, budget))
        hidden = given.values("-I") + ([] if given.has("-a -A") else [".*"])
        found += [name for name in names if not any(text_fits(glob, name) for glob in hidden)]
    # These print more than the names, which a later filter may leave.
    return [*found, UNKNOWN] if given.has("-l -g -n -o -s -i -m -Q -R") else found
