"""`tar`, `zip`, `unzip` and `7z`: what they pack, and what they unpack."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

from hooktypes.shell.effects.job import Job, absolute
from hooktypes.shell.effects.record import Effect
from hooktypes.shell.effects.walking import is_folder, lines_of, walk
from hooktypes.shell.limits import Budget
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.wildcards import text_fits

# It is given a member's name, and whether that is a folder.
_Takes = Callable[[str, bool], bool]


def effects(job: Job) -> Iterator[Effect]:
    readers = {"zip": _zip, "unzip": _unzip, "7z": _seven_zip, "7za": _seven_zip}
    return readers.get(job.name, _tar)(job)


def listed(job: Job, budget: Budget) -> list[str] | None:
    """An archive that goes down a pipe stands as the names of its members."""
    if not job.given.has("-c") or job.last("-f") not in ("", "-"):
        return None
    folder = job.path(os.path.join("", *job.given.values("-C")))
    read = (each for each in _tar(job) if each.kind == "read")
    paths = (path for each in read for path in (each.path, *each.files(budget)))
    return [os.path.relpath(path, folder) for path in paths]


def _packed(path: str, word: str, takes: _Takes, follows_links: bool) -> Iterator[Effect]:
    """The reading of one operand, with all that is in it."""

    def members(budget: Budget) -> Iterator[str]:
        def enters(folder: str) -> bool:
            return takes(word + folder[len(path) :], True)

        for entry in walk(path, budget, enters, follows_links):
            if takes(word + entry.path[len(path) :], is_folder(entry)):
                yield entry.path

    if takes(word.rstrip("/"), is_dir := os.path.isdir(path)):
        contents = members if is_dir else None
        yield Effect(path, "read", True, follows_links=follows_links, contents=contents)


def _unpacked(
    archive: str, folder: str, place: Callable[[str], str | None], piped: str = ""
) -> Effect:
    """The writing of an archive's members. `place` gives the path of one in `folder`, if any."""

    def written(budget: Budget) -> Iterator[str]:
        for name in chain(_names_in(archive), piped.replace(UNKNOWN, "").splitlines()):
            budget.spend_on_files(10)
            if (inside := place(name)) and not os.path.isdir(os.path.join(folder, inside)):
                yield os.path.join(folder, inside.lstrip("/"))

    return Effect(folder, "write", recursive=True, replaces=True, contents=written)


def _names_in(archive: str) -> Iterator[str]:
    import tarfile
    import zipfile

    if not os.path.isfile(archive):
        return
    try:
        if zipfile.is_zipfile(archive) and not tarfile.is_tarfile(archive):
            with zipfile.ZipFile(archive) as packed:
                yield from packed.namelist()
        else:
            with tarfile.open(archive) as tar:
                yield from (member.name for member in tar)
    except (OSError, EOFError, ValueError, tarfile.TarError, zipfile.BadZipFile):
        return  # It is like an archive that comes down a pipe: its members cannot be seen.


def _tar(job: Job) -> Iterator[Effect]:
    given, archive = job.given, job.last("-f")
    packs = given.has("-c -r -u")
    if archive not in ("", "-"):
        yield Effect(job.path(archive), "write" if packs else "read", replaces=given.has("-c"))
    folder, excluded, rest, members = job.folder, list[str](), job.words, list[str]()
    # `-C` and `--exclude` hold only for the operands after them.
    while rest:
        step = job.program.split(rest, until_operand=1)
        words, rest = step.operands[:1], step.operands[1:]
        for option, value in step.options:
            if option == "--directory":
                folder = absolute(folder, value or "")
            elif option == "--exclude":
                excluded = [*excluded, (value or "").rstrip("/")]
            elif option == "--exclude-from":
                excluded = [*excluded, *lines_of(job.path(value or ""))]
            elif option == "--files-from":
                is_input = value in ("-", "/dev/stdin")
                words += (
                    (job.stdin or "").splitlines() if is_input else lines_of(job.path(value or ""))
                )
        members += words
        for word in filter(None, words):
            path = absolute(folder, word)
            if not packs:
                yield Effect(path, "read" if given.has("-O") or not given.has("-x") else "write")
                continue
            takes = partial(_tar_takes, excluded, word, not given.has("--no-recursion"))
            for effect in _packed(path, word, takes, given.has("-h")):
                yield effect
                yield from [effect._replace(kind="remove")] if given.has("--remove-files") else []
    if given.has("-x") and not given.has("-O"):
        yield from [Effect(folder, "write")] if folder != job.folder else []
        strip = job.last("--strip-components")

        def place(name: str) -> str | None:
            is_named = any(
                text_fits(m, name) or text_fits(f"{m.rstrip('/')}/*", name) for m in members
            )
            if (members and not is_named) or not _tar_takes(excluded, name, True, name, False):
                return None
            inside = "/".join(name.split("/")[int(strip[:9]) if strip.isdecimal() else 0 :])
            keeps_old = given.has("--keep-old-files --skip-old-files")
            return None if keeps_old and os.path.lexists(os.path.join(folder, inside)) else inside

        if archive in ("", "-"):
            # A pipe holds the path of an archive, or else the names of its members.
            piped = (job.stdin or "").removesuffix(UNKNOWN)
            source, names = (piped, "") if os.path.isfile(piped) else (job.input_file, piped)
            yield _unpacked(source or "", folder, place, names)
        else:
            yield _unpacked(job.path(archive), folder, place)


