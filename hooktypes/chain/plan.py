"""The hooks that hear one event, indexed so that a dispatch visits only those that may match."""

from __future__ import annotations

from hooktypes.chain.hook import TIERS, Plugin
from hooktypes.events.classes import class_for, event_class
from hooktypes.matching import nodes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from hooktypes.chain.chain import Chain
    from hooktypes.chain.registration import Registration
    from hooktypes.chain.selection import Clause
    from hooktypes.events.classes import Event

    # A linked list, so that a link holds all that is beneath it without a copy or an index.
    Route = tuple["Step", Any]


class Step:
    """One registration on one event; with no registration, the core."""

    __slots__ = ("bypassed_by", "clauses", "function", "order", "plugin", "registration", "test")

    def __init__(self, registration: Registration | None, heard: list[Clause], order: int) -> None:
        self.registration, self.clauses, self.order = registration, heard, order
        self.plugin = registration._plugin if registration else Plugin("engine", "core")
        self.function: Any = registration and registration._runs
        self.test = _test(heard)
        self.bypassed_by: str | None = None


def _test(heard: list[Clause]) -> Callable[[Event], bool] | None:
    if not heard or any(not clause.node[1] for clause in heard):
        return None
    if len(heard) == 1:
        return heard[0].holds
    return lambda e: any(clause.holds(e) for clause in heard)


CORE = Step(None, [], -1)


def linked(steps: Iterable[Step]) -> Route:
    route: Route = (CORE, None)
    for step in reversed(list(steps)):
        route = (step, route)
    return route


class Plan:
    def __init__(self, chain: Chain, name: str) -> None:
        self.chain, self.name = chain, name
        self.event_class = event_class(chain._catalog, name)
        self.chunk: Any = chain._catalog.event(name).get("chunk")
        self.steps: list[Step] = []
        for plugin in sorted(chain._plugins, key=lambda plugin: TIERS.index(plugin.tier)):
            for hook in plugin.hooks:
                if heard := [each for each in hook._clauses if each.pattern.selects(name)]:
                    self.steps.append(Step(hook, heard, len(self.steps)))
        self.key, self._pinned, self._unpinned = _index(self.steps)
        self.routes: dict[str, Route] = {}
        self.whole = linked(self.steps)
        self._others = linked(self._unpinned)
        self.classes: dict[object, type[Event]] = {}

    def route(self, data: dict[str, Any]) -> Route:
        value = data.get(self.key)
        if type(value) is not str:
            return self.whole
        if value not in self._pinned:
            return self._others
        if value not in self.routes:
            steps = self._pinned[value] + self._unpinned
            self.routes[value] = linked(sorted(steps, key=lambda step: step.order))
        return self.routes[value]

    def class_of(self, data: dict[str, Any]) -> type[Event]:
        tag = data.get(self.event_class._tag_key or "")
        if type(tag) is not str:
            return self.event_class
        found = self.classes.get(tag)
        if found is None:
            found = class_for(self.event_class, data)
            # Tags come from outside, so only so many are remembered.
            if len(self.classes) < 4096:
                self.classes[tag] = found
        return found


def _index(steps: list[Step]) -> tuple[str, dict[str, list[Step]], list[Step]]:
    """The key whose strings split the steps best, the steps under each, and all the others."""
    best: tuple[str, dict[str, list[Step]], list[Step]] = ("", {}, steps)
    worst_case = len(steps)
    keys = (key for step in steps for clause in step.clauses for key, _ in clause.node[1])
    for key in dict.fromkeys(keys):
        pinned: dict[str, list[Step]] = {}
        others = []
        for step in steps:
            texts = [nodes.pinned_texts(clause.node, key) for clause in step.clauses]
            if None in texts:
                others.append(step)
                continue
            for text in {text for some in texts for text in some or ()}:
                pinned.setdefault(text, []).append(step)
        longest = len(others) + max(map(len, pinned.values()), default=0)
        if pinned and (longest < worst_case or not best[1]):
            best, worst_case = (key, pinned, others), longest
    return best
