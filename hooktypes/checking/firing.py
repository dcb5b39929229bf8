"""Which hooks of a module match a classic event, and why each of the others does not."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hooktypes.chain.clauses import explained, why_missed
from hooktypes.chain.hook import Hook
from hooktypes.checking.isolation import NoAnswer, in_isolation
from hooktypes.checking.listing import effect_of
from hooktypes.events.classes import Event, name_of
from hooktypes.hosts.classic.entries import is_background, options_of, project_of
from hooktypes.hosts.classic.support import unserved_events
from hooktypes.hosts.classic.wire import event_of
from hooktypes.hosts.command import main as command
from hooktypes.loading import LoadError
from hooktypes.matching.nodes import Trial
from hooktypes.requirements.providing import load_with_requirements
from hooktypes.settings.model import Configuration, Handler
from hooktypes.settings.variables import folder_variables


@dataclass(frozen=True)
class HookVerdict:
    """`reason` is None for a hook that matches. `found` is then the command or path that did."""

    name: str
    place: str
    reason: str | None
    found: str | None = None
    effect: str | None = None
    # None for a module that does not load.
    form: str | None = None
    hears_event: bool = True
    is_certain: bool = True


def hook_verdicts(
    file: Path, payload: dict[str, Any], handler: Handler, configuration: Configuration
) -> list[HookVerdict]:
    """A verdict for each hook of the module that this handler serves."""
    try:
        return in_isolation(_verdicts, file, payload, handler, configuration)
    except NoAnswer as error:
        return [HookVerdict("the module", str(file), str(error))]


def _verdicts(
    file: Path, payload: dict[str, Any], handler: Handler, configuration: Configuration
) -> list[HookVerdict]:
    # `Touches` and `Writes` find the project's root in the environment, as they do in a session.
    variables = folder_variables(
        handler.origin, project_of(handler, configuration), configuration.home
    )
    os.environ.update(configuration.env | variables)
    try:
        loaded = load_with_requirements(str(file), options=options_of(handler))
        hooks = loaded.plugin.hooks
        loaded.vet(unserved_events(hooks, command.NAME))
    except LoadError as error:
        return [HookVerdict("the module", str(file), f"it does not load: {error}")]
    # `run` is started apart for background hooks. A module that no entry runs yet shows them all.
    if handler.raw and handler.type == "command":
        hooks = [hook for hook in hooks if (hook.form == "background") == is_background(handler)]
    e = event_of(loaded.chain.catalog, payload)
    trial = Trial(e)
    return [_verdict(hook, e, trial) for hook in hooks]


def _verdict(hook: Hook, e: Event, trial: Trial) -> HookVerdict:
    explanation = explained(hook.clauses, e, trial.memo)
    if explanation is None:
        miss = why_missed(hook.clauses, e)
        return HookVerdict(hook.name, hook.place, miss, form=hook.form, hears_event=False)
    selecting = (clause for clause in hook.clauses if clause.pattern.selects(name_of(e)))
    if not any(clause.test(trial) >= hook.least_degree for clause in selecting):
        return HookVerdict(hook.name, hook.place, explanation.in_brief(), form=hook.form)
    found, is_certain = explanation.found or None, explanation.is_certain
    return HookVerdict(
        hook.name, hook.place, None, found, effect_of(hook), hook.form, is_certain=is_certain
    )
