"""`hooktypes run`: one event from stdin, one answer to stdout."""

from __future__ import annotations

import gc
import json
import os
import sys

from hooktypes.chain.running import run_to_end
from hooktypes.hosts.classic import ClassicHost, say
from hooktypes.hosts.loader import LoadError
from hooktypes.hosts.supervisor import ProcessEnded, supervise
from hooktypes.hosts.wire import MAX_BYTES, PayloadError, parse_payload

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hooktypes.hosts.supervisor import Watch

NAME = "hooktypes run"


def run(path: str, **settings: Any) -> int:
    """Gives the exit status. `settings` go to ClassicHost."""
    try:
        payload = parse_payload(_read_stdin())
    except PayloadError as error:
        say(f"hooktypes: {error}")
        return 1
    # The real stdout moves to a descriptor that children do not inherit.
    stdout = os.dup(1)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    # The collector would otherwise visit, and so copy, every page that the worker shares.
    gc.freeze()

    def work(watch: Watch) -> int:
        try:
            host = ClassicHost(path, name=NAME, **settings)
        except LoadError as error:
            say(f"hooktypes: {error}")
            watch.answered(1)
            return 1
        watch.guard(host.loaded.plugin)
        output, status = _encode(payload["hook_event_name"], run_to_end(host.answer(payload)))
        if watch.is_in_worker():
            with open(stdout, "wb") as file:
                file.write(output)
            watch.answered(status)
        return status

    try:
        return supervise(work)
    except ProcessEnded as error:
        say(f"hooktypes: {path}: {error} outside any hook; do not exit while the module loads")
        return 1


def _read_stdin() -> bytes:
    parts, size = [], 0
    while size <= MAX_BYTES and (part := os.read(0, 1 << 16 if size < 1 << 16 else 1 << 22)):
        parts.append(part)
        size += len(part)
    return b"".join(parts)


def _encode(event: str, answer: dict[str, Any]) -> tuple[bytes, int]:
    if event != "WorktreeCreate":
        return json.dumps(answer, separators=(",", ":")).encode() + b"\n", 0
    # Here the engine takes whatever a command prints as the worktree's path.
    if "decision" in answer:
        say(answer["reason"])
        return b"", 2
    path: str = answer.get("hookSpecificOutput", {}).get("worktreePath", "")
    return os.fsencode(path and path + "\n"), 0
