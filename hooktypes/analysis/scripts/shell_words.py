"""Expands the words of shell code into `Value`s, and notes the inputs that they read."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from hooktypes.analysis.scripts.flow import Flow
from hooktypes.analysis.scripts.values import (
    ANYTHING,
    Argument,
    Value,
    Variable,
    constant,
    derived,
    joined,
)
from hooktypes.shell import nodes

# The values of $1, $2, …: those of a function call, the script's own, or unknown ones.
Arguments = list[Value] | Literal["script", "unknown"]

_FOLDER_VARIABLES = ("CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT")
_LINES_SEARCHED = 100
_ARGUMENTS_FROM = re.compile(r"\$@|\$\{@(?::([1-9]))?\}")


class Words:
    def __init__(
        self, flow: Flow, lines: Sequence[str], capture: Callable[[nodes.Statement], Value]
    ) -> None:
        """`capture` follows the commands of a substitution and returns what they print."""
        self._flow, self._capture = flow, capture
        self._lines = lines
        self.arguments: Arguments = "script"
        # The line on which the current command starts.
        self.line = 1

    def line_of(self, *spellings: str) -> int:
        """Find a fragment of the current command, which may span many lines."""
        ahead = self._lines[self.line - 1 : self.line + _LINES_SEARCHED]
        for number, line in enumerate(ahead, self.line):
            if any(each in line for each in spellings) and not line.lstrip().startswith("#"):
                return number
        return self.line

    def expand(self, word: nodes.Word | None) -> Value:
        values = [self._part(part) for part in word.parts] if word else []
        match word.parts if word else ():
            case (nodes.Text(text, False), *_) if text.startswith("~/"):
                values[:1] = [self._flow.state.variables.get("HOME", ANYTHING), constant(text[1:])]
        return joined(values)

    def expand_all(self, words: Sequence[nodes.Word]) -> list[tuple[nodes.Word | None, Value]]:
        """Each argument with its word. Those that a known "$@" stands for have none."""
        expanded: list[tuple[nodes.Word | None, Value]] = []
        for word in words:
            rest = _ARGUMENTS_FROM.fullmatch(word.source.strip('"'))
            if rest and isinstance(self.arguments, list):
                expanded += [(None, each) for each in self.arguments[int(rest[1] or 1) - 1 :]]
            else:
                expanded.append((word, self.expand(word)))
        return expanded

    def note_unquoted_folder(self, word: nodes.Word) -> None:
        for part in word.parts:
            match part:
                case nodes.Parameter(name, quoted=False, prefix="") if name in _FOLDER_VARIABLES:
                    self._flow.behaviour.unquoted_folders.append((word, self.line_of(word.source)))

    def _part(self, part: nodes.Part) -> Value:
        self._flow.step()
        match part:
            case nodes.Text():
                return constant(part.text)
            case nodes.Parameter():
                return self._parameter(part)
            case nodes.Substitution():
                line = self.line
                printed = self._capture(part.body)
                self.line = line
                return printed if part.opener != ">(" else ANYTHING
            case nodes.Arithmetic():
                return self.arithmetic(part.expression)
            case nodes.Array():
                return derived(map(self.expand, part.elements))

    def arithmetic(self, expression: nodes.Word) -> Value:
        """Arithmetic can assign to any variable that it names, so their values are forgotten."""
        values = [self.expand(expression)]
        variables = self._flow.state.variables
        for name in variables.keys() & re.findall(r"\w+", expression.source):
            variables[name] = derived([variables[name]])
            values.append(variables[name])
        return derived(values)

    def _parameter(self, part: nodes.Parameter) -> Value:
        flow = self._flow
        if part.prefix == "!":
            return ANYTHING
        value = self.lookup(part.name)
        operand = flow.default_for(value, partial(self.expand, part.operand))
        operator = part.operator.removeprefix(":")
        if operator in ("-", "="):
            if value.is_known:
                return value if value.text else operand
            value = flow.with_default(value, operand)
            if operator == "=":
                flow.assign(part.name, value)
        elif operator == "+":
            flow.with_default(value, ANYTHING)
            return derived([operand])
        elif part.operator == "%" and operand.text == "/*" and value.is_known:
            return constant(value.text.rpartition("/")[0])
        elif part.prefix or (part.operator and operator != "?"):
            return derived([value, operand])
        elif part.subscript and part.name != "BASH_SOURCE":
            return derived([value, self.expand(part.subscript)])
        return value

    def lookup(self, name: str) -> Value:
        flow = self._flow
        if name in flow.state.variables:
            return flow.state.variables[name]
        if name == "#" and self.arguments == "script":
            flow.check_argument_count()
        if name == "#" and isinstance(self.arguments, list) and ANYTHING not in self.arguments:
            return constant(str(len(self.arguments)))
        if name.isdecimal() and name != "0":
            return self.argument(int(name[:9]))
        if name.isidentifier():
            return flow.read(Variable(name), self.line_of(name))
        return ANYTHING

    def argument(self, number: int) -> Value:
        if self.arguments == "script":
            return self._flow.read(
                Argument(number), self.line_of(f"${number}", f"${{{number}", "$@")
            )
        if self.arguments == "unknown":
            return ANYTHING
        return self.arguments[number - 1] if number <= len(self.arguments) else constant("")


def may_split(word: nodes.Word) -> bool:
    """Whether a word may become no arguments, or several."""
    return any(
        (isinstance(part, nodes.Parameter) and (part.name == "@" or part.subscript is not None))
        or (isinstance(part, nodes.Parameter | nodes.Substitution) and not part.quoted)
        for part in word.parts
    )


def is_all_arguments(words: tuple[nodes.Word, ...]) -> bool:
    return [word.source.strip('"') for word in words] in (["$@"], ["${@}"], ["$*"])
