"""Finds uv and runs it.

A mod's launcher runs this file before it has a Python that suits hooktypes. So it imports nothing
of hooktypes, and uses no recent syntax.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sysconfig

# Where uv's installers put it, under the home folder. The engine's PATH may lack them.
HOME_FOLDERS = (".local/bin", ".cargo/bin")


class UvError(Exception):
    """uv is missing, or it failed. The text is one line."""


def find_uv() -> str | None:
    at_home = [os.path.expanduser(f"~/{folder}") for folder in HOME_FOLDERS]
    path = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts"), *at_home])
    return shutil.which("uv", path=path)


def run_uv(*arguments: object, folder: object, environment: object = None) -> str:
    """Gives what uv prints. It runs in `folder`, and works on the virtual `environment`."""
    uv = find_uv()
    if uv is None:
        raise UvError("uv is not installed")
    names = ("VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT") if environment else ()
    done = subprocess.run(
        [uv, "--quiet", *map(str, arguments)],
        cwd=str(folder),
        env={**os.environ, **dict.fromkeys(names, str(environment)), "PYTHONUTF8": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise UvError(f"uv failed ({' '.join(done.stderr.split())[:800]})")
    return done.stdout.strip()
