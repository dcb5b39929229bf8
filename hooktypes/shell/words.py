"""Reads one word of shell text into its parts: quoted and bare text, and expansions."""

import re
from abc import ABC, abstractmethod
from itertools import groupby

from hooktypes.shell.escapes import decode_escapes
from hooktypes.shell.limits import Budget, Unparsable
from hooktypes.shell.nodes import (
    UNKNOWN,
    Arithmetic,
    Array,
    Assignment,
    Parameter,
    Part,
    Statement,
    Substitution,
    Text,
    Unparsed,
    Word,
)

_WORD_ENDS = " \t\n;&|<>()"
_ORDINARY = re.compile(r"[^ \t\n;&|<>(){}\[\]\\'\"$`\0]+")
_ORDINARY_IN_QUOTES = re.compile(r"[^\\\"$`\0]+")
_BLANKS = re.compile(r"(?:[ \t]+|\\\n)*(?:#.*)?")
_NAME = re.compile(r"[A-Za-z_](?:\w|\\\n)*|[\d@*#?$!-]", re.ASCII)

# These patterns are compiled when first used, since most commands need none of them.
_BRACED_NAME = r"(?a)([#!](?=[\w@*]))?(\w+|[@*#?$!-])"
_OPERATOR = r":?[-=+?]|##?|%%?|/[/#%]?|\^\^?|,,?|[:@*]|(?=\})"
_SUBSCRIPT = r"[^\]\n]*(\]\+?=)?"


