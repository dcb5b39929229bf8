import json
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from hooktypes.state.memory import MemoryState
from hooktypes.state.sqlite import KEPT_SECONDS, SqliteState
from tests.workspace import GUARD, call, denial, module

COUNTER = module(
    """
    @on(Bash)
    async def hook(api, e, next):
        return Deny(str(await update(api, count, lambda n: n + 1)))
    hook.refuse_on_failure()
    """,
    top='count = Atom[int]("count", 0)',
)
REF = {"plugin": "hooks", "key": "count"}


@pytest.fixture
def store(tmp_path):
    return tmp_path / "data" / "hooktypes-state.sqlite3"


@pytest.fixture
def env(store):
    return {"CLAUDE_PLUGIN_DATA": str(store.parent)}


def test_each_session_has_its_own_values(work):
    payloads = [{**call(command="ls"), "session_id": name} for name in ("a", "a", "'; --", "a")]
    assert [denial(work.answer(COUNTER, each)) for each in payloads] == ["1", "2", "1", "3"]
    assert (work.home / ".local/state/hooktypes/state.sqlite3").exists()


def test_a_hook_with_no_atom_opens_nothing(work, store, env):
    assert denial(work.answer(GUARD, call(command="git push --force"), env=env))
    assert not store.parent.exists()


def test_forty_processes_lose_no_update(work, env):
    work.write("hooks.py", COUNTER)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    processes = [work.start("run", "hooks.py", env=env, **pipes) for _ in range(40)]
    for process in processes:
        with process.stdin:
            process.stdin.write(json.dumps(call(command="ls")).encode())
    seen = []
    for process in processes:
        with process:
            seen.append(denial(json.load(process.stdout)))
    assert set(seen) == {str(n) for n in range(1, 41)}


def test_a_process_killed_in_mid_write_leaves_the_last_value(work, store, env):
    work.answer(COUNTER, call(command="ls"), env=env)
    before = store.stat().st_size
    # A value this large spills into the file before the commit.
    writer = f"""
import os
from hooktypes.state.sqlite import SqliteState
def write(db):
    db.execute("UPDATE atoms SET value = ?", ["9" * 20_000_000])
    os.kill(os.getpid(), {signal.SIGKILL.value})
SqliteState({str(store)!r}, "s1")._transact("BEGIN IMMEDIATE", write)
"""
    assert subprocess.run([sys.executable, "-c", writer]).returncode == -signal.SIGKILL
    assert store.stat().st_size > before
    assert denial(work.answer(COUNTER, call(command="ls"), env=env)) == "2"


def test_sessions_that_fell_silent_are_pruned(store, monkeypatch):
    start = time.time()
    for session, age in (("old", KEPT_SECONDS + 60), ("recent", KEPT_SECONDS - 60), ("new", 0)):
        monkeypatch.setattr(time, "time", lambda age=age: start - age)
        SqliteState(store, session).set(REF, 1)
    versions = [SqliteState(store, name).get(REF)["version"] for name in ("old", "recent", "new")]
    assert versions == [0, 1, 1]


def test_a_file_of_format_1_opens(store):
    store.parent.mkdir()
    with closing(sqlite3.connect(store)) as db:
        db.executescript("""
            CREATE TABLE atoms (session TEXT, plugin TEXT, key TEXT, value TEXT, version INTEGER,
                                PRIMARY KEY (session, plugin, key));
            CREATE TABLE sessions (session TEXT PRIMARY KEY, written REAL);
            INSERT INTO atoms VALUES ('s1', 'hooks', 'count', '[7]', 3);
            PRAGMA user_version = 1;
        """)
    assert SqliteState(store, "s1").get(REF) == {"value": [7], "version": 3}


@pytest.mark.parametrize(
    ("damaged", "fix"), [(False, "upgrade hooktypes"), (True, "move it aside")]
)
def test_a_file_that_cannot_be_read_is_named_and_kept(work, store, env, damaged, fix):
    store.parent.mkdir()
    with closing(sqlite3.connect(store)) as db:
        db.execute("PRAGMA user_version = 2")
    if damaged:
        store.write_text("not a database" * 100)
    before = store.read_bytes()
    work.write("hooks.py", COUNTER)
    done = work.hooktypes("run", "hooks.py", stdin=call(command="ls"), env=env)
    assert denial(json.loads(done.stdout))
    assert str(store) in done.stderr and fix in done.stderr
    assert store.read_bytes() == before


@pytest.mark.parametrize("kind", ["memory", "sqlite"])
def test_threads_that_share_a_store_lose_no_update(store, kind):
    state = MemoryState() if kind == "memory" else SqliteState(store, "s1")

    class Slow(dict):
        """Gives other threads their turn between the comparison and the write."""

        def items(self):
            time.sleep(0.001)
            return super().items()

    def add_one(id):
        while True:
            found = state.get({**REF, "id": id})
            value = Slow(n=found.get("value", {"n": 0})["n"] + 1)
            if state.set({**REF, "id": id}, value, {"ifVersion": found["version"]})["isSet"]:
                return

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add_one, "aa\ud83d" * 20))
    assert [state.get({**REF, "id": id})["value"]["n"] for id in "a\ud83d"] == [40, 20]
    assert state.get(REF) == {"version": 0}
