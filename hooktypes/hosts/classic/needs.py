"""What each hook needs of the settings entry that runs its module."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hooktypes.analysis.scan import scan
from hooktypes.events.unions import has_keys
from hooktypes.matching import nodes
from hooktypes.matching.pattern import Pattern
from hooktypes.matching.translate import escaped, translated
from hooktypes.settings.events import EVENTS_IGNORING_ON_FAILURE, TOOL_EVENTS
from hooktypes.settings.matchers import listed_names, matcher_field, matcher_fires

if TYPE_CHECKING:
    from hooktypes.chain.hook import Hook
    from hooktypes.matching.nodes import Node


@dataclass(frozen=True)
class Need:
    """One hook on one classic event. With no `names` and no `regexes`, it needs every value."""

    hook: str
    place: str
    event: str
    is_named: bool
    fails_closed: bool
    names: tuple[str, ...] = ()
    regexes: tuple[str, ...] = ()
    # None stands for the host's usual budget.
    budget_ms: float | None = None
    is_background: bool = False

    @property
    def is_open(self) -> bool:
        return not self.names and not self.regexes


def needs_of(hooks: Iterable[Hook], unserved: Collection[str] = ()) -> Iterator[Need]:
    for hook in hooks:
        refuses = scan(hook).fails_closed
        for clause in hook.clauses:
            is_named = type(clause.pattern) is Pattern
            for name in clause.names():
                event = name.removeprefix("classic.")
                if event == name or name in unserved:
                    continue
                # An entry here replaces the engine's own way of making a worktree.
                is_wanted = is_named or event != "WorktreeCreate"
                if is_wanted and (is_named or has_keys(hook.catalog, name, clause.node)):
                    fails_closed = refuses and event not in EVENTS_IGNORING_ON_FAILURE
                    yield Need(
                        *(hook.name, hook.place, event, is_named, fails_closed),
                        *_values(event, clause.node),
                        budget_ms=hook.budget_ms,
                        is_background=hook.form == "background",
                    )


def _values(event: str, node: Node) -> tuple[tuple[str, ...], tuple[str, ...]]:
    field = matcher_field(event)
    wanted = dict(node[1]).get("tool" if event == "PreToolUse" else field)
    names, regexes = [], []
    for kind, value in nodes.leaves(wanted) if wanted else ():
        if kind == nodes.TEXT:
            names.append(os.path.basename(value) if field == "file_path" else value)
        elif kind == nodes.REGEX and field != "file_path" and (source := _source(event, value)):
            regexes.append(source)
        else:
            return (), ()
    return tuple(names), tuple(regexes)


def _source(event: str, regex: object) -> str | None:
    if isinstance(regex, re.Pattern):
        # Only a tool's name is sure to be ASCII.
        found = translated(regex) if event in TOOL_EVENTS else None
        return found.source if found else None
    source, flags = regex.source, regex.flags  # type: ignore[attr-defined]
    # Beside another regex, its groups would be numbered or named otherwise.
    return None if flags or re.search(r"\\[1-9k]|\(\?<[^=!]", source) else str(source)


def tightest_matcher(needs: Collection[Need]) -> str | None:
    """The matcher that fires for these needs of one event and little else; None for all."""
    if any(need.is_open for need in needs):
        return None
    [event] = {need.event for need in needs}
    names = list(dict.fromkeys(name for need in needs for name in need.names))
    regexes = list(dict.fromkeys(regex for need in needs for regex in need.regexes))
    listed = "|".join(names)
    # On FileChanged the matcher also says which files to watch, so it stays a list if it can.
    is_plain = listed_names(event, listed) == names or event == "FileChanged"
    if not regexes and is_plain and all(matcher_fires(event, listed, name) for name in names):
        return listed
    exact = [f"^(?:{'|'.join(map(escaped, names))})$"] if names else []
    matcher = "|".join(exact + regexes)
    return f"(?:{matcher})" if listed_names(event, matcher) is not None else matcher


def by_event(needs: Iterable[Need]) -> dict[str, list[Need]]:
    found: dict[str, list[Need]] = {}
    for need in needs:
        found.setdefault(need.event, []).append(need)
    return found
