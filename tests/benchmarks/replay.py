"""The peak memory of `hooktypes replay`, as its input grows tenfold."""

import os
import subprocess
import tempfile

from tests.replay.test_replay import json_lines, printed
from tests.workspace import README_GUARD, Workspace


def peak_memory(work, calls):
    with open(work.project / "t.jsonl", "w") as file:
        for number in range(calls):
            file.write(json_lines(*printed(number, "x" * 10_000)))
    with work.start("replay", "guard.py", "t.jsonl", stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss


def rows():
    with tempfile.TemporaryDirectory() as folder:
        work = Workspace(folder)
        work.write("guard.py", README_GUARD)
        small, large = peak_memory(work, 3_000), peak_memory(work, 30_000)
    yield "replay, 300 MB of transcript: peak memory over that of 30 MB", large / small, "flat"
