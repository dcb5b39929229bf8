"""The words of text that is not parsed: PowerShell, and Bash that is not valid."""

import re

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


def rough_words(text: str) -> list[str]:
    """Every word that the text may hold, however its quotes and backslashes are meant."""
    joined = re.sub(r"[\\`]\r?\n", "", text)
    readings = dict.fromkeys(
        [text.replace("\\", "/"), joined.replace("\\", ""), decode_escapes(joined)]
    )
    unquoted = [re.sub(r"""\$?['"]|`""", "", each) for each in readings]
    words = dict.fromkeys(re.findall(_WORD, " ".join([*readings, *unquoted])))
    return list(words | dict.fromkeys(word.rpartition("=")[2] for word in words))
