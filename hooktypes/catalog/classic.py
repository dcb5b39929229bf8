"""What each classic event is and takes: one row for each, from which the rest is derived.

The catalogue's file has the shape of each event. These are the facts that the engine's
declarations leave out. `hooktypes run` imports this table, so it imports nothing.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    # A type, or the strings that are allowed. `object` takes any value.
    Shape = type | tuple[str, ...]


class ClassicEvent:
    """One row. The values here are the defaults."""

    # The payload field that a settings matcher reads. None where the matcher is ignored.
    matcher_field: str | None = None
    # A matcher with a space, a comma or a hyphen is a regex here, and not a list of names.
    has_strict_matcher = False

    # What a refusal does, in words. None where the engine carries on as if there were none.
    refusal: str | None = None
    # False where only a JSON answer refuses.
    obeys_exit_2 = True
    # Its refusal is called "deny", not "block", and it also takes an allow.
    decides_permission = False
    # A refusal prevents nothing, and only gives the model its reason.
    is_after_the_fact = False
    # A refusal makes the model go on, so refusing on failure would never let the turn end.
    refusal_prolongs = False
    # Its `stop_hook_active` says that a hook has already refused it.
    marks_repeats = False

    # The keys that it takes in `hookSpecificOutput`.
    output: Mapping[str, Shape] = {}
    # Keys that the engine checks like those, and then does nothing with.
    ignored_output: Mapping[str, Shape] = {}
    # The fields that a hook may change on the way to `next`, and the output key that carries each.
    rewrites: Mapping[str, str] = {}
    # Output that is not JSON goes to the model.
    reads_plain_text = False
    # A handler does the work in the engine's place: it prints a path, and any failure refuses.
    replaces_the_engine = False

    # Seconds that a command or HTTP handler gets when it sets no `timeout`.
    timeout = 600.0
    # It comes before there is a conversation, so only command handlers are sure to run.
    is_at_startup = False
    # Its handlers get CLAUDE_ENV_FILE.
    has_env_file = False
    # Rather than run with a guard missing, the engine drops a file with a bad entry under it.
    bad_entry_voids_file = False
    # The Agent SDK has a callback for it.
    is_in_sdk = False

    def __init__(self, **facts: object) -> None:
        vars(self).update(facts)

    @property
    def carries_call(self) -> bool:
        """Whether its payload has a `tool_name` and a `tool_input`."""
        return self.matcher_field == "tool_name"

    @property
    def on_exit_2(self) -> str | None:
        """What exit status 2 does, in words. None where it does nothing."""
        return self.refusal if self.obeys_exit_2 else None


_CONTEXT = {"additionalContext": str}
_ELICITATION = {"action": ("accept", "decline", "cancel"), "content": dict}
_WATCH = {"watchPaths": list}

CLASSIC_EVENTS = {
    "ConfigChange": ClassicEvent(matcher_field="source", refusal="the change is not applied"),
    "CwdChanged": ClassicEvent(output=_WATCH, has_env_file=True),
    "DirectoryAdded": ClassicEvent(matcher_field="source"),
    "Elicitation": ClassicEvent(
        matcher_field="mcp_server_name", refusal="the request is declined", output=_ELICITATION
    ),
    "ElicitationResult": ClassicEvent(
        matcher_field="mcp_server_name",
        refusal="the answer becomes a refusal",
        output=_ELICITATION,
        rewrites={"action": "action", "content": "content"},
    ),
    "FileChanged": ClassicEvent(
        matcher_field="file_path", has_strict_matcher=True, output=_WATCH, has_env_file=True
    ),
    "InstructionsLoaded": ClassicEvent(matcher_field="load_reason"),
    "Interrupt": ClassicEvent(matcher_field="source"),
    "MessageDisplay": ClassicEvent(
        output={"displayContent": str}, rewrites={"delta": "displayContent"}, timeout=10.0
    ),
    "Notification": ClassicEvent(
        matcher_field="notification_type", ignored_output=_CONTEXT, is_in_sdk=True
    ),
    "PermissionDenied": ClassicEvent(matcher_field="tool_name", output={"retry": bool}),
    "PermissionRequest": ClassicEvent(
        matcher_field="tool_name",
        refusal="the permission is denied",
        obeys_exit_2=False,
        decides_permission=True,
        output={"decision": dict},
        rewrites={"tool_input": "updatedInput"},
        bad_entry_voids_file=True,
        is_in_sdk=True,
    ),
    "PostCompact": ClassicEvent(matcher_field="trigger"),
    "PostModelSwitch": ClassicEvent(matcher_field="to_model", output=_CONTEXT, timeout=30.0),
    # The calls have run, but a refusal still keeps the model from its next round.
    "PostToolBatch": ClassicEvent(refusal="the turn ends", output=_CONTEXT),
    "PostToolUse": ClassicEvent(
        matcher_field="tool_name",
        refusal="the tool has already run, so the model is only told the reason",
        is_after_the_fact=True,
        output={
            "updatedToolOutput": object,
            "updatedMCPToolOutput": object,
            "classifierContext": str,
            **_CONTEXT,
        },
        rewrites={"tool_response": "updatedToolOutput"},
        is_in_sdk=True,
    ),
    "PostToolUseFailure": ClassicEvent(
        matcher_field="tool_name",
        refusal="the tool has already failed, so the model is only told the reason",
        is_after_the_fact=True,
        output=_CONTEXT,
        is_in_sdk=True,
    ),
    "PreCompact": ClassicEvent(
        matcher_field="trigger", refusal="the compaction is refused", is_in_sdk=True
    ),
    "PreModelSwitch": ClassicEvent(
        matcher_field="to_model",
        refusal="the switch is refused",
        decides_permission=True,
        output={"permissionDecision": ("allow", "deny", "ask"), "permissionDecisionReason": str},
        timeout=30.0,
    ),
    "PreSkillShellCommand": ClassicEvent(
        matcher_field="tool_name", refusal="the command does not run", is_in_sdk=True
    ),
    # Any of the tool's arguments may be rewritten, and `updatedInput` carries them all.
    "PreToolUse": ClassicEvent(
        matcher_field="tool_name",
        refusal="the tool does not run",
        decides_permission=True,
        output={
            "permissionDecision": ("allow", "deny", "ask", "defer"),
            "permissionDecisionReason": str,
            "updatedInput": dict,
            **_CONTEXT,
        },
        bad_entry_voids_file=True,
        is_in_sdk=True,
    ),
    "SessionEnd": ClassicEvent(matcher_field="reason", timeout=1.5),
    "SessionStart": ClassicEvent(
        matcher_field="source",
        output={
            "initialUserMessage": str,
            "sessionTitle": str,
            **_WATCH,
            "reloadSkills": bool,
            **_CONTEXT,
        },
        rewrites={"session_title": "sessionTitle"},
        reads_plain_text=True,
        is_at_startup=True,
        has_env_file=True,
    ),
    "Setup": ClassicEvent(
        matcher_field="trigger", output=_CONTEXT, is_at_startup=True, has_env_file=True
    ),
    "Stop": ClassicEvent(
        refusal="the model takes another round",
        refusal_prolongs=True,
        marks_repeats=True,
        output=_CONTEXT,
        is_in_sdk=True,
    ),
    "StopFailure": ClassicEvent(matcher_field="error", has_strict_matcher=True),
    "SubagentStart": ClassicEvent(matcher_field="agent_type", output=_CONTEXT, is_in_sdk=True),
    "SubagentStop": ClassicEvent(
        matcher_field="agent_type",
        refusal="the subagent takes another round",
        refusal_prolongs=True,
        marks_repeats=True,
        output=_CONTEXT,
        is_in_sdk=True,
    ),
    "TaskCompleted": ClassicEvent(refusal="the task stays open", refusal_prolongs=True),
    "TaskCreated": ClassicEvent(refusal="the task is not created"),
    "TeammateIdle": ClassicEvent(refusal="the teammate keeps working", refusal_prolongs=True),
    "UserPromptExpansion": ClassicEvent(
        matcher_field="command_name",
        refusal="the expansion is refused",
        output={"suppressOriginalPrompt": bool, **_CONTEXT},
        reads_plain_text=True,
    ),
    "UserPromptSubmit": ClassicEvent(
        refusal="the prompt is refused",
        output={"sessionTitle": str, "suppressOriginalPrompt": bool, **_CONTEXT},
        rewrites={"session_title": "sessionTitle"},
        reads_plain_text=True,
        timeout=30.0,
        is_in_sdk=True,
    ),
    "WorktreeCreate": ClassicEvent(
        refusal="the worktree is not created",
        output={"worktreePath": str},
        replaces_the_engine=True,
    ),
    "WorktreeRemove": ClassicEvent(),
}

# A project's catalogue may be newer than this table. A guard on such an event still sends its
# refusal, and nothing is predicted of it.
_UNLISTED = ClassicEvent(refusal="it may be refused", obeys_exit_2=False)


def classic_event(name: str) -> ClassicEvent:
    """The row of "Stop" or "classic.Stop". Any other event, such as "tool.call", gets defaults."""
    return CLASSIC_EVENTS.get(name.removeprefix("classic."), _UNLISTED)


def events_with(fact: str) -> list[str]:
    """The events, as settings spell them, whose row has this fact set."""
    return [name for name, row in CLASSIC_EVENTS.items() if getattr(row, fact)]
