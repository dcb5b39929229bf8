"""Finds how a module's registrations depend on its options, by loading it with others."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from hooktypes.chain.options import option_kind, placeholders
from hooktypes.chain.registration import RegistrationError
from hooktypes.loading import LoadError, load

if TYPE_CHECKING:
    from hooktypes.chain.clauses import Clause
    from hooktypes.chain.hook import Hook
    from hooktypes.loading import Loaded


@dataclass
class BuiltHook:
    """One call of `on`, with the hook that it registers under each choice of options.

    `varying` are the matcher's keys that options decide.
    """

    id: str
    forms: list[Hook] = field(default_factory=list)
    varying: set[str] = field(default_factory=set)

    @property
    def clauses(self) -> list[Clause]:
        return [clause for form in self.forms for clause in form.clauses]


def _by_id(loaded: Loaded) -> dict[str, Hook]:
    """Ids are places, which stay the same whichever other hooks the options switch on."""
    found, seen = {}, Counter[str]()
    for hook in loaded.plugin.hooks:
        place = os.path.basename(hook.place)
        seen[place] += 1
        found[place if seen[place] == 1 else f"{place}#{seen[place]}"] = hook
    return found


def _other_values(declared: Mapping[str, Any]) -> list[object]:
    kind, default = option_kind(declared), declared.get("default")
    if kind == "boolean":
        return [True, False]
    if kind == "number":
        near = [(default or 0) + step for step in (1, -1)]
        return [*near, *(declared[end] for end in ("min", "max") if end in declared)]
    if declared.get("multiple"):
        return [[*(default or ()), one] for one in declared.get("options", ["x"])]
    return [*declared.get("options", [f"{default or ''}x", ""])]


def _other_options(user_config: Mapping[str, Any]) -> Iterator[dict[str, object]]:
    values = {key: _other_values(declared) for key, declared in user_config.items()}
    yield from ({key: value} for key, each in values.items() for value in each)
    yield from (
        {key: each[end] for key, each in values.items() if each} for end in (0, -1) if values
    )


def built_hooks(loaded: Loaded, user_config: Mapping[str, Any]) -> list[BuiltHook]:
    """Every hook that some options register, in the order of the chain."""
    assert loaded.module is not None
    hooks = [BuiltHook(id, [hook]) for id, hook in _by_id(loaded).items()]
    for options in _other_options(user_config):
        try:
            other = load(loaded.module, options=placeholders(user_config) | options)
        except LoadError as error:
            # If a matcher refused the trial value, an option decides that key of it.
            if isinstance(refusal := error.__cause__, RegistrationError):
                for hook in hooks:
                    if refusal.file_and_line == hook.forms[0].place:
                        hook.varying.update(map(str, refusal.path[:1]))
            continue
        at = 0
        for id, form in _by_id(other).items():
            known = [hook.id for hook in hooks]
            if id in known:
                at = known.index(id)
                hooks[at].varying |= _differing_keys(hooks[at].forms[0], form)
            else:
                hooks.insert(at, BuiltHook(id))
            hooks[at].forms.append(form)
            at += 1
    return hooks


def _differing_keys(first: Hook, second: Hook) -> set[str]:
    first_pairs, second_pairs = (
        {pair for clause in form.clauses for pair in clause.written.fields.items()}
        for form in (first, second)
    )
    return {key for key, _ in first_pairs ^ second_pairs}
