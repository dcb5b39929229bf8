"""Turns a word into arguments: braces, `~`, variables, substitutions, splitting and globs."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from enum import Enum

from hooktypes.shell import globs, parameters
from hooktypes.shell.braces import expand_braces
from hooktypes.shell.limits import Budget, Unparsable
from hooktypes.shell.nodes import (
    UNKNOWN,
    Arithmetic,
    Array,
    Parameter,
    Part,
    Substitution,
    Text,
    UnknownWords,
    Unparsed,
    Word,
    parts_within,
)
from hooktypes.shell.parser import expanding_text
from hooktypes.shell.variables import ARGUMENTS, FOLDER, UNKNOWN_VALUE, Value, Variables
from hooktypes.shell.words import is_name, split_word

DEFAULT_SEPARATORS = " \t\n"
_TILDES = {"~": "HOME", "~+": FOLDER, "~-": "OLDPWD"}


class _Kind(Enum):
    QUOTED = "neither split nor a glob"
    BARE = "a glob, but not split"
    SPLIT = "split, then a glob"
    GAP = "the gap between two elements of an array"


_Piece = tuple[str, _Kind]


def variables_read(words: Iterable[Word]) -> Iterator[str]:
    for word in words:
        for part in parts_within(word):
            if isinstance(part, Parameter):
                yield ARGUMENTS if part.name.isdigit() or part.name in "*#" else part.name


class Expander:
    """Expands words. `output_of` runs a substitution, and `on_disk` turns globs on."""

    def __init__(
        self,
        variables: Variables,
        budget: Budget,
        output_of: Callable[[Substitution], str],
        on_disk: bool,
    ) -> None:
        self._variables = variables
        self._budget = budget
        self._output_of = output_of
        self._on_disk = on_disk
        self.glob_options: frozenset[str] = frozenset()

    def arguments(self, words: Iterable[Word]) -> list[str]:
        found = []
        for word in words:
            for parts in expand_braces(word.parts, self._budget):
                for field in self._split(self._pieces(parts)):
                    found += self._globbed(field)
        return found

    def text(self, word: Word | None) -> str:
        """The word as one string, as on the right of an assignment."""
        return "".join(text for text, _ in self._pieces(word.parts)) if word else ""

    def separators(self) -> str:
        value = self._variables.value("IFS")
        return DEFAULT_SEPARATORS if not value or UNKNOWN in value[0] else value[0]

    def _pieces(self, parts: tuple[Part, ...]) -> list[_Piece]:
        pieces: list[_Piece] = []
        for part in parts:
            match part:
                case Text(text, False) if not pieces and text.startswith("~"):
                    pieces += self._home(text)
                case Text(text, quoted):
                    pieces.append((text, _Kind.QUOTED if quoted else _Kind.BARE))
                case Parameter():
                    pieces += self._parameter(part)
                case Substitution(quoted=quoted):
                    output = self._output_of(part).rstrip("\n")
                    pieces.append((output, _Kind.QUOTED if quoted else _Kind.SPLIT))
                case Arithmetic(expression):
                    number = self._arithmetic(self.text(expression))
                    pieces.append((UNKNOWN if number is None else str(number), _Kind.QUOTED))
                case Array(elements):
                    quoted_elements = map(parameters.single_quoted, self.arguments(elements))
                    pieces.append((f"({' '.join(quoted_elements)})", _Kind.QUOTED))
        self._budget.spend(len(pieces) // 4 + 1, sum(len(text) for text, _ in pieces))
        return pieces

    def _home(self, text: str) -> list[_Piece]:
        prefix, slash, rest = text.partition("/")
        if prefix in _TILDES:
            prefix = self._variables.text(_TILDES[prefix])
        elif self._on_disk and is_name(prefix[1:].replace("-", "_").replace(".", "_")):
            prefix = os.path.expanduser(prefix)
        return [(prefix, _Kind.QUOTED), (slash + rest, _Kind.BARE)]

    def _arithmetic(self, expression: str) -> int | None:
        for name in set(re.findall(r"(?a)[A-Za-z_]\w*", expression)):
            self.run_subscripts(self._variables.text(name))
        return self._number(expression)

    def run_subscripts(self, text: str) -> None:
        """Where Bash reads text such as `a[$(command)]` as arithmetic, it runs the command."""
        name, _, subscript = text.partition("[")
        if name[-1:].replace("_", "a").isalnum() and ("$(" in subscript or "`" in subscript):
            self._expanded_again(subscript)

    def _expanded_again(self, text: str) -> str:
        try:
            with self._budget:
                return self.text(expanding_text(text, self._budget))
        except Unparsable as error:
            return self._output_of(Substitution(Unparsed(text, str(error)), True, "$("))

    def _number(self, expression: str) -> int | None:
        name = expression.strip()
        return parameters.integer(self._variables.text(name) if is_name(name) else name)

    def _parameter(self, parameter: Parameter) -> list[_Piece]:
        kind = _Kind.QUOTED if parameter.quoted else _Kind.SPLIT
        selector = self.text(parameter.subscript) if parameter.subscript else None
        values = self._look_up(parameter.name, selector)
        if parameter.prefix == "!":
            direct = selector is None and len(values) == 1 and parameter.operator not in ("*", "@")
            values = self._look_up(values[0], None) if direct else UNKNOWN_VALUE
        spread = selector or parameter.name
        if parameter.prefix == "#":
            size = len(values) if spread in ("@", "*") else len("".join(values))
            return [(UNKNOWN if UNKNOWN in "".join(values) else str(size), _Kind.QUOTED)]
        if parameter.operator.endswith(("-", "=", "+", "?")):
            chosen = self._default(parameter, values)
            if chosen is not None:
                return chosen or [("", kind)]
        elif parameter.operator:
            values = self._operate(parameter, values, is_list=spread in ("@", "*"))
        if spread != "@" and parameter.quoted:
            return [(self.separators()[:1].join(values), kind)]
        pieces: list[_Piece] = []
        for value in values:
            # An unknown element may stand for any number of them.
            pieces += [(" ", _Kind.GAP), (value, _Kind.SPLIT if value == UNKNOWN else kind)]
        return pieces[1:]

    def _look_up(self, name: str, selector: str | None) -> Value:
        if name in ("@", "*"):
            return self._variables.value(ARGUMENTS)
        if name == "PWD" and not self._variables.is_known(name):
            return self._variables.value(FOLDER)
        if name == "#":
            arguments = self._variables.value(ARGUMENTS)
            return UNKNOWN_VALUE if arguments == UNKNOWN_VALUE else (str(len(arguments)),)
        if position := parameters.integer(name):
            name, selector = ARGUMENTS, str(position - 1)
        if selector and self._variables.is_known(f"{name}[{selector}]"):
            return self._variables.value(f"{name}[{selector}]")
        values = self._variables.value(name)
        if selector in ("@", "*") or values == UNKNOWN_VALUE:
            return values
        index = self._number(selector or "0")
        return UNKNOWN_VALUE if index is None else values[index : index + 1 or None]

    def _default(self, parameter: Parameter, values: Value) -> list[_Piece] | None:
        """The pieces of `${name:-word}` and its kin, or None where the value itself is used."""
        operand: list[_Piece] = [
            (text, _Kind.SPLIT if kind is _Kind.BARE else kind)
            for text, kind in self._pieces(parameter.operand.parts if parameter.operand else ())
        ]
        action = parameter.operator[-1]
        missing = not "".join(values) if parameter.operator[0] == ":" else not values
        if action == "+":
            return [] if missing else operand
        if action == "?" or not (missing or values == UNKNOWN_VALUE):
            return None
        if not missing:
            # Unknown text is also read as empty, which then leaves the default.
            operand.insert(0, (UNKNOWN, _Kind.QUOTED if parameter.quoted else _Kind.SPLIT))
        if action == "=":
            self._variables.set(parameter.name, ("".join(text for text, _ in operand),))
        return operand

    def _operate(self, parameter: Parameter, values: Value, is_list: bool) -> Value:
        operator, operand = parameter.operator, parameter.operand or Word((), "")
        self._budget.spend(
            sum(min(len(value), parameters.LONGEST_SEARCHED) for value in values) // 4
        )
        if operator[0] in "#%":
            glob = _as_glob(self._pieces(operand.parts))
            return tuple(parameters.without_affix(value, operator, glob) for value in values)
        if operator[0] == "/":
            old, new = split_word(operand, "/") or (operand, None)
            glob, text = _as_glob(self._pieces(old.parts)), self.text(new)
            sizes = [min(len(value), parameters.LONGEST_SEARCHED) for value in values]
            tries = sum(size * size for size in sizes) if globs.is_glob(glob) else 0
            self._budget.spend(tries // 10, len(text) * sum(sizes))
            return tuple(parameters.replaced(value, operator, glob, text) for value in values)
        text = self.text(operand)
        if operator + text == "@P":
            return tuple(map(self._expanded_again, values))
        if operator != ":":
            return tuple(parameters.transformed(value, operator + text) for value in values)
        if UNKNOWN in "".join(values):
            return UNKNOWN_VALUE
        if parameter.name in ("@", "*"):
            values = (self._variables.text("0"), *values)
        span = parameters.slice_of(text, len(values if is_list else "".join(values)))
        if span is None:
            return UNKNOWN_VALUE
        return values[span] if is_list else ("".join(values)[span],)

    def _split(self, pieces: list[_Piece]) -> list[list[_Piece]]:
        fields: list[list[_Piece]] = [[]]
        for text, kind in pieces:
            if kind is _Kind.GAP:
                fields.append([])
            elif kind is _Kind.SPLIT:
                first, *others = split_at(self.separators(), text)
                fields[-1] += [(first, kind)] if first else []
                self._budget.spend(len(others))
                fields += ([(other, kind)] if other else [] for other in others)
            else:
                fields[-1].append((text, kind))
        return [field for field in fields if field]

    def _globbed(self, field: list[_Piece]) -> list[str]:
        text = "".join(text for text, _ in field)
        if UNKNOWN in text:
            splits = any(UNKNOWN in text and kind is _Kind.SPLIT for text, kind in field)
            return [UnknownWords(text) if splits else text]
        bare = "".join(text for text, kind in field if kind is not _Kind.QUOTED)
        if not self._on_disk or not globs.is_glob(bare):
            return [text]
        folder = self._variables.text(FOLDER)
        found = globs.files_fitting(_as_glob(field), folder, self._budget, self.glob_options)
        return found or [text]


def split_at(separators: str, text: str, limit: int = 0) -> list[str]:
    if not separators:
        return [text]
    return re.split(f"[{re.escape(separators[:64])}]+", text, maxsplit=limit)


def _as_glob(pieces: list[_Piece]) -> str:
    return "".join(globs.escape(text) if kind is _Kind.QUOTED else text for text, kind in pieces)
