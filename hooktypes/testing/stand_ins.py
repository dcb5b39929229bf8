"""Serves `api` in the kit: with a test's own stand-ins, and with answers for common calls."""

import json
from collections import ChainMap
from collections.abc import Callable, Mapping
from functools import partial

from hooktypes.chain.chain import Chain
from hooktypes.chain.link import running_link
from hooktypes.ui.callbacks import TIMER_CALLS

# The name and the arguments of one use of `api`.
Call = tuple[str, tuple[object, ...]]


class StandIns:
    def __init__(self) -> None:
        self.given: dict[str, Callable[..., object]] = {}
        self.calls: list[Call] = []
        # How often a hook has asked for all to be drawn again.
        self.redraws = 0
        self._usual = _usual_answers() | TIMER_CALLS

    def served(self, chain: Chain, own_calls: list[Call]) -> dict[str, Callable[..., object]]:
        """Every call for one dispatch, each of which notes its use in `own_calls` too."""
        answers = ChainMap(self.given, {**self._usual, **chain.calls})

        def call(name: str, *arguments: object) -> object:
            own_calls.append((name, arguments))
            self.calls.append((name, arguments))
            self.redraws += name == "ui.invalidate" and arguments[0] == "ui.render"
            if name == "state.set" and _is_drawing():
                raise PermissionError("a drawing cannot update an atom; do it in a callback")
            if name in answers:
                return answers[name](*arguments)
            if chain.catalog.entry(f"api/{name}")[0]["returns"] is not False:
                raise LookupError(f"api.{name} has no stand-in; call hooks.stand_in({name!r}, …)")
            return None

        names = (*(chain.catalog.entry("api") or ()), *self.given, *chain.calls)
        return {name: partial(call, name) for name in names}


def _is_drawing() -> bool:
    link = running_link.get()
    return (
        link is not None
        and link.dispatch.plan.name == "ui.render"
        and not (link.stage or link.outcome)
    )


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
            self._writes += 1
            self._values[key] = json.dumps(value), self._writes
        return {"isSet": is_set, "version": self._version(key)} if options else None

    def delete(self, key: str, options: Mapping[str, int] | None = None) -> object:
        if is_deleted := self._holds(key, options):
            self._values.pop(key, None)
        return {"isDeleted": is_deleted, "version": self._version(key)} if options else None

    def keys(self) -> list[str]:
        return list(self._values)

    def _version(self, key: str) -> int:
        return self._values[key][1] if key in self._values else 0

    def _holds(self, key: str, condition: Mapping[str, int] | None) -> bool:
        return not condition or condition["ifVersion"] == self._version(key)


def _caller() -> str:
    link = running_link.get()
    return link.hook.plugin.name if link else "plugin"


def _usual_answers() -> dict[str, Callable[..., object]]:
    """A fresh set, with an empty store and an empty environment."""
    store = MemoryStore()
    environment: dict[str, str | None] = {}
    return {
        "store.get": store.get,
        "store.set": store.set,
        "store.delete": store.delete,
        "store.keys": store.keys,
        "env.get": environment.get,
        "env.set": lambda name, value=None: environment.update({name: value}),
        "command.register": lambda spec: {"command": spec["name"]},
        "tool.register": lambda spec: {"tool": f"mcp__{_caller()}__{spec['name']}"},
        "agent.register": lambda spec: {"agent": f"{_caller()}:{spec['name']}"},
        "session.id": lambda: "test-session",
        "ui.open": lambda pane: {"isPlaced": True},
        "ui.focus": lambda place: {},
        "ui.scroll": lambda place: {},
        "ui.copy": lambda request: {"isCopied": True},
    }
