"""Hooks that are off because of the folder that a session starts in."""

from collections.abc import Iterator
from shlex import quote

from hooktypes.checking.rules.examples import entry
from hooktypes.checking.rules.registry import Rule, check
from hooktypes.hosts.classic.entries import mark_of
from hooktypes.settings.duplicates import identity
from hooktypes.settings.findings import Finding
from hooktypes.settings.model import Configuration, Handler


class NotReadHere(Rule, code="HT241", severity="warning"):
    """A session that starts in this folder does not read the settings of a folder above it.

    The engine reads `.claude/settings.json` only in the folder where it starts. The example is
    checked from `web/`. `hooktypes install --subprojects` covers such folders with one module.
    """

    wrong = entry("PreToolUse")
    right = {"web/.claude/settings.json": wrong[".claude/settings.json"]}  # noqa: RUF012


@check(Configuration)
def hooks_not_read(configuration: Configuration) -> Iterator[Finding]:
    start, loaded = configuration.project, set(map(_purpose, configuration.handlers))
    for source in configuration.not_read:
        missing = [handler for handler in source.handlers if _purpose(handler) not in loaded]
        if not (start and missing):
            continue
        folder = source.origin.file.parents[1]
        first = next((each for each in missing if mark_of(each.raw)), missing[0])
        module = mark_of(first.raw).get("module", "").partition("}/")[2]
        what = f"{module} is off" if module else "these hooks are off"
        message = f"{what} in a session that starts in {start}: the engine does not read this file"
        fix = f"start Claude Code in {folder}, or "
        if not start.resolve().is_relative_to(folder):
            fix += "commit the file on this worktree's branch"
        elif module and source.origin.kind == "project":
            inside = start.resolve().relative_to(folder).as_posix()
            fix += f"run `hooktypes install {quote(module)} --subprojects {quote(inside)}` there"
        else:
            fix += f"add the hooks to the settings in {start}"
        yield NotReadHere(message, fix).at(first.file, first.line)


def _purpose(handler: Handler) -> object:
    """The entries of one module spell its path differently in each folder."""
    return mark_of(handler.raw).get("module") or identity(handler)
