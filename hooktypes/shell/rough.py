"""The words of text that is not parsed: PowerShell, and Bash that is not valid."""

import re
from collections.abc import Sequence

from hooktypes.shell import literal_piece
from hooktypes.shell.escapes import decode_escapes
from hooktypes.shell.limits import PastLimit, check_length
from hooktypes.shell.reading import Reading, Unread

_WORD = r"""[^\s;&|<>(){},'"`$\0]+"""


def read_powershell(text: str) -> Reading:
    reading = Reading()
    try:
        check_length(text)
        reading.unparsed.append(Unread(text, "it is PowerShell"))
    except PastLimit as error:
        reading.past_limit = str(error)
    return reading


def without_other_parameters(text: str, programs: Sequence[str]) -> str:
    """PowerShell without the `-Force` of other commands, which would pass for `-f -o -r…`."""
    names = [literal_piece(each.rpartition("/")[2]) for each in programs]
    statements = re.split(r"(?<!`)(?<!`\r)([;|\n]|&&|\([A-Z]\w+-\w+ [^()]*\))", text)
    for index, statement in enumerate(statements):
        plain = re.sub("[`'\"]", "", statement.lower())
        if re.match(r"\s*(?:\$\w+ *= *|\()?[a-z]", plain) and not any(
            name in plain for name in names
        ):
            statements[index] = re.sub(r"(?<=\s)-[A-Za-z]{3,}", "", statement)
    return "".join(statements)


def rough_words(text: str) -> list[str]:
    """Every word that the text may hold, however its quotes and backslashes are meant."""
    joined = re.sub(r"[\\`]\r?\n", "", text)
    readings = dict.fromkeys(
        [text.replace("\\", "/"), joined.replace("\\", ""), decode_escapes(joined)]
    )
    unquoted = [re.sub(r"""\$?['"]|`""", "", each) for each in readings]
    words = dict.fromkeys(re.findall(_WORD, " ".join([*readings, *unquoted])))
    return list(words | dict.fromkeys(word.rpartition("=")[2] for word in words))
