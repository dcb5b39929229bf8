"""Records the surface and the stored formats of a release, for later code to be tested against.

Run it from this repository's root, with the Python of an environment that holds the release:

    RELEASE/.venv/bin/python tests/promises/record.py RELEASE tests/promises/released/COMMIT

Only the newest release keeps its surface.json. Every release keeps its samples.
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

from surface import shown_in_manual, surface

SOURCES = Path(__file__).with_name("sources")
LIBRARY = "hooks/hooktypes_lib"
SOURCE = "git+https://example.com/team/hooktypes.git"
COUNTED = {
    "session_id": "s1",
    "transcript_path": "/t",
    "cwd": "/project",
    "hook_event_name": "PreToolUse",
    "tool_name": "Bash",
    "tool_input": {"command": "echo é"},
    "tool_use_id": "toolu_1",
}


def record(release, out, project):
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
    # The library that a mod carries is hundreds of files, which nobody reviews.
    shutil.make_archive(out / "mod-library", "zip", out / "mod", LIBRARY)
    shutil.rmtree(out / "mod" / LIBRARY)
    flags = ["--options", '{"reason": "not that"}', "--budget-ms", "9000", "--source", SOURCE]
    hooktypes("install", "guard.py", *flags)
    shutil.copytree(
        project / ".claude/hooktypes", out / "launcher", ignore=shutil.ignore_patterns("local")
    )
    for _ in range(2):
        hooktypes("run", "counter.py", "--log", "events.jsonl", stdin=json.dumps(COUNTED))
    hooktypes("catalog", "add-mcp", "tools.json", "--server", "db")
    hooktypes("stubs", "typed.py")
    for name in (".claude/settings.json", "hooktypes.catalog.json", "_hooks.py"):
        shutil.copy(project / name, out)
    log = (project / "events.jsonl").read_text()
    (out / "events.jsonl").write_text(log.replace(str(project), COUNTED["cwd"]))
    # Text can be reviewed, and a dump leaves the version out.
    with closing(sqlite3.connect(project / "hooktypes-state.sqlite3")) as db:
        [version] = db.execute("PRAGMA user_version").fetchone()
        lines = [*db.iterdump(), f"PRAGMA user_version = {version};"]
    (out / "state.sql").write_text("\n".join(lines) + "\n", encoding="utf-8")
    sections = (
        f"{json.dumps(section)}: {{\n"
        + ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
        for section, entries in shown_in_manual(surface(), release).items()
    )
    (out / "surface.json").write_text("{\n" + "\n},\n".join(sections) + "\n}\n}\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        record(Path(sys.argv[1]), Path(sys.argv[2]).absolute(), Path(scratch))
