"""Answers classic payloads with a hooks module. The command, HTTP and SDK hosts all use it."""

from __future__ import annotations

import os
from time import monotonic

from hooktypes.chain.chain import Chain
from hooktypes.events.classes import name_of
from hooktypes.events.frozen import data_of
from hooktypes.hosts.classic.support import unserved_events
from hooktypes.hosts.classic.wire import PayloadError, event_of, looks_foreign
from hooktypes.loading import load
from hooktypes.matching.nodes import Trial
from hooktypes.matching.values import Unchecked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Mapping
    from typing import Any

    from hooktypes.chain.budgets import Budgets
    from hooktypes.chain.hook import Hook
    from hooktypes.chain.link import Calls, Link, Monitor
    from hooktypes.chain.values import Failure
    from hooktypes.events.classes import Event
    from hooktypes.loading import Source
    from hooktypes.matching.nodes import Memo
    from hooktypes.state.memory import MemoryState
    from hooktypes.state.sqlite import SqliteState

    Payload = dict[str, Any]


def say(text: object, options: object = None) -> None:
    """Writes a line to stderr, whatever a hook has done to `sys.stderr`."""
    try:
        os.write(2, f"{text}\n".encode(errors="backslashreplace"))
    except OSError:
        return


class HostAnswer:
    """What one payload came to. `wire` is the JSON for the engine, and `links` ran the hooks."""

    def __init__(self, background: bool = False) -> None:
        self.background = background
        self.wire: dict[str, Any] = {}
        self.links: list[Link] = []
        self.failures: list[Failure] = []
        self.tracebacks: list[str] = []
        self._started = monotonic()

    @property
    def hooks(self) -> list[Hook]:
        """The hooks that ran."""
        return [link.hook for link in self.links]

    def tell_user(self, text: object) -> None:
        """Adds a line that the engine shows. It shows stderr only beside an error."""
        lines = (self.wire.get("systemMessage"), f"hooktypes: {text}")
        self.wire["systemMessage"] = "\n".join(filter(None, lines))

    def log(self, path: str, payload: Payload, was_sent: bool = True) -> None:
        """Appends the event to a log. One that cannot be written changes no verdict."""
        from hooktypes.event_log import append

        if problem := append(
            path,
            payload=payload,
            hooks=[f"{hook.place} {hook.name}" for hook in self.hooks],
            answer=self.wire if was_sent else None,
            duration_ms=(monotonic() - self._started) * 1000,
            tracebacks=self.tracebacks,
            background=self.background,
        ):
            say(f"hooktypes: {problem}")


class ClassicHost:
    """`name` and `unserved` say which host this is, and which classic events it never gets."""

    monitor: Monitor | None = None
    # Where `api.ui.log` and the reports of failures go.
    write_line: Callable[..., None] = staticmethod(say)

    def __init__(
        self,
        source: Source,
        *,
        name: str,
        unserved: Collection[str] = (),
        plugin: str | None = None,
        options: Mapping[str, object] | None = None,
        budgets: Budgets | None = None,
    ) -> None:
        self.loaded = load(
            source, plugin=plugin, options=options, chain=lambda: Chain(budgets=budgets)
        )
        self.chain = self.loaded.chain
        # The latest quick look, whose work the dispatch takes over.
        self._looked_at: tuple[Payload, Event, Memo] | None = None
        self.loaded.vet(unserved_events(self.loaded.plugin.hooks, name, unserved))

    def report(self, failure: Failure) -> None:
        """Writes a failure out for the hook's author."""
        self.write_line(f"hooktypes: {failure}\n{failure.traceback}".rstrip())

    def refuse_foreign(self, payload: Payload) -> None:
        """Raises PayloadError for another agent's event, which every guard would let pass."""
        name = f"classic.{payload['hook_event_name']}"
        if name in self.chain.catalog.event_names or not looks_foreign(payload):
            return
        hooks, steps = self.loaded.plugin.hooks, self.chain.plan(Unchecked(name)).steps
        is_named = any(clause.pattern.text == name for step in steps for clause in step.clauses)
        if not is_named and len(steps) < len(hooks):
            cause = f"Claude Code has no event {payload['hook_event_name'][:80]!r}"
            raise PayloadError(f"{cause}, so no hook can judge it; is another agent calling?")

    def store(self, session: str) -> MemoryState | SqliteState:
        """Where a session's atoms are kept."""
        from hooktypes.state.sqlite import SqliteState, state_file

        return SqliteState(state_file(), session)

    def may_match(self, payload: Payload, background: bool = False) -> bool:
        """A quick look. False means that no hook would run."""
        e = event_of(self.chain.catalog, payload)
        memo: Memo = {}
        self._looked_at = payload, e, memo
        steps = self.chain.plan(Unchecked(name_of(e))).route(e)
        try:
            for step in steps:
                trial = Trial(e, memo, monotonic() + step.hook.seconds(self.chain.budgets))
                trial.is_quick_look = True
                if _runs_in(background, step.hook) and step.match(trial):
                    return True
        except Exception:  # The dispatch will take the time to find out, or report the error.
            return True
        return False

    async def dispatch(self, payload: Payload, background: bool = False) -> HostAnswer:
        """Runs the background hooks, or all others, on a payload that `checked_payload` passed."""
        from hooktypes.events.delivery import check_classic_result, check_rewrite
        from hooktypes.hosts.classic.replies import answer_of
        from hooktypes.hosts.project_tools import ProjectTools
        from hooktypes.sessions import session_root

        answer = HostAnswer(background)

        def report(failure: Failure) -> None:
            self.report(failure)
            answer.failures.append(failure)
            answer.tracebacks.append(failure.traceback or str(failure))

        await self.loaded.finished()
        if self._looked_at is not None and self._looked_at[0] is payload:
            _, e, memo = self._looked_at
        else:
            e, memo = event_of(self.chain.catalog, payload), {}
        root = session_root(*(str(payload.get(key) or "") for key in ("cwd", "transcript_path")))
        top = self.chain.start(Unchecked(name_of(e)), e, api=self._calls(payload, root))
        dispatch = top.dispatch
        dispatch.report, dispatch.monitor, dispatch.memo = report, self.monitor, memo
        dispatch.check_result, dispatch.check_rewrite = check_classic_result, check_rewrite
        dispatch.includes = lambda hook: _runs_in(background, hook)
        with ProjectTools(root, self.loaded.plugin.root):
            result = await top.call(None, e)
        stops = list(top.stops())
        # A rewrite counts even if a hook beneath it answered, and so it never reached the core.
        answer.wire = answer_of(e, data_of(result), stops[-1].e)
        answer.links = [stop.link for stop in stops if stop.link]
        for failure in answer.failures:
            # The engine gives the message of a background hook to the model.
            answer.tell_user(failure.summary if background else failure)
        return answer

    def _calls(self, payload: Payload, root: str) -> Calls:
        session = str(payload.get("session_id", ""))
        return {
            "ui.log": self.write_line,
            "session.id": lambda: session,
            "session.cwd": lambda: payload.get("cwd"),
            "session.root": lambda: root,
            "state.get": lambda *given: self.store(session).get(*given),
            "state.set": lambda *given: self.store(session).set(*given),
        }


def _runs_in(background: bool, hook: Hook) -> bool:
    return background == (hook.form == "background")
