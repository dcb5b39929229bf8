"""Keeps the callbacks of the trees that hooks have drawn, for as long as they can be pressed."""

from __future__ import annotations

import inspect
import itertools
from collections import OrderedDict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Generic, TypeVar

from hooktypes.ui.rules import Node, WholeTree

# The engine does not say when a tree is gone, so the latest few of the latest places are kept.
# A press on any other makes the bridge draw that tree again.
TREES_PER_PLACE = 4
PLACES = 1_000

Owner = TypeVar("Owner")
Callbacks = Mapping[str, Callable[..., object]]


class Drawings(Generic[Owner]):
    """Callbacks by the handle that stands for them in a tree, each with the hook that drew it."""

    def __init__(self) -> None:
        self._numbers = itertools.count(1)
        self._callbacks: dict[int, tuple[Owner, Callbacks]] = {}
        self._handles: OrderedDict[Hashable, deque[list[int]]] = OrderedDict()

    def get(self, handle: int) -> tuple[Owner, Callbacks] | None:
        return self._callbacks.get(handle)

    def keep(self, owner: Owner, place: Hashable, tree: Node, plugin: str = "") -> Node:
        """Checks a tree, and gives it as plain JSON, with a handle for each set of callbacks."""
        whole, found = WholeTree(), {}

        def sealed(node: Node, depth: int, is_in_keyed_box: bool) -> Node:
            is_in_keyed_box |= node["type"] == "Box" and "key" in node.get("props", ())
            whole.add(node, depth, is_in_keyed_box)
            # An element may be a constant that is drawn many times, so it stays as it is.
            copy = dict(node)
            if callbacks := copy.pop("callbacks", None):
                handle = next(self._numbers)
                found[handle] = owner, callbacks
                copy["press"] = {"plugin": plugin, "handle": handle, "callbacks": list(callbacks)}
            if children := node.get("children"):
                copy["children"] = [
                    child if isinstance(child, str) else sealed(child, depth + 1, is_in_keyed_box)
                    for child in children
                ]
            return copy

        plain = sealed(tree, 1, False)
        if found or (owner, place) in self._handles:
            self._callbacks |= found
            self._replace((owner, place), list(found))
        return plain

    def _replace(self, place: Hashable, handles: list[int]) -> None:
        trees = self._handles.setdefault(place, deque())
        self._handles.move_to_end(place)
        trees.append(handles)
        gone = [trees.popleft()] if len(trees) > TREES_PER_PLACE else []
        if len(self._handles) > PLACES:
            gone += self._handles.popitem(last=False)[1]
        for handle in itertools.chain.from_iterable(gone):
            del self._callbacks[handle]


def arguments_for(callback: Callable[..., object], offered: Sequence[object]) -> Sequence[object]:
    """As many as it requires, so that `lambda row=row: ...` keeps its own value."""
    try:
        parameters = inspect.signature(callback).parameters.values()
    except ValueError:  # A built-in function gets all but the event, which comes last.
        return offered[:-1]
    if any(each.kind is each.VAR_POSITIONAL for each in parameters):
        return offered
    positional = (each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD)
    return offered[: sum(each.default is each.empty for each in positional)]
