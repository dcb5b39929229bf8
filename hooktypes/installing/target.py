"""Where one module is installed: its settings file, its launcher, and how entries spell paths."""

import hashlib
import os
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hooktypes.hosts.classic.entries import PROJECT, marked_module
from hooktypes.settings.places import settings_path


@dataclass(frozen=True)
class Target:
    file: str
    scope: str
    project: Path
    # The subproject whose settings file is meant, as a path from the project's root.
    subproject: str = ""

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
        return settings_path(self.scope, self.project / self.subproject)

    @property
    def way_up(self) -> str:
        """The path from the subproject to the project's root."""
        return "/".join(".." for _ in Path(self.subproject).parts)

    @property
    def root(self) -> str:
        """The project's root as an entry's command spells it."""
        if self.scope == "local":
            # Sessions in subfolders and in worktrees read this file too, and only on this machine.
            return Path(os.path.abspath(self.project)).as_posix()
        return f"{PROJECT}/{self.way_up}" if self.subproject else PROJECT

    @property
    def serves_other_folders(self) -> bool:
        """Whether a session that starts elsewhere than in the root may run the entries."""
        return bool(self.subproject) or (self.scope == "local" and (self.project / ".git").is_dir())

    @property
    def install_command(self) -> str:
        """What installs the module again, when it is run in the project's root."""
        scope = [] if self.scope == "project" else ["--scope", self.scope]
        return shlex.join(["hooktypes", "install", self.name, *scope])

    @property
    def launcher(self) -> Path:
        stem = self.name.removesuffix(".py")
        if not re.fullmatch(r"[a-z0-9_]+", stem):
            # Two modules never share a launcher, even on a disk that ignores case.
            digest = hashlib.sha256(os.fsencode(self.name)).hexdigest()[:6]
            stem = f"{re.sub(r'[^a-z0-9_]+', '-', self.path.stem.lower())}-{digest}"
        folder = "hooktypes.local" if self.scope == "local" else "hooktypes"
        return settings_path(self.scope, self.project).parent / folder / f"{stem}.sh"

    def own_file(self, suffix: str) -> Path:
        """A file of the module's that belongs to this machine alone."""
        return self.launcher.parent / "local" / f"{self.launcher.stem}.{suffix}"

    def owns(self, entry: Mapping[str, Any]) -> bool:
        """Whether `install` wrote this entry for this module."""
        marked = marked_module(entry, self.settings)
        return marked is not None and self.spelt(marked) == self.module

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
