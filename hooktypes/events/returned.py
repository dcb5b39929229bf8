"""Checks what a hook returns, on any host."""

from __future__ import annotations

from collections.abc import Mapping

from hooktypes.events.classes import info_of, name_of
from hooktypes.events.frozen import data_of, differ, thaw, view_of
from hooktypes.events.refusals import (
    PERMISSION_REQUEST,
    REFUSING_KEYS,
    VERDICT_KEYS,
    asking,
    in_own_form,
    reason_of,
    refusal,
    verdict_of,
)
from hooktypes.events.results import Result, checked_result
from hooktypes.schemas.schema import field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hooktypes.events.classes import Event
    from hooktypes.events.frozen import JsonObject
    from hooktypes.events.tool_shapes import Part

# The result fields that replace a part of a tool call.
REPLACED_PARTS: dict[str, Part] = {
    "updatedInput": "input",
    "updatedToolOutput": "output",
    "updatedMCPToolOutput": "output",
}
SHAPE_FIXES = {
    "input": "give the tool's whole input, with only its own arguments",
    "output": "give the tool's whole output, as in e.tool_response.with_(...)",
}


class ResultError(TypeError):
    """A result or a rewrite cannot take effect as the hook meant it.

    `kept` is the part that still stands, if any. The failure is reported and `kept` becomes the
    hook's answer, so that a slip in one field never turns a refusal into a pass.
    """

    def __init__(self, cause: str, fix: str = "", kept: Result | None = None) -> None:
        super().__init__(f"{cause}; {fix}" if fix else cause)
        self.cause, self.fix, self.kept = cause, fix, kept


def hook_result(e: Event, value: object, beneath: Result | None = None) -> Result:
    """What a hook returned for `e`, as an `e.Result`. Raises ResultError if it is none."""
    try:
        result = checked_result(e.Result, value, beneath)
    except TypeError as error:
        raise ResultError(str(error), kept=refusal_in(e, value)) from None
    if name_of(e).startswith("classic."):
        _check_replacements(e, result, {} if beneath is None else data_of(beneath))
    return result


def _check_replacements(e: Event, result: Result, beneath: JsonObject) -> None:
    data = data_of(result)
    if name_of(e) == PERMISSION_REQUEST:
        data, beneath = data.get("decision", {}), beneath.get("decision", {})
        _check_permission_fields(e, result, data)
    for key, part in REPLACED_PARTS.items():
        if key not in data or not differ(data[key], beneath.get(key)):
            continue
        from hooktypes.events.tool_shapes import shape_fault, tool_name

        tool = tool_name(e)
        if key == "updatedMCPToolOutput" and not tool.startswith("mcp__"):
            cause = f"the engine ignores {key} for {tool}, which is no MCP tool"
            raise ResultError(cause, "use updatedToolOutput", refusal_in(e, result))
        if fault := shape_fault(e, part, key, data[key]):
            raise ResultError(f"for {tool}, {fault}", SHAPE_FIXES[part], refusal_in(e, result))


def _check_permission_fields(e: Event, result: Result, decision: JsonObject) -> None:
    is_allow = decision.get("behavior") == "allow"
    for key in ("message", "interrupt") if is_allow else ("updatedInput", "updatedPermissions"):
        if key in decision:
            cause = f"on PermissionRequest, {key} goes only with {'Deny' if is_allow else 'Allow'}"
            raise ResultError(cause, "leave it out", refusal_in(e, result))


def refusal_in(e: Event, value: object) -> Result | None:
    """The bare refusal, or the bare request to ask, that a faulty result holds."""
    if not isinstance(value, Mapping):
        return None
    catalog, event = info_of(e).catalog, name_of(e)
    try:
        given = in_own_form(event, data_of(value) if isinstance(value, Result) else value)
        # Only the event's own way to refuse counts: a Deny on Stop is simply a wrong result.
        declared = catalog.result_members(event)[0]
        own = {
            key: thaw(given[key])
            for key in (*REFUSING_KEYS, *VERDICT_KEYS, "reason", "permissionDecisionReason")
            if key in given and any(field(member, key) for member in declared)
        }
    except TypeError:
        return None
    if isinstance(value, Result):
        # `Deny(problems)` means a refusal, whatever the type of its reason.
        own |= {key: str(own[key]) for key in (*REFUSING_KEYS, "ask") if key in own}
    verdict, reason = verdict_of(own), reason_of(own)
    if reason is None and verdict in own:
        return None
    make = {"deny": refusal, "ask": asking}.get(verdict or "")
    data = make(catalog, event, reason or "") if make else None
    return None if data is None else view_of(e.Result, data)
