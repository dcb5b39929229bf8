"""Event classes, made from the catalogue on first use: glob > event > variant."""

from __future__ import annotations

from hooktypes.catalog import MCP_NAME, names
from hooktypes.events.frozen import thaw
from hooktypes.events.records import NO_FIELDS, Record, record_class, shape_class, shape_names, wrap
from hooktypes.events.results import Result, result_class
from hooktypes.matching import nodes
from hooktypes.matching.errors import MatcherError
from hooktypes.matching.matcher import Matcher, joined
from hooktypes.matching.values import Unchecked
from hooktypes.narrowing.schema import branches, field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any, ClassVar, Self

    from hooktypes.catalog import Catalog
    from hooktypes.narrowing.schema import Schema

# Where a tool argument goes when its name is one of the event's own.
SHADOWED = "$shadowed"
# A rewrite that changed these would show later guards another call than the one that runs.
_PINNED = {"tool": ("tool", "tool_use_id", "agentId", SHADOWED), "tool_name": ("tool_name",)}


class EventInfo:
    """What the catalogue says about one event class. `info_of` gives it."""

    def __init__(self, cls: type[Event]) -> None:
        self.catalog = cls._catalog
        self.pattern = cls._pattern
        self.members = cls._members
        self.fields = cls._fields
        self.tag_key = cls._tag_key
        self.tag = cls._tag
        self.is_mcp = cls._is_mcp


class Event(Record):
    """The argument of a hook."""

    _info: ClassVar[EventInfo]
    _pattern: ClassVar[str]
    # The key that tells the event's variants apart, and this variant's value for it.
    _tag_key: ClassVar[str | None] = None
    _tag: ClassVar[str | None] = None
    _is_mcp: ClassVar[bool] = False
    # What the classic wire carried beside a tool call, for the event that is handed flat.
    _envelope: dict[str, Any] | None = None
    Result: ClassVar[Any] = Result

    @classmethod
    def where(cls, mapping: Mapping[str, object] = NO_FIELDS, /, **fields: object) -> Matcher:
        """A matcher for the events of this class whose fields match."""
        wanted = {**mapping, **{cls._wire_key(k): v for k, v in fields.items()}}
        if cls._tag_key and cls._tag:
            own = cls._members[0]["properties"][cls._tag_key].get("enum", cls._tag)
            if wanted.setdefault(cls._tag_key, own) not in (own, cls._tag):
                message = f"{cls.__name__} already has {cls._tag_key}={cls._tag!r}; leave it out"
                raise MatcherError("impossible-value", message, [cls._tag_key])
        elif cls._tag_key and cls._is_mcp and cls._tag_key not in wanted:
            import re

            wanted[cls._tag_key] = re.compile(MCP_NAME, re.DOTALL)
        return joined(((cls, nodes.parse(wanted)),))

    def with_(self, changes: Mapping[str, object] = NO_FIELDS, /, **fields: object) -> Self:
        copy: Self = self._like(self._changed(self._data, {**changes, **fields}))
        return copy

    def _like(self, data: dict[str, Any]) -> Any:
        key = self._tag_key
        cls = type(self)
        if key and data.get(key) != self._data.get(key):
            cls = class_for(event_class(self._catalog, self._pattern), data)
        copy = cls._view(data)
        if self._envelope is not None:
            copy.__dict__["_envelope"] = self._envelope
        return copy

    def _rewritten(self, value: object) -> Event:
        """What a hook gave to `next` in place of this event, held to the schema."""
        old = self._data
        if isinstance(value, Event) and value._pattern == self._pattern:
            data, fresh = value._data, []
        elif not isinstance(value, Event | Result) and isinstance(data := thaw(value), dict):
            fresh = [k for k in data if k not in old and not isinstance(value[k], Unchecked)]  # type: ignore[index]
        else:
            raise TypeError(f"next takes a {self._pattern} event, not a {type(value).__name__}")
        for key in _PINNED.get(self._catalog.tool_tag(self._pattern) or "", ()):
            if key in old and key not in data:
                data = {**data, key: old[key]}
            if data.get(key) != old.get(key):
                raise TypeError(f"a rewrite cannot change {key!r}")
        event: Event = self._like(data)
        for key in fresh:
            event._check_key(key)
        # What the hook left alone is the engine's business, even where it fits no schema.
        event._check(data, changed_keys(old, data) if type(event) is type(self) else data)
        return event

    def _attribute(self, name: str) -> Any:
        envelope = None if name in self._fields else self._envelope_schema()
        if envelope is None or name not in (
            "envelope",
            *envelope_keys(self._catalog, self._pattern),
        ):
            return super()._attribute(name)
        if self._envelope is None:
            raise AttributeError(f"{name!r} is part of the classic envelope, which this host lacks")
        view = wrap(self._envelope, envelope, self._catalog)
        return view if name == "envelope" else getattr(view, name)

    def _envelope_schema(self) -> Schema | None:
        return self._catalog.event(self._pattern).get("envelope")

    def _known_names(self) -> list[str]:
        return super()._known_names() + envelope_keys(self._catalog, self._pattern)


def info_of(event: Event | type[Event]) -> EventInfo:
    """The catalogue, name, schemas and tag of an event or of its class."""
    return event._info


def name_of(event: Event | type[Event]) -> str:
    """The event's name, such as "classic.Stop". For a glob class it is the glob."""
    return event._pattern


def envelope_of(event: Event) -> dict[str, Any] | None:
    """What the payload held beside a PreToolUse call (`cwd` and so on), if the host has it."""
    return event._envelope


def envelope_keys(catalog: Catalog, event: str) -> list[str]:
    found = branches(catalog.event(event).get("envelope", False), catalog.lookup)
    return [key for member in found for key in member["properties"]]


