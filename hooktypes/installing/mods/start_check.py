"""The classic entry that stops a session from going on without a mod's guards.

The engine passes over a plugin whose JavaScript does not load, so that JavaScript cannot report its
own damage. This entry looks at it before each prompt, with nothing but the shell's built-ins.
"""

from collections.abc import Iterable
from typing import Any

from hooktypes.hosts.mod.record import END_MARK

_EVENT = "UserPromptSubmit"
_COMMAND = (
    'for name in {names}; do file="${{CLAUDE_PLUGIN_ROOT}}/$name"; last=; '
    'while read -r line || [ -n "$line" ]; do last=${{line:-$last}}; done < "$file"; '
    'case $last in *"{mark}"*) ;; *) '
    'echo "$file is missing or cut off, so the guards of this plugin are off; '
    'run hooktypes build again, or update or disable the plugin" >&2; exit 2;; esac; done'
)


def with_start_check(events: dict[str, Any], scripts: Iterable[str]) -> dict[str, Any]:
    """The `hooks` of a hooks.json, with an entry that checks these files."""
    command = _COMMAND.format(names=" ".join(sorted(scripts)), mark=END_MARK)
    group = {"hooks": [{"type": "command", "command": command}]}
    return events | {_EVENT: [*events.get(_EVENT, ()), group]}


def without_start_check(events: dict[str, Any]) -> dict[str, Any]:
    """The user's own entries."""
    if END_MARK not in repr(events.get(_EVENT)):
        return events
    own = [group for group in events[_EVENT] if END_MARK not in repr(group)]
    return events | {_EVENT: own} if own else {k: v for k, v in events.items() if k != _EVENT}
