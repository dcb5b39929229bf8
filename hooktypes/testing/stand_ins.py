"""Serves `api` in the kit: with a test's own stand-ins, and with answers for common calls."""

import json
from collections import ChainMap
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from hooktypes.chain.api import EngineError
from hooktypes.chain.chain import Chain
from hooktypes.chain.link import running_link
from hooktypes.chain.stream import Chunks, Done
from hooktypes.events.frozen import thaw
from hooktypes.sessions import session_root
from hooktypes.state.exact import in_javascript_order
from hooktypes.state.memory import MemoryState
from hooktypes.testing.call_rules import MOST_STORED, why_refused
from hooktypes.ui.callbacks import TIMER_CALLS

# The name and the arguments of one use of `api`.
ApiUse = tuple[str, tuple[object, ...]]
Answers = dict[str, Callable[..., object]]

# A `session.start` hook that runs again gets its first answers to these, as in bridge.js.
_MADE_ONCE = ("prompt.submit", "command.run", "agent.spawn")


class StandIns:
    def __init__(self) -> None:
        self.given: Answers = {}
        self.calls: list[ApiUse] = []
        # How often all was to be drawn again.
        self.redraws = 0
        self.session_id = "test-session"
        self._state, self._sessions = MemoryState(), 1
        self.state_calls: Answers = {
            "state.get": lambda *given: self._state.get(*given),
            "state.set": lambda *given: self._state.set(*given),
        }
        self._usual = _usual_answers() | TIMER_CALLS | {"session.id": lambda: self.session_id}
        self._first_answers: dict[str, object] = {}

    def start_session(self) -> None:
        self._state, self._sessions = MemoryState(), self._sessions + 1
        self.session_id = f"test-session-{self._sessions}"
        self.redraws += 1

    def served(
        self, chain: Chain, own_calls: list[ApiUse], is_repeat: bool, cwd: str | None
    ) -> Answers:
        """Every call for one dispatch, each of which notes its use in `own_calls` too."""
        folders: Answers = {
            "session.root": lambda: session_root(cwd),
            "session.cwd": lambda: cwd or session_root(cwd),
        }
        answers = ChainMap(self.given, {**self._usual, **chain.calls, **folders})

        def call(name: str, *arguments: object) -> object:
            if is_repeat and name in _MADE_ONCE and repr((name, arguments)) in self._first_answers:
                return self._first_answers[repr((name, arguments))]
            own_calls.append((name, arguments))
            self.calls.append((name, arguments))
            if name in TIMER_CALLS:
                return answers[name](*arguments)
            if cause := why_refused(chain.catalog, name, arguments):
                raise EngineError(f"api.{name}: {cause}")
            if name == "ui.invalidate" and arguments[0] == "ui.render":
                self.redraws += 1
            if name not in answers:
                if chain.catalog.entry(f"api/{name}")[0]["returns"] is False:
                    return None
                raise LookupError(f"api.{name} has no stand-in; call hooks.stand_in({name!r}, …)")
            if name == "process.spawn":
                return _output(name, partial(answers[name], *arguments))
            with _as_the_engine(name):
                answer = answers[name](*arguments)
            is_pending = isinstance(answer, Awaitable)
            if name in _MADE_ONCE:
                self._first_answers[repr((name, arguments))] = None if is_pending else answer
            return _awaited(name, answer) if is_pending else answer

        names = (*(chain.catalog.entry("api") or ()), *self.given, *chain.calls)
        return {name: partial(call, name) for name in names}


@contextmanager
def _as_the_engine(name: str) -> Iterator[None]:
    """Whatever a stand-in raises reaches the hook as the one error that the engine has."""
    try:
        yield
    except (EngineError, AssertionError):
        raise
    except Exception as error:
        raise EngineError(f"api.{name} failed: {type(error).__name__}: {error}") from error


async def _awaited(name: str, answer: Any) -> object:
    with _as_the_engine(name):
        return await answer


async def _output(name: str, stand_in: Callable[[], Any]) -> Chunks:
    """A stand-in gives pieces or texts of stdout, and perhaps `Done(...)` for how it ended."""
    with _as_the_engine(name):
        async for item in _each(stand_in() or ()):
            if type(item) is Done:
                yield Done({"code": None, "signal": None} | thaw(item.result))
                return
            yield {"stream": "stdout", "text": item} if isinstance(item, str) else thaw(item)
    yield Done({"code": 0, "signal": None})


async def _each(items: Any) -> AsyncIterator[Any]:
    if hasattr(items, "__aiter__"):
        async for item in items:
            yield item
    else:
        for item in [items] if isinstance(items, str) else items:
            yield item


class MemoryStore:
    """Serves `api.store`. Values go through JSON, as they do on their way to the engine."""

    def __init__(self) -> None:
        self._values: dict[str, tuple[str, int]] = {}
        self._writes = 0

    def get(self, key: str, options: Mapping[str, object] | None = None) -> object:
        text, version = self._values.get(key, ("null", 0))
        value = json.loads(text)
        return {"value": value, "version": version} if options else value

    def set(self, key: str, value: object, options: Mapping[str, int] | None = None) -> object:
        if is_set := self._holds(key, options):
            text = json.dumps(value, separators=(",", ":"), ensure_ascii=False)
            others = (len(each[0]) for name, each in self._values.items() if name != key)
            if len(text) + sum(others) > MOST_STORED:
                raise EngineError("api.store.set: the store would hold over 4 MiB of JSON")
            self._writes += 1
            self._values[key] = text, self._writes
        return {"isSet": is_set, "version": self._version(key)} if options else None

    def delete(self, key: str, options: Mapping[str, int] | None = None) -> object:
        if is_deleted := self._holds(key, options):
            self._values.pop(key, None)
        return {"isDeleted": is_deleted, "version": self._version(key)} if options else None

    def keys(self) -> list[str]:
        return in_javascript_order(self._values)

    def _version(self, key: str) -> int:
        return self._values[key][1] if key in self._values else 0

    def _holds(self, key: str, condition: Mapping[str, int] | None) -> bool:
        return not condition or condition["ifVersion"] == self._version(key)


def _caller() -> str:
    link = running_link.get()
    return link.hook.plugin.name if link else "plugin"


def _usual_answers() -> Answers:
    """A fresh set, with an empty store and an empty environment."""
    store = MemoryStore()
    environment: dict[str, str | None] = {}
    return {
        "store.get": store.get,
        "store.set": store.set,
        "store.delete": store.delete,
        "store.keys": store.keys,
        "env.get": environment.get,
        "env.set": lambda name, value=None: environment.update({name: value}) or {},
        "command.register": lambda spec: {"command": spec["name"]},
        "tool.register": lambda spec: {"tool": f"mcp__{_caller()}__{spec['name']}"},
        "agent.register": lambda spec: {"agent": f"{_caller()}:{spec['name']}"},
        "ui.open": lambda pane: {"isPlaced": True},
        "ui.focus": lambda place: {},
        "ui.scroll": lambda place: {},
        "ui.copy": lambda request: {"isCopied": True},
    }
