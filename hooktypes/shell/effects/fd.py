"""The paths that `fd` prints, or hands to the command that it runs."""

import os
from collections.abc import Iterator

from hooktypes.shell.effects.find import with_paths
from hooktypes.shell.effects.job import Job
from hooktypes.shell.effects.record import Effect
from hooktypes.shell.effects.regexes import LinePattern
from hooktypes.shell.effects.selection import ripgrep_selection
from hooktypes.shell.effects.walking import is_folder
from hooktypes.shell.limits import Budget
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.wildcards import alternatives, text_fits

_RUNS = ("-x", "--exec", "-X", "--exec-batch")


def _apart(job: Job) -> tuple[Job, list[str]]:
    """The search itself, and the option that starts a command with that command."""
    words = list(job.words)
    start = next((index for index, word in enumerate(words) if word in _RUNS), len(words))
    end = words.index(";", start) if ";" in words[start:] else len(words)
    return job.with_words(words[:start] + words[end + 1 :]), words[start:end]


def _starts(job: Job) -> list[str]:
    return job.given.operands[1:] + job.given.values("--search-path") or ["."]


def effects(job: Job) -> Iterator[Effect]:
    return job.each(_starts(_apart(job)[0]), "open")


def listed(job: Job, budget: Budget) -> list[str] | None:
    job, command = _apart(job)
    return None if command or job.given.has("-l") else list(_found(job, budget))


def commands(job: Job, budget: Budget) -> Iterator[list[str]]:
    job, words = _apart(job)
    if command := words[1:]:
        command += [] if any("{" in word for word in command) else ["{}"]
        yield from with_paths(command, list(_found(job, budget)), words[0] in _RUNS[2:])


def _found(job: Job, budget: Budget) -> Iterator[str]:
    if UNKNOWN in job.folder:
        yield from (f"{start}/{UNKNOWN}" for start in _starts(job))
        return
    given, selection = job.given, ripgrep_selection(job)
    text = "".join(given.operands[:1])
    pattern = LinePattern([text], "fixed" if given.has("-F") else "perl", "any")
    globs = alternatives(text.lower()) if given.has("-g") and text else []
    endings = tuple("." + ending.lstrip(".").lower() for ending in given.values("-e"))
    types = {kind[0] for kind in given.values("-t")}
    for start in _starts(job):
        top = job.path(start)
        if not os.path.isdir(top):
            yield f"{start}/{UNKNOWN}"
        for entry in selection.entries(top, budget):
            name, is_dir = entry.path if given.has("-p") else entry.name, is_folder(entry)
            if types in ({"f"}, {"d"}) and is_dir != (types == {"d"}):
                continue
            if endings and not name.lower().endswith(endings):
                continue
            if globs:
                fits = any(text_fits(glob, name.lower()) for glob in globs)
            else:
                fits = UNKNOWN in text or pattern.is_in(name, budget)
            if fits and selection.takes(top, entry.path, is_dir):
                yield start + entry.path[len(top) :]