class WordScanner(ABC):
    """A position in shell text. A subclass reads the commands inside substitutions."""

    def __init__(self, text: str, budget: Budget) -> None:
        self.text = text
        self.position = 0
        self.budget = budget
        self._not_arithmetic: set[int] = set()

    @abstractmethod
    def commands_in_parentheses(self) -> Statement:
        """Reads the commands after `$(`, and the closing parenthesis."""

    @abstractmethod
    def commands_in_backticks(self, text: str) -> Statement:
        """Reads the text that stood between two backticks."""

    def take(self, expected: str) -> bool:
        """Moves past `expected` if it comes next."""
        found = self.text.startswith(expected, self.position)
        if found:
            self.position += len(expected)
        return found

    def take_match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.text, self.position)
        if found:
            self.position = found.end()
        return found

    def peek(self, length: int = 1) -> str:
        return self.text[self.position : self.position + length]

    def skip_blanks(self) -> None:
        """Moves past blanks and a comment, but not past the end of the line."""
        self.take_match(_BLANKS)

    def at_word(self) -> bool:
        return self.peek() not in _WORD_ENDS or self.peek(2) in ("<(", ">(")

    def word(self) -> Word:
        """Reads the next word, which must be there."""
        self.skip_blanks()
        start = self.position
        parts: list[Part] = []
        while True:
            if self.at_word():
                self._bare_piece(parts)
                if len(parts) == 1 and self._at_subscript(parts[0]):
                    self._bracketed(parts, "[", "]")
            elif self.peek() != "(" or not self._parenthesised(parts, start):
                break
        if self.position == start:
            raise Unparsable(f"a word is missing before {self.peek(10)!r}")
        return self._finish(parts, start)

    def _parenthesised(self, parts: list[Part], start: int) -> bool:
        """Reads an array or a group of an extended glob, if the `(` that comes next opens one."""
        before = self.text[max(start, self.position - 1) : self.position]
        if before == "=":
            parts.append(self._array())
        elif before and before in "?*+@!":
            self._bracketed(parts, "(", ")")
        else:
            return False
        return True

    def expanding_text(self) -> Word:
        """Reads all that is left as the body of a here-document."""
        parts: list[Part] = []
        while self.peek():
            self._quoted_piece(parts, escapable="$`\\")
        return self._finish(parts, 0)

    def arithmetic(self) -> Arithmetic | None:
        """Reads `((…))`. Stays in place if it turns out to be nested subshells, as `((a); b)`."""
        start = self.position
        if start in self._not_arithmetic or not self.take("(("):
            return None
        try:
            expression = self._enclosed("(", ")", quoted=True)
            if self.take(")"):
                return Arithmetic(expression)
        except Unparsable:
            pass
        self._not_arithmetic.add(start)
        self.position = start
        return None

    def _finish(self, parts: list[Part], start: int) -> Word:
        return Word(_merge_texts(parts), self.text[start : self.position])

    def _bare_piece(self, parts: list[Part]) -> None:
        self.budget.spend()
        if found := self.take_match(_ORDINARY):
            parts.append(Text(found[0], False))
        elif self.take("'"):
            parts.append(Text(self._until(r"([^']*)'", "'"), True))
        elif self.take('"') or self.take('$"'):
            self._double_quoted(parts)
        elif self.take("$'"):
            text = decode_escapes(self._until(r"(?s)((?:[^'\\]|\\.)*+)'", "$'"))
            parts.append(Text(text.partition("\0")[0], True))
        elif self.take("\\"):
            if not self.take("\n"):
                parts.append(Text(self._character() or "\\", True))
        elif (opener := self.peek(2)) in ("<(", ">("):
            self.position += 2
            parts.append(Substitution(self.commands_in_parentheses(), True, opener))
        else:
            parts.append(self._expansion(quoted=False) or Text(self._character(), False))

    def _double_quoted(self, parts: list[Part]) -> None:
        if self.peek() == '"':
            parts.append(Text("", True))
        while not self.take('"'):
            if not self.peek():
                raise Unparsable('a " is not closed')
            self._quoted_piece(parts, escapable='$`\\"')

    def _quoted_piece(self, parts: list[Part], escapable: str) -> None:
        self.budget.spend()
        if found := self.take_match(_ORDINARY_IN_QUOTES):
            parts.append(Text(found[0], True))
        elif self.take("\\"):
            if not self.take("\n"):
                parts.append(Text((self.peek() in escapable and self._character()) or "\\", True))
        else:
            parts.append(self._expansion(quoted=True) or Text(self._character(), True))

    def _character(self) -> str:
        character = self.peek()
        self.position += len(character)
        return character

    def _until(self, pattern: str, opener: str) -> str:
        found = self.take_match(re.compile(pattern))
        if not found:
            raise Unparsable(f"a {opener} is not closed")
        return found[1]

    def _expansion(self, quoted: bool) -> Part | None:
        if self.take(UNKNOWN):
            return Parameter(UNKNOWN, quoted)
        if self.take("`"):
            inner = self._until(r"(?s)((?:[^`\\]|\\.)*+)`", "`")
            inner = re.sub(r'\\([$`\\"])' if quoted else r"\\([$`\\])", r"\1", inner)
            return Substitution(self.commands_in_backticks(inner), quoted, "`")
        if not self.take("$"):
            return None
        while self.take("\\\n"):
            pass
        if arithmetic := self.arithmetic():
            return arithmetic
        if self.take("("):
            return Substitution(self.commands_in_parentheses(), quoted, "$(")
        if self.take("["):
            return Arithmetic(self._enclosed("[", "]", quoted=True))
        if self.take("{"):
            return self._braced_parameter(quoted)
        name = self.take_match(_NAME)
        return Parameter(name[0].replace("\\\n", ""), quoted) if name else Text("$", quoted)

    def _braced_parameter(self, quoted: bool) -> Part:
        start = self.position
        name = self.take_match(re.compile(_BRACED_NAME))
        subscript = self._enclosed("[", "]", quoted=True) if name and self.take("[") else None
        operator = self.take_match(re.compile(_OPERATOR))
        if not name or not operator:
            # Other shells give these forms a meaning, and some run the text inside.
            self._enclosed("", "}", quoted=False)
            return Substitution(Unparsed(self.text[start : self.position]), quoted, "$(")
        # Within double quotes a default value is quoted text, but a pattern is not.
        is_default = operator[0].endswith(("-", "=", "+", "?"))
        operand = self._enclosed("", "}", quoted=(quoted and is_default) or operator[0] == ":")
        return Parameter(name[2], quoted, name[1] or "", subscript, operator[0], operand)

    def _enclosed(self, opener: str, closer: str, *, quoted: bool) -> Word:
        """Reads up to the `closer` that balances an opener already read, and moves past it."""
        start, depth = self.position, 0
        parts: list[Part] = []
        with self.budget:
            while (character := self.peek()) != closer or depth:
                if not character:
                    raise Unparsable(f"a {closer} is missing")
                if character in (opener, closer):
                    depth += 1 if character == opener else -1
                if quoted and character == "'":
                    parts.append(Text(self._character(), True))
                else:
                    self._bare_piece(parts)
        word = self._finish(parts, start)
        self.position += 1
        return word

    def _bracketed(self, parts: list[Part], opener: str, closer: str) -> None:
        """Reads a subscript or a group of an extended glob, where a blank does not end the word."""
        self.position += 1
        inner = self._enclosed(opener, closer, quoted=opener == "[")
        parts += [Text(opener, False), *inner.parts, Text(closer, False)]

    def _at_subscript(self, before: Part) -> bool:
        if self.peek() != "[" or not isinstance(before, Text) or not is_name(before.text):
            return False
        found = re.compile(_SUBSCRIPT).match(self.text, self.position)
        self.budget.spend(0, found.end() - self.position if found else 0)
        return bool(found and found[1])

    def _array(self) -> Array:
        self.position += 1
        elements: list[Word] = []
        with self.budget:
            while True:
                self.skip_blanks()
                if self.take(")"):
                    return Array(tuple(elements))
                if not self.take("\n"):
                    elements.append(self.word())


