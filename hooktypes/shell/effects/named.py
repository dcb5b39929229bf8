"""The effects on the paths that a command names, as its row in `programs/` describes them."""

import os
import re
from collections.abc import Iterator, Sequence

from hooktypes.shell.effects.job import Job, absolute
from hooktypes.shell.effects.record import FRESH, Effect
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.options import Arguments, is_one_of, spellings
from hooktypes.shell.programs.record import Access, Program

_SED_FILE_COMMAND = r"(?m)(?:^|[;{/$\d])[gpI]? ?([rRwW]) +(.+)"
_AWK_FILE = r'(\bprintf?\b[^;{}>]*>>?|\bgetline\b[^;{}<]*<) *"([^"]+)"'
# Which operand each of these writes, and the verb that it needs for that.
_GIT_MAKES: dict[str, tuple[list[str], int]] = {
    "git bundle": (["create"], 1),
    "git clone": ([], 1),
    "git init": ([], 0),
    "git merge-file": ([], 0),
    "git worktree": (["add"], 1),
}
_COMPRESSED = {"gzip": ".gz", "bzip2": ".bz2", "xz": ".xz", "zstd": ".zst"}


def option_effects(program: Program, given: Arguments, folder: str) -> Iterator[Effect]:
    valued = [(option, value) for option, value in given.options if value]
    if not valued:
        return
    no_paths = spellings(f"{program.texts} {program.attached} {program.scripts} {program.filters}")
    for option, value in valued:
        if is_one_of(option, no_paths):
            continue
        if is_one_of(option, spellings(program.outputs)):
            yield Effect(absolute(folder, value), "write", replaces=True)
        elif is_one_of(option, spellings(f"{program.folder} {program.keys}")):
            yield Effect(absolute(folder, value), "open")
        elif program.operands is not Access.NONE or is_one_of(option, spellings(program.inputs)):
            yield from (Effect(path, "read") for path in _paths_in(value, folder))


def operand_effects(job: Job) -> Iterator[Effect]:
    program = job.program
    if job.name in ("jq", "yq"):
        job.words = _without_jq_variables(job.words)
    given = job.given
    operands = list(filter(None, given.operands))
    if program.pattern and not given.has(program.pattern):
        # On macOS, `sed -i ''` has an empty word before its script.
        operands = operands[1:] if job.name == "sed" and given.has("-i") else given.operands[1:]
    access = program.operands
    if given.has(program.in_place):
        access = Access.WRITE
    elif given.has(program.read_only):
        access = Access.READ
    is_recursive = program.takes_folders or given.has(program.recursive)
    for word in operands or (["."] if access is Access.LIST else []):
        # What `$(ls | head -1)` gives is any one of its lines.
        for line in word.split("\n") if UNKNOWN in word else [word]:
            yield from _on_operand(job, line, access, is_recursive) if line else ()
    yield from _special_cases(job)


def _on_operand(job: Job, word: str, access: Access, is_recursive: bool) -> Iterator[Effect]:
    path = job.path(word)
    if job.name == "mkdir" and os.path.isdir(path):
        yield Effect(path, "open")
    elif job.program.measures and job.is_fed:
        # `git ls-files | xargs wc -l` singles out no file, and shows nothing of any.
        yield Effect(path, "open")
    elif access is Access.READ:
        yield from (Effect(each, "read", is_recursive) for each in _paths_in(word, job.folder))
    elif access is Access.LIST and (word.endswith("/") or os.path.isdir(path)):
        yield Effect(path, "open")
    elif access is Access.REMOVE:
        needs_option = job.program.recursive and not is_recursive and not job.given.has("-d")
        if not (needs_option and os.path.isdir(path) and not os.path.islink(path)):
            yield Effect(path, "remove", is_recursive)
    elif access in (Access.WRITE, Access.EDIT, Access.REPLACE):
        yield from [Effect(path, "read", is_recursive)] if access is Access.EDIT else []
        yield Effect(path, "write", is_recursive, replaces=access is Access.REPLACE)


def _paths_in(word: str, folder: str) -> list[str]:
    """The word, or the paths in `if=path`, `@path`, `a=b,src=path` or `HEAD:path`."""
    whole = absolute(folder, word)
    if not any(mark in word for mark in "=@<:,"):
        return [whole]
    value = word.partition("=")[2] or word
    if "://" in value:
        return [absolute(folder, value[7:])] if value.startswith("file://") else []
    if os.path.lexists(whole):
        return [whole]
    pieces = re.split("[:,=]", value) if " " not in value else [value]
    return [absolute(folder, each.lstrip("@<")) for each in dict.fromkeys(pieces) if each]


