"""Writes a mod's files into a folder, and harms nothing there that a build did not write."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hooktypes.hosts.mod.record import RECORD, read_record
from hooktypes.loading import LoadError


def _digest(data: bytes) -> str:
    # Git may have changed the line endings.
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]


def write_plugin(folder: Path, files: Mapping[str, bytes], record: Mapping[str, Any]) -> None:
    before: dict[str, str] = (read_record(str(folder)) or {}).get("files", {})
    inside = [name for name in before if (folder / name).resolve().is_relative_to(folder.resolve())]
    digests = {name: _digest(data) for name, data in sorted(files.items())}
    for name in {*files, *inside}:
        path = folder / name
        if path.exists() and _digest(path.read_bytes()) not in (
            before.get(name),
            digests.get(name),
        ):
            what = "was changed after the last build" if name in before else "is not from a build"
            raise LoadError(
                f"{path} {what}, so nothing was written; move it away, or choose another --out"
            )
    for name in inside:
        if name not in files:
            (folder / name).unlink(missing_ok=True)
    whole = json.dumps({**record, "files": digests}, indent=2) + "\n"
    for name, data in {**files, RECORD: whole.encode()}.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
