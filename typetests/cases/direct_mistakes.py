"""Mistakes in `on(pattern, hook)`, where a checker reports that no overload fits."""

from hooktypes import Block, Deny, On
from hooktypes.events import TurnStep
from hooktypes.events.tool_call import Bash, Read


def register(on: On) -> None:
    on("tool.cal", lambda api, e, next: Deny("no"))  # error
    on("tool.cal", {"tool": "Bash"}, lambda api, e, next: Deny("no"))  # error
    on(Bash, lambda api, e, next: Block("no"))  # error
    on(Bash, lambda api, e, next: Deny(e.file_path))  # error
    on("tool.call", {"tool": "Bash"}, lambda api, e, next: None)  # error
    on(Bash, {"command": "ls"}, lambda api, e, next: Deny(e.file_path))  # error
    on(Bash | Read, lambda api, e, next: Deny(e.file_path))  # error
    on("tool.call", {"tool": "Bash"}, lambda api, e, next: Deny(e.file_path))  # error
    on("prompt.submit", lambda api, e, next: next(e.with_(txt="")))  # error but on ty
    on("turn.step", lambda api, e, next: next(e))  # error but on ty
    on(TurnStep, lambda api, e, next: next(e))  # error but on ty
