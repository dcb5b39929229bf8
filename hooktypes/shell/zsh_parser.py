"""The syntax that zsh has and Bash lacks. Each form becomes the nearest node of Bash's.

A form that is missing here stays unparsed, and is then judged by its words.
"""

import re

from hooktypes.shell.limits import Unparsable
from hooktypes.shell.nodes import (
    DOT_FILES,
    Block,
    For,
    Parameter,
    Part,
    Pipeline,
    Redirect,
    SimpleCommand,
    Substitution,
    Text,
    Word,
)
from hooktypes.shell.parser import Scanner, plain_word
from hooktypes.shell.tokens import COMMAND, Token

_NUMBER_RANGE = re.compile(r"<\d*-\d*>")
_CLOSING_BRACE = re.compile(r"\}(?![^ \t\n;&|<>)])")
_NO_ARGUMENTS = re.compile(r"\([ \t]*\)")
_BARE_PARAMETER = re.compile(r"(?a)\$([=~^#]*)([A-Za-z_]\w*|[\d@*])")
_FLAGS = re.compile(r"(?a)(\([^()]*\))?[=~^]*(?=[\w@*])")
_MODIFIERS = re.compile(r"(?::[htreluacAPqQ])+")
_PRINTS_NOTHING = SimpleCommand((), (plain_word(":"),), (), 1)


class ZshScanner(Scanner):
    operator = re.compile(rf";\||&[!|]|{Scanner.operator.pattern}")
    redirect = re.compile(
        r"(?a)(?!<\d*-\d*>)(\d*|\{\w+\})((?:&>>?|>>?&|>>?(?!\())[|!]?|<<<|<<-?|<[&>]|<(?!\())"
    )
    _open_braces = 0

    def at_word(self) -> bool:
        """Unlike in Bash, `{ ls }` and `{ls}` need no `;`."""
        if self._open_braces and _CLOSING_BRACE.match(self.text, self.position):
            word = self.text[self.text.rfind(" ", 0, self.position) + 1 : self.position]
            self.budget.spend(0, len(word))
            return word.lstrip("{").count("{") > word.count("}")
        return super().at_word() or bool(_NUMBER_RANGE.match(self.text, self.position))

    def _at_argument(self) -> bool:
        return self.at_word() or (self.peek() == "(" and not self._at_no_arguments())

    def _at_no_arguments(self) -> bool:
        return bool(_NO_ARGUMENTS.match(self.text, self.position))

    def _first_word(self) -> Word | None:
        if self.peek() == "{" and not self.redirect.match(self.text, self.position):
            return plain_word(self._character())
        return plain_word("}") if self.take_match(_CLOSING_BRACE) else super()._first_word()

    def _add_operator(self, tokens: list[Token], operator: str, closer: str) -> None:
        as_in_bash = {";|": ";;&", "&!": "&", "&|": "&"}.get(operator, operator)
        super()._add_operator(tokens, as_in_bash, closer)

    def _redirects(self) -> tuple[Redirect, ...]:
        redirects = super()._redirects()
        for each in redirects:
            operator = each.operator.rstrip("|!")
            each.operator = "&>>" if operator == ">>&" else operator
        return redirects

    def _add_statement(
        self, tokens: list[Token], first: Word | None, closer: str, negated: bool, line: int
    ) -> None:
        keyword = first.source if first else ""
        if keyword == "repeat":
            count = SimpleCommand((), (plain_word(":"), self.word()), (), line)
            tokens += [Token("while", None, negated), Token(COMMAND, count), Token(";")]
            self._add_loop_body(tokens, "\n")
        elif keyword in ("for", "foreach"):
            tokens.append(Token("for v ;", self._loop_head(), negated))
            self._add_loop_body(tokens, "end" if keyword == "foreach" else "\n")
        elif keyword == "{":
            self._open_braces += 1
            super()._add_statement(tokens, first, closer, negated, line)
            self._open_braces -= 1
        else:
            super()._add_statement(tokens, first, closer, negated, line)

    def _loop_head(self) -> For:
        """Also `for name (a b)`."""
        self.skip_blanks()
        if found := self.take_match(re.compile(r"(\w+)[ \t]*(?=\()")):
            return For(found[1], self._array().elements, Block(()))
        if self.take_match(re.compile(r"\w+[ \t]+(?!in\b|do\b)\w")):
            raise Unparsable("a loop has more than one variable")
        return super()._loop_head()

    def _add_loop_body(self, tokens: list[Token], short_end: str) -> None:
        """Reads `do … done` or `{ … }`. Any other body is taken to reach as far as `short_end`."""
        self.skip_blanks()
        self.take(";")
        end = "done" if self._take_keyword("do") else "}" if self.take("{") else short_end
        tokens.append(Token("do"))
        self._open_braces += 1
        with self.budget:
            self._read_tokens(tokens, end)
        self._open_braces -= 1
        if end == "\n":
            tokens += [Token("done"), Token(";")]
        else:
            tokens.append(Token("done", redirects=self._redirects()))

    def _bare_piece(self, parts: list[Part]) -> None:
        if not parts and self.take("=("):
            parts.append(Substitution(self.commands_in_parentheses(), True, "<("))
        elif self.take_match(_NUMBER_RANGE):
            parts.append(Text("[0-9]*", False))
        else:
            super()._bare_piece(parts)

    def _parenthesised(self, parts: list[Part], start: int) -> bool:
        """Reads `(a|b)` as Bash's `@(a|b)`, or the qualifiers at the end of a glob."""
        if self._at_no_arguments() or self.text.endswith(("=", "!"), start, self.position):
            return super()._parenthesised(parts, start)
        self.position += 1
        inner = self._enclosed("(", ")", quoted=False)
        if "|" in inner.source:
            group = (Text("(", False), *inner.parts, Text(")", False))
            parts += map(_as_in_bash, group)
        elif self._at_argument() or not parts:
            parts += inner.parts
        elif code := re.search(r"(?s)e\W(.*)\W|\+(\w+)", inner.literal or ""):
            body = self.commands_in_backticks(code[1] or code[2] or "")
            parts.append(Substitution(Pipeline((body, _PRINTS_NOTHING)), True, "$("))
        elif "D" in inner.source:
            parts.append(Text(DOT_FILES, False))
        return True

    def _expansion(self, quoted: bool) -> Part | None:
        """Also `$=name`, `$name[1]` and `$name:t`."""
        found = self.take_match(_BARE_PARAMETER)
        if not found:
            return super()._expansion(quoted)
        subscript = self._enclosed("[", "]", quoted=True) if self.take("[") else None
        if modifiers := self.take_match(_MODIFIERS):
            operand = plain_word(modifiers[0][1:])
            return Parameter(found[2], quoted, found[1], subscript, ":", operand)
        return Parameter(found[2], quoted, found[1], subscript)

    def _braced_parameter(self, quoted: bool) -> Part:
        """Also `${=name}` and `${(flags)name}`."""
        flags = self.take_match(_FLAGS)
        part = super()._braced_parameter(quoted)
        if not flags or not flags[0]:
            return part
        if not isinstance(part, Parameter):
            raise Unparsable("it has an expansion that only zsh knows")
        return Parameter(part.name, quoted, flags[0], part.subscript, part.operator, part.operand)


def _as_in_bash(part: Part) -> Part:
    if isinstance(part, Text) and not part.quoted:
        return Text(part.text.replace("(", "@("), False)
    return part
