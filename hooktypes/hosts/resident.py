"""A classic host that outlives its events, and so keeps atoms in memory."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, Any

from hooktypes.hosts.classic.host import ClassicHost
from hooktypes.state.memory import MemoryState

if TYPE_CHECKING:
    from hooktypes.loading import Source

KEPT_SESSIONS = 10_000


class ResidentHost(ClassicHost):
    def __init__(self, source: Source, **settings: Any) -> None:
        super().__init__(source, **settings)
        self._stores = lru_cache(KEPT_SESSIONS)(lambda session: MemoryState())

    def store(self, session: str) -> MemoryState:
        return self._stores(session)
