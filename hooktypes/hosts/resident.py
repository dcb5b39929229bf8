"""A classic host that outlives its events, and answers many of them at once."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable, Collection
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from hooktypes.chain.stepping import in_background
from hooktypes.hosts.classic.host import ClassicHost, say
from hooktypes.hosts.classic.support import unserved_calls
from hooktypes.hosts.isolation import WATCHDOG, contain_exits
from hooktypes.matching.values import Unchecked
from hooktypes.state.memory import MemoryState
from hooktypes.state.sqlite import SqliteState

if TYPE_CHECKING:
    from hooktypes.chain.link import Monitor
    from hooktypes.hosts.classic.host import HostAnswer, Payload
    from hooktypes.loading import Source

KEPT_SESSIONS = 10_000
FilePath = str | os.PathLike[str]


def sessions_in_memory() -> Callable[[str], MemoryState]:
    """Gives each session's atoms."""
    return lru_cache(KEPT_SESSIONS)(lambda session: MemoryState())


class ResidentHost(ClassicHost):
    """Keeps atoms in memory, or in the SQLite file `state_file`."""

    monitor: Monitor | None = WATCHDOG

    def __init__(
        self,
        source: Source,
        *,
        name: str,
        unserved: Collection[str],
        state_file: FilePath | None = None,
        log: FilePath | None = None,
        **settings: Any,
    ) -> None:
        super().__init__(source, name=name, unserved=unserved, **settings)
        self.loaded.vet(unserved_calls(self.loaded.plugin.hooks, name))
        self._state_file = state_file and os.path.abspath(state_file)
        self._log = log and os.path.abspath(log)
        self.memory = sessions_in_memory()

    def store(self, session: str) -> MemoryState | SqliteState:
        return SqliteState(self._state_file, session) if self._state_file else self.memory(session)

    async def respond(self, payload: Payload) -> dict[str, Any]:
        """The JSON for the engine. Background hooks start now, and nothing waits for them."""
        contain_exits()
        if self.has_background(payload):
            in_background(self.run_background(payload))
        return await self.answer(payload)

    async def answer(self, payload: Payload) -> dict[str, Any]:
        """As `respond`, without the background hooks."""
        self.refuse_foreign(payload)
        return (await self._logged(await self.dispatch(payload), payload)).wire

    def has_background(self, payload: Payload) -> bool:
        steps = self.chain.plan(Unchecked(f"classic.{payload['hook_event_name']}")).steps
        return any(step.hook.form == "background" for step in steps)

    async def run_background(self, payload: Payload) -> None:
        answer = await self.dispatch(payload, background=True)
        if answer.wire and not answer.failures:
            cause = "the engine has had its answer, so a background hook's result is lost here"
            say(f"hooktypes: {answer.hooks[0].place}: {cause}; return None, or use .observe")
        if answer.hooks:
            await self._logged(answer, payload)

    async def _logged(self, answer: HostAnswer, payload: Payload) -> HostAnswer:
        if self._log:
            await asyncio.to_thread(answer.log, self._log, payload)
        return answer
