"""The keys that each type of handler takes, and what each must hold."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from hooktypes.matching.suggest import nearest
from hooktypes.settings.model import (
    AgentHandler,
    CommandHandler,
    Group,
    Handler,
    HttpHandler,
    McpToolHandler,
    PromptHandler,
)
from hooktypes.settings.reading.document import describe


class _Shape(NamedTuple):
    words: str
    accepts: Callable[[Any], object]


class _Field(NamedTuple):
    attribute: str
    shape: _Shape
    required: bool = False


class Defect(NamedTuple):
    key: str
    message: str
    fix: str


def _one_of(*choices: str) -> _Shape:
    return _Shape(" or ".join(map(describe, choices)), lambda value: value in choices)


def _all_text(values: Any) -> bool:
    return all(isinstance(value, str) for value in values)


_TEXT = _Shape("a string", lambda value: isinstance(value, str))
_FLAG = _Shape("true or false", lambda value: isinstance(value, bool))
_OBJECT = _Shape("an object", lambda value: isinstance(value, dict))
_TEXTS = _Shape("a list of strings", lambda value: isinstance(value, list) and _all_text(value))
_TEXT_MAP = _Shape("an object of strings", lambda v: isinstance(v, dict) and _all_text(v.values()))
_SECONDS = _Shape("a number of seconds above 0", lambda v: type(v) in (int, float) and v > 0)
_URL = _Shape("a full URL", lambda v: isinstance(v, str) and re.match(r"[A-Za-z][\w+.-]*:.", v))

_COMMON = {
    "if": _Field("rule", _TEXT),
    "timeout": _Field("timeout", _SECONDS),
    "onFailure": _Field("on_failure", _one_of("continue", "block")),
    "once": _Field("once", _FLAG),
    "statusMessage": _Field("status_message", _TEXT),
}
_MODEL = {"prompt": _Field("prompt", _TEXT, required=True), "model": _Field("model", _TEXT)}
_COMMAND = {
    "command": _Field("command", _TEXT, required=True),
    "args": _Field("args", _TEXTS),
    "shell": _Field("shell", _one_of("bash", "powershell")),
    "async": _Field("async_", _FLAG),
    "asyncRewake": _Field("async_rewake", _FLAG),
}
_HTTP = {
    "url": _Field("url", _URL, required=True),
    "headers": _Field("headers", _TEXT_MAP),
    "allowedEnvVars": _Field("allowed_env_vars", _TEXTS),
}
_MCP_TOOL = {
    "server": _Field("server", _TEXT, required=True),
    "tool": _Field("tool", _TEXT, required=True),
    "input": _Field("input", _OBJECT),
}
_TYPES: dict[str, tuple[type[Handler], dict[str, _Field]]] = {
    "command": (CommandHandler, _COMMAND | _COMMON),
    "http": (HttpHandler, _HTTP | _COMMON),
    "mcp_tool": (McpToolHandler, _MCP_TOOL | _COMMON),
    "prompt": (PromptHandler, _MODEL | _COMMON),
    "agent": (AgentHandler, _MODEL | _COMMON),
}


def defects(raw: Mapping[str, object]) -> Iterator[Defect]:
    kind = raw.get("type")
    if not isinstance(kind, str) or kind not in _TYPES:
        guess = nearest(kind, _TYPES) if isinstance(kind, str) else None
        fault = f"has the unknown type {describe(kind)}" if "type" in raw else 'has no "type"'
        choices = f'"{guess}"' if guess else f"one of {', '.join(_TYPES)}"
        yield Defect("type", f"the handler {fault}", f'set "type" to {choices}')
        return
    for key, (_, shape, required) in _TYPES[kind][1].items():
        if key not in raw:
            if required:
                yield Defect(key, f'the {kind} handler has no "{key}"', f"add it, as {shape.words}")
        elif not shape.accepts(raw[key]):
            fix = f"make it {shape.words}" + ("" if required else ", or leave the key out")
            yield Defect(key, f'"{key}" is {describe(raw[key])}, not {shape.words}', fix)


def build(raw: Mapping[str, Any], group: Group, line: int, key_lines: Mapping[str, int]) -> Handler:
    """The handler for an entry that has no defects."""
    make, fields = _TYPES[raw["type"]]
    values: dict[str, Any] = {
        field.attribute: tuple(raw[key]) if field.shape is _TEXTS else raw[key]
        for key, field in fields.items()
        if key in raw
    }
    return make(group=group, line=line, raw=raw, key_lines=key_lines, **values)
