"""Runs `hooktypes check` in a fork of a process that has imported it and done nothing else.

Starting Python takes most of the time of a small check, and the tests make several hundred.
"""

import contextlib
import io
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor

from hooktypes.cli.commands import run_command

CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload(
    ["pytest", __name__, "hooktypes.cli.check", "hooktypes.checking.module_set"]
)


def _run(folder, environment, arguments):
    multiprocessing.set_start_method("fork", force=True)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    with contextlib.redirect_stdout(io.StringIO()) as out:
        return run_command(["check", *arguments]), out.getvalue()


def check(work, *arguments, status=0):
    """Its output. With a `status` of None, any is accepted."""
    with ProcessPoolExecutor(1, CONTEXT) as pool:
        got, out = pool.submit(_run, work.project, work.environment(), arguments).result(120)
    assert status in (got, None), out
    return out
