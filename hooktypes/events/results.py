"""What hooks answer: the common results, and each event's own result class."""

from __future__ import annotations

from _collections_abc import Mapping

from hooktypes.events.frozen import thaw
from hooktypes.events.records import NO_FIELDS, Record, record_class
from hooktypes.matching.values import put

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar, Self

    from hooktypes.catalog import Catalog


class _ByShape(type):
    """A result is an instance of each class whose shape it has, whichever class built it."""

    def __instancecheck__(cls: Any, value: Any) -> bool:
        return type.__instancecheck__(Result, value) and (cls is Result or cls._is(value._data))


class Result(Record, metaclass=_ByShape):
    """The result of any event."""

    _boxed: ClassVar[bool] = False
    _fields = {}  # noqa: RUF012

    @classmethod
    def _is(cls, data: dict[str, Any]) -> bool:
        try:
            cls._check(data, data)
        except TypeError:
            return False
        # Keys that are newer than the catalogue may ride along, but cannot be all there is.
        return not data or not cls._fields or not cls._fields.keys().isdisjoint(data)

    @classmethod
    def _trusted(cls, value: Any) -> Self:
        """What the core gave, as it is."""
        if isinstance(value, Result):
            return cls._view(value._data)
        if cls._boxed:
            return cls._view({"value": thaw(value)})
        return cls._view(value) if type(value) is dict else cls._accepted(value, value)

    @classmethod
    def _accepted(cls, value: Any, beneath: Any = None) -> Self:
        """What a hook gave, held to the schema. It may repeat any key of the result beneath."""
        if cls._boxed and value is not None and not isinstance(value, Result):
            value = {"value": value}
        if not isinstance(value, Mapping):
            from hooktypes.matching.errors import brief

            gave = "nothing" if value is None else brief(value)
            raise TypeError(f"returned {gave}; return a {cls.__name__}, or what next(e) gives")
        fields = value._data if isinstance(value, Record) else value
        kept = dict.fromkeys(key for key in fields if beneath and key in beneath)
        data = cls._changed(kept, fields)
        cls._check(data, data)
        return cls._view(data)


class _Common(Result):
    """A result that several events share, told by one key."""

    _marker: ClassVar[str]

    def __init__(self, reason: str, **fields: object) -> None:
        given = {self._marker: reason, **{k: v for k, v in fields.items() if v is not None}}
        if reason is None:
            raise TypeError(f"{type(self).__name__} needs a reason, as a string")
        put(self, "_data", thaw(given))

    @classmethod
    def _is(cls, data: dict[str, Any]) -> bool:
        return cls._marker in data

    def __getitem__(self, key: str) -> Any:
        return super(Record, self).__getitem__(key)

    def _attribute(self, name: str) -> Any:
        # It stands for the result of many events, whose other fields are all unset.
        if name.startswith("_"):
            raise AttributeError(name)
        return self[name] if name in self._data else None

    def with_(self, changes: Mapping[str, object] = NO_FIELDS, /, **fields: object) -> Self:
        merged = {**self._data, **changes, **fields}
        return self._view({key: thaw(value) for key, value in merged.items() if value is not None})


class Deny(_Common):
    """Refuses a tool call, or a call on `api`. The model is told the reason."""

    _marker = "deny"


class Ask(_Common):
    """Has the user confirm a tool call."""

    _marker = "ask"


class Allow(_Common):
    """Lets a tool call run without a permission prompt."""

    _marker = "allow"

    def __init__(self, **fields: object) -> None:
        super().__init__(True, **fields)  # type: ignore[arg-type]


class Block(_Common):
    """Blocks a classic event other than PreToolUse."""

    _marker = "block"


def result_class(catalog: Catalog, event: str, owner: Any, tool: str | None) -> type[Result]:
    members, boxed = catalog.result_members(event)
    name = f"{owner.__name__}.Result"
    made: type[Result] = record_class(
        name, Result, catalog, members, _boxed=boxed, __module__=owner.__module__
    )
    if tool and "result" in made._fields and catalog.tool_tag(event) == "tool":
        made._fields["result"] = catalog.entry(f"tool/{tool}")["output"]
    return made


def core_result(cls: type[Result], value: object) -> Result:
    """What the core or the engine answered, as a `cls`, unchecked. None is the empty result."""
    return cls._trusted({} if value is None and not cls._boxed else value)


def hook_result(cls: type[Result], value: object, beneath: Result | None = None) -> Result:
    """What a hook returned, as a `cls`. Raises TypeError if the event does not take it."""
    return cls._accepted(value, beneath)
