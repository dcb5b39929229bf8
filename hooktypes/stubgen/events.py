"""The stub of one event class: a glob, an event or a variant."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from hooktypes.events.classes import Event, event_class, variant_class, variant_tags
from hooktypes.events.records import merged_fields
from hooktypes.events.refusals import refusal
from hooktypes.narrowing.schema import branches, is_open
from hooktypes.stubgen.dicts import Dicts
from hooktypes.stubgen.results import tagged_results
from hooktypes.stubgen.shapes import Shapes
from hooktypes.stubgen.text import attribute, block, literal, quoted

if TYPE_CHECKING:
    from hooktypes.narrowing.schema import Schema

# Past this many keys a glob's `where` takes any; it would list half the catalogue.
_MOST_GLOB_KEYS = 60


def variants(parent: type[Event]) -> list[type[Event]]:
    open_variant = [None] if parent._catalog.tool_tag(parent._pattern) else []
    return [variant_class(parent, tag) for tag in [*open_variant, *variant_tags(parent)]]


def events_under(glob: type[Event]) -> list[type[Event]]:
    names = [n for n in glob._catalog.event_names if n.startswith(glob._pattern.removesuffix("*"))]
    return [event_class(glob._catalog, name) for name in names]


def _rules(*events: type[Event]) -> list[str]:
    """Marks which of `.deny`, `.ask` and `.allow` some of these events can answer."""
    asking = {"classic.PreToolUse", "tool.check"}
    names = {each._pattern for each in events}
    marks = {
        "_can_be_refused": any(refusal(each._catalog, each._pattern, "") for each in events),
        "_can_ask": bool(names & asking),
        "_can_be_allowed": bool(names & {*asking, "classic.PermissionRequest"}),
    }
    return [f"{mark}: Final[Literal[{holds}]]" for mark, holds in marks.items()]


class EventClasses:
    """`result_type` gives the type of an event class's result."""

    def __init__(
        self, shapes: Shapes, dicts: Dicts, result_type: Callable[[type[Event]], str]
    ) -> None:
        self._shapes, self._dicts, self._result_type = shapes, dicts, result_type

    def source(self, cls: type[Event], name: str, base: str) -> str:
        lines = self._glob(cls, name) if "*" in cls._pattern else self._event(cls, name)
        return block(f"class {name}({base})", lines)

    def _glob(self, cls: type[Event], name: str) -> list[str]:
        events = events_under(cls)
        members = [member for event in events for member in self._with_envelope(event)]
        keys = merged_fields([member for event in events for member in event._members])
        wanted = None if len(keys) > _MOST_GLOB_KEYS else [{"properties": keys}]
        return [
            f'"""Any event that `{cls._pattern}` selects."""',
            '_name: Final[Literal["*"]]',
            "_gives: Final[_b.Result]",
            *_rules(*events),
            "Result: TypeAlias = _b.Result",
            *(line for line in self._shapes.fields(members, True) if "__getattr__" not in line),
            self._where(name, self._dicts.match_fields(wanted) if wanted else {}, not wanted),
        ]

    def _with_envelope(self, cls: type[Event]) -> list[Schema]:
        envelope = cls._catalog.event(cls._pattern).get("envelope", False)
        around = branches(envelope, cls._catalog.lookup)
        if not around:
            return cls._members
        return [
            {
                "properties": {**around[0]["properties"], **member["properties"]},
                "required": around[0]["required"] + member["required"],
            }
            for member in cls._members
        ]

    def _event(self, cls: type[Event], name: str) -> list[str]:
        catalog, event = cls._catalog, cls._pattern
        parent = event_class(catalog, event)
        is_tool_parent = cls is parent and catalog.tool_tag(event)
        members = (
            [{**m, "additionalProperties": False} for m in cls._members]
            if is_tool_parent
            else cls._members
        )
        lines = []
        if cls is parent or tagged_results(parent):
            tag = f":{cls._tag}" if cls._tag in tagged_results(parent) else ""
            lines.append(f"_name: Final[Literal[{quoted(event + tag)}]]")
        if cls is parent:
            lines += _rules(cls)
        result = self._result_type(cls)
        if cls is parent or result != self._result_type(parent):
            lines += [f"_gives: Final[{result}]", f"Result: TypeAlias = {result}"]
        if cls is parent:
            lines += self._stream(cls, result)
            lines += self._shapes.fields(
                self._with_envelope(cls) if is_tool_parent else members, True
            )
            lines = [line for line in lines if not (is_tool_parent and "__getattr__" in line)]
            if envelope := catalog.event(event).get("envelope"):
                lines.append(f"envelope: Final[{self._shapes.type_of(envelope)}]")
        else:
            inherited = self._shapes.fields(parent._members, True)
            own = self._shapes.fields(members, True)
            lines += [
                line for line in own if line not in inherited or line.startswith(("@", "def"))
            ]
        return [*lines, *self._methods(cls, name, members)]

    def _stream(self, cls: type[Event], result: str) -> list[str]:
        chunk = cls._catalog.event(cls._pattern).get("chunk")
        if chunk is None:
            return []
        held = self._shapes.type_of(chunk)
        return [
            "_streams: Final[Literal[True]]",
            f"_stream: Final[_b.StreamTypes[{held}, {result}]]",
            f"Chunk: TypeAlias = {held}",
            f"Stream: TypeAlias = AsyncGenerator[{held} | _h.Done[{result}], None]",
        ]

    def _methods(self, cls: type[Event], name: str, members: list[Schema]) -> list[str]:
        key, catalog = cls._tag_key or "", cls._catalog
        wanted = self._dicts.match_fields(members)
        changeable = members
        if cls._tag:
            del wanted[key]
            changeable = [
                {**m, "properties": {k: v for k, v in m["properties"].items() if k != key}}
                for m in members
            ]
        elif catalog.tool_tag(cls._pattern) and not cls._is_mcp:
            wanted[key] = f"_b.Match[{literal(catalog.tool_names)}]"
        takes_any = any(map(is_open, members))
        methods = [self._where(name, wanted, takes_any), self._shapes.copier(changeable, name)]
        # A library raises its own events. The engine's come from the engine, or the test kit.
        if catalog.entry("engine") == "none" and len(members) == 1:
            methods.append(f"def __init__({self._shapes.parameters(members[0])}) -> None: ...")
        return methods

    def _where(self, name: str, wanted: dict[str, str], takes_any: bool) -> str:
        keywords = [f"{attribute(k)}: {v} = ..." for k, v in wanted.items() if attribute(k)]
        parameters = ["cls", "__mapping: _b.Fields = ...", "/", *["*"] * bool(keywords), *keywords]
        parameters += ["**__others: _b.MatchAnything"] * takes_any
        return f"@classmethod\ndef where({', '.join(parameters)}) -> _x.Matcher[{name}]: ..."
