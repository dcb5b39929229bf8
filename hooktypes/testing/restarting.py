"""Puts a hooks module's globals back as they were, as a new Python process would have them.

The module is not run again, so that the functions which a test has patched stay patched.
"""

from contextlib import suppress
from copy import deepcopy
from types import ModuleType
from typing import Any

from hooktypes.chain.places import is_users_code
from hooktypes.state.atoms import atoms_alive

Namespace = dict[str, Any]


class SavedGlobals:
    """The data in a module, in its classes, and in the user's other modules that it uses."""

    def __init__(self, namespace: Namespace) -> None:
        self._namespaces = _with_those_it_uses(namespace)
        classes = [
            value
            for each in self._namespaces
            for value in each.values()
            if isinstance(value, type) and value.__module__ == each["__name__"]
        ]
        self._holders: list[Any] = [*self._namespaces, *classes]
        self._saved = _copies([_data_in(holder) for holder in self._holders])

    def restore(self) -> None:
        for holder, data in zip(self._holders, _copies(self._saved), strict=True):
            for name, value in data.items():
                if isinstance(holder, dict):
                    holder[name] = value
                elif vars(holder).get(name) is not value:
                    setattr(holder, name, value)
        for namespace in self._namespaces:
            for value in list(namespace.values()):
                if hasattr(type(value), "cache_clear"):
                    value.cache_clear()


def _with_those_it_uses(first: Namespace) -> list[Namespace]:
    found = [first]
    for namespace in found:
        for value in list(namespace.values()):
            is_module = isinstance(value, ModuleType)
            other = vars(value) if is_module else getattr(value, "__globals__", None)
            is_users = isinstance(other, dict) and is_users_code(
                other.get("__file__") or "<none>", other["__name__"]
            )
            if other and is_users and not any(other is each for each in found):
                found.append(other)
    return found


def _data_in(holder: Any) -> Namespace:
    is_class = isinstance(holder, type)
    return {
        name: value
        for name, value in (vars(holder) if is_class else holder).items()
        if not (name.startswith("__") or callable(value) or hasattr(type(value), "__get__"))
        and not (is_class and name.startswith("_") and name.endswith("_"))
    }


def _copies(holders: list[Namespace]) -> list[Namespace]:
    """What cannot be copied, such as a lock or an open file, is left out and so stays as it is."""
    # One memo for all, so that names which share an object go on sharing it.
    memo: dict[int, object] = {id(atom): atom for atom in atoms_alive()}
    copies: list[Namespace] = [{} for _ in holders]
    for data, copy in zip(holders, copies, strict=True):
        for name, value in data.items():
            with suppress(Exception):
                copy[name] = deepcopy(value, memo)
    return copies
