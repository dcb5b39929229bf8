"""Makes the changes that findings carry, and leaves every other byte of each file as it was."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from difflib import SequenceMatcher
from pathlib import Path

import yaml

from hooktypes.settings.editing import Edit
from hooktypes.settings.findings import Finding, SettingsError, Splice
from hooktypes.settings.reading.document import read_bytes
from hooktypes.settings.reading.json_text import locate

# The source of one character in a JSON string.
_JSON_CHARACTER = re.compile(r"(?is)\\ud[89ab]..\\ud[c-f]..|\\u....|\\.|.")
_YAML_SPELLINGS: dict[str | None, Callable[[str], str]] = {
    "'": lambda text: text.replace("'", "''"),
    '"': lambda text: json.dumps(text, ensure_ascii=False)[1:-1],
}

# A start, an end, and the text that goes between them.
_Change = tuple[int, int, str]
# The changes to each value, by its line, its key and its text.
_Wanted = dict[tuple[int, str, str], set[_Change]]


def planned_edits(findings: Iterable[Finding]) -> list[Edit]:
    """An edit for each file that the findings change. Nothing is written."""
    by_file: dict[Path, list[Splice]] = {}
    for finding in findings:
        if finding.splices:
            by_file.setdefault(finding.file, []).extend(finding.splices)
    edits = (_edit(file, splices) for file, splices in by_file.items())
    return [edit for edit in edits if edit and edit.changed]


def _edit(file: Path, splices: list[Splice]) -> Edit | None:
    try:
        old = read_bytes(file).decode()
    except (SettingsError, UnicodeDecodeError):
        return None
    wanted: _Wanted = {}
    for line, key, value, start, end, new in splices:
        wanted.setdefault((line, key, value), set()).update(_narrowed(value, start, end, new))
    text = old.removeprefix("\ufeff")
    changes = _in_json if splices[0].key and file.suffix.lower() != ".md" else _in_lines
    return Edit(file, old, old.removesuffix(text) + _changed(text, changes(text, wanted)))


def _narrowed(value: str, start: int, end: int, new: str) -> Iterator[_Change]:
    """Only the characters that differ, so that the others keep the way in which they are spelt."""
    steps = SequenceMatcher(None, value[start:end], new, autojunk=False).get_opcodes()
    for tag, old_start, old_end, new_start, new_end in steps:
        if tag != "equal":
            yield start + old_start, start + old_end, new[new_start:new_end]


def _changed(text: str, changes: Iterable[_Change]) -> str:
    """Of two changes that overlap, the first is made."""
    parts, done = [], 0
    for start, end, new in sorted(changes):
        if start >= done:
            parts += [text[done:start], new]
            done = end
    return "".join(parts) + text[done:]


def _in_json(text: str, wanted: _Wanted) -> Iterator[_Change]:
    spans = locate(text)[0]
    for path, span in spans.items():
        source = text[span.value_start : span.end]
        if "hooks" not in path or source.startswith(("{", "[")):
            continue
        keyed = path[:-1] if isinstance(path[-1], int) else path
        value = _json_text(source)
        changes = wanted.get((spans[keyed].line, str(keyed[-1]), value), ())
        if changes and not source.startswith('"'):
            yield span.value_start, span.end, _changed(value, changes)
        elif changes:
            # Where each character of the value starts, and where the last one ends.
            found = _JSON_CHARACTER.finditer(text, span.value_start + 1, span.end)
            starts = [each.start() for each in found]
            for start, end, new in changes:
                yield starts[start], starts[end], json.dumps(new, ensure_ascii=False)[1:-1]


def _json_text(source: str) -> str:
    return str(json.loads(source, parse_int=str, parse_float=lambda s: f"{float(s):.15g}"))


def _in_lines(text: str, wanted: _Wanted) -> Iterator[_Change]:
    """For a script, and for the YAML header of a skill or an agent."""
    line_starts = [0, *(each.end() for each in re.finditer("\n", text))]
    for (line, key, value), changes in wanted.items():
        at = line_starts[min(line, len(line_starts)) - 1]
        if key:
            changes = set(_in_yaml(text[at:], key, value, _changed(value, changes)))
        elif not text.startswith(value, at):
            continue
        yield from ((at + start, at + end, new) for start, end, new in changes)


def _in_yaml(text: str, key: str, old: str, new: str) -> Iterator[_Change]:
    """`text` starts on the key's line. The value keeps its style, if that can spell the new one."""
    if not (token := _yaml_value(text, key, old)):
        return
    start, end = token.start_mark.index, token.end_mark.index
    source, spelt = text[start:end], _YAML_SPELLINGS.get(token.style, str)
    for before, after in dict(zip(old.split("\n"), new.split("\n"), strict=True)).items():
        source = source.replace(spelt(before), spelt(after))
    requoted = [] if token.style else ["'" + _YAML_SPELLINGS["'"](new) + "'"]
    for candidate in (source, *requoted):
        if _yaml_value(text[:start] + candidate + text[end:], key, new):
            yield start, end, candidate
            return


def _yaml_value(text: str, key: str, value: str) -> yaml.ScalarToken | None:
    """The first scalar with this value after the key. What follows it need not be YAML."""
    is_past_key = False
    try:
        for token in yaml.scan(text, yaml.SafeLoader):
            if isinstance(token, yaml.ScalarToken):
                if is_past_key and token.value == value:
                    return token
                is_past_key |= token.value == key
    except yaml.YAMLError:
        pass
    return None
