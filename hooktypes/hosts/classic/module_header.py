"""The header by which an HTTP entry names its module, so that another's server refuses it.

Two projects may each have a `guard.py`, so the header holds a digest of the module's source as
well as its path. A server accepts the digest of its own source, which a worktree or a deployed
copy shares. If it was started after an edit, it accepts what an entry in its own project's
settings sends.
"""

import hashlib
import os
from pathlib import Path
from urllib.parse import quote, unquote

from hooktypes.hosts.classic.entries import module_of
from hooktypes.requirements.imports import with_neighbours
from hooktypes.settings.loading import load_file
from hooktypes.settings.model import HttpHandler
from hooktypes.settings.places import settings_path

HEADER = "X-Hooktypes-Module"


def header_value(module: Path, name: str) -> str:
    """`name` is the module's path from the project's root."""
    return f"{quote(os.fsencode(name))}?{_digest(module)}"


class ServedModule:
    """The module that a server has loaded. `reloads` says whether the server follows its edits."""

    def __init__(self, path: str | os.PathLike[str], reloads: bool) -> None:
        self._path, self._reloads = Path(os.path.abspath(path)), reloads
        self._loaded_digest = _digest(self._path)
        self._digests = {self._loaded_digest}

    def mismatch(self, value: str) -> str | None:
        """Why a request with this header is for another module, or None if it is for this one."""
        name, _, digest = value.rpartition("?")
        if digest in self._digests:
            return None
        present = _digest(self._path) if self._path.is_file() else None
        if digest == present or digest in self._installed_digests():
            if not self._reloads and present != self._loaded_digest:
                return f"{self._path} has changed since this server loaded it; restart the server"
            self._digests.add(digest)
            return None
        return (
            f"this server runs {self._path}, which is not the {unquote(name or value)} that the "
            "entry names; give each module a port of its own, or run `hooktypes install` again"
        )

    def _installed_digests(self) -> set[str]:
        return {
            handler.headers.get(HEADER, "").rpartition("?")[2]
            for settings in map(load_file, files_around(self._path.parent))
            for handler in settings.handlers
            if isinstance(handler, HttpHandler) and module_of(handler, settings) == self._path
        } - {""}


def files_around(folder: Path) -> list[Path]:
    """The user's settings file, and those of `folder` and the folders above it."""
    files = [settings_path("user", folder)]
    for each in (folder, *folder.parents):
        files += [settings_path(scope, each) for scope in ("project", "local")]
    return list(filter(os.path.isfile, dict.fromkeys(files)))


def _digest(module: Path) -> str:
    sources = [file.read_bytes() for file in with_neighbours(module) if file.suffix == ".py"]
    # Git may have changed the line endings.
    whole = b"\0".join([os.fsencode(module.name), *sources]).replace(b"\r\n", b"\n")
    return hashlib.sha256(whole).hexdigest()[:12]
