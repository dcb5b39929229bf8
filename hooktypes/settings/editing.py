"""Puts one tool's entries into a settings file, or takes them out, and changes nothing else."""

import codecs
import difflib
import errno
import json
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from filelock import FileLock, Timeout

from hooktypes.safe_writing import write_file
from hooktypes.settings import findings
from hooktypes.settings.json_edits import JsonText
from hooktypes.settings.reading.document import Document, decode, describe, read_bytes, refuse
from hooktypes.settings.reading.json_text import parse_json

_LOCK_WAIT_SECONDS = 60

IsOurs = Callable[[Mapping[str, Any]], bool]
Entries = Mapping[str, Sequence[Mapping[str, Any]]]


@dataclass(frozen=True)
class Edit:
    """A planned change. The texts hold the file's BOM, and are None where there is no file."""

    path: Path
    old: str | None
    new: str | None
    # The mode of a file that is not there yet.
    new_mode: int = 0o666

    @property
    def changed(self) -> bool:
        return self.new != self.old

    @property
    def diff(self) -> str:
        old, new = (re.findall(r".*\n|.+", text or "") for text in (self.old, self.new))
        before = os.devnull if self.old is None else str(self.path)
        lines = difflib.unified_diff(old, new, before, str(self.path))
        unended = "\n\\ No newline at end of file\n"
        return "".join(line if line.endswith("\n") else line + unended for line in lines)

    def write(self) -> None:
        """Replaces the file in one step, or raises SettingsError and leaves it as it was."""
        if self.new is None or not self.changed:
            return
        if _current_text(self.path) != self.old:
            _decline(self.path, 1, "the file changed after it was read", "try again")
        if self.old is not None and not os.access(self.path, os.W_OK):
            _decline(self.path, 1, "the file is read-only", "make it writable")
        try:
            write_file(self.path, self.new.encode(), new_mode=self.new_mode)
        except OSError as error:
            _decline(self.path, 1, f"the file cannot be written: {error.strerror}", fix_for(error))


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Makes others who lock the file wait. Hold it from `plan_edit` to `write`."""
    target = Path(os.path.realpath(path))
    # The system frees this kind of lock when its holder dies, whatever is left in the file.
    lock = FileLock(target.with_name(f".{target.name}.hooktypes-lock"))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire(_LOCK_WAIT_SECONDS)
    except Timeout:
        _decline(path, 1, "another install holds the file", "try again when it has ended")
    except OSError as error:
        _decline(path, 1, f"the file cannot be written: {error.strerror}", fix_for(error))
    try:
        yield
    finally:
        with suppress(OSError):
            os.unlink(lock.lock_file)
        lock.release()


def fix_for(error: OSError) -> str:
    is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
    return "free some space, and try again" if is_full else "check its folder and permissions"


def our_groups(path: Path, is_ours: IsOurs) -> dict[str, list[dict[str, Any]]]:
    """For each event, the file's groups with only the handlers that `is_ours` accepts."""
    text = (_current_text(path) or "").removeprefix("\ufeff")
    events = _editable_events(parse_json(path, text), {})
    return {event: own for event, groups in events.items() if (own := _our_groups(groups, is_ours))}


def plan_edit(path: Path, is_ours: IsOurs, wanted: Entries) -> Edit:
    """The edit after which the handlers that `is_ours` accepts are exactly `wanted`.

    Raises SettingsError for a file that does not parse, or that an edit could damage.
    """
    wanted = {event: groups for event, groups in json.loads(json.dumps(wanted)).items() if groups}
    if not all(is_ours(h) for groups in wanted.values() for g in groups for h in g["hooks"]):
        raise ValueError(
            "is_ours must accept every wanted handler, or a second edit would repeat it"
        )
    old = _current_text(path)
    bom = "\ufeff" if old and old.startswith("\ufeff") else ""
    text = (old or "").removeprefix(bom)
    document = parse_json(path, text)
    events = _editable_events(document, wanted)
    stale = [
        event
        for event in {**events, **wanted}
        if _our_groups(events.get(event), is_ours) != wanted.get(event, [])
    ]
    if not stale:
        return Edit(path, old, old)
    editor = JsonText(text if text.strip() else "{}\n")
    if "hooks" not in document.value:
        editor.append((), wanted, "hooks")
    elif not wanted and all(_only_ours(groups, is_ours) for groups in events.values()):
        editor.remove(("hooks",))
    else:
        for event in stale:
            _rewrite_event(editor, event, events.get(event), wanted.get(event, []), is_ours)
    return Edit(path, old, bom + editor.text)


