"""Spells a Python regex in JavaScript, so that the engine can test it."""

import re
from dataclasses import dataclass

from hooktypes.matching import regex_syntax as syntax
from hooktypes.matching.errors import MatcherError
from hooktypes.matching.regexp import RegExp

_SPACES = r"\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
_ASCII_SPACES = r"\t-\r\x20"


@dataclass(frozen=True)
class Translation:
    """`source` agrees with the original on ASCII text; if `is_exact`, with the flag u, on any."""

    source: str
    is_exact: bool


def translated(pattern: re.Pattern[str]) -> Translation | None:
    """None for a regex that uses a form which JavaScript lacks, or which is not read here."""
    writer = _Writer()
    try:
        source = writer.item(syntax.parse_regex(pattern.pattern, pattern.flags))
    except (syntax.Unsupported, RecursionError):
        return None
    return Translation(source or "(?:)", writer.is_exact)


def covering_regexp(pattern: re.Pattern[str]) -> RegExp | None:
    """A regex that the engine accepts, and that matches at least what `pattern` matches."""
    found = translated(pattern)
    if found is None:
        return None
    try:
        # Where the two languages may differ on text that is not ASCII, all such text matches.
        source = found.source if found.is_exact else found.source + "|[^\\x00-\\x7f]"
        regexp = RegExp(source, "u")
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
    if letter == "\n":
        return r"\n"
    return letter if " " <= letter <= "~" else f"\\u{code:04x}"


class _Writer:
    """Writes JavaScript that needs no flags. It clears `is_exact` where Unicode rules differ."""

    is_exact = True

    def item(self, item: syntax.Item) -> str:
        if isinstance(item, syntax.Characters):
            return self.characters(item)
        if isinstance(item, syntax.Anchor):
            return self.anchor(item)
        if isinstance(item, syntax.Repeat):
            return self.repeat(item)
        inner = "|".join("".join(map(self.item, branch)) for branch in item.branches)
        needs_brackets = item.lookaround or len(item.branches) > 1
        return f"({item.lookaround or '?:'}{inner})" if needs_brackets else inner

    def repeat(self, repeat: syntax.Repeat) -> str:
        inner = self.item(repeat.item)
        bounds = f"{{{repeat.least},{'' if repeat.most is None else repeat.most}}}"
        short = {"{0,}": "*", "{1,}": "+", "{0,1}": "?"}.get(bounds, bounds)
        return (inner if isinstance(repeat.item, syntax.Characters) else f"(?:{inner})") + short

    def anchor(self, anchor: syntax.Anchor) -> str:
        lines = anchor.flags & re.M
        anchors = {
            "^": r"(?<![^\n])" if lines else "^",
            "$": r"(?![^\n])" if lines else r"(?=\n?$)",
            "A": "^",
            "Z": "$",
            "b": r"\b",
        }
        if anchor.kind not in anchors:
            raise syntax.Unsupported
        if anchor.kind == "b" and not anchor.flags & re.A:
            self.is_exact = False
        return anchors[anchor.kind]

    def characters(self, item: syntax.Characters) -> str:
        flags, literal = item.flags, item.literal
        if literal is not None and not (flags & re.I and literal.lower() != literal.upper()):
            return _letter(literal)
        if not item.members:
            return r"[\s\S]"
        spaces = _ASCII_SPACES if flags & re.A else _SPACES
        if item.members == ["S"]:
            return f"[{'' if item.negated else '^'}{spaces}]"
        parts = ["^"] if item.negated else []
        for member in item.members:
            if not isinstance(member, str):
                parts.append(self.span(*member, flags))
            elif member == "S":
                raise syntax.Unsupported
            else:
                self.is_exact &= member == "s" or bool(flags & re.A)
                parts.append(spaces if member == "s" else "\\" + member)
        return f"[{''.join(parts)}]"

    def span(self, low: str, high: str, flags: int) -> str:
        ends = "-".join(_letter(end).replace("-", r"\-") for end in dict.fromkeys((low, high)))
        if not flags & re.I:
            return ends
        if not high.isascii():
            raise syntax.Unsupported
        letters = [chr(code) for code in range(ord(low), ord(high) + 1) if chr(code).isalpha()]
        self.is_exact &= not letters or bool(flags & re.A)
        return ends + "".join(letters).swapcase()


def _letter(letter: str) -> str:
    if ord(letter) > 0xFFFF or 0xD800 <= ord(letter) <= 0xDFFF:
        raise syntax.Unsupported
    return _unit(ord(letter))
