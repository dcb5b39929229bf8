"""Installs one hooks module, or removes it."""

import json
import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from hooktypes.hosts.classic.entries import FORMAT, PROJECT, mark_of
from hooktypes.hosts.classic.entry_flags import private_options
from hooktypes.hosts.http import TOKEN_VARIABLE
from hooktypes.installing.choices import Choices, choices_in
from hooktypes.installing.git_files import is_ignored_by_git, keep_out_of_git
from hooktypes.installing.launcher import Launcher, installed_program, launcher_for, remove_launcher
from hooktypes.installing.obstacles import warnings_about, why_not_run
from hooktypes.installing.private_options import split_private
from hooktypes.installing.server_token import share_token, stored_token
from hooktypes.installing.shell_words import shell_text
from hooktypes.installing.slots import REMINDER, needs_in, slots_for
from hooktypes.installing.target import Target
from hooktypes.installing.writing import Entry, Json, Writer
from hooktypes.loading import LoadError
from hooktypes.settings.editing import Edit, locked, our_groups, plan_edit


@dataclass
class InstallReport:
    """`diff` and `launcher_files` are what changed, or in a dry run what would."""

    diff: str
    entries: list[Entry] = field(default_factory=list)
    launcher_files: list[Path] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    subprojects: list[str] = field(default_factory=list)
    # Why the engine will not run the entries.
    obstacle: str | None = None


def install(
    target: Target, given: Choices, subprojects: Sequence[str], reset: bool, dry_run: bool
) -> InstallReport:
    """Raises LoadError or SettingsError, and has then changed no settings.

    `subprojects` are added to those of the last `install`.
    """
    given, usual, private, warnings = _settled_choices(target, given, reset)
    # The module may be slow to import, so this comes before the lock.
    needs = needs_in(target.file, usual.options | private, is_http=bool(usual.url))
    if not needs:
        raise LoadError(f"{target.file}: it hooks no classic event, so there is nothing to install")
    # The engine skips HTTP entries when a session starts.
    slots = list(slots_for(needs)) if usual.url else [*slots_for(needs), REMINDER]
    needs_launcher = not usual.url and target.launcher.name in (usual.start or target.launcher.name)
    launcher = launcher_for(target, usual.source) if needs_launcher else Launcher({})
    if private and not usual.url:
        launcher.files[target.own_file("options")] = json.dumps(private)
    launcher.hide_own_files()
    with nullcontext() if dry_run else locked(target.settings):
        earlier = _subprojects(target)
        kept = [] if reset else [name for name in earlier if (target.project / name).is_dir()]
        covered = sorted({*kept, *subprojects})
        written = {}
        for each in _with_subprojects(target, covered):
            writer = Writer(each, given, usual, not reset, covered)
            written[each] = list(writer.entries(slots, _installed(each)))
        edits = [
            _edit(each, written.get(each, ()))
            for each in _with_subprojects(target, earlier + covered)
        ]
        diff = "".join(edit.diff for edit in edits)
        outcome = InstallReport(diff, written[target], launcher.changed, warnings, covered)
        entries = [entry for own in written.values() for entry in own]
        outcome.warnings += launcher.warnings
        outcome.warnings += dict.fromkeys(text for e in entries for text in warnings_about(e))
        if dry_run:
            return outcome
        # A running session picks the entries up at once, so their launcher must be there first.
        launcher.write()
        _write(target, edits)
        if target.launcher.name not in json.dumps([entry.group for entry in entries]):
            remove_launcher(target, keeping=launcher.files)
        obstacles = (why_not_run(each, len(own)) for each, own in written.items())
        outcome.obstacle = next(filter(None, obstacles), None)
    if target.scope == "local":
        keep_out_of_git(target.settings)
    # Until a server has made the token there is none to share, and that server will share it.
    if usual.url and not os.environ.get(TOKEN_VARIABLE) and (token := stored_token()):
        outcome.warnings += [w for each in written for w in share_token(each.settings, token)]
    outcome.warnings += _git_warnings(target, usual, [each.settings for each in written])
    return outcome


def remove(target: Target, dry_run: bool) -> InstallReport:
    """Takes out the module's entries, in its subprojects too, and its launcher."""
    if not _installed(target):
        return InstallReport("")
    with nullcontext() if dry_run else locked(target.settings):
        edits = [_edit(each, ()) for each in _with_subprojects(target, _subprojects(target))]
        if not dry_run:
            # The root's marks list the subprojects, so they go last.
            _write(target, reversed(edits))
            remove_launcher(target)
    return InstallReport("".join(edit.diff for edit in edits))


def _edit(target: Target, entries: Iterable[Entry]) -> Edit:
    wanted: dict[str, list[Json]] = {}
    for entry in entries:
        wanted.setdefault(entry.slot.event, []).append(entry.group)
    return plan_edit(target.settings, target.owns, wanted)


