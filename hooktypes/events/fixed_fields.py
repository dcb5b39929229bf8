"""The fields of a mod's own events that the engine lets no rewrite change."""

# Events in which only these fields may change.
_FREE = {
    "agent.report": "text",
    "agent.spawn": "prompt description subagentType model background cwd",
    "plugin.register": "provides",
    "skill.prompt": "text frontmatter",
    "turn.step": "model effort",
    "ui.focus": "element",
    "ui.key": "action",
    "ui.scroll": "offset",
    **dict.fromkeys(("tool.check", "tool.judge", "tool.offer", "tool.run"), ""),
    **dict.fromkeys(("ui.fault", "ui.offer", "ui.pointer", "prompt.autocomplete"), ""),
    **dict.fromkeys(("vcs.detect", "vcs.diff", "vcs.isolate", "vcs.list"), ""),
    **dict.fromkeys(("vcs.release", "vcs.status", "session.load", "state.get", "env.get"), ""),
}
# Events in which all but these fields may change.
_FIXED = {
    "agent.call": "agentId",
    "agent.offer": "provider agentId",
    "command.describe": "provider",
    "command.run": "presentation",
    "config.describe": "key provider",
    "config.set": "key previous provider origin",
    "env.set": "name",
    "mcp.connect": "server provider",
    "prompt.attachment": "type origin agentId detail",
    "prompt.compose": "model",
    "prompt.edit": "origin key",
    "prompt.fill": "origin",
    "prompt.mention": "mention agentId",
    "prompt.submit": "command isMeta",
    "prompt.suggest": "origin",
    "session.append": "door origin uuid agentId",
    "session.compact": "trigger agentId",
    "session.messages": "id",
    "session.receive": "origin event agentId",
    "session.send": "origin agentId",
    "session.stop": "source via",
    "settings.read": "source",
    "state.set": "plugin key id",
    "telemetry.log": "to",
    "tool.describe": "provider mcpServer",
    "turn.complete": "agentId",
    "turn.start": "agentId",
    "ui.close": "id",
    "ui.open": "id",
    "wasm.compile": "path",
}


def is_fixed(event: str, key: str) -> bool:
    """Whether the engine fails a hook that gives `next` another value for this field."""
    if event in _FREE:
        return key not in _FREE[event].split()
    return key in _FIXED.get(event, "").split()
