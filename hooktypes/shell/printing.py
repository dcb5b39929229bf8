"""What `echo` and `printf` print."""

import re
from collections.abc import Sequence

from hooktypes.shell.escapes import decode_escapes
from hooktypes.shell.limits import Budget
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.parameters import single_quoted

# A printed zero separates items, as for `xargs -0`. It cannot be kept, since it marks unknown text.
_ZERO = "\n"
_DIRECTIVE = r"(%[-+ #0]{0,5}[\d*]{0,9}(?:\.[\d*]{0,9})?[a-zA-Z%])"


def echoed(words: Sequence[str]) -> str:
    count = 0
    while count < len(words) and re.fullmatch("-[neE]+", words[count]):
        count += 1
    flags, text = "".join(words[:count]), " ".join(words[count:])
    if flags.rfind("e") > flags.rfind("E"):
        text, stop, _ = text.partition("\\c")
        text = decode_escapes(text, as_echo=True, nul=_ZERO)
        flags += "n" if stop else ""
    elif not flags and (decoded := decode_escapes(text, as_echo=True, nul=_ZERO)) != text:
        # zsh and dash decode escapes without being asked, so both outputs count.
        text += "\n" + decoded
    return text if "n" in flags else text + "\n"


def formatted(words: Sequence[str], budget: Budget) -> str:
    """The output of `printf FORMAT ARGUMENT…`, which repeats its format for further arguments."""
    template, *values = (words[1:] if words[:1] == ["--"] else words) or [""]
    first, *rest = re.split(_DIRECTIVE, template)
    per_round = sum(directive != "%%" for directive in rest[::2])
    output = []
    for start in range(0, len(values) or 1, per_round) if per_round else [0]:
        budget.spend(len(rest) // 4, len(template))
        arguments = iter(values[start : start + per_round])
        output.append(decode_escapes(first, nul=_ZERO))
        for directive, text in zip(rest[::2], rest[1::2], strict=True):
            output.append("%" if directive == "%%" else _converted(directive, next(arguments, "")))
            output.append(decode_escapes(text, nul=_ZERO))
    return "".join(output)


def _converted(directive: str, value: str) -> str:
    match directive:
        case "%s":
            return value
        case "%b":
            return decode_escapes(value, as_echo=True, nul=_ZERO)
        case "%q":
            return single_quoted(value)
        case "%c":
            return value[:1]
        case "%d" if value.isdigit():
            return value
    if re.fullmatch(r"%-?\d{0,3}(\.\d+)?s", directive):
        return directive % value
    return UNKNOWN
