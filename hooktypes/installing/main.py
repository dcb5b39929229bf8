"""Installs one hooks module, or removes it."""

import json
import sys
from contextlib import nullcontext, redirect_stdout
from dataclasses import dataclass, field, replace
from pathlib import Path

from hooktypes.hosts import http
from hooktypes.hosts.classic.entries import FORMAT, mark_of
from hooktypes.hosts.classic.needs import needs_of
from hooktypes.hosts.classic.support import unservable
from hooktypes.hosts.command import main as command
from hooktypes.installing.choices import Choices, choices_in
from hooktypes.installing.launcher import Launcher, installed_program, launcher_for, remove_launcher
from hooktypes.installing.obstacles import is_ignored_by_git, warnings_about, why_not_run
from hooktypes.installing.shell_words import PROJECT, shell_text
from hooktypes.installing.slots import Slot, slots_for
from hooktypes.installing.target import Target
from hooktypes.installing.writing import Entry, Json, Writer
from hooktypes.loading import LoadError
from hooktypes.requirements.providing import load_with_requirements
from hooktypes.settings.editing import locked, our_groups, plan_edit


@dataclass
class InstallReport:
    """`diff` and `launcher_files` are what changed, or in a dry run what would."""

    diff: str
    entries: list[Entry] = field(default_factory=list)
    launcher_files: list[Path] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # Why the engine will not run the entries.
    obstacle: str | None = None


def install(target: Target, given: Choices, reset: bool, dry_run: bool) -> InstallReport:
    """Raises LoadError or SettingsError, and has then changed no settings."""
    usual = _usual_choices(target, given, reset)
    # The module may be slow to import, so this comes before the lock.
    slots = _slots(target, usual)
    needs_launcher = not usual.url and target.launcher.name in (usual.start or target.launcher.name)
    launcher = launcher_for(target, usual.source) if needs_launcher else Launcher({})
    with nullcontext() if dry_run else locked(target.settings):
        entries = list(Writer(target, given, usual, not reset).entries(slots, _installed(target)))
        wanted: dict[str, list[Json]] = {}
        for entry in entries:
            wanted.setdefault(entry.slot.event, []).append(entry.group)
        edit = plan_edit(target.settings, target.owns, wanted)
        outcome = InstallReport(edit.diff, entries, launcher.changed, [*launcher.warnings])
        outcome.warnings += [text for entry in entries for text in warnings_about(entry)]
        if usual.url and usual.flags:
            outcome.warnings.append(
                f"give {', '.join(usual.flags)} to `hooktypes serve` from now on"
            )
        if dry_run:
            return outcome
        # A running session picks the entries up at once, so their launcher must be there first.
        launcher.write()
        edit.write()
        if target.launcher.name not in json.dumps(wanted):
            remove_launcher(target)
        outcome.obstacle = why_not_run(target, len(entries))
    outcome.warnings += _git_warnings(target, usual)
    return outcome


def remove(target: Target, dry_run: bool) -> InstallReport:
    """Takes out the module's entries and its launcher."""
    if not _installed(target):
        return InstallReport("")
    with nullcontext() if dry_run else locked(target.settings):
        edit = plan_edit(target.settings, target.owns, {})
        if not dry_run:
            edit.write()
            remove_launcher(target)
    return InstallReport(edit.diff)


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


def _usual_choices(target: Target, given: Choices, reset: bool) -> Choices:
    """The flags that were given, over those that all of the module's entries share."""
    earlier = [choices_in(g["hooks"][0]) for groups in _installed(target).values() for g in groups]
    usual = given
    if earlier and not reset:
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


def _slots(target: Target, choices: Choices) -> list[Slot]:
    try:
        options = dict(json.loads(choices.flags.get("--options") or "{}"))
    except (ValueError, TypeError):
        raise LoadError(
            "--options is no JSON object", place=str(target.settings), fix="give it again"
        ) from None
    with redirect_stdout(sys.stderr):
        loaded = load_with_requirements(target.file, options=options)
        name, unserved = (http.NAME, http.UNSERVED) if choices.url else (command.NAME, ())
        hooks = loaded.vet(unservable(loaded.plugin.hooks, name, unserved)).plugin.hooks
        needs = list(needs_of(hooks, unserved))
    if not needs:
        raise LoadError(f"{target.file}: it hooks no classic event, so there is nothing to install")
    if choices.url:
        # A server runs its background hooks by itself, after it has answered.
        needs = [
            replace(n, is_background=False, budget_ms=None) if n.is_background else n for n in needs
        ]
    return list(slots_for(needs))


def _git_warnings(target: Target, choices: Choices) -> list[str]:
    warnings = []
    is_shared = target.scope == "project" and is_ignored_by_git(target.settings) is False
    for path in (target.launcher, target.path) if is_shared else ():
        if path.exists() and is_ignored_by_git(path):
            warnings.append(f"git ignores {path}, which teammates need; allow it in .gitignore")
    log = Path((choices.flags.get("--log") or "").replace(PROJECT, str(target.project)))
    if log.name and is_ignored_by_git(log) is False:
        warnings.append(f"the log holds payloads, and so secrets; add {log} to .gitignore")
    return warnings
