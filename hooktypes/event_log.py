"""The log that `--log FILE` keeps: one JSON line for each event.

Writers lock the file itself while they append. When it is full, it becomes `FILE.1`, which
replaces the one before, and a new file is started.
"""

from __future__ import annotations

import json
import os
import stat
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

FORMAT = 1
MAX_FILE_BYTES = 32 * 1024 * 1024
MAX_LINE_BYTES = 2 * 1024 * 1024
OLDER_SUFFIX = ".1"
# `explain --run` sets this key in the payload, since its event never happened.
INVENTED = "hooktypes_invented"

_KEPT_CHARACTERS = 4096
_KEYS_THAT_NAME_AN_EVENT = ("hook_event_name", "session_id", "tool_name", "tool_use_id")
_LOCK_WAIT_SECONDS = 2.0

if sys.platform == "win32":
    _OPEN_FLAGS = os.O_BINARY
else:
    import fcntl

    # Opening a named pipe must not hang, and a link must not lead secrets elsewhere.
    _OPEN_FLAGS = os.O_NONBLOCK | os.O_NOFOLLOW


def append(
    path: str,
    *,
    payload: Mapping[str, object],
    hooks: Iterable[str],
    answer: Mapping[str, object] | None,
    duration_ms: float,
    tracebacks: Iterable[str] = (),
    background: bool = False,
) -> str | None:
    """Add one event to the log. Return None, or a message for the user if that failed.

    `hooks` names the hooks that matched. `answer` is the JSON that the engine was sent, or None
    if the host failed before it had one. `background` marks a run of the background hooks,
    whose answer decides nothing. Nothing is raised.
    """
    if payload.get(INVENTED):
        return None
    try:
        record = {
            "format": FORMAT,
            "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
            "duration_ms": round(duration_ms, 3),
            "hooks": list(hooks),
            "answer": answer,
            "tracebacks": list(tracebacks),
            "payload": payload,
        }
        if background:
            record["background"] = True
        _write(path, _line_of(record, payload))
    except Exception as error:  # No fault in logging may change a verdict.
        cause = getattr(error, "strerror", None) or error
        if os.path.islink(path):
            cause = "it is a symbolic link"
        return f"cannot write the log {path}: {cause}; give --log a file that you can write"
    return None


def _line_of(record: dict[str, object], payload: Mapping[str, object]) -> bytes:
    """Encode a record, giving up as little of it as the limit on a line allows."""
    line = _encoded(record)
    if len(line) > MAX_LINE_BYTES:
        record = {**record, "cut": True}
        line = _encoded(_shortened(record))
    if len(line) > MAX_LINE_BYTES:
        names = {key: payload[key] for key in _KEYS_THAT_NAME_AN_EVENT if key in payload}
        record["payload"] = {key: value for key, value in names.items() if isinstance(value, str)}
        line = _encoded(_shortened(record))
    if len(line) > MAX_LINE_BYTES:
        line = _encoded(_shortened({**record, "answer": None, "hooks": [], "tracebacks": []}))
    return line


def _encoded(record: object) -> bytes:
    return json.dumps(record, separators=(",", ":"), default=repr).encode() + b"\n"


def _shortened(value: object) -> object:
    """Cut the middle out of long strings. A traceback keeps its cause, which is at its end."""
    if isinstance(value, str) and len(value) > _KEPT_CHARACTERS:
        return f"{value[: _KEPT_CHARACTERS // 2]}…{value[-_KEPT_CHARACTERS // 2 :]}"
    if isinstance(value, dict):
        return {key: _shortened(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_shortened(inner) for inner in value]
    return value


def _write(path: str, line: bytes) -> None:
    os.makedirs(os.path.dirname(path) or ".", mode=0o700, exist_ok=True)
    deadline = time.monotonic() + _LOCK_WAIT_SECONDS
    while not _try_to_write(path, line):
        if time.monotonic() > deadline:
            raise TimeoutError("another process keeps it locked")
        time.sleep(0.002)


def _try_to_write(path: str, line: bytes) -> bool:
    """Return False if the file is locked or has just been set aside as full."""
    flags = os.O_RDWR | os.O_CREAT | os.O_APPEND | _OPEN_FLAGS
    with open(os.open(path, flags, 0o600), "rb+", buffering=0) as file:
        if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            raise OSError("it is not a regular file")
        if not _lock_and_make_private(file.fileno(), path):
            return False
        size = file.seek(0, os.SEEK_END)
        if size and size + len(line) >= MAX_FILE_BYTES:
            if sys.platform == "win32":
                file.close()  # Windows cannot rename an open file.
            os.replace(path, path + OLDER_SUFFIX)
            return False
        # A writer that was killed may have left half a line, which must not spoil this one.
        file.seek(max(size - 1, 0))
        if file.read(1) not in (b"", b"\n"):
            line = b"\n" + line
        if file.write(line) != len(line):
            file.truncate(size)
            raise OSError("there is no room for another line")
    return True


def _lock_and_make_private(descriptor: int, path: str) -> bool:
    """Return whether this process now holds the lock on the file that `path` names."""
    if sys.platform != "win32":
        status = os.fstat(descriptor)
        if status.st_uid != os.geteuid():
            raise PermissionError("it belongs to another user")
        if status.st_mode & 0o077:
            os.fchmod(descriptor, 0o600)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return os.path.samestat(status, os.stat(path))
        except (BlockingIOError, FileNotFoundError):
            return False
    return True
