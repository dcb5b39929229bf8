"""Which hooks of a module match a classic event, and why each of the others does not."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hooktypes.chain.registration import Registration
from hooktypes.checking.isolation import NoAnswer, in_isolation
from hooktypes.events.classes import Event
from hooktypes.hosts.classic.host import unservable
from hooktypes.hosts.classic.wire import event_of
from hooktypes.hosts.command import main as command
from hooktypes.loading import LoadError, load_for_reading
from hooktypes.matching.matcher import joined


@dataclass(frozen=True)
class HookVerdict:
    """`reason` is None for a hook that matches."""

    name: str
    place: str
    reason: str | None


def hook_verdicts(file: Path, payload: dict[str, Any]) -> list[HookVerdict]:
    try:
        return in_isolation(_verdicts, file, payload)
    except NoAnswer as error:
        return [HookVerdict("the module", str(file), str(error))]


def _verdicts(file: Path, payload: dict[str, Any]) -> list[HookVerdict]:
    try:
        loaded = load_for_reading(str(file))
        for problem in unservable(loaded, command.NAME):
            raise LoadError(problem)
    except LoadError as error:
        return [HookVerdict("the module", str(file), f"it does not load: {error}")]
    e = event_of(loaded.chain._catalog, payload)
    return [HookVerdict(hook._name, hook._place, _miss(hook, e)) for hook in loaded.plugin.hooks]


def _miss(hook: Registration, e: Event) -> str | None:
    heard = [clause for clause in hook._clauses if clause.pattern.selects(e._pattern)]
    if not heard:
        patterns = ", ".join(dict.fromkeys(clause.pattern.text for clause in hook._clauses))
        return f"it hooks {patterns}, not {e._pattern}"
    if any(clause.holds(e) for clause in heard):
        return None
    return str(joined(tuple((clause.owner, clause.node) for clause in heard)).explain(e))
