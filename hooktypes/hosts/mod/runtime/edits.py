"""Notices when the user's Python has changed since this process loaded it.

The engine loads a plugin again only when its JavaScript changes, even on `/reload-plugins`.
"""

import os
import time
from pathlib import Path

from hooktypes.importing import SOURCES


class Edits:
    def __init__(self) -> None:
        self._stamps: dict[str, object] = {}
        self._told: dict[str, bytes | None] = {}

    def is_new(self, quiet_seconds: float = 0) -> bool:
        """True once for each change. One within `quiet_seconds` may be half saved, and waits."""
        is_changed = False
        for path, loaded in list(SOURCES.items()):
            try:
                stat = os.stat(path)
                stamp = stat.st_ctime_ns, stat.st_mtime_ns, stat.st_size
                if (
                    stamp == self._stamps.get(path)
                    or abs(time.time() - stat.st_ctime) < quiet_seconds
                ):
                    continue
                self._stamps[path], now = stamp, Path(path).read_bytes()
            except OSError:
                # An update removes the old copy of a plugin that a session is still running.
                continue
            if now != self._told.get(path, loaded):
                self._told[path], is_changed = now, True
        return is_changed
