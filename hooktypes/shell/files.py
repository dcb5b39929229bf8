"""The paths that one command uses, and how."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hooktypes.shell.find import found_paths, starting_points
from hooktypes.shell.options import Arguments, is_one_of, spellings
from hooktypes.shell.programs import Usage, resolve
from hooktypes.shell.programs.record import CONVENTIONS, Access, Program
from hooktypes.shell.reading import Invocation

_TARGET_FOLDER = "-t --target-directory"
_SED_FILE_COMMAND = r"(?m)(?:^|[;{/$\d])[gpI]? ?([rRwW]) +(.+)"


class Use(NamedTuple):
    """`path` is relative to the command's folder. With a `glob`, files in it are searched.

    `link_to` is where `path` leads from now on, if the command makes it a link.
    """

    path: str
    access: Access
    glob: str = ""
    link_to: str = ""


def file_uses(command: Invocation) -> Iterator[Use]:
    for redirection in command.redirections:
        if redirection.writes or redirection.reads:
            yield Use(redirection.target, Access.WRITE if redirection.writes else Access.READ)
    if not command.argv:
        return
    if "/" in command.argv[0]:
        yield Use(command.argv[0], Access.READ)
    usage = resolve(command.argv)
    if len(command.own_words) < len(command.argv) - 1:
        usage = usage._replace(words=command.own_words)
    for program, given in usage.levels:
        yield from _option_values(program, given, [])
    subfolder = os.path.join(usage.folder, *usage.outer.values("--work-tree")[-1:])
    for use in _arguments(usage, os.path.join(command.folder, subfolder)):
        yield use._replace(path=os.path.join(subfolder, use.path))


def _each(paths: Iterable[str], access: Access) -> Iterator[Use]:
    return (Use(path, access) for path in paths if access is not Access.NONE)


def _arguments(usage: Usage, folder: str) -> Iterator[Use]:
    name, program, words, _ = usage
    if name == "find":
        yield from _find(words)
        return
    if program.conventions:
        program = program.with_options_of(CONVENTIONS)
    given = program.split(_normalise_arguments(name, words))
    operands = [word for word in given.operands if word]
    if program.pattern and not given.has(program.pattern):
        operands = operands[1:] if name in ("sed", "gsed") else given.operands[1:]
    searches = name == "rg" or (program.filters and given.has("-r -R --recursive"))
    if not operands and (searches or program.operands is Access.LIST):
        operands = ["."]
    yield from _option_values(program, given, operands)
    access = program.operands
    if given.has(program.in_place):
        access = Access.WRITE
    elif given.has(program.read_only):
        access = Access.READ
    if program.copies:
        for source, use in _destinations(given, operands, folder):
            yield use._replace(link_to=source) if name == "ln" else use
        operands = operands if given.values(_TARGET_FOLDER) or not operands[1:] else operands[:-1]
    for word in operands:
        yield from _each(paths_in(word) if access is Access.READ else [word], access)
    yield from _special_case_writes(name, given)


def _normalise_arguments(name: str, words: Sequence[str]) -> Sequence[str]:
    """Rewrites the arguments of programs that break the usual rules for options."""
    if name == "tar" and words and words[0].isalpha():
        return ["-" + "".join(sorted(words[0], key="f".__eq__)), *words[1:]]
    if name in ("jq", "yq"):
        pairs = [index for index, word in enumerate(words) if word in ("--arg", "--argjson")]
        skipped = {index + offset for index in pairs for offset in range(3)}
        return [w for i, w in enumerate(words) if i not in skipped and w not in ("e", "eval")]
    if name == "zip" and "-x" in words:
        return words[: words.index("-x")]
    return words


def _option_values(program: Program, given: Arguments, operands: Sequence[str]) -> Iterator[Use]:
    no_paths = f"{program.texts} {program.attached} {program.scripts}"
    texts, outputs, filters = map(spellings, (no_paths, program.outputs, program.filters))
    for option, value in given.options:
        if not value or is_one_of(option, texts):
            continue
        if is_one_of(option, filters):
            yield from (Use(path, Access.READ, value) for path in operands[:20] or ["."])
        elif is_one_of(option, outputs):
            yield Use(value, Access.WRITE)
        elif program.operands is not Access.NONE or is_one_of(option, spellings(program.inputs)):
            yield from _each(paths_in(value), Access.READ)


def paths_in(word: str) -> list[str]:
    """The word, and the paths in `if=path`, `@path`, `a=b,src=path` or `HEAD:path`."""
    value = word.partition("=")[2] or word
    if "://" in value:
        return [value.removeprefix("file://")] if value.startswith("file://") else []
    inner = [value.lstrip("@<"), *(re.split("[:,=]", value)[:8] if " " not in value else ())]
    return list(dict.fromkeys([word, *inner]))


def _destinations(
    given: Arguments, operands: Sequence[str], folder: str
) -> Iterator[tuple[str, Use]]:
    """Each source of a copy, with where it goes."""
    named = given.values(_TARGET_FOLDER)
    if named or len(operands) == 1:
        sources, target = operands, named[-1] if named else "."
    elif operands:
        sources, target = operands[:-1], operands[-1]
    else:
        return
    is_folder = (
        named or sources[1:] or target.endswith("/") or os.path.isdir(os.path.join(folder, target))
    )
    if not is_folder or given.has("-T --no-target-directory"):
        yield operands[0] if operands else "", Use(target, Access.REPLACE)
        return
    for source in sources:
        name = os.path.basename(source.rstrip("/"))
        yield (
            source,
            Use(os.path.join(target, name), Access.WRITE if name in (".", "") else Access.REPLACE),
        )


def _special_case_writes(name: str, given: Arguments) -> Iterator[Use]:
    """What a few programs write, where their entry in the table cannot say it."""
    written = [word[3:] for word in given.operands if word.startswith("of=")]
    if name == "uniq":
        written += [word for word in given.operands if not word.isdigit()][1:]
    elif name in ("sed", "gsed"):
        script = "\n".join(given.values("-e --expression") or given.operands[:1])
        for letter, path in re.findall(_SED_FILE_COMMAND, script):
            yield Use(path, Access.WRITE if letter in "wW" else Access.READ)
    elif name == "zip":
        written += given.operands[:1]
    elif name == "curl" and given.has("-O --remote-name"):
        written += map(os.path.basename, given.operands)
    elif name == "tar":
        inside = given.values("-C --directory")[-1:]
        members = [os.path.join(*inside, word) for word in given.operands]
        yield from _each(members, Access.READ)
        if given.has("-c --create -r --append -u --update"):
            written += given.values("-f --file")
        if given.has("-x --extract --remove-files") and not given.has("-O --to-stdout"):
            written += inside + members
    yield from _each(written, Access.WRITE)


def _find(words: Sequence[str]) -> Iterator[Use]:
    yield from _each(starting_points(words), Access.LIST)
    if "-delete" in words:
        yield from _each(found_paths(words), Access.WRITE)
    for index, word in enumerate(words[:-1]):
        if word.startswith(("-fprint", "-fls")):
            yield Use(words[index + 1], Access.WRITE)
