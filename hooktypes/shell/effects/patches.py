"""The files that `patch` and `git apply` change."""

import os
import re
from collections.abc import Iterator

from hooktypes.checkouts import checkout_around
from hooktypes.shell.effects.job import Job, absolute
from hooktypes.shell.effects.record import Effect
from hooktypes.shell.effects.walking import text_of
from hooktypes.shell.escapes import decode_escapes
from hooktypes.shell.wildcards import text_fits

_TWO_HEADERS = r"(?m)^[ \t]*(?:--- (.+)\n[ \t]*\+\+\+|\*\*\* (?!\d+(?:,\d+)? \*)(.+)\n---) (.+)"
# A change of mode, a binary file and an empty one have no other header.
_GIT_HEADER = r'(?m)^diff --git ("[^"\n]+"|\S+) ("[^"\n]+"|\S+)\r?$(\n(?:deleted|similarity))?'


def effects(job: Job) -> Iterator[Effect]:
    given, is_git = job.given, job.name != "patch"
    files = given.operands if is_git else given.operands[1:] + given.values("-i")
    files = [file for file in files if file != "-"]
    folder = job.path(job.last("--directory") if not is_git else "")
    yield from (Effect(absolute(folder, file), "read") for file in files)
    if given.has(job.program.read_only) and not given.has("--apply"):
        return
    if not is_git and (given.has("-o") or given.operands):
        if not given.has("-o"):
            yield Effect(absolute(folder, given.operands[0]), "write")
        return
    texts = [
        job.text_of(file if is_git else os.path.join(job.last("--directory"), file))
        for file in files
    ]
    if not files:
        texts = [text_of(job.input_file) if job.input_file else None, job.stdin]
    strip = job.last("-p") or ("1" if is_git else "")
    for text in filter(None, texts):
        start = folder
        if is_git and "diff --git " in text and os.path.isdir(folder):
            start = checkout_around(os.path.abspath(folder)) or folder
        start = absolute(start, job.last("--directory")) if is_git else start
        for name, is_removed in _changed_names(text, given.has("-R")):
            for path in _stripped(name, strip):
                if _is_selected(job, path):
                    yield Effect(absolute(start, path), "remove" if is_removed else "write")


def _is_selected(job: Job, path: str) -> bool:
    for option, glob in job.chosen("--include --exclude"):
        if text_fits(glob, path):
            return option == "--include"
    return not job.given.has("--include")


def _changed_names(text: str, is_reversed: bool) -> Iterator[tuple[str, bool]]:
    """Each file that a patch names, and whether it is removed."""
    for unified, context, second in re.findall(_TWO_HEADERS, text):
        old, new = map(_name, (unified or context, second))
        old, new = (new, old) if is_reversed else (old, new)
        yield from [(old, new == os.devnull)] if old != os.devnull else []
        yield from [(new, False)] if new != os.devnull else []
    for old, new, change in re.findall(_GIT_HEADER, text):
        yield from ((_name(old), "deleted" in change and not is_reversed), (_name(new), False))
    for verb, name in re.findall(r"(?m)^(rename from|rename to|copy to) (.+)", text):
        yield "a/" + _name(name), verb == "rename from"


def _name(header: str) -> str:
    header = header.rstrip("\r")
    if header.startswith('"'):
        return decode_escapes(header[1:].partition('"')[0])
    return re.split(r"\t| +\d{4}-\d\d-\d\d ", header)[0].rstrip()


def _stripped(name: str, count: str) -> list[str]:
    """Without `-p`, patch may use the whole name or its last part."""
    if not count.isdecimal():
        return [name, os.path.basename(name)]
    rest = re.split("/+", name)[int(count[:9]) :]
    return ["/".join(rest)] if rest else []
