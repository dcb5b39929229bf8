"""The settings entries that run a hooks module: how they are made, and how they are recognised."""

import os
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from hooktypes.hosts.classic.needs import Need, by_event, tightest_matcher
from hooktypes.settings.model import CommandHandler, Configuration, Handler
from hooktypes.settings.variables import exec_argv, expanded, folder_variables

FORMAT = 1
# The engine ignores keys that it does not know. This one says whose entry it is.
MARK = "hooktypes"


def mark_of(raw: Mapping[str, Any]) -> Mapping[str, Any]:
    mark = raw.get(MARK)
    return mark if isinstance(mark, Mapping) and isinstance(mark.get("module"), str) else {}


def groups_for(
    needs: Iterable[Need], module: str, handler: Mapping[str, object]
) -> dict[str, list[dict[str, Any]]]:
    """For each event, the groups that start `handler` just when some hook may want it."""
    marked = {**handler, MARK: {"format": FORMAT, "module": module}}
    return {event: _groups(own, marked) for event, own in by_event(needs).items()}


def _groups(needs: list[Need], handler: Mapping[str, object]) -> list[dict[str, Any]]:
    guards = [need for need in needs if need.fails_closed]
    guarded = {name for need in guards for name in need.names}
    others = []
    for need in needs if not any(guard.is_open for guard in guards) else ():
        rest = replace(need, names=tuple(name for name in need.names if name not in guarded))
        if not need.fails_closed and (need.is_open or not rest.is_open):
            others.append(rest)
    # Where both groups fire the engine runs only the last, so the guards' goes there.
    groups = []
    for own, extra in ((others, {}), (guards, {"onFailure": "block"})):
        if own:
            matcher = tightest_matcher(own)
            groups.append(
                ({"matcher": matcher} if matcher else {}) | {"hooks": [{**handler, **extra}]}
            )
    return groups


def module_of(handler: Handler, configuration: Configuration) -> Path | None:
    """The hooks module that a handler runs, if it runs one and its path can be told."""
    project = configuration.project or Path.cwd()
    variables = folder_variables(handler.origin, project, configuration.home)
    path = mark_of(handler.raw).get("module")
    if isinstance(handler, CommandHandler):
        path = _file_run_by(_words(handler, variables))
        variables["HOME"] = str(configuration.home)
    if not path:
        return None
    path = expanded(path, variables)
    if path.startswith("~/"):
        path = os.path.join(configuration.home, path[2:])
    return None if "\0" in path else Path(os.path.abspath(project / path))


def _words(handler: CommandHandler, variables: Mapping[str, str]) -> list[str]:
    if handler.args is not None:
        return exec_argv(handler, variables)
    try:
        return shlex.split(handler.command)
    except ValueError:
        return []


def _file_run_by(words: list[str]) -> str | None:
    for at, word in enumerate(words):
        if Path(word).stem == "hooktypes" and words[at + 1 : at + 2] == ["run"]:
            rest = iter(words[at + 2 :])
            for argument in rest:
                if not argument.startswith("-"):
                    return argument
                # Each flag of `run` takes a value.
                if "=" not in argument:
                    next(rest, None)
    return None
