"""Follows a call of `jq`: the fields that its filter reads, and the object that it builds."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from hooktypes.analysis.scripts.flow import Flow
from hooktypes.analysis.scripts.values import (
    ANYTHING,
    Record,
    Value,
    Variable,
    as_json,
    constant,
    derived,
    joined,
    one_of,
)
from hooktypes.shell.nodes import UNKNOWN

_TOKEN = re.compile(
    r"""(?:\s|\#.*)*(\.[A-Za-z_]\w*|[$@]?[A-Za-z_]\w*|\d+(?:\.\d+)?|//|[=!<>]=|.|$)"""
)
_STRING_PIECE = re.compile(r'(?:[^"\\]|\\[^(])*')
_CONSTANTS = {"true": True, "false": False, "null": None, "empty": None}
_OPERATORS = ("or", "and", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "%")
_TEXT_TESTS = ("test", "match", "contains", "startswith", "endswith", "inside", "index")
_NAMED_VALUE_OPTIONS = ("--arg", "--argjson", "--slurpfile", "--rawfile")
_PLAIN_OPTION = re.compile(
    r"-[rcejaMCSn]+|--(raw-output|compact-output|exit-status|join-output|ascii-output"
    r"|monochrome-output|sort-keys|null-input|tab|unbuffered)"
)


class _NotFollowed(Exception):
    """The filter uses a part of the language that this reader does not know."""


def follow_jq(
    flow: Flow,
    arguments: Sequence[Value],
    read_stdin: Callable[[], Value],
    line_of: Callable[[str], int],
) -> Value:
    """Return what `jq` prints when given these arguments."""
    variables: dict[str, Value] = {}
    options, operands = [], []
    rest = iter(arguments)
    for argument in rest:
        if argument.text in _NAMED_VALUE_OPTIONS:
            name, value = next(rest, ANYTHING), next(rest, ANYTHING)
            variables[f"${name.text}"] = value if argument.text == "--arg" else derived([value])
        elif re.match(r"--?[A-Za-z]", argument.text):
            options.append(argument.text)
        else:
            operands.append(argument)
    program, *files = operands or [constant(".")]
    has_no_input = any(
        re.fullmatch(r"-\w*[nVh]\w*|--(null-input|version|help)", option) for option in options
    )
    reads_files = any(file.text not in ("-", "/dev/stdin") for file in files)
    given = ANYTHING if has_no_input or reads_files else read_stdin()
    if all(map(_PLAIN_OPTION.fullmatch, options)):
        reads_before = dict(flow.behaviour.reads)
        try:
            result = _Filter(flow, program.text, variables, line_of).whole(given)
            return as_json(result) if result.records else result
        except _NotFollowed:
            # The part that was not read may hold a fallback for the part that was.
            flow.behaviour.reads = reads_before
    return derived([given, *arguments])


