"""Gives past events to a hooks module, with state that is thrown away afterwards."""

import asyncio
import os
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hooktypes.catalog.classic import classic_event
from hooktypes.chain.budgets import Budgets
from hooktypes.chain.hook import Hook
from hooktypes.chain.places import split_place
from hooktypes.hosts.classic.wire import event_of
from hooktypes.hosts.isolation import contain_exits
from hooktypes.hosts.resident import ResidentHost
from hooktypes.replay.lines import Skipped
from hooktypes.replay.past_event import Decision, PastEvent, verdict_of
from hooktypes.replay.reading import read_events
from hooktypes.replay.tally import Tally
from hooktypes.requirements.providing import with_requirements


class Replayed(NamedTuple):
    event: PastEvent
    verdict: Decision
    hooks: list[Hook]

    @property
    def differs_from_log(self) -> bool:
        """A reason that is merely worded otherwise is no difference."""
        then, now = self.event.logged, self.verdict
        return then is not None and (then.kind, then.replacement) != (now.kind, now.replacement)


class Replayer:
    """Its fields are the counts, which grow while `outcomes` is read."""

    def __init__(
        self,
        module: str,
        project: Path,
        *,
        plugin: str | None,
        options: Mapping[str, object] | None,
        budgets: Budgets,
    ) -> None:
        self._project = project
        # The engine sets this for a hook, and `Touches` reads its patterns from there.
        os.environ["CLAUDE_PROJECT_DIR"] = str(project)
        load = partial(
            ResidentHost,
            module,
            name="hooktypes replay",
            unserved=(),
            plugin=plugin,
            options=options,
            budgets=budgets,
        )
        self._host = with_requirements(module, load)
        self._host.write_line = lambda *line: None
        self.tallies = list(map(Tally, sorted(self._host.loaded.plugin.hooks, key=_source_order)))
        self.verdicts: Counter[str] = Counter()
        self.skipped: Skipped = Counter()
        self.files = 0
        self.logged = 0
        self.differences = 0

    async def outcomes(
        self, files: Iterable[Path], on_read: Callable[[int], object]
    ) -> AsyncIterator[Replayed]:
        """Replay every event, and yield those that a person should look at."""
        contain_exits()
        for file in files:
            self.files += 1
            refused_call, root = None, None
            for event in read_events(file, self.skipped, on_read):
                call = event.payload.get("tool_use_id", "")
                is_after = classic_event(event.name).is_after_the_fact
                if is_after and call == refused_call and not event.logged:
                    continue  # The call would not have run.
                root = self._enter_project(event, root)
                outcome = await self._replay(event)
                is_refused = event.name == "PreToolUse" and outcome.verdict.kind == "refused"
                refused_call = call if is_refused else None
                self.logged += event.logged is not None
                self.differences += outcome.differs_from_log
                is_plain = outcome.verdict.kind in ("passed", "allowed")
                if outcome.differs_from_log or not (event.logged or is_plain):
                    yield outcome

    def _enter_project(self, event: PastEvent, root: str | None) -> str:
        """Keep `root` while events are inside it. A file from elsewhere begins at its own root."""
        cwd = str(event.payload.get("cwd", self._project)).replace("\0", "")
        if root is None or (event.logged and not Path(cwd).is_relative_to(root)):
            is_ours = Path(cwd).is_relative_to(self._project) and "/.claude/worktrees/" not in cwd
            root = str(self._project) if is_ours else cwd
            os.environ["CLAUDE_PROJECT_DIR"] = root.encode(errors="replace").decode()
        return root

    async def _replay(self, event: PastEvent) -> Replayed:
        answer = await self._host.dispatch(event.payload)
        # Hooks may never wait, and Ctrl-C is noticed only when the event loop has a turn.
        await asyncio.sleep(0)
        verdict = verdict_of(answer.wire)
        self.verdicts[verdict.kind] += 1
        e = event_of(self._host.chain.catalog, event.payload)
        for tally in self.tallies:
            if tally.hook in answer.hooks:
                failures = (each for each in answer.failures if each.hook == tally.hook.name)
                tally.note_run(verdict.kind, next(map(str, failures), None))
            else:
                tally.note_no_run(e, event)
        return Replayed(event, verdict, answer.hooks)


def _source_order(hook: Hook) -> tuple[str, int]:
    return split_place(hook.place)
