"""Reads Python values as JSON: instances of dataclasses, attrs classes and pydantic models.

No library is imported to recognise its classes, so none of them is a dependency.
"""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Mapping
from enum import Enum
from functools import lru_cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# The containers that read as a JSON list.
LISTS = (list, tuple, set, frozenset, deque)
# The classes whose values read as text, as they do when they are written to JSON.
_TEXTS = {"uuid.UUID", "datetime.date", "datetime.time", "pydantic.networks.AnyUrl"}


def plain(value: object) -> object:
    """An enum member as its value, a set as a list, and a path, date or the like as its text."""
    if isinstance(value, Enum):
        value = value.value
    cls: type = type(value)
    if not reads_as_text(cls):
        return list(value) if isinstance(value, (set, frozenset, deque)) else value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


@lru_cache(maxsize=1024)
def reads_as_text(cls: type) -> bool:
    names = {f"{base.__module__}.{base.__name__}" for base in cls.__mro__}
    return issubclass(cls, os.PathLike) or bool(names & _TEXTS)


@lru_cache(maxsize=1024)
def attributes_of(cls: type) -> dict[str, str] | None:
    """The attribute that each key reads; None for a class whose instances are not read.

    The keys are the fields, their aliases, and the public properties and class variables.
    """
    aliases = _field_aliases(cls)
    if aliases is None:
        return None
    own = (base for base in cls.__mro__ if base.__module__.partition(".")[0] != "pydantic")
    others = [name for base in own for name, value in vars(base).items() if _is_data(name, value)]
    by_alias = {alias: name for name, alias in aliases.items() if alias}
    return by_alias | {name: name for name in (*aliases, *others)}


def _field_aliases(cls: Any) -> dict[str, str | None] | None:
    if hasattr(cls, "__attrs_attrs__"):
        return {field.name: getattr(field, "alias", None) for field in cls.__attrs_attrs__}
    if hasattr(cls, "__pydantic_validator__") and hasattr(cls, "model_fields"):
        return {name: field.serialization_alias for name, field in cls.model_fields.items()}
    if hasattr(cls, "__dataclass_fields__"):
        import dataclasses

        return {field.name: None for field in dataclasses.fields(cls)}
    return None


def _is_data(name: str, value: object) -> bool:
    is_method = callable(value) or isinstance(value, classmethod)
    return not is_method and not name.startswith("_") and name != "model_config"


def instance_fields(value: object) -> Mapping[str, object] | None:
    """An instance as a mapping of its attributes; None if it is of no such class."""
    cls: type = type(value)
    attributes = attributes_of(cls)
    return None if attributes is None else _Attributes(value, attributes)


class _Attributes(Mapping[str, object]):
    """Reads an attribute only when it is asked for, since a property may be slow."""

    def __init__(self, instance: object, attributes: dict[str, str]) -> None:
        self._instance, self._attributes = instance, attributes
        self._extra: dict[str, object] = getattr(instance, "__pydantic_extra__", None) or {}

    def __getitem__(self, key: str) -> object:
        if key not in self._attributes:
            return self._extra[key]
        try:
            return getattr(self._instance, self._attributes[key])
        except AttributeError:
            raise KeyError(key) from None

    def __iter__(self) -> Iterator[str]:
        return (key for key in (*self._attributes, *self._extra) if key in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)
