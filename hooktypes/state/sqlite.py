"""The state of hooks that run in many processes or threads: one SQLite file, keyed by session."""

from __future__ import annotations

import json
import os
import sqlite3
import time

from hooktypes.state import address

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from hooktypes.matching.values import Json

FORMAT = 1
KEPT_SECONDS = 30 * 24 * 3600
_LOCK_WAIT_SECONDS = 30
_SCHEMA = (
    """CREATE TABLE atoms (
        session TEXT, plugin TEXT, key TEXT, value TEXT, version INTEGER,
        PRIMARY KEY (session, plugin, key))""",
    "CREATE TABLE sessions (session TEXT PRIMARY KEY, written REAL)",
    "CREATE INDEX sessions_by_age ON sessions (written)",
    f"PRAGMA user_version = {FORMAT}",
)
_ONE = "SELECT value, version FROM atoms WHERE session = ? AND plugin = ? AND key = ?"


def state_file() -> str:
    """Where the values are kept, unless a host is given another file."""
    if data := os.environ.get("CLAUDE_PLUGIN_DATA"):
        return os.path.join(data, "hooktypes-state.sqlite3")
    return os.path.join(state_folder(), "state.sqlite3")


def state_folder() -> str:
    """Where hooktypes keeps what belongs to this user on this machine."""
    folder = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
    return os.path.join(folder, "hooktypes")


class SqliteState:
    """Serves `state.get` and `state.set` for one session.

    Each call is one transaction on a connection of its own, so threads and processes may share
    the file, and an instance too.
    """

    def __init__(self, path: str | os.PathLike[str], session: str) -> None:
        self._path, self._session = os.path.abspath(path), session

    def get(self, ref: Mapping[str, str]) -> dict[str, Json]:
        key = self._session, *address(ref)

        def read(db: sqlite3.Connection) -> dict[str, Json]:
            row = db.execute(_ONE, key).fetchone() if self._has_tables(db) else None
            return {"value": json.loads(row[0]), "version": row[1]} if row else {"version": 0}

        return self._transact("BEGIN", read)

    def set(
        self, ref: Mapping[str, str], value: object, options: Mapping[str, int] | None = None
    ) -> dict[str, Json]:
        key, text = (self._session, *address(ref)), json.dumps(value)

        def write(db: sqlite3.Connection) -> dict[str, Json]:
            for statement in () if self._has_tables(db) else _SCHEMA:
                db.execute(statement)
            version = (db.execute(_ONE, key).fetchone() or ("", 0))[1]
            if (options or {}).get("ifVersion", version) != version:
                return {"isSet": False, "version": version}
            db.execute("REPLACE INTO atoms VALUES (?,?,?,?,?)", (*key, text, version + 1))
            db.execute("REPLACE INTO sessions VALUES (?,?)", (self._session, time.time()))
            _drop_old_sessions(db)
            return {"isSet": True, "version": version + 1}

        # The lock is taken before the version is read, so that no write can come between.
        return self._transact("BEGIN IMMEDIATE", write)

    def _transact(
        self, begin: str, work: Callable[[sqlite3.Connection], dict[str, Json]]
    ) -> dict[str, Json]:
        try:
            os.makedirs(os.path.dirname(self._path), mode=0o700, exist_ok=True)
            db = sqlite3.connect(self._path, timeout=_LOCK_WAIT_SECONDS, isolation_level=None)
            try:
                db.execute(begin)
                answer = work(db)
                db.execute("COMMIT")
                return answer
            finally:
                db.close()
        except (sqlite3.Error, OSError) as error:
            fix = "make it writable, or move it aside if it is damaged"
            raise RuntimeError(f"{self._path}: cannot use the state file: {error}; {fix}") from None

    def _has_tables(self, db: sqlite3.Connection) -> bool:
        found = db.execute("PRAGMA user_version").fetchone()[0]
        if found > FORMAT:
            raise RuntimeError(f"{self._path}: written in format {found}; upgrade hooktypes")
        return bool(found)


def _drop_old_sessions(db: sqlite3.Connection) -> None:
    old, cutoff = "FROM sessions WHERE written < ?", [time.time() - KEPT_SECONDS]
    db.execute(f"DELETE FROM atoms WHERE session IN (SELECT session {old})", cutoff)
    db.execute(f"DELETE {old}", cutoff)
