"""The stub of one event class: a glob, an event or a variant."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from hooktypes.events.classes import Event, info_of, name_of
from hooktypes.events.refusals import allowing, asking, can_refuse
from hooktypes.events.rewrites import pinned_keys
from hooktypes.schemas.schema import branches
from hooktypes.stubgen.dicts import Dicts
from hooktypes.stubgen.layout import events_under, parent_of, variants
from hooktypes.stubgen.results import CLASSIC_GLOB, Results, glob_name, tagged_results
from hooktypes.stubgen.shapes import CHANGES, COPY_DOC, Shapes, others_type
from hooktypes.stubgen.text import (
    attributes,
    block,
    docstring,
    either,
    function,
    keywords,
    literal,
)
from hooktypes.stubgen.verdicts import verdicts_of
from hooktypes.stubgen.where import Where
from hooktypes.stubgen.words import description, field_descriptions

if TYPE_CHECKING:
    from hooktypes.schemas.schema import Schema

# The fields in which the variants of PostToolUse and its kin differ, and a stem for their TypeVars.
_TOOL_FIELDS = {"tool_input": "_Input", "tool_response": "_Response"}
_ROLES = ("", "Given", "Match")


def _envelope(cls: type[Event]) -> list[Schema]:
    catalog = info_of(cls).catalog
    return branches(catalog.event(name_of(cls)).get("envelope", False), catalog.lookup)


def _rules(events: list[type[Event]]) -> dict[str, bool]:
    """Which of `.deny`, `.ask` and `.allow` some of these events can answer."""
    each = [(info_of(cls).catalog, name_of(cls)) for cls in events]
    return {
        "_can_be_refused": any(can_refuse(catalog, name) for catalog, name in each),
        "_can_ask": any(asking(catalog, name, "") for catalog, name in each),
        "_can_be_allowed": any(allowing(catalog, name) for catalog, name in each),
    }


def _marks(name: str, events: list[type[Event]]) -> list[str]:
    """What `on`, `next` and `~` read off the class `name`, which stands for these events."""
    verdicts = either(f"_r.{each}" for event in events for each in verdicts_of(event))
    return [
        *(f"{mark}: Final[{literal([holds])}]" for mark, holds in _rules(events).items()),
        f"_whole: Final[{name}]",
        f"_apart: Final[_b.Alone[{name}]]",
        f"_heard: Final[_b.Heard[{literal(map(name_of, events))}]]",
        "" if verdicts == "Never" else f"_such_as: Final[{verdicts}]",
    ]


class EventClasses:
    """Writes event classes.

    `results_of` gives the `Results` that hold a class's result. `where_prefix` is how a stub
    refers to the helpers that `where` collects.
    """

    def __init__(
        self,
        shapes: Shapes,
        dicts: Dicts,
        where: Where,
        results_of: Callable[[type[Event]], Results],
        where_prefix: str = "",
    ) -> None:
        self._shapes, self._dicts, self._where = shapes, dicts, where
        self._results_of, self._where_prefix = results_of, where_prefix
        self._shared: dict[type[Event], dict[str, str]] = {}

    def source(self, cls: type[Event], name: str, base: str, where: str = "") -> str:
        """The class, with all its fields and methods spelt out. `where` replaces that method."""
        if "*" in name_of(cls):
            return block(f"class {name}({base})", self._glob(cls, name, where))
        fields = self._event_fields(cls) if cls is parent_of(cls) else self._variant_fields(cls)
        where = where or self._narrowing(cls) or self._where.method(cls, name)
        lines = [*self._heading(cls, name), *fields, where, *self._makers(cls, name, {})]
        return block(f"class {name}({base})", lines)

    def tool_base(self, parent: type[Event], base: str) -> str:
        """`_ForTool`, a generic base for variants that differ only in the tool's input and output.

        It spares a checker the same long signatures for each of a hundred tools.
        """
        cls = variants(parent)[-1]
        stems = {key: stem for key, stem in _TOOL_FIELDS.items() if key in info_of(cls).fields}
        read, given, match = ({k: stem + role for k, stem in stems.items()} for role in _ROLES)
        names = [stem + role for stem in stems.values() for role in _ROLES]
        lines = [
            *attributes(read, field_descriptions(parent)),
            self._where.method(parent, "Self", keywords(self._where.match_types(cls) | match)),
            *self._makers(cls, "Self", given),
        ]
        variables = "".join(f'{name} = TypeVar("{name}")\n' for name in names)
        return (
            variables
            + "\n"
            + block(f"@type_check_only\nclass _ForTool({base}, Generic[{', '.join(names)}])", lines)
        )

    def tool_source(self, cls: type[Event]) -> str:
        """A variant as a subclass of `_ForTool`."""
        info, shapes = info_of(cls), self._shapes
        arguments = [
            each
            for schema in (info.fields[key] for key in _TOOL_FIELDS if key in info.fields)
            for each in (
                shapes.type_of(schema),
                shapes.type_of(schema, writing=True),
                self._dicts.match_type(schema),
            )
        ]
        tag = attributes({info.tag_key or "": literal([info.tag])}, field_descriptions(cls))
        lines = [*self._heading(cls, cls.__name__), *tag, self._narrowing(cls) or ""]
        return block(f"class {cls.__name__}(_ForTool[{', '.join(arguments)}])", lines)

    def _glob(self, cls: type[Event], name: str, where: str) -> list[str]:
        pattern, events = name_of(cls), events_under(cls)
        each = [self._shared_types(event) for event in events]
        shared = {
            key: either(one[key] for one in each)
            for key in each[0]
            if all(key in one for one in each)
        }
        result, pending = self._results_of(cls).types_for_glob(cls)
        return [
            docstring(description(cls)),
            f"_name: Final[{literal([glob_name(cls)])}]",
            *_marks(name, events),
            *_result_lines(result),
            f"_pending: Final[{pending}]",
            *attributes(shared, field_descriptions(events[0]) if pattern == CLASSIC_GLOB else {}),
            where or self._where.method(cls, name),
        ]

    def _heading(self, cls: type[Event], name: str) -> list[str]:
        """The docstring, and the marks from which `on` and `next` read the event's results."""
        info, parent, results = info_of(cls), parent_of(cls), self._results_of(cls)
        lines = [docstring(description(cls))]
        if cls is parent or info.tag in tagged_results(parent):
            tag = f":{info.tag}" if info.tag else ""
            lines.append(f"_name: Final[{literal([info.pattern + tag])}]")
        result = results.type_for(cls)
        if cls is parent or result != results.type_for(parent):
            lines += [*_result_lines(result), *results.pending_lines(cls)]
        if cls is parent:
            lines += [*_marks(name, [cls]), *self._stream(cls, result)]
        return lines

    def _stream(self, cls: type[Event], result: str) -> list[str]:
        chunk = info_of(cls).catalog.event(name_of(cls)).get("chunk")
        if chunk is None:
            return []
        held = self._shapes.type_of(chunk)
        return [
            "_streams: Final[Literal[True]]",
            f"_stream: Final[_b.StreamTypes[{held}, {result}]]",
            f"Chunk: TypeAlias = {held}",
            docstring("One piece of the stream."),
            f"Stream: TypeAlias = AsyncGenerator[{held} | _h.Done[{result}], None]",
            docstring("The return annotation of a hook: its chunks, and last a `Done(result)`."),
        ]

    def _shared_types(self, parent: type[Event]) -> dict[str, str]:
        """The fields that every variant of an event has, those of its envelope among them."""
        if parent not in self._shared:
            self._shared[parent] = self._find_shared_types(parent)
        return self._shared[parent]

    def _find_shared_types(self, parent: type[Event]) -> dict[str, str]:
        members = info_of(parent).members
        types = {
            key: each
            for key, each in self._shapes.read_types(members).items()
            if all(key in member.get("properties", {}) for member in members)
        }
        around = self._shapes.read_types(_envelope(parent))
        # A tool's argument hides the envelope's field of the same name.
        for cls in variants(parent) if around else ():
            for key in around.keys() & info_of(cls).fields.keys():
                argument = self._shapes.type_of(info_of(cls).fields[key])
                around[key] = either([*around[key].split(" | "), *argument.split(" | ")])
        return around | types

    def _event_fields(self, parent: type[Event]) -> list[str]:
        info, types = info_of(parent), dict(self._shared_types(parent))
        docs = dict(field_descriptions(parent))
        if envelope := info.catalog.event(info.pattern).get("envelope"):
            types["envelope"] = self._shapes.type_of(envelope)
            docs.setdefault("envelope", "The session's own fields, which no tool argument hides.")
        # An unknown tool has any arguments, but reading one is more often a forgotten narrowing.
        is_tool_event = info.catalog.tool_tag(info.pattern)
        return [
            *attributes(types, docs),
            *([] if is_tool_event else self._shapes.other_access(info.members)),
        ]

    def _variant_fields(self, cls: type[Event]) -> list[str]:
        members, inherited = info_of(cls).members, self._shared_types(parent_of(cls))
        types = self._shapes.read_types(_envelope(cls)) | {
            key: each
            for key, each in self._shapes.read_types(members).items()
            if all(key in member["properties"] for member in members)
        }
        own = {key: each for key, each in types.items() if inherited.get(key) != each}
        return [*attributes(own, field_descriptions(cls)), *self._shapes.other_access(members)]

    def _narrowing(self, cls: type[Event]) -> str | None:
        copier = self._makers(cls, "Self", {})[0]
        return self._where.narrowing_attribute(cls, self._where_prefix, copier)

    def _makers(self, cls: type[Event], returns: str, generic: Mapping[str, str]) -> list[str]:
        """`with_`, and `_sample`, whose parameters are those of the test kit's `event`."""
        info = info_of(cls)
        given = self._shapes.given_types(info.members) | dict(generic)
        if info.tag:
            del given[info.tag_key or ""]
        pinned = pinned_keys(info.catalog, info.pattern)
        is_tool_event = bool(pinned) and cls is parent_of(cls)
        rest = others_type(info.members)
        changeable = {key: each for key, each in given.items() if key not in pinned}
        changes = keywords(changeable, rest="" if is_tool_event else rest)
        lines = [function("with_", [*CHANGES, *changes], returns, COPY_DOC)]
        if pinned:
            sample = self._sample_keywords(cls, given, rest)
            lines.append(function("_sample", [*CHANGES, *sample], returns))
        else:
            lines.append("_sample = with_")
        # A library raises its own events. The engine's come from the engine, or the test kit.
        if not info.catalog.is_the_engines and len(info.members) == 1:
            made = self._shapes.constructor_keywords(info.members)
            lines.append(function("__init__", ["self", *made], "None"))
        return lines

    def _sample_keywords(self, cls: type[Event], given: dict[str, str], rest: str) -> list[str]:
        envelope = self._shapes.given_types(_envelope(cls))
        around = {key: each for key, each in envelope.items() if key not in given}
        if rest or not around:
            return keywords(given | around, rest=rest)
        shared = self._dicts.define(
            ["around", around], "EnvelopeFields", lambda: around, closed=True
        )
        return [*keywords(given), f"**__envelope: Unpack[{shared}]"]


def _result_lines(result: str) -> list[str]:
    return [f"Result: TypeAlias = {result}", "_gives: Final[Result]"]
