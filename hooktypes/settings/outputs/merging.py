"""Many answers to one decision."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from hooktypes.events.refusals import STRONGEST_FIRST
from hooktypes.settings.outputs.handler_output import HandlerOutput, Ruling


@dataclass(frozen=True)
class Decision:
    """`decision` is None when no handler decided, and the engine goes on as it would have."""

    decision: Ruling | None
    reason: str | None
    updated_input: Mapping[str, object] | None
    contexts: tuple[str, ...]
    continue_: bool
    stop_reason: str | None
    answers: tuple[HandlerOutput, ...]  # in the order they finished
    system_messages: tuple[str, ...] = ()


def merge(event: str, answers: Sequence[HandlerOutput]) -> Decision:
    """`answers` must be in the order they finished, since that breaks ties."""
    winner = _winner(event, [answer for answer in answers if answer.decision])
    rewriters = answers if event != "PermissionRequest" else [winner] if winner else []
    inputs = [answer.updated_input for answer in rewriters if answer.updated_input is not None]
    stops = [answer for answer in answers if not answer.continue_]
    refused = winner is not None and winner.decision in ("deny", "defer")
    return Decision(
        decision=winner.decision if winner else None,
        reason=winner.reason if winner else None,
        updated_input=inputs[-1] if inputs and not refused else None,
        contexts=tuple(answer.context for answer in answers if answer.context),
        continue_=not stops,
        stop_reason=next((stop.stop_reason for stop in reversed(stops) if stop.stop_reason), None),
        answers=tuple(answers),
        system_messages=tuple(each.system_message for each in answers if each.system_message),
    )


def _winner(event: str, deciders: Sequence[HandlerOutput]) -> HandlerOutput | None:
    if event == "PermissionRequest":
        return deciders[0] if deciders else None
    for ruling in ("block", *STRONGEST_FIRST):
        if equals := [answer for answer in deciders if answer.decision == ruling]:
            return equals[-1] if ruling in ("deny", "block") else equals[0]
    return None
