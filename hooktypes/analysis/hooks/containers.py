"""What the methods of lists, dicts, queues and results do with the values that they are given."""

from __future__ import annotations

from hooktypes.analysis.hooks.heap import Heap
from hooktypes.analysis.hooks.values import (
    UNKNOWN,
    Arguments,
    Made,
    Member,
    Site,
    Value,
    Values,
    is_from_next,
    keys_in,
    known,
)

_STORING = ("append", "appendleft", "add", "insert", "put", "put_nowait", "set")
_FETCHING = ("get", "get_nowait", "pop", "popleft", "setdefault")
METHODS = (*_STORING, *_FETCHING, "copy", "extend", "update", "values", "items")
# A function that calls itself with `*args` and one more would otherwise never be finished.
_MOST_POSITIONS = 32


def fill(heap: Heap, made: Made, given: Arguments) -> Values:
    """Stores each argument under its position or its keyword."""
    for at, values in enumerate(given.positional):
        heap.add(made.slots, at if at < _MOST_POSITIONS else UNKNOWN, values)
    for key, values in given.keywords.items():
        heap.add(made.slots, key, values)
    if given.spread:
        heap.add(made.slots, UNKNOWN, given.spread)
    return {made}


def fill_mapping(heap: Heap, made: Made, given: Arguments) -> Values:
    """As `dict(mapping, **keywords)`."""
    for each in given.at(0):
        copy_into(heap, made, each)
    return fill(heap, made, Arguments((), given.keywords, given.spread))


def copy_into(heap: Heap, target: Value, source: Value) -> None:
    """As `target.update(source)`. What `next` gave is not the hook's own answer, so it is left."""
    if not is_from_next(source):
        for key, values in heap.contents(source).items():
            heap.store({target}, [key], values)


def call_member(heap: Heap, member: Member, given: Arguments, site: Site) -> Values | None:
    """What the call returns, or None for a method that is not known here."""
    owner, name = member.owner, member.name
    if name in ("Result", "with_"):
        kept = {owner} if name == "with_" else set()
        return kept | fill_mapping(heap, site.made(dict), given)
    if name == "where":
        return {Member(owner, "where()")}
    if name == "copy":
        return {owner}
    if name in _STORING or name == "extend":
        stored = heap.iterated(given.at(0)) if name == "extend" else given.all()
        heap.store({owner}, [UNKNOWN], stored)
        return {UNKNOWN}
    if name == "update":
        copy_into(heap, owner, *fill_mapping(heap, site.made(dict), given))
        return {known(None)}
    if name in _FETCHING:
        keys = keys_in(given.at(0)) if given.positional else [UNKNOWN]
        if name == "setdefault":
            heap.store({owner}, keys, given.at(1))
        return heap.items({owner}, keys) | given.at(1)
    if name in ("values", "items"):
        items = heap.items({owner})
        if name == "items":
            items = fill(heap, site.made(tuple), Arguments((heap.iterated({owner}), items)))
        return fill(heap, site.made(list), Arguments(spread=items))
    return None
