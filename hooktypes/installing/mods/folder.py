"""Writes a mod's files into a folder, and harms nothing there that a build did not write."""

import hashlib
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from hooktypes.hosts.mod.record import RECORD, read_record
from hooktypes.loading import LoadError


@dataclass(frozen=True)
class File:
    """`is_users` marks a file of the user's that the build has only added a key to."""

    data: bytes
    is_executable: bool = False
    is_users: bool = False


def digest(data: bytes) -> str:
    # Git may have changed the line endings.
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]


def write_plugin(folder: Path, files: Mapping[str, File], record: Mapping[str, object]) -> None:
    """Raises LoadError, before it writes anything, if a file of the user's would be lost."""
    before: dict[str, str] = (read_record(str(folder)) or {}).get("files", {})
    inside = [name for name in before if (folder / name).resolve().is_relative_to(folder.resolve())]
    stale = [name for name in inside if name not in files]
    digests = {name: digest(file.data) for name, file in sorted(files.items()) if not file.is_users}
    for name in (*digests, *stale):
        path = folder / name
        if path.exists() and digest(path.read_bytes()) not in (before.get(name), digests.get(name)):
            what = "was changed after the last build" if name in before else "is not from a build"
            raise LoadError(
                f"{path} {what}, so nothing was written; move it away, or choose another --out"
            )
    for name in stale:
        (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            os.removedirs((folder / name).parent)
    whole = json.dumps({**record, "files": digests}, indent=2) + "\n"
    everything = {**files, RECORD: File(whole.encode())}
    # A running engine loads the plugin again when its JavaScript changes, so that comes last.
    for name in sorted(everything, key=lambda name: name.endswith(".js")):
        _write(folder / name, everything[name])


def _write(path: Path, file: File) -> None:
    if not path.exists() or path.read_bytes() != file.data:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(file.data)
    mode = path.stat().st_mode
    if not file.is_users and bool(mode & 0o100) != file.is_executable:
        path.chmod(mode | (mode & 0o444) >> 2 if file.is_executable else mode & ~0o111)