def changed_keys(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    keys = {**old, **new}
    return [key for key in keys if key not in old or key not in new or _differ(old[key], new[key])]


def _differ(was: Any, now: Any) -> bool:
    """As JSON, in which 1 is not True."""
    if was is now:
        return False
    if type(was) is dict and type(now) is dict:
        return bool(changed_keys(was, now))
    if type(was) is list and type(now) is list:
        return len(was) != len(now) or any(map(_differ, was, now))
    return bool(was != now) or (type(was) is bool) != (type(now) is bool)


class _LazyResult:
    def __get__(self, instance: object, owner: Any) -> type[Result]:
        made = owner.Result = result_class(owner._catalog, owner._pattern, owner, owner._tag)
        return made


class _StreamType:
    """`Chunk` and `Stream` on a streaming event, which annotations name."""

    def __init__(self, whole: bool) -> None:
        self._whole = whole

    def __get__(self, instance: object, owner: Any) -> Any:
        from collections.abc import AsyncGenerator

        shapes = shape_names(owner._catalog.event(owner._pattern)["chunk"], owner._catalog)
        chunk: Any = shape_class(owner._catalog, shapes[0]) if shapes else object
        for name in shapes[1:]:
            chunk |= shape_class(owner._catalog, name)
        return AsyncGenerator[object, None] if self._whole else chunk


def _once(catalog: Catalog, key: object, make: Callable[[], Any]) -> type[Event]:
    if key not in catalog._classes:
        cls = catalog._classes[key] = make()
        cls._info = EventInfo(cls)
    made: type[Event] = catalog._classes[key]
    return made


def glob_class(catalog: Catalog, namespace: str) -> type[Event]:
    """The class of every event under a namespace; "" for all of them."""

    def make() -> Any:
        base = glob_class(catalog, namespace.rpartition(".")[0]) if namespace else Event
        facts = {"_pattern": f"{namespace}.*".lstrip("."), "__module__": "hooktypes.events"}
        return record_class(names.glob_name(namespace), base, catalog, [], **facts)

    return _once(catalog, ("glob", namespace), make)


def event_class(catalog: Catalog, event: str) -> type[Event]:
    def make() -> Any:
        tag_key = catalog.tool_tag(event)
        if tag_key:
            # A tool that the catalogue does not know has this class, and any arguments.
            members = [{**catalog.event(event)["args"], "additionalProperties": tag_key == "tool"}]
        else:
            members = list(catalog.members(event))
            tag_key = _tag_key(catalog, members) if len(members) > 1 else None
        base = glob_class(catalog, event.rpartition(".")[0])
        facts: dict[str, object] = {
            "_pattern": event,
            "_tag_key": tag_key,
            "__module__": names.home_module(event),
        }
        if "chunk" in catalog.event(event):
            facts |= {"Chunk": _StreamType(whole=False), "Stream": _StreamType(whole=True)}
        name = names.class_name(event)
        return record_class(name, base, catalog, members, Result=_LazyResult(), **facts)

    return _once(catalog, ("event", event), make)


def _tags(catalog: Catalog, members: list[Schema], key: str) -> list[str]:
    options = (one for member in members for one in branches(field(member, key), catalog.lookup))
    return list(dict.fromkeys(o["const"] for o in options if isinstance(o.get("const"), str)))


def _tag_key(catalog: Catalog, members: list[Schema]) -> str | None:
    """The required key that splits the members most finely."""

    def groups(key: str) -> int:
        return len({tuple(_tags(catalog, [member], key)) for member in members})

    shared = [k for k in members[0].get("required", ()) if all(field(m, k) for m in members)]
    best = max(shared, key=groups, default=None)
    return best if best is not None and groups(best) > 1 else None


def variant_tags(parent: type[Event]) -> tuple[str, ...]:
    catalog = parent._catalog
    if catalog.tool_tag(parent._pattern):
        return catalog.tool_names
    return tuple(_tags(catalog, parent._members, parent._tag_key)) if parent._tag_key else ()


def variant_class(parent: type[Event], tag: str | None) -> type[Event]:
    """One variant of an event. On a tool event, None is the open MCP variant."""
    catalog, event, key = parent._catalog, parent._pattern, parent._tag_key or ""

    def make() -> Any:
        base = parent
        if catalog.tool_tag(event):
            members = [catalog.tool_member(event, tag)]
            base = variant_class(parent, None) if tag and _is_mcp(tag) else parent
        else:
            members = [
                {**member, "properties": {**member["properties"], key: {"const": tag}}}
                for member in parent._members
                if tag in _tags(catalog, [member], key)
            ]
        facts = {"_tag": tag, "_is_mcp": tag is None, "__module__": names.variants_module(event)}
        name = "Mcp" if tag is None else names.pascal(tag)
        return record_class(name, base, catalog, members, Result=_LazyResult(), **facts)

    return _once(catalog, (parent, tag), make)


def _is_mcp(tool: str) -> bool:
    return tool.startswith("mcp__") and "__" in tool[5:]


def class_for(parent: type[Event], data: Mapping[str, object]) -> type[Event]:
    """The variant that some data belongs to, or the event's own class if there is none."""
    tag = data.get(parent._tag_key or "")
    if not isinstance(tag, str):
        return parent
    if tag in variant_tags(parent):
        return variant_class(parent, tag)
    is_mcp = _is_mcp(tag) and parent._catalog.tool_tag(parent._pattern)
    return variant_class(parent, parent._catalog.tool_named(tag)) if is_mcp else parent


def make_event(
    catalog: Catalog, name: str, data: dict[str, Any], envelope: dict[str, Any] | None = None
) -> Event:
    event = class_for(event_class(catalog, name), data)._view(data)
    if envelope is not None:
        event.__dict__["_envelope"] = envelope
    return event