def _tar_takes(excluded: list[str], top: str, recurses: bool, name: str, is_folder: bool) -> bool:
    if not recurses and name != top.rstrip("/"):
        return False
    names = name.split("/") if excluded else []
    endings = ["/".join(names[start:]) for start in range(len(names))]
    return not any(
        text_fits(glob, ending) or text_fits(f"{glob}/*", ending)
        for glob in excluded
        for ending in endings
    )


def _lists_after(words: Sequence[str], *options: str) -> tuple[list[str], dict[str, list[str]]]:
    """Takes out the options that, like zip's `-x`, take all the words up to the next option."""
    rest: list[str] = []
    lists: dict[str, list[str]] = {option[:2]: [] for option in ("-x", "-i")}
    current = rest
    for word in words:
        name, _, attached = word.partition("=")
        if name in options:
            current = lists["-i" if name in ("-i", "--include") else "-x"]
            current += [attached] if attached else []
            continue
        current = rest if word.startswith("-") else current
        current.append(word)
    return rest, lists


def _zip(job: Job) -> Iterator[Effect]:
    job.words, lists = _lists_after(job.words, "-x", "--exclude", "-i", "--include")
    given = job.given
    archive, *words = given.operands or ["-"]
    words += (job.stdin or "").splitlines() if given.has("-@") else []

    def takes(name: str, is_folder: bool) -> bool:
        name = os.path.normpath(name)
        fits = {
            key: any(text_fits(g.removeprefix("./"), name) for g in lists[key]) for key in lists
        }
        if is_folder:
            return given.has("-r -R")
        return not fits["-x"] and (fits["-i"] or not lists["-i"])

    yield from job.each([] if archive == "-" else [archive], "write")
    for word in [] if given.has("-d") else ["."] if given.has("-R") else words:
        for effect in _packed(job.path(word), word, takes, not given.has("-y")):
            yield effect
            yield from [effect._replace(kind="remove")] if given.has("-m") else []


def _unzip(job: Job) -> Iterator[Effect]:
    job.words, lists = _lists_after(job.words, "-x")
    given, folder = job.given, job.path(job.last("-d"))
    if not given.operands:
        return
    archive, *wanted = given.operands
    yield Effect(job.path(archive), "read")
    if given.has("-p -c -l -t -v -z -Z"):
        yield from job.each(wanted, "read")
        return

    def place(name: str) -> str | None:
        is_wanted = not wanted or any(text_fits(glob, name) for glob in wanted)
        inside = os.path.basename(name) if given.has("-j") else name
        is_kept = given.has("-n") and os.path.lexists(os.path.join(folder, inside))
        is_left = is_kept or any(text_fits(glob, name) for glob in lists["-x"])
        return inside if is_wanted and not is_left else None

    yield from job.each(given.values("-d")[-1:], "write")
    yield _unpacked(job.path(archive), folder, place)


def _seven_zip(job: Job) -> Iterator[Effect]:
    verb, archive, *words = (*job.given.operands, "", "")[: max(2, len(job.given.operands))]
    if verb in ("a", "u"):
        yield from job.each([archive], "write")
        yield from job.each(words or ["."], "read", recursive=True)
    else:
        yield from job.each([archive, *words], "read")
