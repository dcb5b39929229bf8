"""What a text puts at risk, as far as that can be told without asking git."""

import os
import re
from collections.abc import Sequence

from hooktypes.checkouts import nearest_with
from hooktypes.repository.commands import GitCommand, git_command, is_set
from hooktypes.shell.effects import Effect, effects_of
from hooktypes.shell.limits import Budget
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.programs import program_name, resolve
from hooktypes.shell.reading import Invocation, Reading, Surroundings
from hooktypes.shell.records import NamedTuple


class Text(NamedTuple):
    """Shell text, as it was read on the disk, and the budget of the rule that judges it."""

    source: str
    reading: Reading
    where: Surroundings
    budget: Budget

    @property
    def commands(self) -> list[GitCommand]:
        return list(filter(None, map(git_command, self.reading.invocations)))


def nearest_repository(folder: str) -> str | None:
    """The first folder at or above this one in which git may find a repository."""
    return nearest_with(folder, ".git", "HEAD")


def file_effects(invocation: Invocation) -> list[Effect]:
    """`subcommands` has what git itself does, so only its redirections count here."""
    if git_command(invocation):
        invocation = invocation._replace(argv=(), own_words=())
    return [effect for effect in effects_of(invocation) if not effect.remote]


def resolved(effect: Effect, path: str = "") -> str:
    """A write goes through a link, and a removal takes the link itself."""
    path = path or effect.path
    folder, name = os.path.split(path)
    if UNKNOWN in path:
        return path
    if effect.kind == "remove" and name not in ("", ".", ".."):
        return os.path.join(os.path.realpath(folder), name)
    return os.path.realpath(path)


def paths_at_risk(invocations: Sequence[Invocation]) -> list[str]:
    """The paths that these commands take content from. Empty if they cannot destroy any."""
    effects = [effect for invocation in invocations for effect in file_effects(invocation)]
    moved = [resolved(each) for each in effects if each.moves_to]
    destroyed = [
        path
        for each in effects
        if each.replaces or (each.kind == "remove" and not each.moves_to)
        if not (path := resolved(each)).startswith("/dev/")
        if is_unknown_folder(each)
        or (UNKNOWN not in path and os.path.lexists(path))
        # It may hold what was moved there.
        or (moved and each.kind == "remove")
    ]
    return list(dict.fromkeys(destroyed and destroyed + moved))


def destroyed_by(invocation: Invocation) -> list[str]:
    """The paths that one command removes or overwrites."""
    return [
        each.path for each in file_effects(invocation) if each.replaces or each.kind == "remove"
    ]


def is_unknown_folder(effect: Effect) -> bool:
    return UNKNOWN in effect.path and effect.kind == "remove" and effect.recursive


def reaches_refs(invocations: Sequence[Invocation]) -> bool:
    """Whether a command changes the files in which git keeps its branches."""
    effects = (effect for invocation in invocations for effect in file_effects(invocation))
    changed = (each.path for each in effects if each.kind in ("write", "remove"))
    return any(re.search(r"/\.git(/refs\b|/?$)", path) for path in changed)


def undoes_piped_patch(invocation: Invocation) -> bool:
    """A patch in a file holds what it undoes. One from a pipe, such as `git diff`'s, does not."""
    if not invocation.argv or program_name(invocation.argv[0]) not in ("git", "patch"):
        return False
    usage = resolve(invocation.argv)
    if usage.name not in ("git apply", "patch") or UNKNOWN not in invocation.stdin:
        return False
    given = usage.program.split(usage.words)
    is_piped = given.operands in ([], ["-"]) and not given.has(usage.program.read_only)
    return is_piped and is_set(given, "-R|--reverse")