def _without_jq_variables(words: Sequence[str]) -> list[str]:
    pairs = [index for index, word in enumerate(words) if word in ("--arg", "--argjson")]
    skipped = {index + offset for index in pairs for offset in range(3)}
    return [w for i, w in enumerate(words) if i not in skipped and w not in ("e", "eval")]


def _special_cases(job: Job) -> Iterator[Effect]:
    """What a few programs do that their row cannot say."""
    name, given, operands = job.name, job.given, job.given.operands
    written = []
    for value in ";".join(given.values("-H -d -F -w")).split(";") if name == "curl" else ():
        # Only `@file` and `<file` name a file, and `;type=…` may follow.
        if "@" in value or "<" in value:
            yield from (Effect(each, "read") for each in _paths_in(value, job.folder))
    if name == "dd":
        written = [word[3:] for word in operands if word.startswith("of=")]
        yield from job.each((word[3:] for word in operands if word.startswith("if=")), "read")
    elif name in ("uniq", "xxd"):
        yield from job.each(operands[:1], "read")
        written = operands[1:]
    elif name in ("split", "csplit"):
        yield from job.each(operands[:1], "read")
        prefix = "".join(operands[1:2]) or "x" if name == "split" else job.last("-f") or "xx"
        written = [prefix + ("aa" if name == "split" else "00")]
    elif name == "mktemp" and not given.has("-u --dry-run"):
        written = [temporary_path(job)]
    elif name.endswith("awk"):
        for use, path in re.findall(_AWK_FILE, "\n".join(given.values("-e") or operands[:1])):
            yield Effect(job.path(path), "write" if use[-1] == ">" else "read")
    elif name in ("sed", "gsed"):
        script = "\n".join(given.values("-e") or operands[:1])
        for letter, path in re.findall(_SED_FILE_COMMAND, script):
            yield Effect(job.path(path), "write" if letter in "wW" else "read")
    elif name == "curl" and given.has("-O --remote-name-all --output-dir"):
        names = given.values("-o") or map(_last_name, operands)
        written = [os.path.join(job.last("--output-dir"), each) for each in names]
    elif name == "curl" and given.has("-T"):
        written = [url.removeprefix("file://") for url in operands if url.startswith("file://")]
    elif name == "wget" and not given.has("-O --spider"):
        yield from job.each(
            (os.path.join(job.last("-P"), _last_name(u)) for u in operands), "write"
        )
    elif name == "shred" and given.has("-u"):
        yield from job.each(operands, "remove")
    elif name in _GIT_MAKES and not given.has("-p --stdout"):
        verbs, place = _GIT_MAKES[name]
        yield from job.each(operands[place:][:1] if verbs in ([], operands[:1]) else (), "write")
    elif name == "git config" and given.has("-f"):
        reads = not operands[1:] or operands[0] in ("get", "list")
        changes = given.has("--unset --unset-all --remove-section --edit")
        if changes or not (reads or given.has("--get --get-all --get-regexp")):
            yield from job.each(given.values("-f"), "write")
    elif name.replace("un", "") in _COMPRESSED and not given.has("-c -l -t -o"):
        ending = _COMPRESSED[name.replace("un", "")]
        unpacks = "un" in name or given.has("-d")
        written = [
            os.path.join(word, ending) if os.path.isdir(job.path(word)) else word + ending
            for word in operands
        ]
        written = [word.removesuffix(ending) for word in operands] if unpacks else written
        if name != "zstd" and not given.has("-k"):
            for word, packed in zip(operands, written, strict=True):
                yield Effect(job.path(word), "remove", moves_to=job.path(packed))
    yield from (Effect(job.path(word), "write", replaces=True) for word in written if word)


def temporary_path(job: Job) -> str:
    """What `mktemp` makes."""
    template = "".join(job.given.operands[:1])
    folder = job.last("-p --tmpdir")
    if not folder and (not template or job.given.has("-t --tmpdir")):
        folder = os.environ.get("TMPDIR") or "/tmp"
    return os.path.join(folder, (template or "tmp.").rstrip("X") + FRESH)


def _last_name(url: str) -> str:
    return os.path.basename(url.partition("?")[0])
