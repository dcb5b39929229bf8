"""Gives past events to a hooks module, with state that is thrown away afterwards."""

import asyncio
import os
from collections import Counter
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hooktypes.analysis.hooks.scan import scan
from hooktypes.catalog.classic import classic_event
from hooktypes.chain.budgets import Budgets
from hooktypes.chain.hook import Hook
from hooktypes.chain.places import split_place
from hooktypes.chain.values import Failure
from hooktypes.events.returned import REPLACED_PARTS
from hooktypes.hosts.classic.wire import event_of
from hooktypes.hosts.isolation import contain_exits
from hooktypes.hosts.resident import ResidentHost
from hooktypes.replay.fence import Fence
from hooktypes.replay.lines import SIDE_EFFECT, Skipped
from hooktypes.replay.past_event import PastEvent, PastVerdict, decision_in, own_kind
from hooktypes.replay.reading import read_events
from hooktypes.replay.tally import Tally
from hooktypes.requirements.providing import with_requirements


class Replayed(NamedTuple):
    event: PastEvent
    verdict: PastVerdict
    hooks: list[Hook]

    @property
    def differs_from_log(self) -> bool:
        """A reason that is merely worded otherwise is no difference."""
        then, now = self.event.logged, self.verdict
        return then is not None and (then.kind, then.replacement) != (now.kind, now.replacement)


class ReplayFlags(NamedTuple):
    """What the user asked for beyond the default, which is to run and list only what decides."""

    # With none, every event is replayed.
    events: Collection[str] = ()
    lists_allowed: bool = False
    runs_observers: bool = False
    allows_side_effects: bool = False


class Replayer:
    """Its fields are the counts, which grow while `outcomes` is read."""

    def __init__(
        self,
        module: str,
        project: Path,
        flags: ReplayFlags,
        *,
        plugin: str | None,
        options: Mapping[str, object] | None,
        budgets: Budgets,
    ) -> None:
        self._project, self._flags = project, flags
        self._fence = Fence(is_open=flags.allows_side_effects)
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
        for tally in self.tallies:
            tally.is_run = _is_run(tally.hook, flags)
            if not tally.is_run:
                self._host.loaded.plugin.hooks.remove(tally.hook)
        self.first_side_effect: str | None = None
        # Events that a refusal by this module would have kept from happening.
        self.prevented = 0
        self.verdicts: Counter[str] = Counter()
        self.skipped: Skipped = Counter()
        self.files = 0
        self.logged = 0
        self.differences = 0

    async def outcomes(
        self, files: Iterable[Path], on_read: Callable[[int], object]
    ) -> AsyncIterator[Replayed]:
        """Replays every event, and yields those that a person should look at."""
        contain_exits()
        for file in files:
            self.files += 1
            refused_call, root = None, None
            for event in read_events(file, self.skipped, on_read):
                if self._flags.events and event.name not in self._flags.events:
                    continue
                call = event.payload.get("tool_use_id", "")
                is_after = classic_event(event.name).is_after_the_fact
                if is_after and call == refused_call and not event.logged:
                    self.prevented += 1
                    continue
                root = self._enter_project(event, root)
                outcome = await self._replay(event)
                is_refused = outcome is not None and outcome.verdict.kind == "refused"
                refused_call = call if is_refused and event.name == "PreToolUse" else None
                if outcome is not None and self._is_listed(outcome):
                    yield outcome

    def _is_listed(self, outcome: Replayed) -> bool:
        if outcome.verdict.kind == "allowed" and self._flags.lists_allowed:
            return True
        if outcome.event.logged:
            return outcome.differs_from_log
        return outcome.verdict.kind not in ("passed", "allowed")

    def _enter_project(self, event: PastEvent, root: str | None) -> str:
        """Keeps `root` while events are inside it. A file from elsewhere begins at its own root."""
        cwd = str(event.payload.get("cwd", self._project)).replace("\0", "")
        if root is None or (event.logged and not Path(cwd).is_relative_to(root)):
            is_ours = Path(cwd).is_relative_to(self._project) and "/.claude/worktrees/" not in cwd
            root = str(self._project) if is_ours else cwd
            os.environ["CLAUDE_PROJECT_DIR"] = root.encode(errors="replace").decode()
        return root

    async def _replay(self, event: PastEvent) -> Replayed | None:
        """None if the fence stopped a hook, whose answer then says nothing about the event."""
        with self._fence.up() as stopped:
            answer = await self._host.dispatch(event.payload)
            # Hooks may never wait, and Ctrl-C is noticed only when the event loop has a turn.
            await asyncio.sleep(0)
        links = {link.hook: link for link in answer.links}
        # The dispatch has read the call already, if any hook matched.
        first = next(iter(answer.links), None)
        e = first.e if first else event_of(self._host.chain.catalog, event.payload)
        memo = first.dispatch.memo if first else {}
        for tally in self.tallies:
            if stopped or (link := links.get(tally.hook)) is None:
                tally.note_no_run(e, event, memo)
            elif link.answer is None and (failure := _failure_of(link.hook, answer.failures)):
                tally.note_run("failed", failure)
            else:
                tally.note_run(
                    own_kind(link, event.payload), _failure_of(link.hook, answer.failures)
                )
        if stopped:
            self.skipped[SIDE_EFFECT] += 1
            self.first_side_effect = self.first_side_effect or stopped[0]
            return None
        outcome = Replayed(event, decision_in(answer.wire, event.payload), answer.hooks)
        self.verdicts[outcome.verdict.kind] += 1
        if event.logged:
            self.logged += 1
        if outcome.differs_from_log:
            self.differences += 1
        return outcome


def _failure_of(hook: Hook, failures: Iterable[Failure]) -> str | None:
    return next((str(each) for each in failures if each.hook == hook.name), None)


def _is_run(hook: Hook, flags: ReplayFlags) -> bool:
    if hook.form != "observe" or flags.runs_observers:
        return hook.form != "background"
    # One that redacts or blocks does more than observe, and its answers are what a replay is for.
    found = scan(hook)
    replaces = any(key in each.fields for each in found.answers for key in REPLACED_PARTS)
    return replaces or found.refuses == "yes"


def _source_order(hook: Hook) -> tuple[str, int]:
    return split_place(hook.place)
