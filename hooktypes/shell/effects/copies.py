"""`cp`, `mv`, `ln`, `install`, `rsync` and `scp`: what they take, and where it goes."""

import os
import re
from collections.abc import Iterator
from functools import cached_property

from hooktypes.shell.effects.ignoring import Rules
from hooktypes.shell.effects.job import Job
from hooktypes.shell.effects.record import Effect
from hooktypes.shell.effects.walking import is_folder, lines_of, names_between, walk
from hooktypes.shell.limits import Budget
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.programs.record import Access

# `host:path`, as opposed to `./a:b` or a drive of Windows.
_REMOTE = r"[^/:]{2,}:"
_FOLLOWS_LINKS = "--dereference --copy-links --copy-dirlinks --copy-unsafe-links"


def effects(job: Job) -> Iterator[Effect]:
    given = job.given
    sources = [word for word in given.operands if word]
    if given.has(job.program.in_place):
        yield from job.each(sources, "write")
        return
    if given.has(job.program.read_only):
        return
    target = job.last("--target-directory")
    is_into = bool(target)
    if not target and len(sources) == 1 and job.name == "ln":
        target = "."
    elif not target:
        if len(sources) < 2:
            return
        target = sources.pop()
    if listing := job.last("--files-from"):
        names = (job.stdin if listing == "-" else job.text_of(listing)) or UNKNOWN
        for name in filter(None, names.splitlines()):
            source = os.path.join(sources[0], name.lstrip("/"))
            yield from _Copy(
                job, source, os.path.join(target, os.path.dirname(name)), True
            ).effects()
        return
    if not given.has("--no-target-directory"):
        is_into |= bool(sources[1:]) or target.endswith("/") or os.path.isdir(job.path(target))
    for source in sources:
        yield from _Copy(job, source, target, is_into).effects()


