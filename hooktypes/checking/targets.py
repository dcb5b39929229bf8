"""Sorts the paths that a user names into hooks modules and configuration."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from hooktypes.hosts.classic.entries import module_of
from hooktypes.settings.loading import is_plugin, load_file, load_plugin, load_project
from hooktypes.settings.model import Configuration, Handler

_SKIPPED_FOLDERS = ("node_modules", "site-packages", "__pycache__", "tests", "test")
_REGISTER = re.compile(rb"^(?:\xef\xbb\xbf)?(?:async +)?def +register\b", re.MULTILINE)
_TOOLKIT = re.compile(rb"(?:from|import) +(?:hooktypes|\.?_hooks)\b|def +register *\( *on\b")
_LARGEST_MODULE = 4 * 1024 * 1024


@dataclass
class Targets:
    configurations: list[Configuration] = field(default_factory=list)
    # Each module, with the handlers that run it.
    modules: dict[Path, list[Handler]] = field(default_factory=dict)
    # Whether the user named any configuration, beside that found around a module.
    expects_entries: bool = False

    def add_module(self, file: Path) -> None:
        self.modules.setdefault(Path(os.path.realpath(file)), [])

    def add_entries(self, configuration: Configuration, only_known: bool = False) -> None:
        for handler in configuration.handlers:
            file = module_of(handler, configuration)
            if file is not None and os.path.isfile(file):
                if not only_known:
                    self.add_module(file)
                known = self.modules.get(Path(os.path.realpath(file)), [])
                if _identity(handler) not in map(_identity, known):
                    known.append(handler)


def _identity(handler: Handler) -> object:
    return handler.file.resolve(), handler.line, handler.event, handler.matcher, handler.raw


def gather(paths: Iterable[Path], only_hooks: bool = False) -> Targets:
    """With `only_hooks`, a Python file that is no hooks module is passed over."""
    targets = Targets()
    for path in paths:
        if path.is_dir():
            targets.configurations += _configurations_in(path)
            for file in _modules_in(path):
                targets.add_module(file)
        elif path.suffix != ".py":
            targets.configurations.append(load_file(path))
        elif not only_hooks or is_hooks_module(path):
            targets.add_module(path)
    targets.expects_entries = any(each.sources for each in targets.configurations)
    for configuration in targets.configurations:
        targets.add_entries(configuration)
    # An entry that reaches a module may be in a file of its project that was not named.
    for folder in dict.fromkeys(filter(None, map(_project_around, list(targets.modules)))):
        for configuration in _configurations_in(folder):
            targets.add_entries(configuration, only_known=True)
    return targets


def _configurations_in(folder: Path) -> list[Configuration]:
    if folder.absolute().name == ".claude":
        folder = folder.absolute().parent
    found = [load_project(folder, project_only=True)]
    return [*found, load_plugin(folder)] if is_plugin(folder) else found


def _project_around(file: Path) -> Path | None:
    has_hooks = (up for up in file.parents if is_plugin(up) or (up / ".claude").is_dir())
    return next(has_hooks, None)


def _modules_in(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(
            name
            for name in folders
            if (name == ".claude" or not name.startswith("."))
            and name not in _SKIPPED_FOLDERS
            and not os.path.exists(os.path.join(parent, name, "pyvenv.cfg"))
        )
        paths = (Path(parent, name) for name in sorted(files) if not name.startswith("test_"))
        yield from (path for path in paths if path.suffix == ".py" and is_hooks_module(path))


def is_hooks_module(file: Path) -> bool:
    """Told from the text, because importing any other script could run it."""
    if not os.path.isfile(file) or not os.access(file, os.R_OK):
        return False
    with file.open("rb") as stream:
        text = stream.read(_LARGEST_MODULE).replace(b"\r", b"\n")
    return bool(_REGISTER.search(text) and _TOOLKIT.search(text))
