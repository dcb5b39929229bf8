"""Sorts the paths that a user names into hooks modules and configuration."""

import json
import os
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from hooktypes.checking.projects import (
    folders_in,
    holds_configuration,
    is_hooks_module,
    project_root,
)
from hooktypes.hosts.classic.entries import module_of
from hooktypes.settings.loading import (
    is_marketplace,
    is_plugin,
    load_file,
    load_marketplace,
    load_plugin,
    load_project,
)
from hooktypes.settings.model import Configuration, Handler
from hooktypes.settings.reading.marketplaces import MARKETPLACE
from hooktypes.settings.reading.plugins import MANIFEST, plugin_around
from hooktypes.settings.switches import disabler_of


@dataclass
class Targets:
    configurations: list[Configuration] = field(default_factory=list)
    # Each module by its real path, with the handlers that run it.
    modules: dict[Path, dict[Hashable, Handler]] = field(default_factory=dict)
    # The hooks modules that were met in folders. To load one is to run it, so that needs a name.
    met: set[Path] = field(default_factory=set)

    @property
    def settings_files(self) -> set[Path]:
        """The files that were read for hooks, but for skills and agents that have none."""
        return {
            Path(os.path.realpath(source.origin.file))
            for configuration in self.configurations
            for source in configuration.sources
            if source.handlers or source.problems or source.origin.kind not in ("skill", "agent")
        }


def gather(paths: Sequence[Path], only_hooks: bool, start: Path, everything: bool) -> Targets:
    """With `only_hooks` the paths are a commit's files.

    `start` is where a session would start. `everything` adds the user's own settings and plugins.
    """
    finder = _Finder()
    if everything or any(path.is_dir() for path in paths):
        finder.add_session(start, everything)
    for path in paths:
        if path.is_dir():
            finder.add_tree(path)
            continue
        if only_hooks:
            # The commit may have moved or removed a script that an unchanged file names.
            finder.add_folder(project_root(path.parent))
        if path.suffix != ".py":
            finder.add_file(path)
        elif not only_hooks or is_hooks_module(path):
            finder.add_module(path)
    targets = finder.targets
    for configuration in targets.configurations:
        _add_entries(targets, configuration, adds_modules=True)
    # An entry that reaches a module may be in a file of its project that was not named.
    around = _Finder(finder.seen)
    for file in (*targets.modules, *targets.met):
        if folder := next(filter(holds_configuration, file.parents), None):
            around.add_folder(folder)
    for configuration in around.targets.configurations:
        _add_entries(targets, configuration, adds_modules=False)
    if targets.modules and not only_hooks and not any(path.is_dir() for path in paths):
        session = load_project(start, project_only=True)
        if _turns_off(session, targets.modules):
            targets.configurations.append(session)
    return targets


def _turns_off(session: Configuration, modules: Collection[Path]) -> bool:
    """Whether an entry of one of the modules is in a file that is disabled, voided or not read."""
    idle = [each for each in session.sources if each.voided_by or disabler_of(each, session)]
    files = (
        module_of(handler, replace(session, project=source.origin.file.absolute().parents[1]))
        for source in (*idle, *session.not_read)
        for handler in source.handlers
    )
    return any(file and file.resolve() in modules for file in files)


def _add_entries(targets: Targets, configuration: Configuration, adds_modules: bool) -> None:
    for handler in configuration.handlers:
        file = module_of(handler, configuration)
        if file is not None and os.path.isfile(file):
            file = Path(os.path.realpath(file))
            if adds_modules or file in targets.modules or file in targets.met:
                targets.modules.setdefault(file, {}).setdefault(handler_key(handler), handler)


def handler_key(handler: Handler) -> Hashable:
    """One file may be reached by several paths, and its handlers are then the same."""
    file = os.path.realpath(handler.file)
    return file, handler.line, handler.event, handler.matcher, repr(handler.raw)


def _is_run_as_a_mod(file: Path) -> bool:
    """A built mod's record is the entry that names its module."""
    from hooktypes.hosts.mod.record import RECORD  # It needs the chain, which is slow to import.

    root = plugin_around(Path(os.path.abspath(file)))
    try:
        named = root and root / json.loads((root / RECORD).read_bytes())["module"]
        return bool(named and named.samefile(file))
    except (OSError, ValueError, LookupError, TypeError):
        return False


class _Finder:
    def __init__(self, seen: Iterable[tuple[str, str]] = ()) -> None:
        self.targets = Targets()
        # What each folder has been read as, so that none is read twice.
        self.seen = set(seen)

    def _is_new(self, kind: str, folder: Path) -> bool:
        key = (kind, os.path.realpath(folder))
        is_new = key not in self.seen
        self.seen.add(key)
        return is_new

    def add_module(self, file: Path) -> None:
        self.targets.modules.setdefault(Path(os.path.realpath(file)), {})

    def add_session(self, start: Path, everything: bool) -> None:
        self._is_new("project", start)
        found = load_project(start, project_only=not everything, installed=everything)
        # Nobody starts a session in a plugin's folder for the sake of the project's hooks.
        is_shipped = is_plugin(start) or is_marketplace(start)
        self.targets.configurations.append(replace(found, not_read=()) if is_shipped else found)

    def add_file(self, file: Path) -> None:
        if file.absolute().parts[-2:] == MARKETPLACE.parts:
            self._add_marketplace(file.absolute().parents[1])
        else:
            self.targets.configurations.append(load_file(file))

    def add_tree(self, top: Path) -> None:
        whole = Path(os.path.abspath(top))
        self.add_folder(whole.parent if whole.name in (".claude", MANIFEST.parent.name) else top)
        for folder, files in folders_in(top):
            # Other tools have a `hooks/hooks.json` too, so that alone makes no plugin down here.
            if os.path.isdir(folder / ".claude") or os.path.isdir(folder / MANIFEST.parent):
                self.add_folder(folder)
            for name in files:
                if not name.startswith("test_") and is_hooks_module(folder / name):
                    self.targets.met.add(Path(os.path.realpath(folder / name)))
                    if _is_run_as_a_mod(folder / name):
                        self.add_module(folder / name)

    def add_folder(self, folder: Path) -> None:
        if self._is_new("project", folder):
            found = load_project(folder, project_only=True)
            if os.path.isdir(folder / ".claude"):
                self.targets.configurations.append(replace(found, not_read=()))
        if is_marketplace(folder):
            self._add_marketplace(folder)
        if is_plugin(folder) and self._is_new("plugin", folder):
            self.targets.configurations.append(load_plugin(folder))

    def _add_marketplace(self, folder: Path) -> None:
        if self._is_new("marketplace", folder):
            own, plugins = load_marketplace(folder)
            self.targets.configurations += [own, *(each for _, each in plugins)]
            self.seen |= {("plugin", os.path.realpath(root)) for root, _ in plugins}
