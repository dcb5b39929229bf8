"""The types that a handler's JSON must have. One wrong field voids all of it."""

from collections.abc import Mapping

from hooktypes.settings.reading.document import describe

# A type, or the strings that are allowed. `object` takes any value.
_Shape = type | tuple[str, ...]

_WORDS = {str: "a string", bool: "a boolean", dict: "an object", list: "a list"}

_COMMON: dict[str, _Shape] = {
    "continue": bool,
    "suppressOutput": bool,
    "stopReason": str,
    "decision": ("approve", "block"),
    "reason": str,
    "systemMessage": str,
    "terminalSequence": str,
    "hookSpecificOutput": dict,
}
_CONTEXT: dict[str, _Shape] = {"additionalContext": str}
_ELICITATION: dict[str, _Shape] = {"action": ("accept", "decline", "cancel"), "content": dict}
_SPECIFIC: dict[str, dict[str, _Shape]] = {
    "PreToolUse": {
        "permissionDecision": ("allow", "deny", "ask", "defer"),
        "permissionDecisionReason": str,
        "updatedInput": dict,
        **_CONTEXT,
    },
    "PreModelSwitch": {
        "permissionDecision": ("allow", "deny", "ask"),
        "permissionDecisionReason": str,
    },
    "PermissionRequest": {"decision": dict},
    "PermissionDenied": {"retry": bool},
    "UserPromptSubmit": {"sessionTitle": str, "suppressOriginalPrompt": bool, **_CONTEXT},
    "UserPromptExpansion": {"suppressOriginalPrompt": bool, **_CONTEXT},
    "SessionStart": {
        "initialUserMessage": str,
        "sessionTitle": str,
        "watchPaths": list,
        "reloadSkills": bool,
        **_CONTEXT,
    },
    "MessageDisplay": {"displayContent": str},
    "WorktreeCreate": {"worktreePath": str},
    **dict.fromkeys(("Elicitation", "ElicitationResult"), _ELICITATION),
    **{event: {"watchPaths": list} for event in ("CwdChanged", "FileChanged")},
    "PostToolUse": {
        "updatedToolOutput": object,
        "updatedMCPToolOutput": object,
        "classifierContext": str,
        **_CONTEXT,
    },
    **dict.fromkeys(("PostToolUseFailure", "PostToolBatch"), _CONTEXT),
    **dict.fromkeys(("Stop", "SubagentStart", "SubagentStop"), _CONTEXT),
    **dict.fromkeys(("Setup", "Notification", "PostModelSwitch"), _CONTEXT),
}
_PERMISSION: dict[str, _Shape] = {
    "behavior": ("allow", "deny"),
    "updatedInput": dict,
    "updatedPermissions": list,
    "message": str,
    "interrupt": bool,
}


def shape_fault(event: str, output: Mapping[str, object]) -> str | None:
    """What makes `output` invalid on `event`, or None. Unknown keys are tolerated."""
    specific = output.get("hookSpecificOutput")
    fault = _wrong_field(output, _COMMON)
    if fault or not isinstance(specific, dict):
        return fault
    if event not in _SPECIFIC:
        return f"{event} takes no hookSpecificOutput"
    if specific.get("hookEventName") != event:
        return f'hookSpecificOutput.hookEventName is not "{event}"'
    fault = _wrong_field(specific, _SPECIFIC[event])
    if fault or event != "PermissionRequest":
        return fault
    if "behavior" not in specific.get("decision", {}):
        return "hookSpecificOutput.decision.behavior is missing"
    return _wrong_field(specific["decision"], _PERMISSION)


def fits_another_event(output: Mapping[str, object]) -> bool:
    """Whether a faulty `output` would be valid on the event that it names."""
    return any(shape_fault(event, output) is None for event in _SPECIFIC)


def takes(event: str, key: str) -> bool:
    """Whether `event` reads this key of `hookSpecificOutput`."""
    return key in _SPECIFIC.get(event, ())


def _wrong_field(output: Mapping[str, object], shapes: Mapping[str, _Shape]) -> str | None:
    for key, shape in shapes.items():
        if key not in output:
            continue
        value = output[key]
        if isinstance(shape, tuple):
            if value not in shape:
                return f'"{key}" is {describe(value)}, not one of {", ".join(shape)}'
        elif not isinstance(value, shape):
            return f'"{key}" is {describe(value)}, not {_WORDS[shape]}'
    return None
