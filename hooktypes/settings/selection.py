"""Which handlers fire on one event, and why each of the others does not."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Literal

from hooktypes.catalog.classic import classic_event
from hooktypes.settings.duplicates import identity
from hooktypes.settings.matchers import matcher_miss, matcher_value
from hooktypes.settings.model import Configuration, Handler, Source
from hooktypes.settings.rules import rule_miss
from hooktypes.settings.switches import disabler_of

Cause = Literal[
    "fires", "event", "voided", "disabled", "inactive", "matcher", "if", "unsupported", "duplicate"
]


@dataclass(frozen=True)
class Firing:
    handler: Handler
    cause: Cause = "fires"
    reason: str | None = None

    @property
    def fires(self) -> bool:
        return self.cause == "fires"


def select(
    configuration: Configuration, payload: Mapping[str, object], *, skills: Collection[str] = ()
) -> list[Firing]:
    """Whether each handler fires, in order. `skills` names those already invoked."""
    event = payload.get("hook_event_name")
    firings = []
    for source in configuration.sources:
        if not source.handlers:
            continue
        idle = _why_idle(source, configuration, payload, skills)
        for handler in source.handlers:
            if handler.event != event:
                firings.append(Firing(handler, "event", f"it hooks {handler.event}, not {event}"))
            elif idle:
                firings.append(Firing(handler, *idle))
            else:
                firings.append(_judge(handler, configuration, payload))
    kept = {identity(each.handler): each.handler for each in firings if each.fires}
    for index, firing in enumerate(firings):
        if firing.fires and (last := kept[identity(firing.handler)]) is not firing.handler:
            reason = f"it is a duplicate of the handler at {last.place}, which runs in its place"
            firings[index] = Firing(firing.handler, "duplicate", reason)
    return firings


def _why_idle(
    source: Source,
    configuration: Configuration,
    payload: Mapping[str, object],
    skills: Collection[str],
) -> tuple[Cause, str] | None:
    kind, name = source.origin.kind, source.origin.name
    if fault := source.voided_by:
        return "voided", f"its file is voided by {fault.file}:{fault.line}: {fault.message}"
    if switch := disabler_of(source, configuration):
        return "disabled", f"it is disabled by {switch.key} at {switch.file}:{switch.line}"
    if kind == "skill" and name not in skills:
        return "inactive", f'it is active only once the skill "{name}" has been invoked'
    if kind == "agent" and name != payload.get("agent_type"):
        return "inactive", f'it is active only inside the agent "{name}"'
    return None


def _judge(handler: Handler, configuration: Configuration, payload: Mapping[str, object]) -> Firing:
    if reason := matcher_miss(handler.event, handler.matcher, matcher_value(payload)):
        return Firing(handler, "matcher", reason)
    if handler.rule and (reason := _why_rule_misses(handler, configuration, payload)):
        return Firing(handler, "if", reason)
    if handler.type in ("http", "prompt", "agent") and classic_event(handler.event).is_at_startup:
        return Firing(handler, "unsupported", f"{handler.event} skips {handler.type} handlers")
    return Firing(handler)


def _why_rule_misses(
    handler: Handler, configuration: Configuration, payload: Mapping[str, object]
) -> str | None:
    if not classic_event(handler.event).carries_call:
        return f'if "{handler.rule}" needs a tool call, and {handler.event} has none'
    arguments, cwd = payload.get("tool_input"), payload.get("cwd")
    return rule_miss(
        handler.rule,
        str(payload.get("tool_name", "")),
        arguments if isinstance(arguments, Mapping) else {},
        cwd=cwd if isinstance(cwd, str) else configuration.project,
        project=configuration.project,
        home=configuration.home,
    )