def _write(target: Target, edits: Iterable[Edit]) -> None:
    """A subproject's file goes with its last entry, and so does a folder that held nothing else."""
    for edit in edits:
        edit.write()
        is_emptied = edit.changed and "".join((edit.new or "").split()) == "{}"
        if is_emptied and edit.path != target.settings and not edit.path.is_symlink():
            edit.path.unlink()
            with suppress(OSError):
                edit.path.parent.rmdir()


def _with_subprojects(target: Target, names: Iterable[str]) -> list[Target]:
    return [replace(target, subproject=name) for name in dict.fromkeys(["", *names])]


def _handlers(target: Target) -> list[Json]:
    return [group["hooks"][0] for groups in _installed(target).values() for group in groups]


def _subprojects(target: Target) -> list[str]:
    """Those that the last `install` covered. A mark that was edited cannot lead outside."""
    marked = (name for each in _handlers(target) for name in mark_of(each).get("subprojects", ()))
    return sorted({target.inside_project(target.project / str(n)) or "." for n in marked} - {"."})


def _installed(target: Target) -> dict[str, list[Json]]:
    """The module's present groups for each event, with one handler in each."""
    found = {
        event: [group | {"hooks": [handler]} for group in groups for handler in group["hooks"]]
        for event, groups in our_groups(target.settings, target.owns).items()
    }
    for event, groups in found.items():
        for version in (mark_of(group["hooks"][0]).get("format") for group in groups):
            if version not in range(1, FORMAT + 1):
                raise LoadError(
                    f"the {event} entry for {target.name} has format {json.dumps(version)}, so it "
                    "was edited, or written by a newer hooktypes",
                    place=str(target.settings),
                    fix="upgrade, or restore the entry",
                )
    return found


def _settled_choices(
    target: Target, given: Choices, reset: bool
) -> tuple[Choices, Choices, dict[str, object], list[str]]:
    """The given choices and the usual ones, the sensitive options of both, and warnings."""
    runs = [each for each in _handlers(target) if mark_of(each).get("role") != "reminder"]
    earlier = [] if reset else [split_private(target, choices_in(each)) for each in runs]
    given, private = split_private(target, given)
    usual = _usual_choices(target, given, [choices for choices, _ in earlier])
    exposed = {key: value for _, options in earlier for key, value in options.items()}
    stored = None if reset else private_options(str(target.own_file("options")))
    warnings = []
    if exposed and target.scope == "project":
        warnings.append(
            f"{target.settings} held {', '.join(exposed)}; if you shared it, change them"
        )
    if usual.source and not given.source and any(mark_of(e)["format"] < FORMAT for e in runs):
        warnings.append(
            f"teammates are still sent to {usual.source.removeprefix('hooktypes @ ')}; "
            "if that is an earlier release, give --source again"
        )
    if usual.url and usual.flags:
        warnings.append(f"give {', '.join(usual.flags)} to `hooktypes serve` from now on")
    if private and target.scope == "project":
        warnings.append(
            f"{', '.join(private)} is sensitive, so it stays on this machine; "
            f"teammates give their own with `{target.install_command} --options JSON`"
        )
    return given, usual, (stored or {}) | exposed | private, warnings


def _usual_choices(target: Target, given: Choices, earlier: list[Choices]) -> Choices:
    """The flags that were given, over those that all of the module's entries share."""
    usual = given
    if earlier:
        first = earlier[0]
        shared = [
            pair for pair in first.flags.items() if all(pair in e.flags.items() for e in earlier)
        ]
        usual = given.over(replace(first, flags=dict(shared)))
    if usual.url and given.flags:
        raise LoadError(
            f"{target.name} has HTTP entries, which cannot hold {next(iter(given.flags))}; "
            "give it to `hooktypes serve`, or go back to command entries with --reset"
        )
    if not (usual.start or usual.url or target.scope == "project" or installed_program()):
        return replace(usual, start=shell_text([sys.executable, "-P", "-m", "hooktypes"]))
    return usual


def _git_warnings(target: Target, choices: Choices, files: list[Path]) -> list[str]:
    warnings = []
    is_shared = target.scope == "project" and is_ignored_by_git(target.settings) is False
    for path in (target.launcher, target.path, *files) if is_shared else ():
        if path.exists() and is_ignored_by_git(path):
            warnings.append(f"git ignores {path}, which teammates need; allow it in .gitignore")
    log = Path((choices.flags.get("--log") or "").replace(PROJECT, str(target.project)))
    if log.name and is_ignored_by_git(log) is False:
        warnings.append(f"the log holds payloads, and so secrets; add {log} to .gitignore")
    return warnings
