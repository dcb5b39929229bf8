"""The `name` and `hooks` in the YAML header of a skill or subagent."""

import re
from pathlib import Path

import yaml

from hooktypes.settings import findings
from hooktypes.settings.reading.document import (
    MAX_DEPTH,
    Document,
    KeyPath,
    decode,
    read_bytes,
    refuse,
    refuse_depth,
)

MAX_HEADER_CHARACTERS = 100_000
MAX_VALUES = 20_000

_HEADER = re.compile(r"---[ \t]*(\n.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_HOOKS_KEY = re.compile(r"""^["']?hooks["']?[ \t]*:""", re.MULTILINE)
_OTHER_ENTRY = re.compile(r"""^(?!["']?(?:hooks|name)\b)[\w"'].*(?:\n(?![\w"']).*)*""", re.M)


def read_frontmatter(file: Path) -> Document:
    text = decode(file, read_bytes(file)).replace("\r\n", "\n")
    header = _HEADER.match(text)
    if not header or not _HOOKS_KEY.search(header[1]):
        return Document(file, {}, {})
    if len(header[1]) > MAX_HEADER_CHARACTERS:
        message = (
            f"the header is longer than {MAX_HEADER_CHARACTERS} characters, which is the limit"
        )
        refuse(file, 1, findings.OVER_LIMIT, message, "move its prose below the closing ---")
    try:
        return _parse(file, header[1])
    except yaml.YAMLError:
        # The engine forgives loose YAML in prose fields, such as a colon in a description.
        essentials = _OTHER_ENTRY.sub(lambda entry: "\n" * entry[0].count("\n"), header[1])
    try:
        return _parse(file, essentials)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line, column = (mark.line + 1, mark.column + 1) if mark else (1, 1)
        problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
        message = f"invalid YAML at line {line}, column {column}: {problem}"
        refuse(
            file, line, findings.UNREADABLE, message, "check the indentation and quote the value"
        )


def _parse(file: Path, header: str) -> Document:
    loader = yaml.SafeLoader(header)
    try:
        root = loader.get_single_node()
    except RecursionError:
        refuse_depth(file, loader.line + 1)
    if not isinstance(root, yaml.MappingNode):
        raise yaml.YAMLError("the header is not a mapping")
    lines, repeated = _locate(file, root)
    try:
        return Document(file, loader.construct_document(root), lines, repeated)
    except (ValueError, KeyError, AttributeError) as error:
        # PyYAML lets these out for a scalar that does not fit its type, such as month 13.
        raise yaml.YAMLError(f"a value does not fit its type: {error}") from None


def _locate(file: Path, root: yaml.Node) -> tuple[dict[KeyPath, int], tuple[KeyPath, ...]]:
    lines: dict[KeyPath, int] = {}
    repeated: list[KeyPath] = []
    pending: list[tuple[KeyPath, yaml.Node, yaml.Node]] = [((), root, root)]
    # Aliases let a short header stand for an endless value, hence the bound.
    for _ in range(MAX_VALUES):
        if not pending:
            return lines, tuple(repeated)
        path, start, node = pending.pop()
        line = lines.setdefault(path, start.start_mark.line + 1)
        if len(path) > MAX_DEPTH:
            refuse_depth(file, line)
        if isinstance(node, yaml.MappingNode):
            seen = set()
            for key, value in node.value:
                child = (*path, key.value if isinstance(key.value, str) else "")
                if child in seen:
                    repeated.append(child)
                seen.add(child)
                pending.append((child, key, value))
        elif isinstance(node, yaml.SequenceNode):
            pending += [((*path, index), item, item) for index, item in enumerate(node.value)]
    message = f"the header holds more than {MAX_VALUES} values, which is the limit"
    refuse(file, 1, findings.OVER_LIMIT, message, "use fewer entries or aliases")
