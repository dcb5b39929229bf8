"""`hooktypes run`: one event from stdin, one answer to stdout."""

from __future__ import annotations

import gc
import json
import os
import sys

from hooktypes.chain.running import run_to_end
from hooktypes.hosts.classic.host import ClassicHost, say
from hooktypes.hosts.classic.wire import MAX_BYTES, PayloadError, parse_payload
from hooktypes.hosts.command.supervisor import fork_worker
from hooktypes.hosts.command.watchdog import ANSWERED, EXITING, ProcessEnded, Watch, end_process
from hooktypes.loading import LoadError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NAME = "hooktypes run"


def run(path: str, **settings: Any) -> int:
    """Gives the exit status, if it returns at all. `settings` go to ClassicHost."""
    # The real stdout moves to a descriptor that children do not inherit.
    stdout = os.dup(1)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    watch, descriptors = Watch(), _open_descriptors()
    try:
        payload = parse_payload(_read_stdin())
        host = ClassicHost(path, name=NAME, **settings)
        watch.guard(host.loaded.plugin)
        # The collector would otherwise visit, and so copy, every page that the worker shares.
        gc.freeze()
        gc.enable()
        fork_worker(watch)
    except (PayloadError, LoadError, ProcessEnded) as error:
        say(f"hooktypes: {error}")
        return 1
    output = _encode(payload["hook_event_name"], run_to_end(host.answer(payload)))
    if not watch.is_in_worker():
        end_process(0)
    with open(stdout, "wb") as file:
        file.write(output)
    # Tearing the interpreter down takes a tenth of the run, and matters only if the hooks left
    # a file open, a thread running or an exit handler.
    is_tidy = descriptors and descriptors == _open_descriptors() + 1 - (watch.notes is not None)
    if is_tidy and not {"atexit", "threading"} & sys.modules.keys():
        if not sys.stderr.closed:
            sys.stderr.flush()
        os.closerange(1, 3)
        watch.note(EXITING)
        end_process(0)
    watch.note(ANSWERED)
    gc.unfreeze()
    return 0


def _open_descriptors() -> int:
    try:
        return len(os.listdir("/dev/fd"))
    except OSError:
        return 0


def _read_stdin() -> bytes:
    parts, size = [], 0
    while size <= MAX_BYTES and (part := os.read(0, 1 << 16 if size < 1 << 16 else 1 << 22)):
        parts.append(part)
        size += len(part)
    return b"".join(parts)


def _encode(event: str, answer: dict[str, Any]) -> bytes:
    if event != "WorktreeCreate":
        return json.dumps(answer, separators=(",", ":")).encode() + b"\n"
    # Here the engine takes what a command prints as the worktree's path, and refuses if it is none.
    if "reason" in answer:
        say(answer["reason"])
        return b""
    path: str = answer.get("hookSpecificOutput", {}).get("worktreePath", "")
    return os.fsencode(path and path + "\n")
