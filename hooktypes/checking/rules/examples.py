"""Short ways to write the files of a rule's examples. Join them with `|`."""

import json
import re
import textwrap

import hooktypes
from hooktypes.catalog import current
from hooktypes.catalog.classic import CLASSIC_EVENTS

Files = dict[str, str]

_SCRIPT = '"$CLAUDE_PROJECT_DIR"/.claude/hook'


def file(path: str, *lines: str) -> Files:
    return {path: "\n".join(lines) + "\n"}


def module(*lines: str, top: str = "") -> Files:
    """guard.py, with these lines in its `register`, and the imports that they need."""
    code = re.sub(r'".*?"', "", "\n".join((top, *lines)))
    used = set(re.findall(r"(?<![.\w])\w+", code))
    homes = {
        "hooktypes": hooktypes.__all__,
        "hooktypes.events": ["tool_call"],
        "hooktypes.events.classic": CLASSIC_EVENTS,
        "hooktypes.events.pre_tool_use": set(current().tool_names) - set(hooktypes.__all__),
    }
    imports = "\n".join(
        f"from {home} import {', '.join(names)}"
        for home, offered in homes.items()
        if (names := sorted(used.intersection(offered)))
    )
    head = "\n\n".join(filter(None, (imports, top)))
    register = "def register(on):\n" + textwrap.indent("\n".join(lines), "    ")
    return file("guard.py", "\n\n\n".join(filter(None, (head, register))))


def handler_json(command: str = "true", **keys: object) -> dict[str, object]:
    """A command handler, or one with a `url`. Write `if_` for "if", and `async_` for "async"."""
    kind = {"type": "http"} if "url" in keys else {"type": "command", "command": command}
    return kind | {key.removesuffix("_"): value for key, value in keys.items()}


def settings(group: str, *handlers: object, path: str = ".claude/settings.json") -> Files:
    """Settings with one group, which is an event and, after a space, perhaps a matcher."""
    event, _, matcher = group.partition(" ")
    matching = f'"matcher": {json.dumps(matcher)}, ' if matcher else ""
    listed = ",\n".join(f"  {json.dumps(each)}" for each in handlers)
    return file(path, f'{{"hooks": {{"{event}": [{{{matching}"hooks": [', listed, "]}]}}")


def entry(group: str, command: str = "true", **keys: object) -> Files:
    """Settings with one handler."""
    return settings(group, handler_json(command, **keys))


def module_entry(group: str = "PreToolUse", **keys: object) -> Files:
    """Settings that run guard.py."""
    return entry(group, 'hooktypes run "$CLAUDE_PROJECT_DIR"/guard.py', **keys)


def shell(*lines: str) -> Files:
    return file(".claude/hook.sh", "#!/bin/sh", *lines)


def python(*lines: str) -> Files:
    return file(".claude/hook.py", "#!/usr/bin/env python3", "import json, sys", "", *lines)


def shell_entry(group: str) -> Files:
    """Settings that run the script of `shell`."""
    return entry(group, f"{_SCRIPT}.sh")


def python_entry(group: str) -> Files:
    """Settings that run the script of `python`."""
    return entry(group, f"{_SCRIPT}.py")
