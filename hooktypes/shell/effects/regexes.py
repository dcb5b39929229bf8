"""Tests the pattern of a search on some text, by way of Python's regexes."""

from __future__ import annotations

import re
import sys
import time
from collections.abc import Iterator, Sequence
from functools import cached_property
from types import SimpleNamespace

from hooktypes.shell.limits import Budget, PastLimit, Unreadable
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.wildcards import POSIX_CLASSES

# The regexes of ripgrep and of its kin are close enough to Perl's.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Syntax = Literal["fixed", "basic", "extended", "perl"]
else:
    Syntax = str


WHOLE_WORD, WHOLE_LINE = r"(?<!\w)(?:{})(?!\w)", r"^(?:{})$"

_POSIX_TOKEN = r"(?s)\\.|\[\^?\]?(?:\[:[a-z]+:\]|[^]])*+\]|."
_PERL_TOKEN = r"(?s)\\Q.*?(?:\\E|$)|\\.|\[\^?\]?(?:\[:[a-z]+:\]|\\.|[^]])*+\]|\(\?<(?=\w)|."
_WORD_EDGES = {r"\<": r"\b(?=\w)", r"\>": r"\b(?<=\w)"}
_PERL_SPELLINGS = {**_WORD_EDGES, r"\h": r"[ \t]", r"\z": r"\Z", r"\K": "", "(?<": "(?P<"}
# The grep of macOS also knows these of Perl's escapes.
_POSIX_ESCAPES = "bBsSwW123456789" + ("dDt" if sys.platform == "darwin" else "")
_MOST_SECONDS = 4.0


class Untestable(Unreadable):
    """The pattern of a search cannot be tested."""


class LinePattern:
    """The lines that a search prints. `case` is "exact", "any", or "smart" as in ripgrep."""

    def __init__(self, patterns: Sequence[str], syntax: Syntax, case: str = "exact") -> None:
        self._patterns, self._syntax, self._case = patterns, syntax, case
        # What must stand around a match, with `{}` for the pattern.
        self.frame = "{}"
        self.inverts = False
        # What ends a line. It is empty if a match may span lines.
        self.line_end = "\n"
        self.flags = 0

    def is_in(self, text: str, budget: Budget) -> bool:
        """Whether a line of `text` is selected. Raises Unreadable if that cannot be told."""
        if not text:
            return False
        if "" in self._patterns and self.frame == "{}":
            return not self.inverts
        search = _Search(self._regex, self.line_end, self.inverts)
        if not self._may_be_slow:
            return search.search(text)
        from hooktypes.matching.timed_search import search_by

        try:
            deadline = min(budget.deadline, time.monotonic() + _MOST_SECONDS)
            return search_by(SimpleNamespace(deadline=deadline, is_quick_look=False), search, text)
        except TimeoutError:
            raise PastLimit("testing its pattern takes longer than the hook's budget") from None

    @cached_property
    def _may_be_slow(self) -> bool:
        return self._syntax != "fixed" and any(set(each) & set("*+?{") for each in self._patterns)

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        if any(UNKNOWN in each for each in self._patterns):
            raise Untestable("its pattern is known only at run time")
        lines = [line for each in self._patterns for line in each.split("\n")]
        has_capitals = any(map(str.isupper, re.sub(r"\\.", "", "".join(lines))))
        folds = self._case == "any" or (self._case == "smart" and not has_capitals)
        source = "|".join(_for_python(line, self._syntax) for line in lines) or "(?!)"
        flags = self.flags | re.M | (re.I if folds else 0)
        try:
            # Once joined, a later pattern's back-references would count the groups before it.
            if any(re.search(r"\\[1-9]", line) for line in lines[1:]):
                raise re.error("a back-reference in one of several patterns")
            return re.compile(self.frame.format(source), flags)
        except (re.error, RecursionError, OverflowError) as error:
            raise Untestable(f"its pattern cannot be tested ({error})") from None


class _Search:
    """A search in the form that `search_by` can hand to another process."""

    def __init__(self, regex: re.Pattern[str], line_end: str, inverts: bool) -> None:
        self._regex, self.line_end, self.inverts = regex, line_end, inverts
        self.source = regex.pattern
        self.flags: str | int = regex.flags

    def search(self, text: str) -> bool:
        lines = text.removesuffix(self.line_end).split(self.line_end) if self.line_end else [text]
        found = map(self._regex.search, lines)
        return not all(found) if self.inverts else any(found)

    def written(self) -> _Search:
        return self


def _for_python(pattern: str, syntax: Syntax) -> str:
    if syntax == "fixed":
        return f"(?:{re.escape(pattern)})"
    if syntax != "perl":
        return f"(?:{''.join(_from_posix(re.findall(_POSIX_TOKEN, pattern), syntax))})"
    flags = re.match(r"\(\?([imsx]+)\)", pattern)
    tokens = re.findall(_PERL_TOKEN, pattern[flags.end() :] if flags else pattern)
    return f"(?{flags[1] if flags else ''}:{''.join(map(_from_perl, tokens))})"


def _from_perl(token: str) -> str:
    if token.startswith("\\Q"):
        return re.escape(token[2:].removesuffix("\\E"))
    if token.startswith("[") and len(token) > 1:
        if any(each in token for each in ("&&", "--", "~~")) or re.search(r"[^\\]\[[^:]", token):
            raise Untestable(f"its pattern has the nested class {token[:40]}")
        return _class(token, r"\\.")
    return _PERL_SPELLINGS.get(token, token)


def _from_posix(tokens: list[str], syntax: Syntax) -> Iterator[str]:
    if syntax == "basic":
        # These are operators with a backslash, and plain characters without one.
        swapped = {each: "\\" + each for each in "(){}|+?"}
        swapped |= {escaped: bare for bare, escaped in swapped.items()}
        tokens = [swapped.get(token, token) for token in tokens]
    for before, token, after in zip(["(", *tokens], tokens, [*tokens[1:], ")"], strict=False):
        opens, closes = before in ("(", "|"), after in (")", "|")
        is_inner_anchor = (token == "^" and not opens) or (token == "$" and not closes)
        if token.startswith("[") and len(token) > 1:
            yield _class(token, "(?!)")
        elif token.startswith("\\") and token[1:] not in _POSIX_ESCAPES:
            yield _WORD_EDGES.get(token) or re.escape(token[1:])
        elif token in "*+?" and (opens or before == "^"):
            yield re.escape(token) if syntax == "basic" else ""
        elif token in "*+?" and before in "*+?}":
            # Python would read the second as making the first lazy or possessive.
            raise Untestable(f"its pattern repeats a repeat, with {before}{token}")
        elif syntax == "basic" and is_inner_anchor:
            yield re.escape(token)
        else:
            yield token


def _class(token: str, escape: str) -> str:
    """A class such as `[^[:space:]]`, in which text that fits `escape` keeps its meaning."""
    opening = "[^" if token.startswith("[^") else "["
    members = []
    for member in re.findall(rf"(?s)\[:[a-z]+:\]|{escape}|.", token[len(opening) : -1]):
        if member.startswith("[:"):
            if member[2:-2] not in POSIX_CLASSES:
                raise Untestable(f"its pattern has the unknown class {member}")
            member = POSIX_CLASSES[member[2:-2]].replace("[", "\\[")
        members.append("\\" + member if member in ("\\", "[", "]", "&", "~", "|") else member)
    return f"{opening}{''.join(members)}]"