class _Filter:
    """Parses a filter and follows it in one pass. `dot` is the value of `.` at that point."""

    def __init__(
        self, flow: Flow, text: str, variables: dict[str, Value], line_of: Callable[[str], int]
    ) -> None:
        self._flow, self._text, self._variables, self._line_of = flow, text, variables, line_of
        self._at = 0
        self._may_print_nothing = False

    def whole(self, dot: Value) -> Value:
        result = self._pipe(dot)
        self._expect("")
        return one_of([result, constant("")]) if self._may_print_nothing else result

    def _peek(self) -> str:
        found = _TOKEN.match(self._text, self._at)
        return found[1] if found else ""

    def _next(self) -> str:
        self._flow.step()
        found = _TOKEN.match(self._text, self._at)
        if not found or self._text.startswith(UNKNOWN, found.end()):
            raise _NotFollowed
        self._at = found.end()
        return found[1]

    def _take(self, *tokens: str) -> str | None:
        return self._next() if self._peek() in tokens else None

    def _expect(self, token: str) -> None:
        if self._next() != token:
            raise _NotFollowed

    def _pipe(self, dot: Value) -> Value:
        values = [self._alternatives(dot)]
        while self._take(","):
            values.append(self._alternatives(dot))
        result = values[0] if len(values) == 1 else derived(values)
        if self._take("as"):
            self._variables[self._next()] = result
            self._expect("|")
            return self._pipe(dot)
        return self._pipe(result) if self._take("|") else result

    def _alternatives(self, dot: Value) -> Value:
        values = [self._operation(dot)]
        while self._take("//"):
            values.append(self._operation(dot))
        return values[0] if len(values) == 1 else self._flow.fallback(values)

    def _operation(self, dot: Value) -> Value:
        result = self._term(dot)
        while operator := self._take(*_OPERATORS):
            other = self._term(dot)
            if operator in ("==", "!="):
                self._flow.compare(result, [other])
            elif operator == "or":
                self._flow.fallback([result, other])
            result = derived([result, other])
        return result

    def _term(self, dot: Value) -> Value:
        result = dot if re.match(r"\.\w", self._peek()) else self._primary(dot)
        while True:
            if self._take("?"):
                continue
            if self._peek().startswith("."):
                key = self._next()[1:]
                if key or self._take('"'):
                    result = self._field(result, constant(key) if key else self._string(dot))
            elif self._take("["):
                index = ANYTHING if self._peek() in ("]", ":") else self._pipe(dot)
                if self._take(":") and self._peek() != "]":
                    self._pipe(dot)
                self._expect("]")
                result = self._field(result, index)
            else:
                return result

    def _field(self, holder: Value, key: Value) -> Value:
        return self._flow.read_key(holder, key, self._line_of(f".{key.text}"))

    def _primary(self, dot: Value) -> Value:
        match token := self._next():
            case ".":
                return self._field(dot, self._string(dot)) if self._take('"') else dot
            case '"':
                return self._string(dot)
            case "(":
                return self._closed_by(")", self._pipe(dot))
            case "[":
                items = ANYTHING if self._peek() == "]" else self._pipe(dot)
                return self._closed_by("]", derived([self._flow.fallback([items])]))
            case "{":
                return self._object(dot)
            case "if":
                return self._conditional(dot)
            case "-":
                return derived([self._term(dot)])
            case "env" | "$ENV" if re.match(r"\.\w", self._peek()):
                name = self._next()[1:]
                known = self._flow.state.variables.get(name)
                return known or self._flow.read(Variable(name), self._line_of(name))
            case _ if token in _CONSTANTS:
                return constant(_CONSTANTS[token])
            case _ if token[:1].isdigit():
                return constant(float(token))
            case _ if token.startswith("$"):
                return self._variables.get(token, ANYTHING)
            case _ if token.startswith("@"):
                return derived([self._string(dot) if self._take('"') else dot])
            case _ if token.isidentifier() and token not in ("def", "reduce", "foreach", "try"):
                return self._function(token, dot)
        raise _NotFollowed

    def _closed_by(self, token: str, value: Value) -> Value:
        self._expect(token)
        return value

    def _function(self, name: str, dot: Value) -> Value:
        # Most functions, such as `map`, give their arguments another `.` than their own.
        inner = dot if name == "select" else derived([dot])
        arguments = []
        if self._take("("):
            arguments.append(self._pipe(inner))
            while self._take(";"):
                arguments.append(self._pipe(inner))
            self._expect(")")
        if name in _TEXT_TESTS:
            return derived([dot, self._flow.compare(dot)])
        self._may_print_nothing |= name in ("select", "halt", "halt_error", "error")
        return dot if name == "select" else derived([dot, *arguments])

    def _conditional(self, dot: Value) -> Value:
        conditions: list[Value] = []
        values: list[Value] = []
        while not values or self._take("elif"):
            conditions.append(self._closed_by("then", self._pipe(dot)))
            values.append(self._pipe(dot))
        values.append(self._pipe(dot) if self._take("else") else dot)
        self._flow.fallback(conditions + values)
        return self._closed_by("end", one_of(values))

    def _object(self, dot: Value) -> Value:
        record = Record({})
        while not self._take("}"):
            token = self._next()
            if token == "(":
                key = self._closed_by(")", derived([self._pipe(dot)]))
            else:
                key = self._string(dot) if token == '"' else constant(token.removeprefix("$"))
            if self._take(":"):
                value = self._alternatives(dot)
                while self._take("|"):
                    value = self._alternatives(value)
            else:
                value = self._variables.get(token) or self._field(dot, key)
            record.fields[key.text] = value
            record.complete &= key.is_known
            if not self._take(",") and self._peek() != "}":
                raise _NotFollowed
        return replace(derived(record.fields.values()), options=(record,))

    def _string(self, dot: Value) -> Value:
        """Read the rest of a string, whose opening quote has been taken."""
        parts = []
        while piece := _STRING_PIECE.match(self._text, self._at):
            try:
                parts.append(constant(json.loads(f'"{piece[0]}"', strict=False)))
            except ValueError:
                raise _NotFollowed from None
            self._at = piece.end()
            if not self._text.startswith("\\(", self._at):
                break
            self._at += 2
            parts.append(self._closed_by(")", derived([self._pipe(dot)])))
        if not self._text.startswith('"', self._at):
            raise _NotFollowed
        self._at += 1
        return joined(parts)
