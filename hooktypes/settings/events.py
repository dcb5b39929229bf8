"""How the engine treats the handlers of each classic event."""

from hooktypes.catalog import current

TOOL_EVENTS = (
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "PermissionRequest",
    "PermissionDenied",
    "PreSkillShellCommand",
)

MATCHER_FIELDS = {
    **dict.fromkeys(TOOL_EVENTS, "tool_name"),
    **dict.fromkeys(("SessionStart", "ConfigChange", "DirectoryAdded", "Interrupt"), "source"),
    **dict.fromkeys(("Setup", "PreCompact", "PostCompact"), "trigger"),
    **dict.fromkeys(("SubagentStart", "SubagentStop"), "agent_type"),
    **dict.fromkeys(("Elicitation", "ElicitationResult"), "mcp_server_name"),
    **dict.fromkeys(("PreModelSwitch", "PostModelSwitch"), "to_model"),
    "SessionEnd": "reason",
    "StopFailure": "error",
    "Notification": "notification_type",
    "InstructionsLoaded": "load_reason",
    "UserPromptExpansion": "command_name",
    "FileChanged": "file_path",
}

# Rather than run with a guard missing, the engine drops a file with a bad entry under these.
GUARD_EVENTS = ("PreToolUse", "PermissionRequest")

# These come before there is a conversation, so only command handlers are sure to run.
STARTUP_EVENTS = ("SessionStart", "Setup")

# Where exit code 2 has an effect, and that effect in words.
BLOCK_EFFECTS = {
    "PreToolUse": "the tool does not run",
    "PreSkillShellCommand": "the command does not run",
    "UserPromptSubmit": "the prompt is refused",
    "UserPromptExpansion": "the expansion is refused",
    "PreCompact": "the compaction is refused",
    "PreModelSwitch": "the switch is refused",
    "TaskCreated": "the task is not created",
    "TaskCompleted": "the task stays open",
    "PostToolBatch": "the turn ends",
    "Stop": "the model takes another round",
    "SubagentStop": "the subagent takes another round",
    "TeammateIdle": "the teammate keeps working",
    "ConfigChange": "the change is not applied",
    "Elicitation": "the request is declined",
    "ElicitationResult": "the answer becomes a refusal",
    "WorktreeCreate": "the worktree is not created",
    "PostToolUse": "the tool has already run, so the model is only told the reason",
    "PostToolUseFailure": "the tool has already failed, so the model is only told the reason",
}

# A block here means "keep going", so a failing handler would never let the turn end.
EVENTS_IGNORING_ON_FAILURE = ("Stop", "SubagentStop", "TaskCompleted", "TeammateIdle")

# What these report has already happened, so a block prevents nothing.
EVENTS_AFTER_THE_FACT = ("PostToolUse", "PostToolUseFailure", "PostToolBatch")

EVENTS_READING_PLAIN_TEXT = ("SessionStart", "UserPromptSubmit", "UserPromptExpansion")

_DEFAULT_SECONDS = 600.0
_SHORT_DEFAULT_SECONDS = {
    **dict.fromkeys(("UserPromptSubmit", "PreModelSwitch", "PostModelSwitch"), 30.0),
    "MessageDisplay": 10.0,
    "SessionEnd": 1.5,
}


def classic_events() -> list[str]:
    """The catalogue's classic events, as settings spell them."""
    names = current().event_names
    return [name.removeprefix("classic.") for name in names if name.startswith("classic.")]


def default_timeout(event: str) -> float:
    """Seconds that a command or HTTP handler gets when it sets no `timeout`."""
    return _SHORT_DEFAULT_SECONDS.get(event, _DEFAULT_SECONDS)
