"""Runs `hooktypes check` in a fork of a process that has imported it and done nothing else.

Starting Python takes most of the time of a small check, and the tests make several hundred.
"""

import contextlib
import io
import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor

from hooktypes.cli.commands import run_command

CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload(
    ["pytest", __name__, "hooktypes.cli.check", "hooktypes.checking.module_set"]
)
# A fork is given its parent's path, to which other tests add the folders of their modules.
PATH = [*sys.path]


def _run(folder, path, environment, arguments):
    sys.path[:] = path
    multiprocessing.set_start_method("fork", force=True)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    with contextlib.redirect_stdout(io.StringIO()) as out:
        return run_command(["check", *arguments]), out.getvalue()


def check(work, *arguments, status=0):
    """Its output. With a `status` of None, any is accepted."""
    with ProcessPoolExecutor(1, CONTEXT) as pool:
        running = pool.submit(_run, work.project, PATH, work.environment(), arguments)
        got, out = running.result(120)
    assert status in (got, None), out
    return out
