"""Starts this plugin's Python process. Written by `hooktypes build`; do not edit.

The plugin carries hooktypes, but not the packages that hooktypes and the hooks import. If this
Python lacks them, uv provides one that has them. Any Python 3 may be the first to run this file,
so it uses no recent syntax.
"""

from __future__ import annotations

import json
import os
import re
import sys
from importlib.util import find_spec

HOOKS = os.path.dirname(os.path.abspath(__file__))
LIBRARY = os.path.join(HOOKS, "hooktypes_lib")
# Given to the second start, whose Python has been chosen already.
CHOSEN = "--chosen"
# Tells launch.js that the last line of stderr is the whole advice.
NOTHING_LEFT_TO_TRY = 3
IS_WINDOWS = os.name == "nt"
IS_TOO_OLD = sys.version_info < (3, 11)


def main() -> None:
    # The plugin's hooks/ folder must not hide an installed package.
    sys.path[:] = [
        folder for folder in sys.path if os.path.realpath(folder) != os.path.realpath(HOOKS)
    ]
    if CHOSEN not in sys.argv:
        choose_python()
    keep_bytecode_out_of_the_project()
    sys.path.insert(0, LIBRARY)
    from hooktypes.hosts.mod.worker import serve

    serve(os.path.dirname(HOOKS))


def keep_bytecode_out_of_the_project() -> None:
    """A copy in the engine's own cache keeps its bytecode, which then goes when the copy does."""
    # This is imported first, since it has bytecode already and is slow to compile.
    import asyncio  # noqa: F401

    if os.path.join("plugins", "cache") not in HOOKS and not sys.pycache_prefix:
        cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        sys.pycache_prefix = os.path.join(cache, "hooktypes", "bytecode")


def choose_python() -> None:
    """Returns if this Python will do. Otherwise it starts another, or exits with advice."""
    try:
        with open(os.path.join(HOOKS, "hooktypes.json"), "rb") as file:
            needed = json.load(file)["requirements"]
    except (OSError, ValueError, KeyError):
        print("the mod's build is not whole; run `hooktypes build` again", file=sys.stderr)
        sys.exit(NOTHING_LEFT_TO_TRY)
    own = [] if find_spec("hooktypes") else needed["hooktypes"]
    missing = missing_from([*own, *needed["module"], *needed["withoutIndex"]])
    # A script block also says which versions it needs, and only uv checks those.
    if not missing and (os.environ.get("HOOKTYPES_PYTHON") or not needed["hasBlock"]):
        return
    python, failure = python_from_uv()
    if python:
        restart_in(python, CHOSEN)
    if missing:
        packages = [*needed["hooktypes"], *needed["module"]]
        subject = (
            f"hooktypes is not installed for {sys.executable}, which" if own else sys.executable
        )
        use_made_by_hand(packages, f"{subject} lacks {', '.join(missing)}; {failure}")


def missing_from(requirements: list[str]) -> list[str]:
    """The names of those that this Python lacks. One with a marker may not apply here."""
    if IS_TOO_OLD:
        return ["version 3.11 or later"]
    if not requirements:
        return []
    from importlib.metadata import distributions

    names = [re.split(r"[^\w.-]", each)[0] for each in requirements if ";" not in each]
    return [name for name in names if not any(distributions(name=name))]


def python_from_uv() -> tuple[str | None, str]:
    """The Python of the plugin's own environment, or else why there is none."""
    from runpy import run_path

    # Importing it would import hooktypes, which this Python may be too old for.
    uv = run_path(os.path.join(LIBRARY, "hooktypes", "requirements", "uv.py"))
    try:
        # In the plugin's folder, the uv settings of the user's project do not apply.
        return json.loads(uv["run_uv"]("run", "--script", "requirements.py", folder=LIBRARY)), ""
    except uv["UvError"] as error:
        return None, str(error)


def use_made_by_hand(packages: list[str], cause: str) -> None:
    """Starts the environment that the user was told to make, or tells them to make it."""
    import hashlib
    import shlex

    name = hashlib.sha256(" ".join(packages).encode()).hexdigest()[:12]
    folder = os.path.join(os.path.expanduser("~"), ".local", "share", "hooktypes", name)
    python = os.path.join(folder, "Scripts/python.exe" if IS_WINDOWS else "bin/python")
    if os.path.exists(python) and os.path.realpath(sys.prefix) != os.path.realpath(folder):
        # It checks itself in turn, in case the install was interrupted.
        restart_in(python)
    maker = "python3.11" if IS_TOO_OLD else sys.executable
    commands = [[maker, "-m", "venv", folder], [python, "-m", "pip", "install", *packages]]
    command = " && ".join(" ".join(map(shlex.quote, words)) for words in commands)
    fix = "Install uv, or name another Python in HOOKTYPES_PYTHON, or run this in a terminal"
    print(f"{cause}. {fix}: {command}", file=sys.stderr)
    sys.exit(NOTHING_LEFT_TO_TRY)


def restart_in(python: str, *flags: str) -> None:
    argv = [python, os.path.abspath(__file__), *flags]
    if IS_WINDOWS:
        # There `execv` ends this process at once, and the engine would close the pipes.
        import subprocess

        sys.exit(subprocess.call(argv))
    os.execv(python, argv)


if __name__ == "__main__":
    main()
