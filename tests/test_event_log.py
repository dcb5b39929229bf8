import fcntl
import json
import os
import subprocess
import sys

import pytest

from hooktypes import event_log

PAYLOAD = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}}


def append(path, payload=PAYLOAD, **changes):
    fields = {"hooks": ["guard.py:3"], "answer": {}, "duration_ms": 1.5, **changes}
    return event_log.append(str(path), payload=payload, **fields)


def records(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_an_event_is_one_versioned_line_in_a_private_file(tmp_path):
    log = tmp_path / "new folder" / "events.jsonl"
    payload = {**PAYLOAD, "prompt": "a\nb\u2028\ud800"}
    assert append(log, payload, answer={"decision": "block"}, tracebacks=["KeyError"]) is None
    [record] = records(log)
    assert record.pop("time").endswith("Z")
    assert record == {
        "format": 1,
        "duration_ms": 1.5,
        "hooks": ["guard.py:3"],
        "answer": {"decision": "block"},
        "tracebacks": ["KeyError"],
        "payload": payload,
    }
    assert log.stat().st_mode & 0o777 == 0o600


def test_an_old_file_becomes_private_and_its_half_line_spoils_nothing(tmp_path):
    log = tmp_path / "log"
    log.write_text('{"format":1,"ti')
    log.chmod(0o644)
    append(log)
    assert json.loads(log.read_text().splitlines()[1])["payload"] == PAYLOAD
    assert log.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("content", ["x" * 5_000_000, [0] * 2_000_000], ids=["text", "list"])
def test_a_huge_payload_is_cut_and_keeps_its_answer(tmp_path, content):
    log = tmp_path / "log"
    append(log, {**PAYLOAD, "tool_input": {"content": content}}, answer={"decision": "block"})
    [record] = records(log)
    assert log.stat().st_size < 10_000
    assert record["cut"] and record["payload"]["tool_name"] == "Bash"
    assert record["answer"] == {"decision": "block"}


def test_a_full_log_keeps_only_the_newest_events(tmp_path, monkeypatch):
    monkeypatch.setattr(event_log, "MAX_FILE_BYTES", 2000)
    for number in range(100):
        append(tmp_path / "log", duration_ms=number)
    assert sorted(os.listdir(tmp_path)) == ["log", "log.1"]
    assert all(file.stat().st_size <= 2000 for file in tmp_path.iterdir())
    kept = [each["duration_ms"] for name in ("log.1", "log") for each in records(tmp_path / name)]
    assert kept == list(range(100 - len(kept), 100))


WRITERS = """
import os, sys
from hooktypes import event_log

event_log.MAX_FILE_BYTES = 12_000_000
event_log._LOCK_WAIT_SECONDS = 600
for writer in range(40):
    if os.fork() == 0:
        for turn in range(5):
            payload = {"id": [writer, turn], "text": "x" * 100_000}
            event_log.append(sys.argv[1], payload=payload, hooks=[], answer={}, duration_ms=0)
        os._exit(0)
for _ in range(40):
    os.wait()
"""


def test_forty_writers_lose_nothing_while_the_file_fills(tmp_path):
    subprocess.run([sys.executable, "-c", WRITERS, tmp_path / "log"], check=True)
    found = records(tmp_path / "log.1") + records(tmp_path / "log")
    ids = sorted(record["payload"]["id"] for record in found)
    assert ids == [[writer, turn] for writer in range(40) for turn in range(5)]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (os.mkdir, "Is a directory"),
        (os.mkfifo, "not a regular file"),
        (lambda path: os.symlink(path.with_name("other"), path), "symbolic link"),
    ],
)
def test_a_log_that_cannot_be_written_gives_the_reason(tmp_path, make, cause):
    make(tmp_path / "log")
    assert cause in append(tmp_path / "log")
    assert os.listdir(tmp_path) == ["log"]


def test_a_lock_that_is_never_released_does_not_hold_up_the_hook(tmp_path, monkeypatch):
    monkeypatch.setattr(event_log, "_LOCK_WAIT_SECONDS", 0.01)
    with open(tmp_path / "log", "w") as holder:
        fcntl.flock(holder, fcntl.LOCK_EX)
        assert "keeps it locked" in append(tmp_path / "log")
