"""The calls on `api` that the engine refuses, for their arguments or for where they are made.

tests/engine/test_kit_agrees.py holds these rules to the real engine.
"""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any

from hooktypes.catalog import Catalog
from hooktypes.chain.link import running_link
from hooktypes.matching.diagnose import misfit_text
from hooktypes.schemas.validate import misfit

MOST_STORED = 4 * 1024 * 1024

# The commands and aliases that Claude Code ships, which no plugin may register.
_BUILT_IN = """
add-dir agents allowed-tools auto-mode-setup autocompact background bashes batch branch btw bug cd
checkpoint claude-api clear code-review color compact config context continue copy cost dataviz
debug deep-research doctor effort exit export fast feedback fewer-permission-prompts focus fork goal
heapdump help hooks ide init insights keybindings keybindings-help list-agents login logout loop mcp
memory mobile model name new output-style passes permissions plan plugin plugin-authoring plugins
powerup quit radio recap release-notes reload-plugins reload-skills rename reset resume review
rewind run run-skill-generator sandbox scroll-speed security-review settings setup-bedrock
setup-vertex simplify skills stats status statusline stickers subtask tasks team-onboarding
terminal-setup theme tui undo update-config usage verify workflow-authoring workflows
"""
# A hook on one of these holds the turn up, so it cannot wait for a turn of its own.
_HOLD_THE_TURN = (
    *("tool.call", "prompt.submit", "command.run", "classic.UserPromptSubmit"),
    *("classic.PreToolUse", "classic.PostToolUse", "classic.Stop"),
)


def _is_name(text: str) -> bool:
    return re.fullmatch(r"[\w-]{1,64}", text, re.ASCII) is not None


def _is_free(name: str) -> bool:
    return name.lower() not in _BUILT_IN.split()


def _fits_in_store(value: object) -> bool:
    return len(json.dumps(value, separators=(",", ":"), ensure_ascii=False)) <= MOST_STORED


_TITLE = re.compile(r"[^\x00-\x08\x0b-\x1f\x7f-\x9f]*")
_NAME = "1 to 64 of letters, digits, _ and -"
_REGISTERING = "command.register tool.register agent.register"
# The calls, the place of an argument, its key if any, what it must be, and the test of that.
_RULES: list[tuple[str, int, str, str, Callable[[Any], object]]] = [
    (_REGISTERING, 0, "name", _NAME, _is_name),
    (_REGISTERING, 0, "description", "not blank", str.strip),
    ("agent.register", 0, "prompt", "not empty", bool),
    ("command.register", 0, "name", "none of a built-in command", _is_free),
    ("command.register", 0, "aliases", "8 at most", lambda names: len(names) <= 8),
    ("command.register", 0, "aliases", f"each {_NAME}", lambda names: all(map(_is_name, names))),
    ("command.register", 0, "aliases", "not built in", lambda names: all(map(_is_free, names))),
    ("ui.open ui.close", 0, "id", _NAME, _is_name),
    ("ui.open", 0, "title", "free of control characters", _TITLE.fullmatch),
    ("ui.open", 0, "rows", "1 or more", lambda rows: rows >= 1),
    ("store.get store.set store.delete", 0, "", "1 to 256 characters", lambda k: 0 < len(k) <= 256),
    ("store.set state.set", 1, "", "4 MiB of JSON at most", _fits_in_store),
    ("env.set", 1, "", "free of NUL", lambda text: "\0" not in text),
    ("process.run", 0, "", "a command, with its arguments", bool),
    ("process.spawn", 0, "argv", "a command, with its arguments", bool),
    ("process.run", 1, "timeoutMs", "1 to 600000", lambda ms: 1 <= ms <= 600_000),
    ("clock.sleep", 0, "", "0 or more", lambda ms: ms >= 0),
]


def why_refused(catalog: Catalog, call: str, arguments: Sequence[Any]) -> str | None:
    return _misplaced(call) or _misshapen(catalog, call, arguments) or _unfit(call, arguments)


def _misplaced(call: str) -> str | None:
    link = running_link.get()
    # A callback, a timer or a task that outlives its hook belongs to no event.
    if link is None or link.stage or link.outcome or link.hook.form == "background":
        return None
    event = link.dispatch.plan.name
    if call == "state.set" and event == "ui.render":
        return "a drawing cannot update an atom; do it in a callback"
    if call in ("prompt.submit", "command.run") and event in _HOLD_THE_TURN:
        return f"a hook on {event} holds the turn up; call it from turn.complete, or from a timer"
    return None


def _misshapen(catalog: Catalog, call: str, arguments: Sequence[Any]) -> str | None:
    """Why the arguments fit none of the call's signatures."""
    signatures = catalog.entry(f"api/{call}")
    # The engine shows any value as text, and reads a flag that is false as absent.
    if not signatures or call in ("ui.log", "ui.toast", "ui.status"):
        return None
    if call.endswith(".register") and arguments and isinstance(arguments[0], dict):
        arguments = [{key: value for key, value in arguments[0].items() if value is not False}]

    def fault(parameters: list[dict[str, Any]]) -> str | None:
        for at, parameter in enumerate(parameters):
            value = arguments[at] if at < len(arguments) else None
            if value is None and (parameter["optional"] or parameter["nullable"]):
                continue
            if found := misfit(parameter["schema"], value, catalog.lookup, (parameter["name"],)):
                return misfit_text(found)
        return None

    faults = [fault(signature["params"]) for signature in signatures]
    return faults[0] if all(faults) else None


def _unfit(call: str, arguments: Sequence[Any]) -> str | None:
    for calls, at, key, wanted, test in _RULES:
        if call in calls.split() and at < len(arguments):
            value = (arguments[at] or {}).get(key) if key else arguments[at]
            if value is not None and not test(value):
                return f"{key or f'argument {at + 1}'} must be {wanted}, but found {value!r:.80}"
    return None
