"""Hooks in words, for the lists that `check` and `explain` print."""

from dataclasses import dataclass

from hooktypes.chain.clauses import Clause
from hooktypes.chain.hook import Hook
from hooktypes.chain.places import split_place

_VERBS = {"guard": "guards", "observe": "observes", "background": "runs in the background on"}


@dataclass(frozen=True)
class ListedHook:
    name: str
    file: str
    line: int
    hears: list[str]
    form: str
    reason: str | None

    @property
    def summary(self) -> str:
        hears = " | ".join(self.hears)
        if self.form in ("deny", "ask", "allow"):
            return f"{self.form}({repr(self.reason) if self.reason else ''}) on {hears}"
        return f"{self.name} {_VERBS.get(self.form, 'hooks')} {hears}"


def listed_hook(hook: Hook) -> ListedHook:
    hears = list(map(_clause_text, hook.clauses))
    return ListedHook(hook.name, *split_place(hook.place), hears, hook.form, hook.reason)


def _clause_text(clause: Clause) -> str:
    node = clause.written
    # A condition such as `Runs` implies its tools, unless a class narrows them.
    if any(each.tools for each in node.conditions) and clause.owner is None:
        node = node.without("tool", "tool_name")
    fields = [repr(node.written())] if node.fields else []
    return " ".join([clause.pattern.text, *fields, *map(repr, node.conditions)])


def effect_of(hook: Hook) -> str | None:
    """What a short form does with an event that it matches, in words that follow "it"."""
    return {
        "deny": f"refuses: {hook.reason}" if hook.reason else "refuses",
        "ask": f"asks: {hook.reason}" if hook.reason else "asks",
        "allow": "allows",
        "guard": "is a guard, and its function decides",
        "observe": "observes",
        "background": "runs in the background",
    }.get(hook.form)
