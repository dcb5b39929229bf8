"""What zsh makes of a variable: its subscripts, modifiers and flags."""

import os
import re

from hooktypes.shell.limits import filled
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.parameters import integer, single_quoted
from hooktypes.shell.variables import UNKNOWN_VALUE, Value


def subscripted(values: Value, selector: str, is_array: bool) -> Value:
    """`[2]` or `[2,-1]`, counted from 1, of an array or of the characters of one value."""
    start, _, end = selector.partition(",")
    first, last = integer(start), integer(end or start)
    if first is None or last is None:
        return UNKNOWN_VALUE
    span = slice(first - 1 if first > 0 else first, last if last >= 0 else last + 1 or None)
    return values[span] if is_array or len(values) != 1 else (values[0][span],)


def modified(text: str, modifiers: str) -> str:
    """`:h`, `:t` and their kin."""
    for modifier in modifiers.split(":"):
        match modifier:
            case "h":
                text = os.path.dirname(text.rstrip("/")) or "."
            case "t":
                text = os.path.basename(text.rstrip("/"))
            case "r":
                text = re.sub(r"\.[^./]*$", "", text)
            case "e":
                text = text.rpartition(".")[2] if "." in text else ""
            case "l" | "u":
                text = text.lower() if modifier == "l" else text.upper()
            case "q":
                text = single_quoted(text)
            case _ if substitution := re.fullmatch("(g?)s/([^/]+)/([^/]*)/?", modifier):
                everywhere, old, new = substitution.groups()
                text = filled([text], old, new)[0] if everywhere else text.replace(old, new, 1)
            case _ if modifier not in ("a", "A", "P", "c", "Q"):
                return UNKNOWN
    return text


def flagged(values: Value, flags: str) -> Value:
    """`${=name}` and the flags of `${(f)name}` that split, join or change case."""
    with_text = r"([sj])(\W)(.*?)(?:\2|[\]}>])"
    texts = {flag: text for flag, _, text in re.findall(with_text, flags)}
    letters = re.sub(with_text, "", flags)
    if "j" in texts:
        values = tuple(filled(["\n".join(values)], "\n", texts["j"]))
    if separator := "\n" if "f" in letters else texts.get("s"):
        values = tuple(piece for value in values for piece in value.split(separator))
    if set(letters) & set("=zZ"):
        values = tuple(piece for value in values for piece in value.split())
    for flag, change in (("U", str.upper), ("L", str.lower)):
        if flag in letters:
            values = tuple(map(change, values))
    return values
