"""Answers classic payloads with a hooks module. The command, HTTP and SDK hosts all use it."""

from __future__ import annotations

import os
from _contextvars import ContextVar

from hooktypes.chain.chain import Chain
from hooktypes.hosts.classic.wire import answer_of, event_of
from hooktypes.loading import LoadError, load
from hooktypes.matching.pattern import Pattern
from hooktypes.matching.values import Unchecked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterator, Mapping
    from typing import Any

    from hooktypes.chain.budgets import Budgets
    from hooktypes.chain.facts import Failure
    from hooktypes.events.classes import Event
    from hooktypes.loading import Loaded, Source

SERVED_CALLS = (
    *("ui.log", "session.id", "session.cwd"),
    *("clock.now", "clock.sleep", "state.get", "state.set"),
)
_AS_A_MOD = "`hooktypes build` makes a mod, which can"
_failures: ContextVar[list[Failure]] = ContextVar("failures")


def say(text: object, options: object = None) -> None:
    """Writes a line to stderr, whatever a hook has done to `sys.stderr`."""
    try:
        os.write(2, f"{text}\n".encode(errors="backslashreplace"))
    except OSError:
        return


def _note_failure(failure: Failure) -> None:
    say(f"hooktypes: {failure}")
    _failures.get([]).append(failure)


class ClassicHost:
    """`name` and `unserved` say which host this is, and which classic events it never gets."""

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
        def chain() -> Chain:
            return Chain(budgets=budgets, on_failure=_note_failure)

        self.loaded = load(source, plugin=plugin, options=options, chain=chain)
        for problem in unservable(self.loaded, name, unserved):
            raise LoadError(problem)

    def store(self, session: str) -> Any:
        from hooktypes.state.sqlite import SqliteState, state_file

        return SqliteState(state_file(), session)

    async def answer(self, payload: dict[str, Any]) -> dict[str, Any]:
        """The wire answer to a payload that `checked_payload` has passed."""
        chain = self.loaded.chain
        e = event_of(chain._catalog, payload)
        reached: list[Event | None] = [None]
        failures: list[Failure] = []
        _failures.set(failures)

        def core(seen: Event) -> dict[str, object]:
            reached[0] = seen
            return {}

        name = e._pattern if e._pattern in chain._catalog.event_names else Unchecked(e._pattern)
        result = await chain.dispatch(name, e, core=core, api=self._calls(payload))
        answer = answer_of(e, result._data, reached[0])
        # The engine shows stderr only beside an error, and a skipped guard must not go unseen.
        if skipped := [each for each in failures if each.stage == "catch" or not each.has_handler]:
            answer["systemMessage"] = "\n".join(f"hooktypes: {each}" for each in skipped)
        return answer

    def _calls(self, payload: dict[str, Any]) -> dict[str, Callable[..., object]]:
        session = str(payload.get("session_id", ""))
        return {
            "ui.log": say,
            "session.id": lambda: session,
            "session.cwd": lambda: payload.get("cwd"),
            "state.get": lambda *given: self.store(session).get(*given),
            "state.set": lambda *given: self.store(session).set(*given),
        }


def unservable(loaded: Loaded, host: str, unserved: Collection[str] = ()) -> Iterator[str]:
    """Each event and `api` call of a module that a classic host cannot serve, with its place."""
    for hook in loaded.plugin.hooks:
        for clause in hook._clauses:
            text = clause.pattern.text
            names = [text] if type(clause.pattern) is Pattern else clause.names()
            if not any(name.startswith("classic.") and name not in unserved for name in names):
                yield f"{hook._place}: {host} cannot serve {text!r}; {_AS_A_MOD}"
    others = [name for name in loaded.chain._catalog.entry("api") if name not in SERVED_CALLS]
    files = {hook._place.rpartition(":")[0] for hook in loaded.plugin.hooks}
    if loaded.code is None or _mentions_any(files, others):
        from hooktypes.analysis.usage import api_calls

        for call, place in api_calls(loaded.plugin.hooks).items():
            if call in others:
                yield f"{place}: {host} cannot serve api.{call}; {_AS_A_MOD}"


def _mentions_any(files: set[str], calls: list[str]) -> bool:
    """A quick look at the text, which spares most modules the reading of their bytecode."""
    for path in files:
        try:
            with open(path, "rb") as file:
                text = b"".join(file.read().split())
        except OSError:
            return True
        if any(b"." + call.encode() in text for call in calls):
            return True
    return False
