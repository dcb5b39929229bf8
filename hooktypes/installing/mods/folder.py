"""Writes a mod's files into a folder, and harms nothing there that a build did not write."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from hooktypes.hosts.mod.record import FORMAT, RECORD, Record, digest, read_record
from hooktypes.loading import LoadError
from hooktypes.safe_writing import DRAFT_SUFFIX, write_file


@dataclass(frozen=True)
class File:
    """`is_users` marks a file of the user's that the build has only added a key to."""

    data: bytes
    mode: int = 0o666
    is_users: bool = False


def built_files(folder: Path) -> dict[str, list[str]]:
    """Each file that a build wrote, with the digests that it may have.

    A file has several after a build that was killed, which may or may not have got to it.
    """
    record = read_record(folder) or {}
    known = {name: [each] for name, each in record.get("files", {}).items()}
    return known | dict(record.get("pending", {}))


def write_plugin(folder: Path, files: Mapping[str, File], record: Record) -> None:
    """Raises LoadError, before it writes anything, if a file of the user's would be lost."""
    before = built_files(folder)
    inside = [name for name in before if (folder / name).resolve().is_relative_to(folder.resolve())]
    stale = [name for name in inside if name not in files]
    digests = {name: digest(file.data) for name, file in sorted(files.items()) if not file.is_users}
    for name in (*digests, *stale):
        wanted = files[name].data if name in files else b""
        if not _may_replace(folder / name, wanted, before.get(name, [])):
            what = "was changed after the last build" if name in before else "is not from a build"
            raise LoadError(
                f"{folder / name} {what}, so nothing was written; "
                "move it away, or choose another --out"
            )
    changed = [name for name in files if _held(folder / name) != files[name].data]
    if changed or stale:
        # The mod refuses to load until the record is whole again, and the next build goes by this.
        pending = before | {name: [*before.get(name, []), each] for name, each in digests.items()}
        _write_record(folder, {"format": FORMAT, "pending": pending})
    for parent in {(folder / name).parent for name in (*files, *stale)}:
        for draft in parent.glob(f".*{DRAFT_SUFFIX}"):
            draft.unlink()
    for name in stale:
        (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            os.removedirs((folder / name).parent)
    # A running engine loads the plugin again when its JavaScript changes, so that comes last.
    for name in sorted(files, key=lambda name: name.endswith((".js", "/hooks.json"))):
        _write(folder / name, files[name], is_changed=name in changed)
    _write_record(folder, {**record, "files": digests})


def _held(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _may_replace(path: Path, wanted: bytes, digests: list[str]) -> bool:
    """Nothing is lost with a file that is as a build left it, or is the start of what it gets."""
    held = _held(path)
    return held is None or digest(held) in (*digests, digest(wanted)) or wanted.startswith(held)


def _write_record(folder: Path, record: Record) -> None:
    data = json.dumps(record, indent=2).encode() + b"\n"
    if _held(folder / RECORD) != data:
        write_file(folder / RECORD, data)


def _write(path: Path, file: File, is_changed: bool) -> None:
    """A copy is no more readable than its original, and can be run if that can."""
    if path.exists() and not file.is_users:
        mode = path.stat().st_mode & 0o777
        wanted = (mode | 0o200 | (mode & 0o444) >> 2) & file.mode
        if wanted != mode:
            path.chmod(wanted)
    if is_changed:
        write_file(path, file.data, new_mode=file.mode)
