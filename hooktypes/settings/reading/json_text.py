"""JSON with positions. The standard parser gives the value; a scan says where each part is."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from hooktypes.settings import findings
from hooktypes.settings.reading.document import (
    CONFLICT_MARKER,
    MAX_DEPTH,
    Document,
    KeyPath,
    decode,
    describe,
    read_bytes,
    refuse,
    refuse_depth,
)

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[][{}]|[^][{}\s,:"]+', re.DOTALL)


@dataclass(slots=True)
class Span:
    """Offsets of one member or element. `start` is at its key, if it has one."""

    start: int
    value_start: int
    end: int
    line: int


def read_json(file: Path) -> Document:
    return parse_json(file, decode(file, read_bytes(file)))


def parse_json(file: Path, text: str) -> Document:
    if not text.strip():
        return Document(file, {}, {})
    _check_tokens(file, text)
    try:
        # As floats, integers of any length parse in linear time, as they do in JavaScript.
        value = json.loads(text, parse_int=lambda s: int(s) if len(s) < 20 else float(s))
    except json.JSONDecodeError as error:
        message = f"invalid JSON at line {error.lineno}, column {error.colno}: {error.msg}"
        refuse(file, error.lineno, findings.UNREADABLE, message, _syntax_fix(text, error.pos))
    spans, repeated = locate(text)
    if not isinstance(value, dict):
        message = f"the file holds {describe(value)}, not an object"
        refuse(file, spans[()].line, findings.UNREADABLE, message, 'write {"hooks": {...}}')
    return Document(file, value, {path: span.line for path, span in spans.items()}, repeated)


def _check_tokens(file: Path, text: str) -> None:
    """Refuses what Python's parser would accept or crash on."""
    depth = 0
    for token in _TOKEN.finditer(text):
        word, at = token[0], token.start()
        if word in ("{", "["):
            depth += 1
        elif word in ("}", "]"):
            depth -= 1
        if depth > MAX_DEPTH:
            refuse_depth(file, text.count("\n", 0, at) + 1)
        if word in ("NaN", "Infinity", "-Infinity"):
            line, column = text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at)
            message = f"invalid JSON at line {line}, column {column}: {word} is not a JSON value"
            refuse(file, line, findings.UNREADABLE, message, "write a number")


def _syntax_fix(text: str, position: int) -> str:
    before, rest = text[:position].rstrip(), text[position:]
    if CONFLICT_MARKER.search(text):
        return "resolve git's conflict markers; until then the engine ignores the whole file"
    if rest.startswith(("//", "/*", "#")):
        return "remove the comment; JSON has none"
    if re.match(r",\s*[]}]", rest) or (before.endswith(",") and rest.startswith(("]", "}"))):
        return "remove the comma after the last item"
    if rest.startswith("\\"):
        return "write each backslash twice"
    if rest.startswith(("'", "\u201c", "\u201d")):
        return "use straight double quotes"
    if "\0" in text:
        return "save the file as UTF-8"
    return "correct the syntax there; until then the engine ignores the whole file"


def locate(text: str) -> tuple[dict[KeyPath, Span], tuple[KeyPath, ...]]:
    """The span of every value in valid JSON text, and the paths of repeated keys."""
    spans: dict[KeyPath, Span] = {}
    repeated: list[KeyPath] = []
    # For each open container: its path, and its next index, or None for an object.
    stack: list[tuple[KeyPath, int | None]] = []
    key: re.Match[str] | None = None
    line, counted = 1, 0
    for token in _TOKEN.finditer(text):
        word = token[0]
        if word in ("}", "]"):
            spans[stack.pop()[0]].end = token.end()
            continue
        path, index = stack[-1] if stack else ((), None)
        if index is not None:
            stack[-1] = (path, index + 1)
            path += (index,)
        elif key:
            path += (json.loads(key[0]),)
            if path in spans and spans[path].start > spans[path[:-1]].start:
                repeated.append(path)
        elif stack:
            key = token
            continue
        start = (key or token).start()
        line, counted, key = line + text.count("\n", counted, start), start, None
        spans[path] = Span(start, token.start(), token.end(), line)
        if word in ("{", "["):
            stack.append((path, 0 if word == "[" else None))
    return spans, tuple(repeated)