def is_name(text: str) -> bool:
    """Whether `text` can name a variable."""
    return text.isascii() and text.isidentifier()


def as_assignment(word: Word) -> Assignment | None:
    """The word as `name=value`, `name+=value` or `name[subscript]=value`, if it is one."""
    first = word.parts[0] if word.parts else None
    if "=" not in word.source or not isinstance(first, Text) or first.quoted:
        return None
    name = first.text.partition("=")[0].partition("[")[0].removesuffix("+")
    if not is_name(name):
        return None
    rest = Word((Text(first.text[len(name) :], False), *word.parts[1:]), word.source)
    halves = split_word(rest, "=")
    if halves is None:
        return None
    target, value = halves
    ends = [part.text for part in target.parts if isinstance(part, Text) and not part.quoted]
    indexed = ends[0].startswith("[") and ends[-1].endswith(("]", "]+"))
    if not indexed and (len(target.parts) > 1 or ends[0] not in ("", "+")):
        return None
    return Assignment(name, target if indexed else None, ends[-1].endswith("+"), value)


def split_word(word: Word, separator: str) -> tuple[Word, Word] | None:
    """The word before and after its first unquoted `separator`, if it has one."""
    for index, part in enumerate(word.parts):
        if isinstance(part, Text) and not part.quoted and separator in part.text:
            before, _, after = part.text.partition(separator)
            left, _, right = word.source.partition(separator)
            first = [Text(after, False)] if after else []
            return (
                Word((*word.parts[:index], Text(before, False)), left),
                Word((*first, *word.parts[index + 1 :]), right),
            )
    return None


def _merge_texts(parts: list[Part]) -> tuple[Part, ...]:
    """Joins neighbouring texts that are quoted alike."""
    if len(parts) == 1:
        return (parts[0],)
    merged: list[Part] = []
    for quoted, run in groupby(parts, lambda part: part.quoted if isinstance(part, Text) else None):
        if quoted is None:
            merged += run
        else:
            merged.append(Text("".join(p.text for p in run if isinstance(p, Text)), quoted))
    return tuple(merged)
