"""The operators of `${name…}` that compute new text from a known value."""

import re

from hooktypes.shell.escapes import decode_escapes
from hooktypes.shell.globs import glob_fits, is_glob
from hooktypes.shell.nodes import UNKNOWN


def integer(text: str) -> int | None:
    found = re.fullmatch(r"(?a)[\s(]*([-+]?\d{1,9})[\s)]*", text)
    return int(found[1]) if found else None


def slice_of(operand: str, length: int) -> slice | None:
    """`offset:length` as a slice of something that has `length` items."""
    first, colon, second = operand.partition(":")
    offset, count = integer(first or "0"), integer(second or "0")
    if offset is None or count is None:
        return None
    start = offset if offset >= 0 else max(length + offset, 0)
    return slice(start, None if not colon else start + count if count >= 0 else count)


def without_affix(text: str, operator: str, glob: str) -> str:
    """`#`, `##`, `%` and `%%`."""
    if UNKNOWN in glob:
        return UNKNOWN
    sizes = range(len(text) + 1)
    for size in reversed(sizes) if len(operator) == 2 else sizes:
        cut = size if operator[0] == "#" else len(text) - size
        affix, rest = (text[:cut], text[cut:]) if operator[0] == "#" else (text[cut:], text[:cut])
        if glob_fits(glob, affix):
            return rest
    return text


def replaced(text: str, operator: str, glob: str, new: str) -> str:
    """`/`, `//`, `/#` and `/%`."""
    if UNKNOWN in glob:
        return UNKNOWN
    if operator in ("/#", "/%"):
        rest = without_affix(text, operator[1] * 2, glob)
        if rest == text and not glob_fits(glob, ""):
            return text
        return new + rest if operator == "/#" else rest + new
    if not is_glob(glob):
        return text.replace(glob, new, -1 if operator == "//" else 1) if glob else text
    for start in range(len(text)):
        if not glob_fits(glob + "*", text[start:]):
            continue
        for end in range(len(text), start, -1):
            if glob_fits(glob, text[start:end]):
                rest = replaced(text[end:], operator, glob, new) if operator == "//" else text[end:]
                return text[:start] + new + rest
    return text


def transformed(text: str, operator: str) -> str:
    """The operators that change case, and those of `@`."""
    match operator:
        case "^^" | "@U":
            return text.upper()
        case ",," | "@L":
            return text.lower()
        case "^" | "@u":
            return text[:1].upper() + text[1:]
        case ",":
            return text[:1].lower() + text[1:]
        case "@E":
            return decode_escapes(text, nul="")
        case "@Q":
            return single_quoted(text)
    return UNKNOWN


def single_quoted(text: str) -> str:
    return "'" + text.replace("'", "'\\''") + "'"
