"""Regular expressions with JavaScript's semantics."""

from __future__ import annotations

import re

from hooktypes.matching.errors import MatcherError
from hooktypes.matching.nodes import Regex
from hooktypes.matching.values import put

TYPE_CHECKING = False
if TYPE_CHECKING:
    import regress

# JavaScript reads text as UTF-16 units, where `regress` reads code points and cannot hold a
# surrogate. Each surrogate therefore gets a stand-in from the last private-use plane.
_STAND_IN = 0x10F000 - 0xD800


def _stand_in(unit: int) -> str:
    return chr(unit + _STAND_IN) if 0xD800 <= unit <= 0xDFFF else chr(unit)


def _split(found: re.Match[str]) -> str:
    point = ord(found[0])
    if point < 0x10000:
        return _stand_in(point)
    high, low = divmod(point - 0x10000, 0x400)
    return _stand_in(0xD800 + high) + _stand_in(0xDC00 + low)


def _encodable(text: str, unicode: bool) -> str:
    if text.isascii():
        return text
    return re.sub("[\ud800-\udfff]" if unicode else "[^\0-\ud7ff\ue000-\uffff]", _split, text)


def _unit_escapes(source: str) -> str:
    """Points escapes such as \\ud83d at the stand-ins."""
    if "\\u" not in source:
        return source
    escape = r"\\u([dD][89a-fA-F][0-9a-fA-F]{2})|\\."
    return re.sub(escape, lambda m: _stand_in(int(m[1], 16)) if m[1] else m[0], source)


class RegExp(Regex):
    """A matcher leaf that searches as JavaScript's `RegExp.test` does."""

    __slots__ = ("_regex", "_unicode")
    flags: str
    _regex: regress.Regex
    _unicode: bool

    def __init__(self, source: str, flags: str = "") -> None:
        # A mod that makes no RegExp runs without this package, even after `import *`.
        import regress

        if not isinstance(source, str) or not isinstance(flags, str):
            raise MatcherError("bad-regex", "RegExp takes its source and its flags as strings")
        if len(set(flags)) < len(flags) or set(flags) - set("dgimsuvy") or {*"uv"} <= set(flags):
            cause = f"{flags!r} are not JavaScript flags"
            raise MatcherError("bad-regex", cause, fix="use i, m, s or u")
        unicode = "u" in flags or "v" in flags
        spelt = _encodable(source, unicode)
        spelt = spelt if unicode else _unit_escapes(spelt)
        try:
            put(self, "_regex", regress.Regex(spelt, flags))
        except regress.RegressError as error:
            message = f"/{source}/ is not a JavaScript regex: {error}"
            raise MatcherError("bad-regex", message) from None
        super().__init__(source, "".join(sorted(flags)))
        put(self, "_unicode", unicode)

    def _key(self) -> tuple[object, ...]:
        return (self.source, self.flags) if self.flags else (self.source,)

    def search(self, text: str) -> bool:
        return self._regex.find(_encodable(text, self._unicode)) is not None

    def check(self, path: tuple[str | int, ...]) -> None:
        if "g" in self.flags or "y" in self.flags:
            cause = "the flags g and y make a regex remember its place"
            raise MatcherError("stateful-flag", cause, path, fix="leave them out")
        super().check(path)

    def for_engine(self) -> RegExp:
        return self
