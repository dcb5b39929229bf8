"""Where one module is installed: its settings file, its launcher, and how entries spell paths."""

import hashlib
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hooktypes.hosts.classic.entries import mark_of
from hooktypes.installing.shell_words import PROJECT
from hooktypes.settings.places import settings_path


@dataclass(frozen=True)
class Target:
    file: str
    scope: str
    project: Path

    @property
    def path(self) -> Path:
        return Path(os.path.abspath(self.file))

    @property
    def module(self) -> str:
        """The module's path as entries hold it."""
        return self.spelt(self.file)

    @property
    def name(self) -> str:
        """The module's path from the project's root, or else in full."""
        return self.module.removeprefix(f"{PROJECT}/")

    @property
    def settings(self) -> Path:
        return settings_path(self.scope, self.project)

    @property
    def launcher(self) -> Path:
        stem = self.name.removesuffix(".py")
        if not re.fullmatch(r"[a-z0-9_]+", stem):
            # Two modules never share a launcher, even on a disk that ignores case.
            digest = hashlib.sha256(os.fsencode(self.name)).hexdigest()[:6]
            stem = f"{re.sub(r'[^a-z0-9_]+', '-', self.path.stem.lower())}-{digest}"
        folder = "hooktypes.local" if self.scope == "local" else "hooktypes"
        return self.settings.parent / folder / f"{stem}.sh"

    def owns(self, entry: Mapping[str, Any]) -> bool:
        """Whether `install` wrote this entry for this module."""
        return bool(mark_of(entry).get("module") == self.module)

    def spelt(self, file: str | Path) -> str:
        """A path as an entry holds it: from the project's root where the scope allows."""
        inside = self.inside_project(file)
        return os.path.abspath(file) if inside is None else f"{PROJECT}/{inside}"

    def inside_project(self, file: str | Path) -> str | None:
        """The path from the project's root. The user's scope has no project."""
        for resolve in (os.path.abspath, os.path.realpath) if self.scope != "user" else ():
            path, project = Path(resolve(file)), resolve(self.project)
            if path.is_relative_to(project):
                return path.relative_to(project).as_posix()
        return None
