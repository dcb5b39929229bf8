"""Runs the reading of a user's module in a process of its own.

Modules may share the names of their neighbours, use different catalogues, print, hang or exit.
"""

import multiprocessing
import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import TypeVar

from hooktypes.checking.printable import printable

PATIENCE_SECONDS = 60
_PRINTED = "printed.txt"
_T = TypeVar("_T")


class NoAnswer(Exception):
    """The process ended, or took too long, before it answered."""


def _answer(
    sending: Connection, scratch: str, function: Callable[..., object], *arguments: object
) -> None:
    # The process is killed, so it cannot remove its own temporary files.
    tempfile.tempdir = scratch
    with open(os.path.join(scratch, _PRINTED), "ab") as printed:
        os.dup2(printed.fileno(), 2)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    sending.send(function(*arguments))


def _show_printed(scratch: str) -> None:
    path = os.path.join(scratch, _PRINTED)
    with suppress(FileNotFoundError), open(path, errors="backslashreplace") as printed:
        for line in printed:
            print(printable(line.removesuffix("\n")), file=sys.stderr)


def in_isolation(function: Callable[..., _T], *arguments: object) -> _T:
    """What the function returns in a new process. Raises NoAnswer."""
    scratch = tempfile.TemporaryDirectory(prefix="hooktypes-", ignore_cleanup_errors=True)
    receiving, sending = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.Process(
        target=_answer, args=(sending, scratch.name, function, *arguments)
    )
    process.start()
    sending.close()
    try:
        if not receiving.poll(PATIENCE_SECONDS):
            raise NoAnswer(f"loading it took more than {PATIENCE_SECONDS} seconds")
        answer: _T = receiving.recv()
    except EOFError:
        process.join(1)
        raise NoAnswer(f"loading it ended the process with status {process.exitcode}") from None
    finally:
        receiving.close()
        process.kill()
        process.join()
        _show_printed(scratch.name)
        scratch.cleanup()
    return answer
