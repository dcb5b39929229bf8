"""Builders for settings files, handlers and their output."""

import json
import shlex


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, str) else json.dumps(content, indent=2) + "\n"
    path.write_bytes(text.encode())
    return path


def command(text="true", **options):
    return {"type": "command", "command": text, **options}


def hooks(*handlers, event="PreToolUse", **group):
    return {"hooks": {event: [{**group, "hooks": list(handlers) or [command()]}]}}


def output(decision=None, reason=None, event="PreToolUse", **fields):
    specific = {"permissionDecision": decision, "permissionDecisionReason": reason}
    specific = {key: value for key, value in specific.items() if value}
    return {"hookSpecificOutput": {"hookEventName": event, **specific, **fields}}


def says(stdout="", code=0, stderr="", **options):
    text = stdout if isinstance(stdout, str) else json.dumps(stdout)
    script = f"printf %s {shlex.quote(text)}; printf %s {shlex.quote(stderr)} >&2; exit {code}"
    return command(script, **options)


def in_turn(first, second):
    """Two shell handlers, of which `second` finishes last."""
    wait = "until rm first.done 2>/dev/null; do sleep 0.02; done; sleep 0.4"
    return [
        # Listed backwards, so that an order taken from the file gives the wrong answer.
        {**second, "command": f"{wait}; {second['command']}"},
        {**first, "command": f"touch first.done; {first['command']}"},
    ]


def bash_call(text="git status", event="PreToolUse", **fields):
    call = {"tool_name": "Bash", "tool_input": {"command": text}}
    return {"hook_event_name": event, **call, **fields}