class _Copy:
    """One source on its way to the target."""

    def __init__(self, job: Job, source: str, target: str, is_into: bool) -> None:
        self._job, self._word = job, source
        given, self._is_rsync = job.given, job.name == "rsync"
        crosses = job.name in ("rsync", "scp") or job.name.endswith(" cp")
        self._from_afar, self._to_afar = (crosses and _is_remote(w) for w in (source, target))
        self._source = job.path(source.partition(":")[2] if self._from_afar else source)
        self._moves = job.program.operands is Access.REMOVE
        self._is_recursive = job.program.takes_folders or given.has(job.program.recursive)
        self._follows_links = given.has(_FOLLOWS_LINKS) or job.name == "scp"
        self._is_recursive |= self._is_rsync and given.has("--dirs")
        self._is_folder = os.path.isdir(self._source) and not self._from_afar
        if os.path.islink(self._source) and not self._follows_links and self._is_recursive:
            self._is_folder = False
        # What is in the folder goes straight into the target, for `a/.` and for rsync's `a/`.
        self._name = os.path.basename(self._source if self._is_rsync else self._source.rstrip("/"))
        self._name = "" if self._name in (".", "..") else self._name
        if given.has("--parents --relative"):
            self._name = source.rpartition("/./")[2].strip("/")
        self._target = job.path(target.partition(":")[2] if self._to_afar else target)
        if is_into or (self._is_rsync and self._is_folder):
            self._target = os.path.join(self._target, self._name)

    def effects(self) -> Iterator[Effect]:
        job, source, target = self._job, self._source, self._target
        if job.name == "ln":
            link_to = self._word if job.given.has("-s") and not job.given.has("-r") else source
            yield Effect(target, "write", replaces=job.given.has("-f"), link_to=link_to)
            yield Effect(source, "read")
            return
        if self._is_folder and not self._is_recursive:
            return
        if not self._is_folder and not self._takes(source, False):
            return
        taken = Effect(source, "read", self._is_recursive, remote=self._from_afar)
        taken = taken._replace(follows_links=self._follows_links)
        written = Effect(target, "write", replaces=True, source=source, remote=self._to_afar)
        if self._is_folder:
            taken = taken._replace(contents=self._taken) if self._filters else taken
            yield written._replace(recursive=True, contents=self._written)
        elif not self._keeps(source, target):
            # A source that is not there yet may turn out to be a folder.
            is_unseen = self._from_afar or not os.path.lexists(source)
            yield written._replace(recursive=is_unseen and self._is_recursive and bool(self._name))
        if self._moves:
            yield taken._replace(kind="remove", moves_to=target)
            return
        yield taken
        if job.given.has("--remove-source-files"):
            yield taken._replace(kind="remove", moves_to=target)
        if any(name.startswith(("--del", "--mirror")) for name, _ in job.given.options):
            contents = self._extraneous if self._is_folder else None
            if not os.path.isfile(source):
                yield Effect(target, "remove", True, remote=self._to_afar, contents=contents)

    def _keeps(self, source: str, target: str) -> bool:
        """Whether a file that is already there stays as it is."""
        given = self._job.given
        if given.has("--update") and os.path.isfile(source) and os.path.isfile(target):
            return os.path.getmtime(target) > os.path.getmtime(source)
        return given.has("--no-clobber --ignore-existing") and os.path.lexists(target)

    @cached_property
    def _filters(self) -> Rules | None:
        """The filters of rsync. The first that fits decides, unlike in gitignore."""
        lines = []
        options = "--exclude --include --filter --exclude-from --include-from"
        for option, value in self._job.chosen(options):
            globs = lines_of(self._job.path(value)) if option.endswith("-from") else [value]
            excludes = option.startswith("--exclude")
            if option == "--filter":
                action, _, glob = value.replace("_", " ", 1 if value[1:2] == "_" else 0).partition(
                    " "
                )
                excludes, globs = action not in ("+", "include"), [glob]
                if action in (":-", "dir-merge,-"):
                    globs = [g for g in lines_of(os.path.join(self._source, glob)) if g[:1] != "!"]
                elif action not in ("-", "+", "exclude", "include"):
                    continue
            for glob in (each for each in globs if each and each[0] not in "#;"):
                glob = glob if glob.startswith("/") else f"**/{glob}"
                forms = [glob, glob.removesuffix("/***")] if glob.endswith("/***") else [glob]
                lines += forms if excludes else [f"!{form}" for form in forms]
        return Rules("", reversed(lines)) if lines else None

    def _takes(self, path: str, is_folder: bool) -> bool:
        top = self._source if path.startswith(self._source) else self._target
        inside = os.path.join(self._name, *names_between(top, path))
        return not (self._filters and self._filters.verdict(inside, is_folder))

    def _beneath(self, top: str, budget: Budget, follows_links: bool = False) -> Iterator[str]:
        if not self._takes(top, True):
            return
        for entry in walk(top, budget, lambda folder: self._takes(folder, True), follows_links):
            if self._takes(entry.path, is_folder(entry)):
                yield entry.path

    def _taken(self, budget: Budget) -> Iterator[str]:
        return self._beneath(self._source, budget, self._follows_links)

    def _written(self, budget: Budget) -> Iterator[str]:
        only_old = self._job.given.has("--existing")
        for path in (self._source, *self._taken(budget)):
            copy = os.path.join(self._target, *names_between(self._source, path))
            if not os.path.lexists(copy):
                yield from () if only_old else [copy]
            elif not self._keeps(path, copy) and not os.path.isdir(copy):
                yield copy

    def _extraneous(self, budget: Budget) -> Iterator[str]:
        spares = not self._job.given.has("--delete-excluded")
        every = (entry.path for entry in walk(self._target, budget))
        for path in self._beneath(self._target, budget) if spares else every:
            original = os.path.join(self._source, *names_between(self._target, path))
            if not os.path.lexists(original) or not self._takes(original, os.path.isdir(original)):
                yield path


def _is_remote(word: str) -> bool:
    return ":" in word and re.match(_REMOTE, word) is not None
