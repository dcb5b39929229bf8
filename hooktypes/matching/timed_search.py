"""Runs a regex search against a deadline.

Nothing can interrupt `regress`, and only a signal to the main thread can interrupt `re`. So a
search that may be slow runs in a child process, which can be ended.
"""

from __future__ import annotations

import sys
import time

from hooktypes.matching.regex_cost import most_steps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    class Timing(Protocol):
        deadline: float
        is_quick_look: bool

    class Searching(Protocol):
        source: str
        flags: str | int

        def search(self, text: str, /) -> object: ...
        def written(self) -> object: ...


# A search of this many steps takes about a tenth of a second at worst.
QUICK_STEPS = 10_000_000
# Quick searches may start this long after the deadline, so that they answer even with no time.
_GRACE_SECONDS = 0.1

# The child ends itself soon after the deadline, in case its parent has been killed.
_CHILD = """
import faulthandler, pickle, sys
path, seconds = pickle.load(sys.stdin.buffer)
faulthandler.dump_traceback_later(seconds + 1, exit=True)
sys.path += path
regex, text = pickle.load(sys.stdin.buffer)
print(bool(regex.search(text)))
"""


def search_by(trial: Timing, regex: Searching, text: str) -> bool:
    """Whether the regex is found. Raises TimeoutError if there is no answer by the deadline."""
    seconds = trial.deadline - time.monotonic()
    if seconds == float("inf"):
        return bool(regex.search(text))
    if most_steps(regex.source, regex.flags, text) <= QUICK_STEPS and seconds > -_GRACE_SECONDS:
        return bool(regex.search(text))
    may_wait = seconds > 0 and not trial.is_quick_look
    found = _search_in_child(regex, text, seconds) if may_wait else None
    if found is None:
        raise TimeoutError(
            f"the regex /{regex.source}/ ran out of time on a text of {len(text):,} characters; "
            "give it fewer repeats such as .*, or use Runs(...) for a command"
        )
    return found


def _search_in_child(regex: Searching, text: str, seconds: float) -> bool | None:
    import pickle
    import subprocess

    job = pickle.dumps((sys.path, seconds)) + pickle.dumps((regex.written(), text))
    command = [sys.executable, "-I", "-c", _CHILD]
    try:
        done = subprocess.run(command, input=job, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        return None
    if done.returncode:
        last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise RuntimeError(f"the search for /{regex.source}/ failed in its process: {last_line}")
    return done.stdout.split()[-1] == b"True"
