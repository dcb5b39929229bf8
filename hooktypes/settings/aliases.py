"""Former tool names, which matchers and `if` rules still honour."""

ALIASES = {"Task": "Agent", "KillShell": "TaskStop", "KillBash": "TaskStop"}


def current_name(tool: str) -> str:
    return ALIASES.get(tool, tool)


def all_names(tool: str) -> list[str]:
    return [tool, *(old for old, new in ALIASES.items() if new == tool)]
