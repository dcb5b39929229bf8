"""What the user is told when a session starts, if the module has outgrown its entries."""

import shlex
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from hooktypes.chain.hook import Hook
from hooktypes.hosts.classic.entries import entries_of, is_background, mark_of, options_of
from hooktypes.hosts.classic.needs import EntryRequirement, needs_of
from hooktypes.hosts.http import UNSERVED
from hooktypes.installing.launcher import installed_program
from hooktypes.installing.slots import needs_in
from hooktypes.installing.target import Target
from hooktypes.settings.loading import load_project
from hooktypes.settings.matchers import matcher_fires
from hooktypes.settings.model import Handler


def reminder(file: str, start: Path) -> str | None:
    """`start` is the folder that the session starts in."""
    entries = entries_of(file, load_project(start))
    options = next((options_of(each) for each in entries if mark_of(each.raw)), {})
    return _text(file, entries, needs_in(file, options, is_http=False))


def reminder_under_serve(file: str, start: Path, hooks: Iterable[Hook]) -> str | None:
    """The engine skips HTTP entries when a session starts, so the server says it instead."""
    needs = [replace(need, is_background=False) for need in needs_of(hooks, UNSERVED)]
    entries = entries_of(file, load_project(start))
    return _text(file, [each for each in entries if each.type == "http"], needs)


def _text(file: str, entries: Sequence[Handler], needs: Iterable[EntryRequirement]) -> str | None:
    module = Path(file).resolve()
    marked = next((each for each in entries if mark_of(each.raw)), None)
    gaps = dict.fromkeys(gap for need in needs for gap in _gaps(need, entries))
    if not (gaps and marked):
        return None
    project = marked.file.parents[1] / mark_of(marked.raw).get("root", "")
    target = Target(str(module), marked.origin.kind, project.resolve())
    where = "" if target.scope == "user" else f" in {target.project}"
    command = target.install_command
    # A teammate may have no hooktypes but the one that the launcher set up.
    if not shutil.which("hooktypes") and (program := installed_program()):
        command = shlex.quote(str(program)) + command.removeprefix("hooktypes")
    return (
        f"hooktypes: {module.name} has changed since it was installed: {'; '.join(gaps)}. "
        f"Run `{command}`{where}."
    )


def _gaps(need: EntryRequirement, entries: Sequence[Handler]) -> Iterator[str]:
    own = [e for e in entries if e.event == need.event and is_background(e) == need.is_background]
    if not own:
        yield f"its hooks on {need.event} are off, since no entry runs them"
        return
    # Two entries of one event share all of its values between them.
    only = own[0].matcher if len(own) == 1 else None
    if only and (need.is_open or not all(regex in only for regex in need.regexes)):
        yield f"its hooks on {need.event} run only for {only}"
    for name in need.names or [None]:
        firing = [e for e in own if name is None or matcher_fires(e.event, e.matcher, name)]
        subject = need.event if name is None else f"{need.event} {name}"
        if not firing:
            yield f"its hooks on {subject} are off, since no entry runs them"
        elif need.fails_closed and all(mark_of(e.raw).get("role") == "other" for e in firing):
            yield f"its guard on {subject} would be skipped if it could not start"
