"""Turns a word into arguments: braces, `~`, variables, substitutions, splitting and globs."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from enum import Enum

from hooktypes.shell import globs, parameters, zsh_parameters
from hooktypes.shell.braces import expand_braces
from hooktypes.shell.limits import MAX_SEARCHED, Budget, Unparsable
from hooktypes.shell.nodes import (
    DOT_FILES,
    UNFOLLOWED,
    UNKNOWN,
    Arithmetic,
    Array,
    Glob,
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
from hooktypes.shell.variables import (
    ANY_ELEMENT,
    ARGUMENTS,
    FOLDER,
    UNKNOWN_VALUE,
    Value,
    Variables,
)
from hooktypes.shell.words import is_name, split_word

DEFAULT_SEPARATORS = " \t\n"
_TILDES = {"~": "HOME", "~+": FOLDER, "~-": "OLDPWD"}
_ASSIGNED_IN_ARITHMETIC = r"(?a)\b(\w+)\s*(?:\+\+|--|[-+*/%&|^]?=(?!=))|(?:\+\+|--)\s*(\w+)"


class _Kind(Enum):
    QUOTED = "neither split nor a glob"
    BARE = "a glob, but not split"
    SPLIT = "split, then a glob"
    GAP = "the gap between two elements of an array"


_Piece = tuple[str, _Kind]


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
        self.on_disk = on_disk
        self.glob_options: frozenset[str] = frozenset()
        # Whether it expands as zsh does, and whether it has met a word where that could matter.
        self.is_zsh = False
        self.zsh_differs = False

    def variables_read(self, words: Iterable[Word]) -> Iterator[str]:
        for part in (part for word in words for part in parts_within(word)):
            if not isinstance(part, Parameter):
                continue
            is_argument = part.name.isdigit() or part.name in ("*", "#", "argv")
            yield ARGUMENTS if is_argument else part.name
            if part.subscript and not self._is_known_index(part.subscript.source):
                yield part.name + ANY_ELEMENT
            elif part.prefix == "!" and not self._variables.is_known(part.name):
                yield ARGUMENTS + ANY_ELEMENT

    def _is_known_index(self, source: str) -> bool:
        index = source.strip('"${}')
        if is_name(index):
            return self._number(index) is not None
        return index in ("@", "*") or parameters.integer(index.partition(",")[0]) is not None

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
        self._budget.spend(0, len("".join(value[:1])))
        return DEFAULT_SEPARATORS if not value or UNKNOWN in value[0] else value[0]

    def _pieces(self, parts: tuple[Part, ...]) -> list[_Piece]:
        pieces: list[_Piece] = []
        for part in parts:
            match part:
                case Text(text, False) if not pieces and text.startswith("~"):
                    pieces += self._home(text)
                case Text(text, False) if (
                    self.is_zsh and not pieces and text[:1] == "=" and is_name(text[1:])
                ):
                    # `=git` is the path of that program.
                    pieces.append((f"{UNKNOWN}/{text[1:]}", _Kind.QUOTED))
                case Text(text, quoted):
                    pieces.append((text, _Kind.QUOTED if quoted else _Kind.BARE))
                case Parameter():
                    pieces += self._parameter(part)
                    pieces += self._uncertainty(part)
                case Substitution(quoted=quoted):
                    output = self._output_of(part).rstrip("\n")
                    pieces.append((output, _Kind.QUOTED if quoted else _Kind.SPLIT))
                case Arithmetic(expression):
                    number = self.arithmetic(self.text(expression))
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
        elif self.on_disk and is_name(prefix[1:].replace("-", "_").replace(".", "_")):
            prefix = os.path.expanduser(prefix)
        return [(prefix, _Kind.QUOTED), (slash + rest, _Kind.BARE)]

    def arithmetic(self, expression: str) -> int | None:
        """The value, if it is one number or variable. What it assigns is unknown from now on."""
        for name in set(re.findall(r"(?a)[A-Za-z_]\w*", expression)):
            self.run_subscripts(self._variables.text(name))
        for names in re.findall(_ASSIGNED_IN_ARITHMETIC, expression):
            self._variables.set("".join(names), UNKNOWN_VALUE)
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

    def _uncertainty(self, parameter: Parameter) -> list[_Piece]:
        """A part that is cut from a glob, or from unfollowed text, is as unsure as the whole."""
        is_argument = parameter.name.isdigit()
        if not (parameter.operator or parameter.subscript or parameter.prefix or is_argument):
            return []
        values = self._variables.value(ARGUMENTS if is_argument else parameter.name)
        if self._budget.bound and any(UNFOLLOWED in value for value in values):
            return [(UNFOLLOWED, _Kind.SPLIT)]
        is_glob = parameter.operator and values and isinstance(values[0], Glob)
        return [(UNKNOWN, _Kind.QUOTED)] if is_glob else []

    def _parameter(self, parameter: Parameter) -> list[_Piece]:
        is_split = not parameter.quoted and not self.is_zsh
        kind = _Kind.SPLIT if is_split else _Kind.QUOTED
        selector = self.text(parameter.subscript) if parameter.subscript else None
        self._note_if_zsh_differs(parameter, selector)
        values = self._look_up(parameter.name, selector)
        if parameter.prefix in ("!", "(P)"):
            direct = selector is None and len(values) == 1 and parameter.operator not in ("*", "@")
            name = ARGUMENTS + ANY_ELEMENT if values == UNKNOWN_VALUE else "".join(values)
            values = self._look_up(name, None) if direct else UNKNOWN_VALUE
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
        if self.is_zsh:
            values = zsh_parameters.flagged(values, parameter.prefix)
            if "e" in parameter.prefix:
                values = tuple(map(self._expanded_again, values))
            values = values if parameter.quoted else tuple(filter(None, values))
            kind = _Kind.BARE if "~" in parameter.prefix else kind
        stays_apart = spread == "@" or set(parameter.prefix) & set("=@fsz")
        if parameter.quoted and not stays_apart and len(values) != 1:
            return [(self.separators()[:1].join(values), kind)]
        pieces: list[_Piece] = []
        for value in values:
            # An unknown element may stand for any number of them.
            is_many = value == UNKNOWN and (stays_apart or not parameter.quoted)
            pieces += [(" ", _Kind.GAP), (value, _Kind.SPLIT if is_many else kind)]
        return pieces[1:]

    def _note_if_zsh_differs(self, parameter: Parameter, selector: str | None) -> None:
        """zsh does not split a variable, takes all of an array, and counts its elements from 1."""
        is_list = parameter.name in ("@", "*")
        values = self._variables.value(ARGUMENTS if parameter.name.isdigit() else parameter.name)
        is_split = not parameter.quoted and any(" " in value for value in values)
        is_array = len(values) > 1 and selector not in ("@", "*") and not is_list
        if values != UNKNOWN_VALUE and (is_split or is_array or selector == "1"):
            self.zsh_differs = True

    def _look_up(self, name: str, selector: str | None) -> Value:
        if name in ("@", "*") or (name == "argv" and self.is_zsh):
            if not self.is_zsh or selector is None:
                return self._variables.value(ARGUMENTS)
            name = ARGUMENTS
        if name == "PWD" and not self._variables.is_known(name):
            return self._variables.value(FOLDER)
        if name == "#":
            arguments = self._variables.value(ARGUMENTS)
            return UNKNOWN_VALUE if arguments == UNKNOWN_VALUE else (str(len(arguments)),)
        if position := parameters.integer(name):
            name, selector = ARGUMENTS, str(position if self.is_zsh else position - 1)
        if selector and self._variables.is_known(f"{name}[{selector}]"):
            return self._variables.value(f"{name}[{selector}]")
        values = self._variables.value(name)
        if selector in ("@", "*") or values == UNKNOWN_VALUE:
            return values
        index = self._number(selector or "0")
        if self.is_zsh and (selector is None or "," in selector or index is not None):
            span = selector if index is None else str(index)
            if not selector or not span:
                return values
            return zsh_parameters.subscripted(values, span, name in self._variables.arrays)
        if index is None:
            return self._variables.value(name + ANY_ELEMENT)
        return values[index : index + 1 or None]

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
        sizes = list(map(len, values))
        if operator[0] in "#%/" and max(sizes, default=0) > MAX_SEARCHED:
            # A glob would be tried on every piece of the value.
            self.text(operand)
            bound = f"a pattern is applied to more than {MAX_SEARCHED} characters"
            return (self._budget.leave_out(bound),)
        self._budget.spend(sum(min(size, MAX_SEARCHED) for size in sizes) // 4)
        if operator[0] in "#%":
            glob = _as_glob(self._pieces(operand.parts))
            return tuple(parameters.without_affix(value, operator, glob) for value in values)
        if operator[0] == "/":
            old, new = split_word(operand, "/") or (operand, None)
            glob, text = _as_glob(self._pieces(old.parts)), self.text(new)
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
        if self.is_zsh and text[:1].isalpha():
            return tuple(zsh_parameters.modified(value, text) for value in values)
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
        if not globs.is_glob(bare):
            # A loop's variable may hold a glob that is not expanded, and is then no plain word.
            return [Glob(text) if any(isinstance(text, Glob) for text, _ in field) else text]
        if not self.on_disk:
            return [Glob(text.removesuffix(DOT_FILES))]
        glob, options = _as_glob(field), self.glob_options
        if self.is_zsh:
            options |= {"globstar", "dotglob"} if glob.endswith(DOT_FILES) else {"globstar"}
            # Only `**/` leads into folders.
            glob = re.sub(r"\*\*+$", "*", glob.removesuffix(DOT_FILES).replace("***/", "**/"))
        folder = self._variables.text(FOLDER)
        return globs.files_fitting(glob, folder, self._budget, options) or [text]


def split_at(separators: str, text: str, limit: int = 0) -> list[str]:
    if not separators:
        return [text]
    marks = re.escape("".join(sorted(set(separators))))
    return re.split(f"[{marks}]+", text, maxsplit=limit)


def _as_glob(pieces: list[_Piece]) -> str:
    return "".join(globs.escape(text) if kind is _Kind.QUOTED else text for text, kind in pieces)
