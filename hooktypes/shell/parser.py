"""Shell text to statements. It is split into tokens here, and arranged by `grammar`."""

import re
from collections.abc import Iterator

from hooktypes.shell.limits import Budget, Unparsable, check_length
from hooktypes.shell.nodes import (
    AndOr,
    Array,
    Assignment,
    Block,
    Case,
    For,
    Parameter,
    Pipeline,
    Redirect,
    SimpleCommand,
    Statement,
    Substitution,
    Text,
    Unparsed,
    Word,
)
from hooktypes.shell.tokens import COMMAND, Token
from hooktypes.shell.words import WordScanner, as_assignment

_CLOSERS = {
    **dict.fromkeys(("while", "until", "for", "select"), "done"),
    **{"(": ")", "{": "}", "if": "fi", "case": "esac"},
}
_CONTINUERS = {"then": "fi", "elif": "fi", "else": "fi", "do": "done"}
_STATEMENT_ENDS = (COMMAND, *_CLOSERS.values())
_NO_BODY = Block(())
_ALL_ARGUMENTS = Word((Parameter("@", True),), '"$@"')

_COMPOUND = r"(?:\(|(?:[{!]|\[\[|if|for|while|until|case|select|time|coproc)\s)"
# After these words comes a whole statement, and not the arguments of a command.
_PREFIXES = {
    "time": rf"[ \t]*(?:-p[ \t]+)?(?:--[ \t]+)?(?={_COMPOUND})",
    "coproc": rf"[ \t]*(?:\w+[ \t]+(?={_COMPOUND}))?",
}


def parse(text: str) -> Block:
    """The statements of `text`. Raises `Unparsable` or `PastLimit`."""
    return Block(tuple(Scanner(text, Budget(), 1).statements()))


def expanding_text(text: str, budget: Budget) -> Word:
    """`text` read like the body of a here-document, where only `$` and backticks are special."""
    return Scanner(text, budget, 1).expanding_text()


def _arranged(tokens: list[Token]) -> Block:
    if (block := _plain_list(tokens)) is not None:
        return block
    # tree-sitter is slow to import, and most texts have no statement inside another.
    from hooktypes.shell.grammar import arrange

    return arrange(tokens)


def _plain_list(tokens: list[Token]) -> Block | None:
    """Simple commands that are joined by `;`, `&&`, `||` and `|`, if that is all there is."""
    if len(tokens) % 2 or (tokens and tokens[-1].symbol != ";"):
        return None
    statements: list[Statement] = []
    chain: list[tuple[str, Statement]] = []
    stages: list[Statement] = []
    before = ";"
    for command, (after, *_) in zip(tokens[::2], tokens[1::2], strict=True):
        if not isinstance(command.value, SimpleCommand) or command.negated:
            return None
        if after not in (";", "&&", "||", "|"):
            return None
        stages.append(command.value)
        if after != "|":
            chain.append((before, Pipeline(tuple(stages)) if len(stages) > 1 else stages[0]))
            before, stages = after, []
        if after == ";":
            statements.append(AndOr(chain[0][1], tuple(chain[1:])) if chain[1:] else chain[0][1])
            chain = []
    return Block(tuple(statements))


def _bare(word: Word | None) -> str | None:
    """The text of a word that has no quotes or expansions, and so could be a keyword."""
    match word:
        case Word([Text(text, False)]):
            return text
    return None


def plain_word(text: str) -> Word:
    return Word((Text(text, False),), text)


def _end_statement(tokens: list[Token]) -> None:
    if tokens and tokens[-1].symbol in _STATEMENT_ENDS:
        tokens.append(Token(";"))


