"""Event classes, made from the catalogue on first use: glob > event > variant."""

from __future__ import annotations

import json

from hooktypes.catalog import MCP_NAME, names
from hooktypes.events.frozen import data_of, view_of
from hooktypes.events.records import NO_FIELDS, Layout, Record, record_class, shape_class, wrap
from hooktypes.events.results import Result, result_class
from hooktypes.matching.errors import MatcherError
from hooktypes.matching.matcher import Matcher, class_matcher
from hooktypes.matching.values import envelope_of as envelope_of
from hooktypes.matching.values import put
from hooktypes.schemas.schema import branches, field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any, ClassVar, Self

    from hooktypes.catalog import Catalog
    from hooktypes.events import results
    from hooktypes.events.frozen import JsonObject
    from hooktypes.schemas.schema import Schema


class EventInfo(Layout):
    """What the catalogue says about one event class. `info_of` gives it."""

    def __init__(
        self,
        name: str,
        catalog: Catalog,
        members: list[Schema],
        pattern: str,
        tag_key: str | None = None,
        tag: str | None = None,
        is_mcp: bool = False,
    ) -> None:
        super().__init__(name, catalog, members)
        # The event's name, or the glob.
        self.pattern = pattern
        # The key that tells the event's variants apart, and this variant's value for it.
        self.tag_key, self.tag = tag_key, tag
        # True for the variant that stands for any MCP tool.
        self.is_mcp = is_mcp


class _EventClass(type):
    """Lets an event class stand in `&` and `~`, as the matcher of all its events."""

    def __and__(cls: Any, other: object) -> Matcher:
        matcher: Matcher = cls.where().__and__(other)
        return matcher

    def __rand__(cls: Any, other: object) -> Matcher:
        matcher: Matcher = cls.where().__rand__(other)
        return matcher

    def __invert__(cls: Any) -> Matcher:
        matcher: Matcher = ~cls.where()
        return matcher


class Event(Record, metaclass=_EventClass):
    """The argument of a hook."""

    _layout: ClassVar[EventInfo]
    # Matchers know an event class by this name, and read the envelope by the next.
    _pattern: ClassVar[str]
    # The rest of a PreToolUse payload (`cwd` and so on), which the flat tool call leaves out.
    _envelope: JsonObject | None = None
    Result: ClassVar[type[results.Result]] = Result

    @classmethod
    def where(cls, mapping: Mapping[str, object] = NO_FIELDS, /, **fields: object) -> Matcher:
        """A matcher for the events of this class whose fields match."""
        info = cls._layout
        wanted = {**mapping, **{info.json_key(k): v for k, v in fields.items()}}
        if info.tag_key and info.tag:
            own = info.members[0]["properties"][info.tag_key].get("enum", info.tag)
            if wanted.setdefault(info.tag_key, own) not in (own, info.tag):
                message = f"{cls.__name__} already has {info.tag_key}={info.tag!r}; leave it out"
                raise MatcherError("impossible-value", message, [info.tag_key])
        elif info.tag_key and info.is_mcp and info.tag_key not in wanted:
            import re

            wanted[info.tag_key] = re.compile(MCP_NAME, re.DOTALL)
        return class_matcher(cls, wanted)

    def with_(self, changes: Mapping[str, object] = NO_FIELDS, /, **fields: object) -> Self:
        """A copy with changes. None takes an optional field out."""
        copy: Any = with_data(self, self._layout.changed(self._data, {**changes, **fields}))
        same_kind: Self = copy
        return same_kind

    def _attribute(self, name: str) -> Any:
        info = self._layout
        schema = None if name in info.fields else info.catalog.event(info.pattern).get("envelope")
        if schema is None or name not in ("envelope", *envelope_keys(info.catalog, info.pattern)):
            return super()._attribute(name)
        if self._envelope is None:
            raise AttributeError(f"{name!r} is part of the classic envelope, which this host lacks")
        view = wrap(self._envelope, schema, info.catalog)
        return view if name == "envelope" else getattr(view, name)

    def _known_names(self) -> list[str]:
        return super()._known_names() + envelope_keys(self._layout.catalog, self._layout.pattern)


def info_of(event: Event | type[Event]) -> EventInfo:
    """The catalogue, name, schemas and tag of an event or of its class."""
    return event._layout


def name_of(event: Event | type[Event]) -> str:
    """The event's name, such as "classic.Stop". For a glob class it is the glob."""
    return event._layout.pattern


def envelope_keys(catalog: Catalog, event: str) -> list[str]:
    """The fields of an event's envelope. Only PreToolUse has one."""
    found = branches(catalog.event(event).get("envelope", False), catalog.lookup)
    return [key for member in found for key in member["properties"]]


class _LazyResult:
    """`Result` on an event class. Most events match no hook, so it is made on first use."""

    def __get__(self, instance: object, owner: type[Event]) -> type[Result]:
        info = info_of(owner)
        made = info.catalog.cached(
            (owner, Result), lambda: result_class(info.catalog, info.pattern, owner, info.tag)
        )
        owner.Result = made
        return made