def plan_secret(path: Path, name: str, value: str) -> Edit:
    """The edit after which `env` has this variable. A new file is for its owner's eyes alone."""
    old = _current_text(path)
    text = (old or "").removeprefix("\ufeff")
    document, bom = parse_json(path, text), (old or "").removesuffix(text)
    env, editor = document.value.get("env"), JsonText(text if text.strip() else "{}\n")
    if "env" not in document.value:
        editor.append((), {name: value}, "env")
    elif not isinstance(env, dict):
        message = f'"env" is {describe(env)}, not an object'
        _decline(path, document.line(("env",)), message, "correct it or remove it")
    elif env.get(name) != value:
        if name in env:
            editor.remove(("env", name))
        editor.append(("env",), value, name)
    return Edit(path, old, bom + editor.text, new_mode=0o600)


def _current_text(path: Path) -> str | None:
    if not os.path.exists(path):
        return None
    data = read_bytes(path)
    return ("\ufeff" if data.startswith(codecs.BOM_UTF8) else "") + decode(path, data)


def _editable_events(document: Document, wanted: Entries) -> dict[str, Any]:
    file = document.file
    for path in document.repeated:
        message = f'"{path[-1]}" appears twice, and only the last one counts'
        _decline(file, document.line(path), message, "merge the two")
    events = document.value.get("hooks", {})
    if not isinstance(events, dict):
        message = f'"hooks" is {describe(events)}, not an object of events'
        _decline(file, document.line(("hooks",)), message, "correct it or remove it")
    for event in wanted:
        if not isinstance(events.get(event, []), list):
            message = f"{event} is {describe(events[event])}, not a list of groups"
            _decline(file, document.line(("hooks", event)), message, "correct it or remove it")
    return events


def _decline(file: Path, line: int, message: str, fix: str) -> NoReturn:
    refuse(file, line, findings.NOT_EDITED, f"{message}, so nothing was changed", fix)


def _our_indexes(group: object, is_ours: IsOurs) -> list[int]:
    handlers = group.get("hooks") if isinstance(group, dict) else None
    if not isinstance(handlers, list):
        return []
    return [index for index, h in enumerate(handlers) if isinstance(h, dict) and is_ours(h)]


def _our_groups(groups: object, is_ours: IsOurs) -> list[dict[str, Any]]:
    """The groups as they would look with only our handlers in them."""
    return [
        {**group, "hooks": [group["hooks"][index] for index in ours]}
        for group in (groups if isinstance(groups, list) else ())
        if (ours := _our_indexes(group, is_ours))
    ]


def _only_ours(groups: object, is_ours: IsOurs) -> bool:
    return bool(groups) and _our_groups(groups, is_ours) == groups


def _rewrite_event(
    editor: JsonText,
    event: str,
    groups: list[Any] | None,
    wanted: Sequence[Mapping[str, Any]],
    is_ours: IsOurs,
) -> None:
    path = ("hooks", event)
    if groups is None:
        editor.append(("hooks",), wanted, event)
        return
    if not wanted and _only_ours(groups, is_ours):
        editor.remove(path)
        return
    for group in wanted:
        editor.append(path, group)
    # From the end, so that the indexes still to come stay right.
    for position, group in reversed(list(enumerate(groups))):
        if _only_ours([group], is_ours):
            editor.remove((*path, position))
            continue
        for index in reversed(_our_indexes(group, is_ours)):
            editor.remove((*path, position, "hooks", index))
