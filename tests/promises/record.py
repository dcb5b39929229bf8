"""Records the surface and the stored formats of a release, for later code to be tested against.

Run it from this repository's root, with the Python of an environment that holds the release:

    RELEASE/.venv/bin/python tests/promises/record.py tests/promises/released/COMMIT
"""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import closing
from pathlib import Path

from surface import surface

SOURCES = Path(__file__).with_name("sources")
COUNTED = {
    "session_id": "s1",
    "transcript_path": "/t",
    "cwd": "/project",
    "hook_event_name": "PreToolUse",
    "tool_name": "Bash",
    "tool_input": {"command": "echo é"},
    "tool_use_id": "toolu_1",
}


def record(out, project):
    environment = {
        "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.defpath]),
        "HOME": str(project),
        "CLAUDE_PLUGIN_DATA": str(project),
    }

    def hooktypes(*words, stdin=""):
        argv = ["hooktypes", *words]
        subprocess.run(argv, cwd=project, env=environment, input=stdin.encode(), check=True)

    shutil.copytree(SOURCES, project, dirs_exist_ok=True)
    hooktypes("build", "mod.py", "--out", str(out / "mod"), "--python", "python3")
    hooktypes("install", "guard.py", "--options", '{"reason": "not that"}', "--budget-ms", "9000")
    for _ in range(2):
        hooktypes("run", "counter.py", stdin=json.dumps(COUNTED))
    hooktypes("catalog", "add-mcp", "tools.json", "--server", "db")
    hooktypes("stubs", "typed.py")
    for name in (".claude/settings.json", "hooktypes.catalog.json", "_hooks.py"):
        shutil.copy(project / name, out)
    # Text can be reviewed, and a dump leaves the version out.
    with closing(sqlite3.connect(project / "hooktypes-state.sqlite3")) as db:
        [version] = db.execute("PRAGMA user_version").fetchone()
        lines = [*db.iterdump(), f"PRAGMA user_version = {version};"]
    (out / "state.sql").write_text("\n".join(lines) + "\n", encoding="utf-8")
    sections = (
        f"{json.dumps(section)}: {{\n"
        + ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
        for section, entries in surface().items()
    )
    (out / "surface.json").write_text("{\n" + "\n},\n".join(sections) + "\n}\n}\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        record(Path(sys.argv[1]).absolute(), Path(scratch))
