"""Spells a Python regex in JavaScript, so that the engine can test it."""

import re
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from hooktypes.matching.errors import MatcherError
from hooktypes.matching.regexp import RegExp

# Python has no public parser for its regexes. Whatever this one gives that is unknown is refused.
_parse = import_module("re._parser").parse
_SPACES = r"\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
_ASCII_SPACES = r"\t-\r\x20"
_CATEGORIES = {"DIGIT": r"\d", "NOT_DIGIT": r"\D", "WORD": r"\w", "NOT_WORD": r"\W"}


@dataclass(frozen=True)
class Translation:
    """`source` agrees with the original on ASCII text; if `is_exact`, with the flag u, on any."""

    source: str
    is_exact: bool


class _Untranslatable(Exception):
    pass


def translated(pattern: re.Pattern[str]) -> Translation | None:
    writer = _Writer()
    try:
        source = writer.sequence(_parse(pattern.pattern, pattern.flags), pattern.flags)
    except (_Untranslatable, RecursionError):
        return None
    return Translation(source or "(?:)", writer.is_exact)


def covering_regexp(pattern: re.Pattern[str]) -> RegExp | None:
    """A regex that the engine accepts, and that matches at least what `pattern` matches."""
    found = translated(pattern)
    if found is None:
        return None
    try:
        # Where the two languages may differ on text that is not ASCII, all such text matches.
        regexp = RegExp(found.source + "|[^\\x00-\\x7f]" * (not found.is_exact), "u")
        regexp.check(())
    except MatcherError:
        return None
    return regexp


def escaped(text: str) -> str:
    """A JavaScript regex, for use without flags, that matches `text`."""
    units = text.encode("utf-16-be", "surrogatepass")
    return "".join(_unit(int.from_bytes(units[at : at + 2])) for at in range(0, len(units), 2))


def _unit(code: int) -> str:
    letter = chr(code)
    if letter in "^$\\.*+?()[]{}|/":
        return "\\" + letter
    return letter if " " <= letter <= "~" else f"\\u{code:04x}"


class _Writer:
    is_exact = True

    def sequence(self, items: Any, flags: int) -> str:
        return "".join(self.item(str(kind), value, flags) for kind, value in items)

    def item(self, kind: str, value: Any, flags: int) -> str:
        match kind:
            case "LITERAL" if not (flags & re.I and chr(value).lower() != chr(value).upper()):
                return self.letter(value)
            case "LITERAL":
                return self.members([("LITERAL", value)], flags)
            case "NOT_LITERAL":
                return self.members([("NEGATE", None), ("LITERAL", value)], flags)
            case "IN":
                return self.members(value, flags)
            case "ANY":
                return r"[\s\S]" if flags & re.S else r"[^\n]"
            case "AT":
                return self.anchor(str(value), flags)
            case "BRANCH":
                return f"(?:{'|'.join(self.sequence(one, flags) for one in value[1])})"
            case "SUBPATTERN":
                return self.sequence(value[3], (flags | value[1]) & ~value[2])
            case "MAX_REPEAT" | "MIN_REPEAT":
                return self.repeat(value[0], value[1], value[2], flags)
            case "ASSERT" | "ASSERT_NOT":
                opening = ("<" if value[0] < 0 else "") + ("=" if kind == "ASSERT" else "!")
                return f"(?{opening}{self.sequence(value[1], flags)})"
        raise _Untranslatable

    def repeat(self, least: int, most: Any, items: Any, flags: int) -> str:
        inner = self.sequence(items, flags)
        is_one = len(items) == 1 and str(items[0][0]) in ("LITERAL", "NOT_LITERAL", "IN", "ANY")
        bounds = f"{{{least},{'' if str(most) == 'MAXREPEAT' else most}}}"
        short = {"{0,}": "*", "{1,}": "+", "{0,1}": "?"}.get(bounds, bounds)
        return (inner if is_one else f"(?:{inner})") + short

    def letter(self, code: int) -> str:
        if code > 0xFFFF or 0xD800 <= code <= 0xDFFF:
            raise _Untranslatable
        return _unit(code)

    def anchor(self, name: str, flags: int) -> str:
        lines = flags & re.M
        anchors = {
            "AT_BEGINNING": r"(?<![^\n])" if lines else "^",
            "AT_END": r"(?![^\n])" if lines else r"(?=\n?$)",
            "AT_BEGINNING_STRING": "^",
            "AT_END_STRING": "$",
            "AT_BOUNDARY": r"\b",
        }
        if name not in anchors:
            raise _Untranslatable
        if name == "AT_BOUNDARY" and not flags & re.A:
            self.is_exact = False
        return anchors[name]

    def members(self, items: Any, flags: int) -> str:
        spaces = _ASCII_SPACES if flags & re.A else _SPACES
        if [str(value) for _, value in items] == ["CATEGORY_NOT_SPACE"]:
            return f"[^{spaces}]"
        parts = []
        for kind, value in items:
            category = str(value).removeprefix("CATEGORY_")
            if str(kind) == "NEGATE":
                parts.append("^")
            elif str(kind) in ("LITERAL", "RANGE"):
                low, high = (value, value) if str(kind) == "LITERAL" else value
                parts.append(self.span(low, high, flags))
            elif category == "SPACE":
                parts.append(spaces)
            elif category in _CATEGORIES:
                self.is_exact &= bool(flags & re.A)
                parts.append(_CATEGORIES[category])
            else:
                raise _Untranslatable
        return f"[{''.join(parts)}]"

    def span(self, low: int, high: int, flags: int) -> str:
        ends = [self.letter(end).replace("-", r"\-") for end in dict.fromkeys((low, high))]
        if not flags & re.I:
            return "-".join(ends)
        if high > 0x7F:
            raise _Untranslatable
        self.is_exact &= bool(flags & re.A)
        others = (chr(code).swapcase() for code in range(low, high + 1) if chr(code).isalpha())
        return "-".join(ends) + "".join(others)
