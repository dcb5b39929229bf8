"""What is known about a value in a handler's code: its text, and where it came from."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace

from hooktypes.shell.nodes import UNKNOWN

FieldPath = tuple[str, ...]

# Stands for UNKNOWN in code that a shell puts together, as in `python -c "print('$name')"`.
PLACEHOLDER = "_filled_in_by_the_shell_"

_MAX_OPTIONS = 8
_MAX_TEXT = 20_000
# Code tests these fields to find out where it stands, not to judge the event.
_ROUTING_FIELDS = [
    (key,) for key in ("tool_name", "hook_event_name", "stop_hook_active", "session_id", "cwd")
]


@dataclass(frozen=True)
class Field:
    """A part of the event on stdin. The empty path is all of it."""

    path: FieldPath


@dataclass(frozen=True)
class Variable:
    """An environment variable."""

    name: str


@dataclass(frozen=True)
class Argument:
    """A command-line argument, counted from 1."""

    number: int


Input = Field | Variable | Argument


class Record:
    """A JSON object that the code builds. It is `complete` while all of its keys are known."""

    def __init__(self, fields: "dict[str, Value]", complete: bool = True) -> None:
        self.fields = fields
        self.complete = complete
        # Whether some of its keys are set only on some branches.
        self.varies = False


Constant = str | int | float | bool | None | Record


@dataclass(frozen=True)
class Value:
    # The constants that it may be. In text, UNKNOWN stands for a part that is not known.
    options: tuple[Constant, ...] = (UNKNOWN,)
    # The part of the event that it is, if it is exactly one.
    path: FieldPath | None = None
    # The environment variable that it is, if it is exactly one.
    variable: Variable | None = None
    inputs: frozenset[Input] = frozenset()
    # Whether it is the outcome of testing the event's content, as a regex match is.
    is_judgement: bool = False

    @property
    def constant(self) -> Constant:
        return self.options[0] if len(self.options) == 1 else UNKNOWN

    @property
    def is_known(self) -> bool:
        """Whether it is one scalar, with no unknown part."""
        return not isinstance(self.constant, Record) and UNKNOWN not in self.text

    @property
    def text(self) -> str:
        return UNKNOWN if isinstance(self.constant, Record) else str(self.constant)

    @property
    def records(self) -> list[Record]:
        return [option for option in self.options if isinstance(option, Record)]

    @property
    def holds_content(self) -> bool:
        """Whether it comes from the part of the event that a guard would judge."""
        fields = (each.path for each in self.inputs if isinstance(each, Field))
        return self.is_judgement or any(path not in _ROUTING_FIELDS for path in fields)


ANYTHING = Value()


def constant(value: Constant) -> Value:
    return Value((value.replace(PLACEHOLDER, UNKNOWN) if isinstance(value, str) else value,))


def event_part(path: FieldPath) -> Value:
    return Value(path=path, inputs=frozenset({Field(path)}))


EVENT = event_part(())


def derived(values: Iterable[Value]) -> Value:
    """An unknown value that was computed from these."""
    values = list(values)
    inputs = frozenset(each for value in values for each in value.inputs)
    return Value(inputs=inputs, is_judgement=any(value.is_judgement for value in values))


def joined(values: Iterable[Value]) -> Value:
    """The texts of these values, one after another."""
    parts = [value for value in values if value.options != ("",)]
    if len(parts) == 1:
        return parts[0]
    return with_text(derived(parts), "".join(part.text for part in parts))


def with_text(value: Value, text: str) -> Value:
    return replace(value, options=(text if len(text) <= _MAX_TEXT else UNKNOWN,))


def one_of(values: Iterable[Value]) -> Value:
    """A value that is any one of these. A part of the event stays that part beside a default."""
    values = list(values)
    options = tuple(dict.fromkeys(option for value in values for option in value.options))
    paths = {value.path for value in values if not _is_default(value)}
    variables = {value.variable for value in values if not _is_default(value)}
    return replace(
        derived(values),
        options=options if 0 < len(options) <= _MAX_OPTIONS else (UNKNOWN,),
        path=paths.pop() if len(paths) == 1 else None,
        variable=variables.pop() if len(variables) == 1 else None,
    )


def _is_default(value: Value) -> bool:
    return value.is_known or (isinstance(value.constant, Record) and not value.constant.fields)


def as_json(value: Value) -> Value:
    """The JSON text of a value."""
    texts = tuple(json.dumps(plain(option)) for option in value.records)
    is_fixed = all(isinstance(option, Record) and not option.varies for option in value.options)
    return replace(value, options=texts if is_fixed else (*texts, UNKNOWN))


def plain(option: Constant, seen: set[Record] | None = None) -> object:
    """A constant as plain data. An object that may have other keys gets the key UNKNOWN."""
    if not isinstance(option, Record):
        return option
    seen = seen or set()
    if option in seen:
        return UNKNOWN
    seen.add(option)
    fields = {key: plain(value.constant, seen) for key, value in option.fields.items()}
    return fields if option.complete else {**fields, UNKNOWN: UNKNOWN}