class Scanner(WordScanner):
    """Reads Bash. `zsh_parser` has a subclass."""

    operator = re.compile(r";;&?|;&|&&|\|[|&]?|;|&(?!>)")
    redirect = re.compile(r"(?a)(\d*|\{\w+\})(<<<|<<-?|&>>?|[<>]&|<>|>[>|]|[<>](?!\())")

    def __init__(self, text: str, budget: Budget, line: int) -> None:
        super().__init__(text, budget)
        self._line, self._line_counted_to = line, 0
        self._awaiting_body: list[Redirect] = []
        self._open_substitutions = 0

    def statements(self) -> Iterator[Statement]:
        """Reads line by line, since a shell runs the lines before an invalid one."""
        check_length(self.text)
        while self.peek():
            tokens: list[Token] = []
            try:
                self._read_tokens(tokens, closer="\n")
                yield from _arranged(tokens).statements
            except Unparsable as error:
                error.line = self._current_line()
                raise

    def commands_in_parentheses(self) -> Statement:
        tokens: list[Token] = []
        outer, self._awaiting_body = self._awaiting_body, []
        self._open_substitutions += 1
        try:
            with self.budget:
                self._read_tokens(tokens, closer=")")
        finally:
            self._open_substitutions -= 1
            self._awaiting_body = outer + self._awaiting_body
        return _arranged(tokens)

    def commands_in_backticks(self, text: str) -> Statement:
        try:
            with self.budget:
                inner = type(self)(text, self.budget, self._current_line())
                return Block(tuple(inner.statements()))
        except Unparsable:
            return Unparsed(text)

    def _current_line(self) -> int:
        self._line += self.text.count("\n", self._line_counted_to, self.position)
        self._line_counted_to = max(self.position, self._line_counted_to)
        return self._line

    def _read_tokens(self, tokens: list[Token], closer: str) -> None:
        """Adds tokens up to `closer`, which is passed but not added."""
        negated = False
        while True:
            self.budget.spend()
            self.skip_blanks()
            line = self._current_line()
            if not self.peek() or self._take_newline():
                _end_statement(tokens)
                finished = not tokens or tokens[-1].symbol in (";", "&")
                if closer == "\n" and (finished or not self.peek()):
                    return
                if not self.peek():
                    raise Unparsable(f"a `{closer}` is missing")
            elif operator := self.take_match(self.operator):
                self._add_operator(tokens, operator[0], closer)
            elif arithmetic := self.arithmetic():
                words = [plain_word("(("), Word((arithmetic,), arithmetic.expression.source)]
                tokens.append(Token(COMMAND, self._with_redirects(words, line), negated))
                negated = False
            else:
                first = self._first_word()
                keyword = _bare(first)
                if keyword == closer:
                    return _end_statement(tokens)
                if keyword == "!":
                    negated = not negated
                elif not self._skip_prefix(keyword):
                    self._add_statement(tokens, first, closer, negated, line)
                    negated = False

    def _first_word(self) -> Word | None:
        """The word, parenthesis or `!` that opens a statement, or None before a redirection."""
        if self.peek() in "()" or self.peek(2) == "!(":
            self.position += 1
            return plain_word(self.text[self.position - 1])
        return None if self.redirect.match(self.text, self.position) else self.word()

    def _skip_prefix(self, keyword: str | None) -> bool:
        return keyword in _PREFIXES and bool(self.take_match(re.compile(_PREFIXES[keyword])))

    def _add_operator(self, tokens: list[Token], operator: str, closer: str) -> None:
        if operator.startswith((";;", ";&")) and closer == "esac":
            tokens.append(Token(";;", operator))
            self._add_patterns(tokens)
        elif tokens and tokens[-1].symbol in _STATEMENT_ENDS and operator[:2] not in (";;", ";&"):
            tokens.append(Token(operator))
        else:
            raise Unparsable(f"`{operator}` is out of place")

    def _add_statement(
        self, tokens: list[Token], first: Word | None, closer: str, negated: bool, line: int
    ) -> None:
        keyword = _bare(first)
        if keyword in _CONTINUERS and _CONTINUERS[keyword] == closer:
            _end_statement(tokens)
            tokens.append(Token(keyword))
        elif keyword in _CONTINUERS or keyword in _CLOSERS.values():
            raise Unparsable(f"`{keyword}` is out of place")
        elif tokens and tokens[-1].symbol in _STATEMENT_ENDS:
            raise Unparsable(f"an operator is missing before `{keyword or self.peek(10)}`")
        elif keyword in _CLOSERS:
            self._add_compound(tokens, keyword, negated)
        elif keyword == "[[":
            tokens.append(Token(COMMAND, self._with_redirects(self._test_words(), line), negated))
        elif keyword == "function":
            name = self.word().source
            self._take_empty_parentheses()
            tokens.append(Token("f ( )", name))
        elif keyword and self._take_empty_parentheses():
            tokens.append(Token("f ( )", keyword))
        else:
            tokens.append(Token(COMMAND, self._simple_command(first, line), negated))

    def _add_compound(self, tokens: list[Token], opener: str, negated: bool) -> None:
        closer = _CLOSERS[opener]
        if opener in ("for", "select"):
            tokens.append(Token("for v ;", self._loop_head(), negated))
        elif opener == "case":
            tokens.append(Token("case v in", Case(self.word(), ()), negated))
            if not self._take_keyword("in"):
                raise Unparsable("a `case` has no `in`")
            self._add_patterns(tokens)
        else:
            tokens.append(Token(opener, None, negated))
        with self.budget:
            self._read_tokens(tokens, closer)
        tokens.append(Token(closer, redirects=self._redirects()))

    def _loop_head(self) -> For:
        self.skip_blanks()
        if arithmetic := self.arithmetic():
            head = For("", (Word((arithmetic,), arithmetic.expression.source),), _NO_BODY)
        else:
            variable = self.word().source
            values = self._words() if self._take_keyword("in") else [_ALL_ARGUMENTS]
            head = For(variable, tuple(values), _NO_BODY)
        self.skip_blanks()
        self.take(";")
        return head

    def _add_patterns(self, tokens: list[Token]) -> None:
        """Reads the `a|b)` that opens an arm of `case`, unless `esac` comes next."""
        if self._take_keyword("esac"):
            self.position -= len("esac")
            return
        self.take("(")
        patterns = self._words()
        while self.take("|"):
            patterns += self._words()
        if not patterns or not self.take(")"):
            raise Unparsable("a pattern of `case` does not end in `)`")
        tokens.append(Token("p )", Array(tuple(patterns))))

    def _test_words(self) -> list[Word]:
        """The words of `[[ … ]]`, in which `&&`, `<` and parentheses are words too."""
        words = [plain_word("[[")]
        while words[-1].source != "]]":
            self._skip_blank_lines()
            operator = self.take_match(re.compile(r"&&|\|\|?|[()]|[<>](?!\()"))
            words.append(plain_word(operator[0]) if operator else self.word())
        return words

    def _simple_command(self, word: Word | None, line: int) -> SimpleCommand:
        assignments: list[Assignment] = []
        words: list[Word] = []
        redirects: list[Redirect] = []
        self.budget.count_command()
        while True:
            if word and not words and (assignment := as_assignment(word)):
                assignments.append(assignment)
            elif word:
                words.append(word)
            redirects += self._redirects()
            if not self._at_argument():
                parts = tuple(assignments), tuple(words), tuple(redirects)
                return SimpleCommand(*parts, line, self.position)
            word = self.word()

    def _at_argument(self) -> bool:
        return self.at_word()

    def _with_redirects(self, words: list[Word], line: int) -> SimpleCommand:
        return SimpleCommand((), tuple(words), self._redirects(), line, self.position)

    def _redirects(self) -> tuple[Redirect, ...]:
        redirects = []
        self.skip_blanks()
        while found := self.take_match(self.redirect):
            if found[1] and found[2].startswith("&"):
                # In `1&>file` the number is an argument.
                self.position = found.start()
                break
            redirects.append(Redirect(found[1], found[2], self.word()))
            if found[2] in ("<<", "<<-"):
                self._awaiting_body.append(redirects[-1])
            self.skip_blanks()
        return tuple(redirects)

    def _words(self) -> list[Word]:
        words = []
        self.skip_blanks()
        while self._at_argument():
            words.append(self.word())
            self.skip_blanks()
        return words

    def _take_keyword(self, keyword: str) -> bool:
        self._skip_blank_lines()
        return bool(self.take_match(re.compile(rf"{keyword}(?![^ \t\n;&|<>()])")))

    def _take_empty_parentheses(self) -> bool:
        self.skip_blanks()
        return self.peek() == "(" and bool(self.take_match(re.compile(r"\([ \t]*\)")))

    def _skip_blank_lines(self) -> None:
        self.skip_blanks()
        while self._take_newline():
            self.budget.spend()
            self.skip_blanks()

    def _take_newline(self) -> bool:
        """Moves past the end of a line, and past the here-documents that the line opened."""
        if not self.take("\n"):
            return False
        awaiting, self._awaiting_body = self._awaiting_body, []
        for redirect in awaiting:
            redirect.target = self._here_document(redirect)
        return True

    def _here_document(self, redirect: Redirect) -> Word:
        delimiter = redirect.target.literal
        if delimiter is None:
            delimiter = re.sub(r"""['"\\]""", "", redirect.target.source)
        expands = delimiter == redirect.target.source.replace("\\\n", "")
        line = self._current_line()
        body = "".join(self._lines_before(delimiter, redirect.operator == "<<-", expands))
        if not expands:
            return Word((Text(body, True),), body)
        try:
            return type(self)(body, self.budget, line).expanding_text()
        except Unparsable:
            return Word((Substitution(Unparsed(body), True, "$("),), body)

    def _lines_before(self, delimiter: str, strips_tabs: bool, joins_lines: bool) -> Iterator[str]:
        pattern = re.compile(r"(?s)(?:[^\\\n]|\\.?)*+" if joins_lines else r".*")
        while self.peek() and (found := self.take_match(pattern)):
            self.take("\n")
            line = found[0].replace("\\\n", "") if joins_lines else found[0]
            line = line.lstrip("\t") if strips_tabs else line
            if line == delimiter:
                return
            # Inside `$(…)`, Bash also ends the document at a line such as `END)`.
            if self._open_substitutions and line.startswith(delimiter):
                rest = line[len(delimiter) :]
                if ")" in rest:
                    self.position = found.end() - len(rest)
                    return
            yield line + "\n"
