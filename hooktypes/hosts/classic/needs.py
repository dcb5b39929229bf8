"""What each hook needs of the settings entry that runs its module."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from hooktypes.analysis.hooks.scan import scan
from hooktypes.catalog.classic import classic_event
from hooktypes.catalog.pattern import Pattern
from hooktypes.chain.hook import SKILL_COMMAND, Hook
from hooktypes.events.refusals import PRE_TOOL_USE
from hooktypes.events.unions import has_keys
from hooktypes.matching import nodes
from hooktypes.matching.translate import escaped, translated
from hooktypes.settings.matchers import listed_names, matcher_field, matcher_fires


@dataclass(frozen=True)
class EntryRequirement:
    """One hook on one classic event. With no `names` and no `regexes`, it needs every value."""

    hook: str
    place: str
    event: str
    # False where the event is only one of a glob's.
    is_named: bool
    # Whether the entry must block the event when it fails.
    fails_closed: bool
    names: tuple[str, ...] = ()
    regexes: tuple[str, ...] = ()
    # None stands for the host's usual budget.
    budget_ms: float | None = None
    is_background: bool = False
    # Whether it is known to refuse some events.
    is_guard: bool = False
    # False for a rule such as `.deny(reason)`.
    has_function: bool = True

    @property
    def is_open(self) -> bool:
        return not self.names and not self.regexes


def needs_of(hooks: Iterable[Hook], unserved: Collection[str] = ()) -> Iterator[EntryRequirement]:
    """`unserved` are the classic events that the host never gets."""
    for hook in hooks:
        for clause in hook.clauses:
            is_named = type(clause.pattern) is Pattern
            for name in clause.names():
                if not name.startswith("classic.") or name in unserved:
                    continue
                # A glob must not take over work that the engine would have done itself.
                is_optional = classic_event(name).replaces_the_engine
                if is_named or (not is_optional and has_keys(hook.catalog, name, clause.node)):
                    yield _need(hook, name.removeprefix("classic."), clause.node, is_named)
        if (
            hook.shell_event == PRE_TOOL_USE
            and SKILL_COMMAND not in unserved
            and judges_skills(hook)
        ):
            yield _need(hook, SKILL_COMMAND.removeprefix("classic."), nodes.Object({}), False)


def judges_skills(hook: Hook) -> bool:
    """Whether a hook may refuse a Bash call, and so must be asked about skills' commands too."""
    return hook.shell_event is not None and (scan(hook).fails_closed or scan(hook).refuses != "no")


def _need(hook: Hook, event: str, node: nodes.Object, is_named: bool) -> EntryRequirement:
    found, is_background = scan(hook), hook.form == "background"
    can_block = not classic_event(event).refusal_prolongs and not is_background
    names, regexes = _values(event, node)
    return EntryRequirement(
        hook.name,
        hook.place,
        event,
        is_named,
        fails_closed=found.fails_closed and can_block,
        names=names,
        regexes=regexes,
        budget_ms=hook.budget_ms,
        is_background=is_background,
        is_guard=not is_background and (found.refuses == "yes" or hook.refuses_on_failure),
        has_function=hook.function is not None,
    )


def _values(event: str, node: nodes.Object) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The names and the regexes that a settings matcher must take; neither if it must take all."""
    field = matcher_field(event)
    wanted = node.fields.get("tool" if event == "PreToolUse" else field or "")
    names, regexes = [], []
    for option in [] if wanted is None else wanted.options():
        if isinstance(option, nodes.Text):
            names.append(os.path.basename(option.value) if field == "file_path" else option.value)
        elif field != "file_path" and (source := _javascript(event, option)):
            regexes.append(source)
        else:
            return (), ()
    return tuple(names), tuple(regexes)


def _javascript(event: str, option: nodes.Node) -> str | None:
    """The source of a regex, if it means the same as one part of a settings matcher."""
    if not isinstance(option, nodes.Regex):
        return None
    if isinstance(written := option.written(), re.Pattern):
        # Only a tool's name is sure to be ASCII.
        found = translated(written) if classic_event(event).carries_call else None
        return found.source if found else None
    # Beside another regex, its groups would be numbered or named otherwise.
    has_groups = re.search(r"\\[1-9k]|\(\?<[^=!]", option.source)
    return None if option.flags or has_groups else option.source


def tightest_matcher(needs: Collection[EntryRequirement]) -> str | None:
    """The matcher that fires for these needs of one event and little else; None for all."""
    if any(need.is_open for need in needs):
        return None
    [event] = {need.event for need in needs}
    names = list(dict.fromkeys(name for need in needs for name in need.names))
    regexes = list(dict.fromkeys(regex for need in needs for regex in need.regexes))
    listed = "|".join(names)
    # On FileChanged the matcher also says which files to watch, so it stays a list if it can.
    is_plain = listed_names(event, listed) == names or matcher_field(event) == "file_path"
    if not regexes and is_plain and all(matcher_fires(event, listed, name) for name in names):
        return listed
    exact = [f"^(?:{'|'.join(map(escaped, names))})$"] if names else []
    matcher = "|".join(exact + regexes)
    return f"(?:{matcher})" if listed_names(event, matcher) is not None else matcher


def by_event(needs: Iterable[EntryRequirement]) -> dict[str, list[EntryRequirement]]:
    found: dict[str, list[EntryRequirement]] = {}
    for need in needs:
        found.setdefault(need.event, []).append(need)
    return found
