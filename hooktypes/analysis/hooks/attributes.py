"""What `owner.name` may be. No code of the user's runs for this, not even a property."""

from __future__ import annotations

import functools
import inspect
from types import ModuleType

from hooktypes.analysis.hooks.containers import METHODS
from hooktypes.analysis.hooks.heap import Heap
from hooktypes.analysis.hooks.values import (
    COLLECTIONS,
    UNKNOWN,
    Given,
    Known,
    Made,
    Member,
    Method,
    Value,
    Values,
    class_of,
    known,
)
from hooktypes.events.classes import Event
from hooktypes.events.results import Result

# A loop such as `node = node.parent` would otherwise make ever longer chains of names.
_LONGEST_CHAIN = 4
_MISSING = object()


def attribute(heap: Heap, owner: Value, name: str) -> Values:
    """A property is given as its getter, for the caller to follow."""
    match owner:
        case Given(root, names, hook) if len(names) < _LONGEST_CHAIN:
            return {Given(root, (*names, name), hook)}
        case Known(None):
            return set()
        case Known(ModuleType() as module):
            return heap.slots(known(vars(module))).get(name, set()) | {_of_module(module, name)}
        case Known(type() as cls) if issubclass(cls, Event) and name in ("where", "Result"):
            return {Member(owner, name)}
        case Made(cls, _, slots) if cls is super:
            return _of_parent(slots.get(0, set()), slots.get(1, set()), name)
        case Known() | Made():
            return _of_object(heap, owner, name)
        case Member(event, "where()") if name == "matches":
            return {Member(event, name)}
    return {Member(UNKNOWN, name) if name in ("Result", "with_") else UNKNOWN}


def _of_module(module: ModuleType, name: str) -> Value:
    # The modules of hooktypes make their classes on first use.
    is_lazy = module.__name__.partition(".")[0] == "hooktypes"
    value = getattr(module, name, _MISSING) if is_lazy else vars(module).get(name, _MISSING)
    return UNKNOWN if value is _MISSING else known(value)


def _of_object(heap: Heap, owner: Known | Made, name: str) -> Values:
    cls = class_of(owner) or object
    if issubclass(cls, Result) or cls in (dict, *COLLECTIONS):
        return {Member(owner, name)}
    stored = heap.slots(owner).get(name, set()) | heap.slots(known(cls)).get(name, set())
    return stored | declared(owner, name) or {*heap.missing}


def declared(owner: Known | Made, name: str) -> Values:
    """What the object or its class held under this name when the module was loaded."""
    holder = owner.value if isinstance(owner, Known) else owner.cls
    member = inspect.getattr_static(holder, name, _MISSING)
    if member is _MISSING:
        return set()
    is_own = member is not inspect.getattr_static(class_of(owner), name, _MISSING)
    if is_own and not isinstance(member, staticmethod | classmethod):
        return {known(member)}
    return _bound(member, owner, name)


def _of_parent(classes: Values, receivers: Values, name: str) -> Values:
    found: Values = set()
    for cls in (each.value for each in classes if isinstance(each, Known)):
        for receiver in receivers:
            order = (class_of(receiver) or object).__mro__
            later = order[order.index(cls) + 1 :] if cls in order else ()
            for base in [base for base in later if name in vars(base)][:1]:
                found |= _bound(vars(base)[name], receiver, name)
    return found or {UNKNOWN}


def _bound(member: object, owner: Value, name: str) -> Values:
    """A class's member, as its instance gives it."""
    if isinstance(member, staticmethod):
        return {known(member.__func__)}
    if isinstance(member, classmethod):
        is_class = isinstance(owner, Known) and isinstance(owner.value, type)
        return {Method(known(member.__func__), owner if is_class else known(class_of(owner)))}
    if isinstance(member, property | functools.cached_property):
        getter = member.fget if isinstance(member, property) else member.func
        return {Method(known(getter), owner, is_getter=True)}
    if inspect.ismemberdescriptor(member) and isinstance(owner, Known):
        return {known(getattr(owner.value, name, None))}
    if inspect.isdatadescriptor(member):
        return set() if isinstance(owner, Made) else {UNKNOWN}
    if not hasattr(type(member), "__get__"):
        return {known(member)}
    if name in METHODS and not inspect.isfunction(member):
        return {Member(owner, name)}
    return {Method(known(member), owner)}
