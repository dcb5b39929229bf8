"""Parses the source of a regex that has compiled, in Python's syntax or in JavaScript's.

Neither `re` nor `regress` has a public parser. This one reads the forms that people commonly
write, and raises `Unsupported` for the rest, on which its callers take their safe way out.
"""

from __future__ import annotations

import re

_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "f": "\f", "v": "\v"}
_FLAGS = {"a": re.A, "i": re.I, "m": re.M, "s": re.S, "u": re.U, "x": re.X}
_QUANTIFIERS = {"*": (0, None), "+": (1, None), "?": (0, 1)}
_LOOKAROUNDS = ("?=", "?!", "?<=", "?<!")


class Unsupported(Exception):
    """The regex uses a form that is not read here."""


class Characters:
    """Matches one character. `members` are ranges such as ("a", "z") and classes such as "d"."""

    def __init__(self, members: list[tuple[str, str] | str], negated: bool, flags: int) -> None:
        self.members, self.negated, self.flags = members, negated, flags

    @property
    def literal(self) -> str | None:
        """The one character that is written, if that is all there is."""
        if self.negated or len(self.members) != 1 or isinstance(only := self.members[0], str):
            return None
        return only[0] if only[0] == only[1] else None


class Anchor:
    """`kind` is "^", "$", or the letter of an escape: "A", "Z", "b" or "B"."""

    def __init__(self, kind: str, flags: int) -> None:
        self.kind, self.flags = kind, flags


class Group:
    """Matches one of `branches`. `lookaround` is "?=" or the like, and else empty."""

    def __init__(self, branches: list[list[Item]], lookaround: str = "") -> None:
        self.branches, self.lookaround = branches, lookaround


class Repeat:
    """`most` is None where there is no bound."""

    def __init__(self, item: Item, least: int, most: int | None) -> None:
        self.item, self.least, self.most = item, least, most


Item = Characters | Anchor | Group | Repeat


def parse_regex(source: str, flags: int | str) -> Group:
    """Python's flags are a number, and JavaScript's are letters."""
    is_python = isinstance(flags, int)
    if isinstance(flags, str):
        if "v" in flags:
            raise Unsupported
        flags = sum(_FLAGS[letter] for letter in flags if letter in "ims")
    try:
        return Group(_Parser(source, is_python).branches(flags))
    except (IndexError, KeyError, ValueError, RecursionError):
        raise Unsupported from None


class _Parser:
    def __init__(self, source: str, is_python: bool) -> None:
        self.source, self.is_python, self.at = source, is_python, 0

    def take(self, text: str) -> bool:
        found = self.source.startswith(text, self.at)
        self.at += len(text) * found
        return found

    def next(self) -> str:
        self.at += 1
        return self.source[self.at - 1]

    def until(self, end: str) -> str:
        start, self.at = self.at, self.source.index(end, self.at) + 1
        return self.source[start : self.at - 1]

    def branches(self, flags: int) -> list[list[Item]]:
        """Reads up to the end of the group, or of the source."""
        found: list[list[Item]] = [[]]
        while self.at < len(self.source) and not self.take(")"):
            letter = self.next()
            if flags & re.X and letter in " \t\n\r\f\v#":
                while letter == "#" and self.at < len(self.source) and self.next() != "\n":
                    pass
            elif letter == "|":
                found.append([])
            elif bounds := self.bounds(letter):
                found[-1].append(Repeat(found[-1].pop(), *bounds))
            elif item := self.item(letter, flags):
                found[-1].append(item)
        return found

    def bounds(self, letter: str) -> tuple[int, int | None] | None:
        bounds = _QUANTIFIERS.get(letter)
        if letter == "{" and "}" in self.source[self.at :]:
            inside = self.source[self.at : self.source.index("}", self.at)]
            least, comma, most = inside.partition(",")
            is_numeric = not (least + most).strip("0123456789")
            if is_numeric and (least or (comma and self.is_python)):
                self.at += len(inside) + 1
                bounds = int(least or 0), int(most) if most else None if comma else int(least)
        # Laziness changes which match is found, and not whether there is one. Possession does.
        if bounds and not self.take("?") and self.take("+"):
            raise Unsupported
        return bounds

    def item(self, letter: str, flags: int) -> Item | None:
        if letter == "(":
            return self.group(flags)
        if letter == "[":
            return self.characters(flags)
        if letter == ".":
            return Characters([] if flags & re.S else [("\n", "\n")], True, flags)
        if letter in "^$":
            return Anchor(letter, flags)
        if letter == "\\" and self.source[self.at] in ("bBAZ" if self.is_python else "bB"):
            return Anchor(self.next(), flags)
        return Characters([self.member(letter)], False, flags)

    def group(self, flags: int) -> Group | None:
        for lookaround in _LOOKAROUNDS:
            if self.take(lookaround):
                return Group(self.branches(flags), lookaround)
        if self.take("?P<") or self.take("?<"):
            self.until(">")
        elif self.take("?"):
            sign = 1
            while (letter := self.next()) != ":":
                if letter == ")":
                    return None  # Flags for the whole regex, which are already in `flags`.
                if letter == "-":
                    sign = -1
                elif letter == "u":
                    flags &= ~re.A
                else:
                    flags = flags | _FLAGS[letter] if sign > 0 else flags & ~_FLAGS[letter]
        return Group(self.branches(flags))

    def characters(self, flags: int) -> Characters:
        negated = self.take("^")
        members: list[tuple[str, str] | str] = []
        # Python reads a "]" that comes first as a member.
        while (letter := self.next()) != "]" or (self.is_python and not members):
            member = self.member(letter)
            if not self.source.startswith("-]", self.at) and self.take("-"):
                end = self.member(self.next())
                if isinstance(member, str) or isinstance(end, str):
                    raise Unsupported
                member = member[0], end[0]
            members.append(member)
        return Characters(members, negated, flags)

    def member(self, letter: str) -> tuple[str, str] | str:
        if letter == "\\":
            letter = self.next()
            if letter in "dDsSwW":
                return letter
            if digits := {"x": 2, "u": 4}.get(letter):
                code = "".join(self.next() for _ in range(digits))
                letter = chr(int.from_bytes(bytes.fromhex(code)))
            elif letter.isascii() and letter.isalnum():
                letter = _CONTROLS[letter]
        return letter, letter
