"""Input by way of files, for the process that serves the events of the engine's exit."""

import itertools
import os
import shutil
import signal
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

VARIABLE = "HOOKTYPES_MAILBOX"
_POLL_SECONDS = 0.001


class Mailbox:
    """Iterates over lines, as a pipe would, until the engine is gone."""

    def __init__(self) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="hooktypes-mailbox-"))
        self._engine, self._is_ended = os.getppid(), False
        signal.signal(signal.SIGTERM, self._end)
        os.write(1, b"mailbox %s\n" % os.fsencode(self._folder))

    def _end(self, *_: object) -> None:
        self._is_ended = True

    def _taken(self, path: Path) -> bytes:
        while not self._is_ended and os.getppid() == self._engine:
            # A NUL, which JSON text never holds, shows that the file is whole.
            with suppress(FileNotFoundError):
                if (data := path.read_bytes()).endswith(b"\0"):
                    path.unlink()
                    return data[:-1]
            time.sleep(_POLL_SECONDS)
        return b""

    def __iter__(self) -> Iterator[bytes]:
        parts = []
        for number in itertools.count():
            parts.append(self._taken(self._folder / str(number)))
            if not parts[-1]:
                break
            if parts[-1].endswith(b"\n"):
                yield b"".join(parts)
                parts = []
        shutil.rmtree(self._folder, ignore_errors=True)
