"""The backslash escapes of `$'…'`, `printf` and `echo -e`."""

import re

_LETTERS = dict(zip("abeEfnrtv\\'\"?", "\a\b\x1b\x1b\f\n\r\t\v\\'\"?", strict=True))
_ESCAPE = r"(?s)\\(?:({octal})|(x[\da-fA-F]{{1,2}}|u[\da-fA-F]{{1,4}}|U[\da-fA-F]{{1,8}})|c(.)|(.))"
_LAST_CODE_POINT = 0x10FFFF


def decode_escapes(text: str, *, as_echo: bool = False, nul: str = "\0") -> str:
    """`text` with its escapes decoded, and `nul` in place of an escape for the character zero."""
    if "\\" not in text:
        return text
    pattern = _ESCAPE.format(octal="0?[0-7]{1,3}" if as_echo else "[0-7]{1,3}")
    return re.sub(pattern, lambda found: _character(found).replace("\0", nul), text)


def _character(found: re.Match[str]) -> str:
    octal, hexadecimal, control, letter = found.groups()
    if octal:
        return chr(int(octal, 8) % 256)
    if hexadecimal:
        return chr(min(int(hexadecimal[1:], 16), _LAST_CODE_POINT))
    if control:
        return chr(ord(control) % 32)
    return _LETTERS.get(letter, found[0])
