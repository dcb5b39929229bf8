"""The result class of each event, and the type of what `next` gives before it is awaited."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from hooktypes.catalog.descriptions import describe
from hooktypes.catalog.names import class_name, pascal
from hooktypes.events.classes import Event, info_of, name_of, variant_tags
from hooktypes.events.records import merged_fields
from hooktypes.events.refusals import PRE_TOOL_USE
from hooktypes.events.unions import matched_results
from hooktypes.matching.parsing import parse
from hooktypes.schemas.schema import field
from hooktypes.stubgen.shapes import CHANGES, Shapes, others_type, required_keys
from hooktypes.stubgen.text import (
    attributes,
    block,
    docstring,
    either,
    function,
    keywords,
    literal,
    overloads,
)

if TYPE_CHECKING:
    from hooktypes.schemas.schema import Schema

CLASSIC_GLOB = "classic.*"
_DRAWING = "ui.render"
# The fields of a result that hold the tool's output: one that hooks read, and one that they give.
OUTPUT, _NEW_OUTPUT = "result", "updatedToolOutput"


def answers(events: Iterable[str]) -> str:
    """Marks the events that a result is good for. Any result is good for a glob but one."""
    names = list(events)
    # PreToolUse's verdicts fail on every other classic event.
    if PRE_TOOL_USE not in names and any(name.startswith("classic.") for name in names):
        names.append(CLASSIC_GLOB)
    return f"_answers: Final[_b.Takes[_b.Named[{literal([*names, '*'])}]]]"


def result_members(cls: type[Event]) -> list[Schema]:
    return info_of(cls).catalog.result_members(name_of(cls))[0]


def tagged_results(parent: type[Event]) -> dict[str, list[Schema]]:
    """For each variant whose tag picks out some of the results, those results."""
    info = info_of(parent)
    members, is_boxed = info.catalog.result_members(info.pattern)
    key = info.tag_key
    if is_boxed or not key or not any(field(member, key) for member in members):
        return {}
    picked = {
        tag: matched_results(info.catalog, info.pattern, parse({key: tag}))
        for tag in variant_tags(parent)
    }
    return {tag: some for tag, some in picked.items() if len(some) < len(members)}


def output_field(cls: type[Event]) -> str | None:
    """The field of the result that holds the tool's output, if there is one."""
    if not info_of(cls).catalog.tool_tag(name_of(cls)):
        return None
    declared = merged_fields(result_members(cls))
    return next((key for key in (OUTPUT, _NEW_OUTPUT) if key in declared), None)


