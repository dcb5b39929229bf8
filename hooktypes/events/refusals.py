"""How each event spells "no", "ask the user" and "yes", and how to read those from a result."""

from __future__ import annotations

from hooktypes.catalog.classic import classic_event
from hooktypes.catalog.names import PRE_TOOL_USE as PRE_TOOL_USE
from hooktypes.schemas.schema import field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Literal

    from hooktypes.catalog import Catalog

    PermissionDecision = Literal["deny", "defer", "ask", "allow"]

PERMISSION_REQUEST = "classic.PermissionRequest"

STRONGEST_FIRST: tuple[PermissionDecision, ...] = ("deny", "defer", "ask", "allow")
REFUSING_KEYS = ("deny", "block", "drop", "refuse", "skip")
# The fields that carry the verdict of a classic result. It has one verdict at most.
VERDICT_KEYS = (*STRONGEST_FIRST, "block", "decision", "permissionDecision", "action")
# Fields that mean nothing without the verdict that they came with.
VERDICT_DETAILS = ("permissionDecisionReason", "content")

# Events that name their verdict in one field, with that field and the one for the reason.
_NAMED_VERDICTS = {
    "classic.PreModelSwitch": ("permissionDecision", "permissionDecisionReason"),
    "tool.check": ("decision", "reason"),
    "tool.judge": ("decision", "reason"),
}
# The fields that PermissionRequest holds inside its `decision`.
_PERMISSION_FIELDS = ("updatedInput", "updatedPermissions", "interrupt")
_ELICITATION_VERDICTS = {"accept": "allow", "decline": "deny", "cancel": "deny"}


def can_refuse_after_next(event: str) -> bool:
    """Whether the core of an event performs no action, so that a late refusal still counts."""
    return event.startswith("classic.") or event in _NAMED_VERDICTS


def refusal(catalog: Catalog, event: str, reason: str | None) -> dict[str, object] | None:
    """The result that refuses an event, or None if its results have no such form."""
    if event == PERMISSION_REQUEST:
        return {"decision": {"behavior": "deny", "message": reason}}
    if event.startswith("classic."):
        return {"deny" if event == PRE_TOOL_USE else "block": reason}
    if event in _NAMED_VERDICTS:
        return _named(event, "deny", reason)
    for member in catalog.result_members(event)[0]:
        for key in REFUSING_KEYS:
            if field(member, key) == {"type": "string"}:
                return {key: reason}
    return None


def can_refuse(catalog: Catalog, event: str) -> bool:
    """Whether the engine acts on a refusal of this event."""
    if event.startswith("classic."):
        return classic_event(event).refusal is not None
    return refusal(catalog, event, "") is not None


def asking(catalog: Catalog, event: str, reason: str) -> dict[str, object] | None:
    """The result that has the user confirm, or None if the event has none."""
    if event == PRE_TOOL_USE:
        return {"ask": reason}
    return _named(event, "ask", reason) if event in _NAMED_VERDICTS else None


def allowing(catalog: Catalog, event: str) -> dict[str, object] | None:
    """The result that skips the permission prompt, or None if the event has none."""
    if event == PRE_TOOL_USE:
        return {"allow": True}
    if event == PERMISSION_REQUEST:
        return {"decision": {"behavior": "allow"}}
    return _named(event, "allow", True) if event in _NAMED_VERDICTS else None


def _named(event: str, verdict: str, reason: object) -> dict[str, object]:
    verdict_key, reason_key = _NAMED_VERDICTS[event]
    return {verdict_key: verdict} | ({} if reason is True else {reason_key: reason})


def in_own_form(event: str, fields: Mapping[str, object]) -> Mapping[str, object]:
    """The fields of an `Allow`, `Ask` or `Deny`, as an event with its own form spells them."""
    if event != PERMISSION_REQUEST and event not in _NAMED_VERDICTS:
        return fields
    verdicts = [key for key in ("deny", "ask", "allow") if fields.get(key) is not None]
    if len(verdicts) != 1:
        return fields
    rest = dict(fields)
    verdict = verdicts[0]
    reason = rest.pop(verdict)
    if event in _NAMED_VERDICTS:
        return rest | _named(event, verdict, reason)
    if verdict == "ask":
        raise TypeError("PermissionRequest takes no Ask: the user is asked unless a hook decides")
    if verdict == "allow" and reason is not True:
        raise TypeError("on PermissionRequest an Allow takes no reason; leave it out")
    decision = {"behavior": verdict} | ({"message": reason} if verdict == "deny" else {})
    inner = {key: rest.pop(key) for key in _PERMISSION_FIELDS if key in rest}
    return rest | {"decision": decision | inner}


def verdict_of(data: Mapping[str, object]) -> PermissionDecision | None:
    """What the JSON of a result decides. Every kind of refusal counts as "deny"."""
    if any(isinstance(data.get(key), str) for key in REFUSING_KEYS):
        return "deny"
    named = data.get("decision") or data.get("permissionDecision")
    if isinstance(named, dict):
        named = named.get("behavior")
    elif isinstance(action := data.get("action"), str):
        named = _ELICITATION_VERDICTS.get(action)
    for verdict in STRONGEST_FIRST:
        if named == verdict or data.get(verdict) not in (None, False):
            return verdict
    return None


def reason_of(data: Mapping[str, object]) -> str | None:
    """The reason that the JSON of a result gives for its verdict, if it gives one."""
    if verdict_of(data) is None:
        return None
    decision = data.get("decision")
    keys = (*REFUSING_KEYS, "ask", "allow", "reason", "permissionDecisionReason")
    texts = [*map(data.get, keys), decision.get("message") if isinstance(decision, dict) else None]
    return next((text for text in texts if isinstance(text, str)), None)