class _StreamType:
    """`Chunk` and `Stream` on a streaming event, which annotations name."""

    def __init__(self, is_stream: bool) -> None:
        self._is_stream = is_stream

    def __get__(self, instance: object, owner: type[Event]) -> object:
        from collections.abc import AsyncGenerator

        catalog = info_of(owner).catalog
        shapes = catalog.shape_names(catalog.event(name_of(owner))["chunk"])
        chunk: Any = shape_class(catalog, shapes[0]) if shapes else object
        for name in shapes[1:]:
            chunk |= shape_class(catalog, name)
        return AsyncGenerator[object, None] if self._is_stream else chunk


def _class(base: type[Event], info: EventInfo, module: str, **attributes: object) -> type[Event]:
    return record_class(base, info, __module__=module, _pattern=info.pattern, **attributes)


def glob_class(catalog: Catalog, namespace: str) -> type[Event]:
    """The class of every event under a namespace; "" for all of them."""

    def make() -> type[Event]:
        base = glob_class(catalog, namespace.rpartition(".")[0]) if namespace else Event
        info = EventInfo(names.glob_name(namespace), catalog, [], f"{namespace}.*".lstrip("."))
        return _class(base, info, "hooktypes.events")

    return catalog.cached(("glob", namespace), make)


def event_class(catalog: Catalog, event: str) -> type[Event]:
    """The class of one event, which its variants inherit from."""

    def make() -> type[Event]:
        tag_key = catalog.tool_tag(event)
        if tag_key:
            # A tool that the catalogue does not know has this class, and any arguments.
            members = [{**catalog.event(event)["args"], "additionalProperties": tag_key == "tool"}]
        else:
            members = list(catalog.members(event))
            tag_key = _tag_key(catalog, members) if len(members) > 1 else None
        attributes: dict[str, object] = {"Result": _LazyResult()}
        if "chunk" in catalog.event(event):
            attributes["Chunk"] = _StreamType(is_stream=False)
            attributes["Stream"] = _StreamType(is_stream=True)
        base = glob_class(catalog, event.rpartition(".")[0])
        info = EventInfo(names.class_name(event), catalog, members, event, tag_key)
        return _class(base, info, names.home_module(event), **attributes)

    return catalog.cached(("event", event), make)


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
    """The value that each variant of an event has for its tag key."""
    info = info_of(parent)
    if info.catalog.tool_tag(info.pattern):
        return info.catalog.tool_names
    return info.catalog.cached(
        (parent, variant_tags),
        lambda: tuple(_tags(info.catalog, info.members, info.tag_key)) if info.tag_key else (),
    )


def variant_class(parent: type[Event], tag: str | None) -> type[Event]:
    """One variant of an event. On a tool event, None is the open MCP variant."""
    whole = info_of(parent)
    catalog, event, key = whole.catalog, whole.pattern, whole.tag_key or ""

    def make() -> type[Event]:
        base = parent
        if catalog.tool_tag(event):
            members = [catalog.tool_member(event, tag)]
            base = variant_class(parent, None) if tag and _is_mcp(tag) else parent
        else:
            members = [
                {**member, "properties": {**member["properties"], key: {"const": tag}}}
                for member in whole.members
                if tag in _tags(catalog, [member], key)
            ]
        name = "Mcp" if tag is None else names.pascal(tag)
        info = EventInfo(name, catalog, members, event, whole.tag_key, tag, is_mcp=tag is None)
        return _class(base, info, names.variants_module(event), Result=_LazyResult())

    return catalog.cached((parent, tag), make)


def _is_mcp(tool: str) -> bool:
    return tool.startswith("mcp__") and "__" in tool[5:]


def class_for(parent: type[Event], data: Mapping[str, object]) -> type[Event]:
    """The variant that some data belongs to, or the event's own class if there is none."""
    info = info_of(parent)
    tag = data.get(info.tag_key or "")
    if not isinstance(tag, str):
        return parent
    if tag in variant_tags(parent):
        return variant_class(parent, tag)
    is_mcp = _is_mcp(tag) and info.catalog.tool_tag(info.pattern)
    return variant_class(parent, info.catalog.tool_named(tag)) if is_mcp else parent


def make_event(
    catalog: Catalog, name: str, data: JsonObject, envelope: JsonObject | None = None
) -> Event:
    """The event that stands for `data`, which is neither checked nor copied."""
    cls = class_for(event_class(catalog, name), data)
    if isinstance(data.get("tool_response"), str) and structured_output(cls):
        # The engine hands an MCP tool's structured output over as JSON text.
        data = {**data, "tool_response": _decoded(data["tool_response"])}
    return _event(cls, data, envelope)


def _decoded(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        # The engine or an earlier hook has put plain words in its place.
        return text


def structured_output(event: Event | type[Event]) -> Schema | None:
    """The `outputSchema` of the MCP tool that an event is about, if the catalogue has one."""
    info = info_of(event)
    tool = info.catalog.entry(f"tool/{info.tag}") if info.tag_key == "tool_name" else None
    return tool.get("structured") if tool else None


def with_data(old: Event, data: JsonObject) -> Event:
    """An event like `old` that stands for `data`. It keeps the envelope."""
    info = info_of(old)
    if info.tag_key and data.get(info.tag_key) != data_of(old).get(info.tag_key):
        return make_event(info.catalog, info.pattern, data, envelope_of(old))
    return _event(type(old), data, envelope_of(old))


def _event(cls: type[Event], data: JsonObject, envelope: JsonObject | None) -> Event:
    event = view_of(cls, data)
    if envelope is not None:
        put(event, "_envelope", envelope)
    return event