class Results:
    """Names and writes the result classes of `parents`. `prefix` goes before each name."""

    def __init__(self, shapes: Shapes, parents: list[type[Event]], prefix: str = "") -> None:
        self._shapes, self._prefix = shapes, prefix
        self.parents = {name_of(each): each for each in parents if name_of(each) != _DRAWING}
        self._namesakes = Counter(map(class_name, self.parents))
        self._tagged = {event: tagged_results(each) for event, each in self.parents.items()}
        groups: dict[str, list[str]] = {}
        for event in sorted(self.parents, key=len):
            parent = self.parents[event]
            alone = event if self._tagged[event] else output_field(parent)
            groups.setdefault(json.dumps([result_members(parent), alone]), []).append(event)
        # Events whose results have the same fields form a group, in which each class extends the
        # one before. So a hook on `Stop | SubagentStop` may be annotated with `Stop.Result`.
        self.groups = list(groups.values())

    def class_name(self, event: str) -> str:
        stem = pascal(event) if self._namesakes[class_name(event)] > 1 else class_name(event)
        # A project's stub holds its shapes too, and one may have the name already.
        is_taken = not self._prefix and self._shapes.catalog.entry(f"def/{stem}Result") is not None
        return stem + ("Answer" if is_taken else "Result")

    def type_for(self, cls: type[Event]) -> str:
        """The type of `cls.Result`."""
        if name_of(cls) == _DRAWING:
            return "_el.Element"
        return self._prefix + self._specialised(cls)

    def pending_for(self, cls: type[Event]) -> str:
        """The type of `next(e)`."""
        if name_of(cls) == _DRAWING:
            return "_el.PendingElement"
        return f"{self._prefix}Pending{self._specialised(cls)}"

    def _specialised(self, cls: type[Event]) -> str:
        info, key = info_of(cls), output_field(cls)
        name, tag = self.class_name(info.pattern), info.tag or ""
        if key is None:
            return name + pascal(tag) * (tag in self._tagged[info.pattern])
        output = info.catalog.entry(f"tool/{tag}")["output"] if tag else True
        spelt = self._shapes.type_of(output, writing=key == _NEW_OUTPUT)
        if key == _NEW_OUTPUT:
            # The whole union is the argument, since pyrefly finds no TypedDict in a nested one.
            spelt = either([spelt, "_b.Untyped", "None"])
        return f"{name}[{spelt}]"

    def source(self) -> str:
        return "\n".join(
            self._tagged_classes(event) if self._tagged[event] else self._classes(event, group)
            for group in self.groups
            for event in group
        )

    def _classes(self, event: str, group: list[str]) -> str:
        parent, name = self.parents[event], self.class_name(event)
        key, lines = output_field(parent), self._body(event, None, group)
        parameter = "[_T_co]" * bool(key)
        base = "_b.Result" + f", Generic{parameter}" * bool(key)
        if at := group.index(event):
            base = self.class_name(group[at - 1]) + parameter
            inherited = self._body(group[at - 1], None, group)
            lines[1:] = [line for line in lines[1:] if line not in inherited]
        classes = [block(f"class {name}({base})", lines)]
        beneath = name + parameter
        if key == _NEW_OUTPUT:
            # What comes from beneath fits any tool's `Result`, so that a hook on `Edit | Write`
            # may be annotated with either's. Its `with_` still knows the tool.
            header = f"class {name}Of({name}[Any], Generic[_T_co])"
            classes.append(block(header, [lines[0], lines[-1]]))
            beneath = f"{name}Of[_T_co]"
        return "\n".join([*classes, _pending(name, beneath)])

    def _tagged_classes(self, event: str) -> str:
        """A class for all the results, and a subclass for those that each tag picks out."""
        name, tagged = self.class_name(event), self._tagged[event]

        def maker(member: Schema) -> str:
            made = name + next((pascal(tag) for tag in tagged if member in tagged[tag]), "")
            parameters = self._shapes.constructor_keywords([member], implied_tags=False)
            return function("__new__", ["cls", *parameters], made)

        def classes(own: str, base: str, some: list[Schema], names: list[str]) -> str:
            lines = [line for line in self._body(event, some, names) if "def __init__" not in line]
            lines += overloads([maker(member) for member in some])
            return block(f"class {own}({base})", lines) + "\n" + _pending(own, own)

        whole = classes(name, "_b.Result", result_members(self.parents[event]), [event])
        parts = (
            classes(name + pascal(t), name, tagged[t], [event, f"{event}:{t}"]) for t in tagged
        )
        return "\n".join([whole, *parts])

    def _body(self, event: str, some: list[Schema] | None, good_for: list[str]) -> list[str]:
        """The class for `some` of an event's results, or all. It ends with `with_`."""
        shapes, parent = self._shapes, self.parents[event]
        members, key = some or result_members(parent), output_field(parent)
        words = describe(shapes.catalog, "result", event)
        read, given = shapes.read_types(members), shapes.given_types(members)
        # One signature serves all forms. With overloads, checkers would not name a misspelt field.
        made = shapes.constructor_keywords(members)
        if key == OUTPUT:
            read[key] = "_T_co | None"
        elif key == _NEW_OUTPUT:
            given[key] = "_T_co"
            made = keywords(given, required_keys(members))
        return [
            docstring(words.text or f"What a hook on `{event}` answers."),
            answers(good_for),
            *attributes(read, words.fields),
            *shapes.other_access(members),
            function("__init__", ["self", *made], "None"),
            function("with_", [*CHANGES, *keywords(given, rest=others_type(members))], "Self"),
        ]


def _pending(name: str, result: str) -> str:
    """It is a result too, so that a plain function annotated with one may return `next(e)`."""
    return block(f"class Pending{name}(_b.Pending[{result}], {result})", [])
