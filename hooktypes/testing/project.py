"""The project in which the kit's events take place: the one that holds the hooks module."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hooktypes.events.classes import Event, info_of, make_event, name_of
from hooktypes.events.frozen import data_of
from hooktypes.guards.tool_calls import call_in
from hooktypes.hosts.project_tools import ProjectTools
from hooktypes.matching.values import envelope_of
from hooktypes.sessions import session_root

_VARIABLE = "CLAUDE_PROJECT_DIR"
# A hook that runs the tests hands its own value down, which may name another checkout.
_INHERITED = os.environ.get(_VARIABLE)
# `event` knows of no module, so it makes its default paths up in this folder.
_MADE_UP = "/project"
_DEFAULTS = {"cwd": "", "file_path": "/file.txt"}
_IN_MADE_UP = re.compile(r"""['" ]/project/(?!file\.txt'|transcript\.jsonl')""")


def project_of(file: str | None) -> Path:
    """The nearest folder with `.claude` or `.git`, from a module's file or else from here."""
    here = Path.cwd()
    start = Path(os.path.abspath(file)).parent if file else here
    for folder in (start, *start.parents):
        if folder != Path.home() and any((folder / mark).exists() for mark in (".claude", ".git")):
            return folder
    return here if start.is_relative_to(here) else start


def placed_in(project: Path, e: Event) -> Event:
    """The event with its default paths in the project, unless the test uses the made-up one."""

    def moved(data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        usual = (key for key, tail in _DEFAULTS.items() if data.get(key) == _MADE_UP + tail)
        paths = {key: f"{project}{_DEFAULTS[key]}" for key in usual}
        inner = {key: moved(data[key]) for key in data.keys() & {"tool_input"}}
        return data | paths | inner

    if _IN_MADE_UP.search(repr(dict(call_in(e).arguments))):
        return e
    data, envelope = moved(data_of(e)), moved(envelope_of(e))
    return make_event(info_of(e).catalog, name_of(e), data, envelope)


class Root:
    """Tells hooks and path matchers the project's root as the engine does, in the environment."""

    def __init__(self) -> None:
        self._depth = 0
        self._before: str | None = None

    def chosen_by_test(self) -> Path | None:
        value = self._before if self._depth else os.environ.get(_VARIABLE)
        return Path(value) if value and value != _INHERITED else None

    @contextmanager
    def at(self, project: Path, e: Event | None = None) -> Iterator[None]:
        """An event whose working folder is outside the project has that folder as its root."""
        working = Path(call_in(e).cwd or project)
        is_inside = Path(os.path.realpath(working)).is_relative_to(project.resolve())
        root = self.chosen_by_test() or (project if is_inside else working)
        # The dispatches of an async test may overlap, and end in any order.
        if not self._depth:
            self._before = os.environ.get(_VARIABLE)
        self._depth += 1
        os.environ[_VARIABLE] = str(root)
        try:
            with ProjectTools(session_root(str(working)), None):
                yield
        finally:
            self._depth -= 1
            if not self._depth:
                os.environ.pop(_VARIABLE, None)
                os.environ.update({_VARIABLE: self._before} if self._before else {})


ROOT = Root()
