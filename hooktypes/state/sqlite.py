"""The state of hooks that run as many short processes: one SQLite file, keyed by session."""

from __future__ import annotations

import json
import os
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from hooktypes.state.memory import address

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


def state_file() -> Path:
    if data := os.environ.get("CLAUDE_PLUGIN_DATA"):
        return Path(data, "hooktypes-state.sqlite3")
    folder = os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state"
    return Path(folder, "hooktypes", "state.sqlite3")


class SqliteState:
    """Serves `state.get` and `state.set` for one session. Each call is one transaction."""

    def __init__(self, path: Path, session: str) -> None:
        self._path, self._session = path, session

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with closing(
                sqlite3.connect(self._path, _LOCK_WAIT_SECONDS, isolation_level=None)
            ) as db:
                db.execute("BEGIN IMMEDIATE")
                self._prepare(db)
                yield db
                db.execute("COMMIT")
        except (sqlite3.Error, OSError) as error:
            fix = "make it writable, or move it aside if it is damaged"
            raise RuntimeError(f"{self._path}: cannot use the state file: {error}; {fix}") from None

    def _prepare(self, db: sqlite3.Connection) -> None:
        found = db.execute("PRAGMA user_version").fetchone()[0]
        if found > FORMAT:
            raise RuntimeError(f"{self._path}: written in format {found}; upgrade hooktypes")
        for statement in () if found else _SCHEMA:
            db.execute(statement)

    def get(self, ref: Mapping[str, str]) -> dict[str, Any]:
        with self._transaction() as db:
            row = db.execute(_ONE, (self._session, *address(ref))).fetchone()
        return {"value": json.loads(row[0]), "version": row[1]} if row else {"version": 0}

    def set(
        self, ref: Mapping[str, str], value: object, options: Mapping[str, int] | None = None
    ) -> dict[str, Any]:
        key, now = (self._session, *address(ref)), time.time()
        with self._transaction() as db:
            version = (db.execute(_ONE, key).fetchone() or ("", 0))[1]
            if (options or {}).get("ifVersion", version) != version:
                return {"isSet": False, "version": version}
            db.execute(
                "REPLACE INTO atoms VALUES (?,?,?,?,?)", (*key, json.dumps(value), version + 1)
            )
            db.execute("REPLACE INTO sessions VALUES (?,?)", (self._session, now))
            old = "FROM sessions WHERE written < ?"
            db.execute(
                f"DELETE FROM atoms WHERE session IN (SELECT session {old})", (now - KEPT_SECONDS,)
            )
            db.execute(f"DELETE {old}", (now - KEPT_SECONDS,))
        return {"isSet": True, "version": version + 1}
