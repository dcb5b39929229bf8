"""The hooks of one event, indexed so that a dispatch visits only those that may match."""

from __future__ import annotations

from hooktypes.chain.hook import SKILL_COMMAND, TIERS
from hooktypes.events.calls import same_call
from hooktypes.events.classes import class_for, event_class, info_of
from hooktypes.events.frozen import data_of, view_of
from hooktypes.matching.nodes import Trial
from hooktypes.matching.verdict import greatest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from hooktypes.catalog import Catalog
    from hooktypes.chain.clauses import Clause
    from hooktypes.chain.hook import Hook, Plugin
    from hooktypes.events.classes import Event
    from hooktypes.matching.nodes import Memo
    from hooktypes.matching.verdict import Degree
    from hooktypes.schemas.schema import Schema

# Tags come from outside, so only so many are remembered.
_REMEMBERED_TAGS = 4096


class Step:
    """One hook on one event. `order` is its place among all the hooks of that event."""

    def __init__(self, hook: Hook, clauses: list[Clause], order: int) -> None:
        self.hook, self.clauses, self.order = hook, clauses, order

    def match(self, trial: Trial) -> Degree:
        """False unless the hook is to run. Raises TimeoutError if a regex passes the deadline."""
        degree = greatest(clause.test(trial) for clause in self.clauses)
        return degree if degree >= self.hook.least_degree else False


class _SkillStep(Step):
    """A guard of Bash calls on the shell command of a skill. Its clauses are those of a call."""

    def match(self, trial: Trial) -> Degree:
        name = self.hook.shell_event or ""
        as_call = Trial(skill_as_call(trial.root, name, trial.memo), trial.memo, trial.deadline)
        as_call.is_quick_look = trial.is_quick_look
        return super().match(as_call)


def skill_as_call(e: Any, name: str, memo: Memo) -> Event:
    """The event `name` for a skill's command. All guards get one, and so share its reading."""
    call: Event = memo.setdefault((name, id(e)), (e, same_call(e, name)))[1]
    return call


class Plan:
    """What every dispatch of one event needs, worked out once."""

    def __init__(self, catalog: Catalog, plugins: Iterable[Plugin], name: str) -> None:
        self.catalog, self.name = catalog, name
        self.event_class = event_class(catalog, name)
        self._tag_key = info_of(self.event_class).tag_key or ""
        # The schema of a chunk, which is empty if the event does not stream.
        self.chunk: Schema = catalog.event(name).get("chunk", {})
        self.steps: list[Step] = []
        for plugin in sorted(plugins, key=lambda plugin: TIERS.index(plugin.tier)):
            for hook in plugin.hooks:
                if clauses := [each for each in hook.clauses if each.pattern.selects(name)]:
                    self.steps.append(Step(hook, clauses, len(self.steps)))
                elif name == SKILL_COMMAND and hook.shell_event:
                    clauses = [one for one in hook.clauses if one.pattern.selects(hook.shell_event)]
                    self.steps.append(_SkillStep(hook, clauses, len(self.steps)))
        self._key, self._pinned, self._unpinned = _index(self.steps)
        self._routes: dict[str, list[Step]] = {}
        self._classes: dict[str, type[Event]] = {}

    def route(self, e: Event) -> list[Step]:
        """The steps that may match an event, in order."""
        value = data_of(e).get(self._key)
        if type(value) is not str:
            return self.steps
        if value not in self._pinned:
            return self._unpinned
        if value not in self._routes:
            steps = self._pinned[value] + self._unpinned
            self._routes[value] = sorted(steps, key=lambda step: step.order)
        return self._routes[value]

    def event_from(self, data: dict[str, object]) -> Event:
        tag = data.get(self._tag_key)
        if type(tag) is not str:
            return view_of(self.event_class, data)
        found = self._classes.get(tag) or class_for(self.event_class, data)
        if len(self._classes) < _REMEMBERED_TAGS:
            self._classes[tag] = found
        return view_of(found, data)


def _index(steps: list[Step]) -> tuple[str, dict[str, list[Step]], list[Step]]:
    """The key whose strings split the steps best, the steps under each, and all the others."""
    best: tuple[str, dict[str, list[Step]], list[Step]] = ("", {}, steps)
    worst_case = len(steps)
    keys = (key for step in steps for clause in step.clauses for key in clause.node.fields)
    for key in dict.fromkeys(keys):
        pinned: dict[str, list[Step]] = {}
        others = []
        for step in steps:
            texts = [clause.node.pinned_texts(key) for clause in step.clauses]
            if None in texts:
                others.append(step)
                continue
            for text in {text for some in texts for text in some or ()}:
                pinned.setdefault(text, []).append(step)
        longest = len(others) + max(map(len, pinned.values()), default=0)
        if pinned and (longest < worst_case or not best[1]):
            best, worst_case = (key, pinned, others), longest
    return best


def skipped_tiers(own: str, target: str) -> tuple[str, ...]:
    """The tiers that `next.to(e, target)` passes over, from a hook of the tier `own`."""
    if own not in ("prepend", "append"):
        raise PermissionError(f"only prepend and append hooks may skip tiers; this is {own}")
    lower = TIERS[TIERS.index(own) + 1 :]
    if target not in lower:
        raise ValueError(f"next.to from {own} takes one of {', '.join(lower)}; got {target!r}")
    # Naming `user` is how a prepend hook passes its own peers.
    return ("prepend",) if target == "user" else lower[: lower.index(target)]
