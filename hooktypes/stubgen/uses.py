"""Reads a project's registrations: each pattern and matcher, and how much of it is written out."""

from __future__ import annotations

import ast
import linecache
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

from hooktypes.analysis.hooks.scan import scan
from hooktypes.catalog.pattern import Pattern
from hooktypes.chain.clauses import Clause
from hooktypes.chain.hook import Hook
from hooktypes.chain.next import asked_clauses
from hooktypes.chain.places import split_place
from hooktypes.events.classes import Event, info_of
from hooktypes.matching import nodes
from hooktypes.matching.errors import MatcherError


@dataclass(frozen=True)
class Selection:
    """What a checker can know of one pattern and matcher."""

    pattern: Pattern
    # The class that `where` was called on, or None in the string form.
    owner: type[Event] | None
    node: nodes.Object
    # The keys whose values come from a variable, and so narrow nothing. They are not in `node`.
    computed: tuple[str, ...] = ()
    # Whether the whole matcher is such a value.
    is_opaque: bool = False


@dataclass
class Use:
    """One selection, with the hooks that are registered on it."""

    selection: Selection
    hooks: list[str] = field(default_factory=list)
    # The string patterns that those hooks may give to `next.is_`.
    asked: list[Pattern] = field(default_factory=list)


def uses_of(hooks: Iterable[Hook]) -> list[Use]:
    uses: dict[Selection, Use] = {}
    for hook in hooks:
        for clause in hook.clauses:
            if not clause.pattern.selected <= {*hook.catalog.event_names}:
                continue
            selections = list(dict.fromkeys(_selections(clause, _call_at(hook.place))))
            for selection in selections:
                uses.setdefault(selection, Use(selection)).asked += _asked(hook)
            if hook.function and hook.name.isidentifier() and len(hook.clauses) == 1:
                uses[selections[-1]].hooks.append(hook.name)
    return list(uses.values())


def _selections(clause: Clause, call: ast.Call | None) -> Iterator[Selection]:
    """The clause as it was registered, and last as much of it as its source spells out."""
    pattern, owner, node = clause.pattern, clause.owner, clause.written
    if not node.conditions:
        yield Selection(pattern, owner, node)
    values = _written_values(call, is_class_form=owner is not None) if call else {}
    own_keys = {info_of(owner).tag_key} if owner and _pins_its_tag(owner) else set()
    if node.conditions or values is None:
        pinned = node.without(*node.fields.keys() - own_keys)
        yield Selection(pattern, owner, nodes.Object(pinned.fields), is_opaque=True)
    elif values:
        computed = sorted(key for key, value in values.items() if not _is_written_out(value))
        unwritten = node.fields.keys() - values.keys() - own_keys
        yield Selection(pattern, owner, node.without(*computed, *unwritten), tuple(computed))


def _pins_its_tag(cls: type[Event]) -> bool:
    return bool(info_of(cls).tag or info_of(cls).is_mcp)


def _written_values(call: ast.Call, is_class_form: bool) -> dict[str, ast.expr] | None:
    """The source of each of a matcher's values; None if the matcher is not written in the call."""
    first, *rest = call.args
    if is_class_form:
        is_where = isinstance(first, ast.Call) and getattr(first.func, "attr", "") == "where"
        if not isinstance(first, ast.Call) or not is_where or first.args:
            return None
        named = {each.arg.removesuffix("_"): each.value for each in first.keywords if each.arg}
        return named if len(named) == len(first.keywords) else None
    if not rest or isinstance(rest[0], ast.Lambda):
        return {}
    if not isinstance(mapping := rest[0], ast.Dict):
        return None
    pairs = zip(mapping.keys, mapping.values, strict=True)
    named = {str(key.value): value for key, value in pairs if isinstance(key, ast.Constant)}
    return named if len(named) == len(mapping.keys) else None


def _is_written_out(value: ast.expr | None) -> bool:
    """Whether it is made of literals, and of calls such as `re.compile(...)` that give a leaf."""
    if isinstance(value, ast.List | ast.Tuple):
        return all(map(_is_written_out, value.elts))
    if isinstance(value, ast.Dict):
        return all(map(_is_written_out, [*value.keys, *value.values]))
    if isinstance(value, ast.Call):
        name = getattr(value.func, "attr", None) or getattr(value.func, "id", "")
        return name in ("compile", "RegExp", "Runs", "RunsOnly", "Unchecked", "mcp_tool")
    return isinstance(value, ast.Constant | ast.UnaryOp)


def _call_at(place: str) -> ast.Call | None:
    """The call to `on` at a `file:line`."""
    path, line = split_place(place)
    calls = (each for each in _calls_in(path) if each.lineno == line and each.args)
    return next((each for each in calls if isinstance(each.func, ast.Name)), None)


@cache
def _calls_in(path: str) -> list[ast.Call]:
    tree = ast.parse("".join(linecache.getlines(path)))
    return [node for node in ast.walk(tree) if isinstance(node, ast.Call)]


def _asked(hook: Hook) -> Iterator[Pattern]:
    """Each string that a hook gives to `next.is_`, if it is a pattern over the hook's events."""
    for call in scan(hook).next_calls:
        for text in call.arguments[1:] if call.name == "is_" else ():
            if isinstance(text, str):
                with suppress(MatcherError):
                    yield asked_clauses(hook, text)[0].pattern
