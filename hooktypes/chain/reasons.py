"""What a rule says when its own words would not do: it has none, or it could not judge the call."""

from __future__ import annotations

from hooktypes.chain.clauses import explained
from hooktypes.events.refusals import reason_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hooktypes.chain.link import Link
    from hooktypes.events.frozen import JsonObject


def found_reason(link: Link) -> str:
    """What the hook's matcher found in the event, as a sentence for the model."""
    explanation = explained(link.hook.clauses, link.e, link.dispatch.memo)
    found = explanation.found if explanation is not None else ""
    is_sentence, found = found.startswith("that "), found.removeprefix("that ")
    if link.is_unsure:
        return f"this call could not be judged: {found if is_sentence else f'found {found}'}"
    if is_sentence:
        return found
    # The user's full path would mean nothing to a teammate, and is not the model's business.
    rule = f"the rule at {link.hook.place.rpartition('/')[2]}"
    return f"{rule} found {found}" if found else f"this matches {rule}"


def with_doubt(link: Link, answer: JsonObject) -> JsonObject:
    """A guard's answer, whose reason goes on to say why the call could not be judged."""
    reason = reason_of(answer)

    def extended(value: object) -> object:
        if isinstance(value, dict):
            return {key: extended(inner) for key, inner in value.items()}
        return f"{reason} ({found_reason(link)})" if reason and value == reason else value

    return {key: extended(value) for key, value in answer.items()}
