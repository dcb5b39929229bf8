"""What hooks answer: the common results, and each event's own result class."""

from __future__ import annotations

from collections.abc import Mapping

from hooktypes.events.arguments import with_plain_input
from hooktypes.events.frozen import data_of, freeze, thaw, view_of
from hooktypes.events.records import NO_FIELDS, Layout, Record, record_class
from hooktypes.events.refusals import VERDICT_DETAILS, VERDICT_KEYS, in_own_form
from hooktypes.matching.values import put
from hooktypes.schemas.schema import field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar, Self

    from hooktypes.catalog import Catalog
    from hooktypes.events.frozen import JsonObject
    from hooktypes.schemas.schema import Schema


class ResultLayout(Layout):
    """The layout of one event's results. A result that is no object is boxed under "value"."""

    def __init__(self, name: str, catalog: Catalog, event: str) -> None:
        members, self.is_boxed = catalog.result_members(event)
        super().__init__(name, catalog, members)
        self.event = event

    def changed(self, data: JsonObject, changes: Mapping[str, object]) -> JsonObject:
        """As for any record, except that a new verdict takes the place of the old one."""
        changes = in_own_form(self.event, with_plain_input(changes))
        if self.event.startswith("classic."):
            return super().changed(_without_old_verdict(data, changes), changes)
        whole = super().changed(data, changes)
        if len(self.members) == 1 or not data:
            return whole
        return self._as_one_member(whole, [key for key in changes if key in whole])

    def _as_one_member(self, data: JsonObject, new_keys: list[str]) -> JsonObject:
        """Drops the older fields that cannot stand beside the new, as `result` beside `deny`."""

        def kept_by(member: Schema) -> JsonObject:
            return {
                key: value
                for key, value in data.items()
                if field(member, key) is not False or key not in self.fields
            }

        candidates = [
            kept
            for member in self.members
            if (kept := kept_by(member)).keys() >= {*new_keys, *member.get("required", ())}
        ]
        return max(candidates, key=len, default=data)


def _without_old_verdict(data: JsonObject, changes: Mapping[str, object]) -> JsonObject:
    if all(changes.get(key) is None for key in VERDICT_KEYS):
        return data
    if all(data.get(key) == changes[key] for key in VERDICT_KEYS if key in changes):
        return data
    return {k: v for k, v in data.items() if k not in VERDICT_KEYS and k not in VERDICT_DETAILS}


class _ByShape(type):
    """A result is an instance of each class whose shape it has, whichever class built it."""

    def __instancecheck__(cls: Any, value: Any) -> bool:
        if not type.__instancecheck__(Result, value):
            return False
        return cls is Result or cls._has_shape(data_of(value))


class Result(Record, metaclass=_ByShape):
    """The result of any event."""

    _layout: ClassVar[ResultLayout]

    @classmethod
    def _has_shape(cls, data: JsonObject) -> bool:
        try:
            cls._layout.check(data, data)
        except TypeError:
            return False
        # Keys that are newer than the catalogue may ride along, but cannot be all there is.
        fields = cls._layout.fields
        return not data or not fields or not fields.keys().isdisjoint(data)


class _Common(Result):
    """A result that several events share. One key, its marker, tells which it is."""

    _marker: ClassVar[str]

    def __init__(self, reason: str | bool, **fields: object) -> None:
        if reason is None:
            raise TypeError(f"{type(self).__name__} needs a reason, as a string")
        given = {self._marker: reason, **{k: v for k, v in fields.items() if v is not None}}
        put(self, "_data", thaw(with_plain_input(given)))

    @classmethod
    def _has_shape(cls, data: JsonObject) -> bool:
        return cls._marker in data

    def __getitem__(self, key: str) -> Any:
        return freeze(self._data[key])

    def _attribute(self, name: str) -> Any:
        # It stands for the result of many events, whose other fields are all unset.
        if name.startswith("_"):
            raise AttributeError(name)
        return self[name] if name in self._data else None

    def _known_names(self) -> list[str]:
        return list(self._data)

    def with_(self, changes: Mapping[str, object] = NO_FIELDS, /, **fields: object) -> Self:
        """A copy with changes. A new verdict takes the place of the old one."""
        changes = with_plain_input({**changes, **fields})
        whole = {**_without_old_verdict(self._data, changes), **changes}
        data = {key: thaw(value) for key, value in whole.items() if value is not None}
        copy = view_of(type(self), data)
        cls: Any = next((c for c in (Deny, Block, Ask, Allow) if isinstance(copy, c)), type(self))
        same_or_new_verdict: Self = view_of(cls, data)
        return same_or_new_verdict


class Deny(_Common):
    """Refuses a tool call, or a call on `api`. The model is told the reason."""

    _marker = "deny"


class Ask(_Common):
    """Has the user confirm a tool call."""

    _marker = "ask"


class Allow(_Common):
    """Lets a tool call run without a permission prompt. On PreToolUse it may give a reason."""

    _marker = "allow"

    def __init__(self, reason: str | None = None, **fields: object) -> None:
        super().__init__(reason or True, **fields)


class Block(_Common):
    """Blocks a classic event other than PreToolUse."""

    _marker = "block"


def result_class(
    catalog: Catalog, event: str, owner: type, tool: str | None = None
) -> type[Result]:
    """The `Result` of the event class `owner`. For one tool's call it holds that tool's output."""
    layout = ResultLayout(f"{owner.__name__}.Result", catalog, event)
    if tool and "result" in layout.fields and catalog.tool_tag(event) == "tool":
        layout.fields["result"] = catalog.entry(f"tool/{tool}")["output"]
    return record_class(Result, layout, __module__=owner.__module__, _boxed=layout.is_boxed)


def core_result(cls: type[Result], value: object) -> Result:
    """What the core or the engine answered, as a `cls`, unchecked. None is the empty result."""
    if isinstance(value, Result):
        return view_of(cls, data_of(value))
    if cls._layout.is_boxed:
        return view_of(cls, {"value": thaw(value)})
    if value is None:
        return view_of(cls, {})
    return view_of(cls, value) if type(value) is dict else checked_result(cls, value, value)


def checked_result(cls: type[Result], value: Any, beneath: Any = None) -> Result:
    """`value` as a `cls`, or TypeError. It may repeat any key of the result `beneath`."""
    layout = cls._layout
    if layout.is_boxed and value is not None and not isinstance(value, Result):
        value = {"value": value}
    if not isinstance(value, Mapping):
        from hooktypes.matching.errors import brief

        gave = "nothing" if value is None else brief(value)
        no_opinion = "what next(e) gives, or from a short form None"
        raise TypeError(f"returned {gave}; return a {cls.__name__}, {no_opinion}")
    given = data_of(value) if isinstance(value, Record) else with_plain_input(value)
    fields = in_own_form(layout.event, given)
    # Keys that came from beneath count as known, though they may be newer than the catalogue.
    known = dict.fromkeys(key for key in fields if beneath and key in beneath)
    data = Layout.changed(layout, known, fields)
    layout.check(data, data)
    return view_of(cls, data)
