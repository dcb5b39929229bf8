"""What the calls that hook scripts make most do: `json`, `os.environ`, `print` and methods."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from hooktypes.analysis.scripts.flow import Flow, Stream
from hooktypes.analysis.scripts.values import (
    ANYTHING,
    EVENT,
    Record,
    Value,
    Variable,
    as_json,
    constant,
    derived,
    joined,
    plain,
)
from hooktypes.shell.nodes import UNKNOWN

EXITS = ("sys.exit", "exit", "quit", "os._exit", "SystemExit")
STREAMS: dict[str, Stream] = {"sys.stdout": "stdout", "sys.stderr": "stderr"}
STDIN = ("sys.stdin", "sys.stdin.buffer")
# What `open` returns. It is told from other unknown values by its identity.
OPEN_FILE = Value()

_PASSING_THROUGH = ("read", "readline", "read_text", "strip", "rstrip", "decode", "encode", "copy")
_TEXT_TESTS = ("startswith", "endswith", "search", "match", "fullmatch", "findall", "finditer")
_OTHER_TESTS = ("find", "count", "fnmatch", "is_relative_to")
_LOOKING_ONLY = ("get", "items", "keys", "values")


def call_function(
    flow: Flow, name: str, given: Sequence[Value], keywords: Mapping[str, Value], line: int
) -> Value | None:
    """Follow a call of the standard library by its dotted name, or return None."""
    first, *others = given or [ANYTHING]
    match name:
        case "json.load" | "json.loads" | "orjson.loads" if not keywords:
            if first.variable:
                flow.behaviour.parsed[first.variable] = ""
            return first if first.path == () else derived(given)
        case "json.dumps":
            return as_json(first) if first.records else derived(given)
        case "os.getenv" | "os.environ.get" | "os.environ.pop":
            default = others[0] if others else keywords.get("default", constant(None))
            return flow.with_default(environment_variable(flow, first, line), default)
        case "os.environ.setdefault" | "os.putenv":
            set_environment_variable(flow, first)
        case "os.environ.update":
            set_environment_variable(flow, ANYTHING)
        case "input" | "fileinput.input" | "select.select" | "os.read":
            return read_stdin(flow) if name == "input" else derived([read_stdin(flow)])
        case "open" | "pathlib.Path" if first.constant in (0, "/dev/stdin"):
            return read_stdin(flow)
        case "open" if not first.text.startswith("/dev/") and not isinstance(first.constant, int):
            return OPEN_FILE
        case "dict" if not given:
            return replace(derived(keywords.values()), options=(Record(dict(keywords)),))
        case "str" | "dict" if first.path is not None and not keywords:
            return first
        case "isinstance" | "len" | "bool" | "type":
            flow.behaviour.checked |= first.inputs
            return derived([first]) if name == "len" else Value(is_judgement=first.is_judgement)
    return None


def call_method(flow: Flow, holder: Value, name: str, given: Sequence[Value], line: int) -> Value:
    """Follow a method, or any function that is not known better. Its holder may be unknown."""
    first, *others = given or [ANYTHING]
    if name in ("update", "setdefault") and holder.path is not None:
        flow.behaviour.added_fields.add(holder.path)
    elif name in ("get", "pop") and holder.path is not None:
        value = flow.read_key(holder, first, line)
        return flow.fallback([value, *others]) if others else value
    if name in _PASSING_THROUGH and (holder.path is not None or not holder.records):
        return holder
    if name in (*_TEXT_TESTS, *_OTHER_TESTS):
        return flow.compare(derived([holder, *given]))
    for value in given if name in _LOOKING_ONLY else [holder, *given]:
        lose_track_of(value)
    if name == "get":
        return item_of(flow, holder, first, line)
    if name == "format" and holder.is_known:
        return joined([constant(holder.text.replace("{", UNKNOWN)), derived(given)])
    return derived([holder, *given])


def item_of(flow: Flow, holder: Value, key: Value, line: int) -> Value:
    """The value of `holder[key]`."""
    if isinstance(record := holder.constant, Record) and key.text in record.fields:
        # Only an inner object is kept, so that changes to it are seen. A key's value may be
        # changed on another branch.
        inner = record.fields[key.text]
        return inner if inner.records else derived([inner])
    # Code that looks inside one of several objects may print only some of them.
    lose_track_of(holder)
    return flow.read_key(holder, key, line)


def set_item(flow: Flow, holder: Value, key: Value, value: Value) -> None:
    if holder.path is not None:
        flow.behaviour.added_fields.add((*holder.path, key.text) if key.is_known else holder.path)
    for record in holder.records:
        # Branches share an object, so a change that only some of them make is in doubt.
        record.varies |= not flow.state.always
        is_doubtful = key.text in record.fields and not flow.state.always
        record.fields[key.text] = ANYTHING if is_doubtful else value
        record.complete &= key.is_known


def lose_track_of(value: Value) -> None:
    for record in value.records:
        record.complete = False


def as_printed(value: Value) -> Value:
    """What `print` makes of a value. A dict comes out in Python's notation, which is not JSON."""
    options = (each if isinstance(each, str) else repr(plain(each)) for each in value.options)
    return replace(value, options=tuple(options))


def read_stdin(flow: Flow) -> Value:
    flow.behaviour.reads_stdin = True
    return EVENT


def environment_variable(flow: Flow, name: Value, line: int) -> Value:
    if not name.is_known or f"${name.text}" in flow.state.variables:
        return ANYTHING
    return flow.read(Variable(name.text), line)


def set_environment_variable(flow: Flow, name: Value) -> None:
    flow.state.variables[f"${name.text}"] = ANYTHING
    flow.behaviour.sets_unknown_variables |= not name.is_known
