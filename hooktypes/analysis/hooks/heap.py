"""What hooks store in variables, attributes and containers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from types import MappingProxyType

from hooktypes.analysis.hooks.values import (
    COLLECTIONS,
    SCALARS,
    UNKNOWN,
    Given,
    Known,
    Made,
    Value,
    Values,
    class_of,
    known,
    merged,
)

# The scalars of a longer collection are data, and are not told apart.
_MOST_SCALARS = 64
_MAPPINGS = (dict, MappingProxyType)


class Heap:
    """One plugin's hooks share a heap, since one may keep its `api` for another to use.

    Values are only ever added. `version` counts the additions, so a scan is complete when a pass
    over the code leaves it unchanged.
    """

    def __init__(self) -> None:
        self.version = 0
        # What is read from a slot in which nothing is stored.
        self.missing: Values = set()
        self._overlays: dict[Value, dict[object, Values]] = {}

    def close(self) -> None:
        """Every store has been seen, so a slot that is still empty is filled by other code."""
        self.missing = {UNKNOWN}

    def add(self, slots: dict[object, Values], key: object, values: Values) -> None:
        held = slots.setdefault(key, set())
        if not values <= held:
            held |= values
            self.version += 1

    def slots(self, owner: Value) -> dict[object, Values]:
        """What hooks have stored in an object, over what it held when the module was loaded."""
        return owner.slots if isinstance(owner, Made) else self._overlays.setdefault(owner, {})

    def store(self, owners: Values, keys: Iterable[object], values: Values) -> None:
        for key in keys:
            for owner in owners:
                if isinstance(owner, Made | Known) and class_of(owner) not in SCALARS:
                    self.add(self.slots(owner), key, values)

    def contents(self, owner: Value) -> dict[object, Values]:
        """A container's items by key or position."""
        found: dict[object, Values] = {}
        if isinstance(owner, Known):
            found = _loaded_contents(owner.value)
        elif not (isinstance(owner, Made) and issubclass(owner.cls, (*COLLECTIONS, dict))):
            found = {UNKNOWN: {UNKNOWN}}
        for key, values in self.slots(owner).items():
            found[key] = found.get(key, set()) | values
        return found

    def items(self, owners: Values, keys: Iterable[object] = (UNKNOWN,)) -> Values:
        """What subscripting these containers may give."""
        found: Values = set()
        for owner in owners:
            contents = self.contents(owner)
            # Items of a list move, and a negative index counts from the end.
            is_keyed = issubclass(class_of(owner) or object, (*_MAPPINGS, tuple))
            for key in keys:
                if is_keyed and key is not UNKNOWN and not (isinstance(key, int) and key < 0):
                    found |= contents.get(key, set()) | contents.get(UNKNOWN, set())
                else:
                    found |= merged(contents.values())
        return found or {*self.missing}

    def iterated(self, owners: Values) -> Values:
        """What a loop over these containers may give."""
        found: Values = set()
        for owner in owners:
            if issubclass(class_of(owner) or object, _MAPPINGS):
                keys = self.contents(owner)
                found |= {UNKNOWN if key is UNKNOWN else known(key) for key in keys}
            else:
                found |= self.items({owner})
        return found

    def given_in(self, values: Values) -> set[Given]:
        """The parts of `api`, `e` and `next` among these values, or inside them."""
        seen, pending = set(values), list(values)
        while pending:
            if isinstance(value := pending.pop(), Made):
                fresh = merged(value.slots.values()) - seen
                seen |= fresh
                pending += fresh
        return {each for each in seen if isinstance(each, Given)}


def _loaded_contents(container: object) -> dict[object, Values]:
    pairs: Iterable[tuple[object, object]]
    if isinstance(container, Mapping) and isinstance(container, _MAPPINGS):
        pairs = container.items()
    elif isinstance(container, COLLECTIONS):
        pairs = enumerate(container)
    else:
        return {} if container is None else {UNKNOWN: {UNKNOWN}}
    is_long = len(container) > _MOST_SCALARS
    found: dict[object, Values] = {UNKNOWN: {UNKNOWN}} if is_long else {}
    for key, item in pairs:
        if callable(item) or not is_long:
            found.setdefault(key if type(key) in SCALARS else UNKNOWN, set()).add(known(item))
    return found
