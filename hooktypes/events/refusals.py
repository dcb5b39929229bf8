"""How each event spells "no"."""

from __future__ import annotations

from hooktypes.narrowing.schema import field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hooktypes.catalog import Catalog

REFUSING_KEYS = ("deny", "block", "drop", "refuse", "skip")


def only_decides(event: str) -> bool:
    """Beneath such an event nothing happens yet, so it is never too late to refuse it."""
    return event.startswith("classic.") or event == "tool.check"


def refusal(catalog: Catalog, event: str, reason: str | None) -> dict[str, object] | None:
    """The result that refuses an event, or None if it cannot be refused."""
    if event == "classic.PermissionRequest":
        return {"decision": {"behavior": "deny", "message": reason}}
    if event == "tool.check":
        return {"decision": "deny", "reason": reason}
    if event.startswith("classic.") and event not in catalog.event_names:
        return {"block": reason}
    for member in catalog.result_members(event)[0]:
        for key in REFUSING_KEYS:
            if field(member, key) == {"type": "string"}:
                return {key: reason}
    return None
