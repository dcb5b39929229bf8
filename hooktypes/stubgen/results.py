"""The result class of each event, and the type of what `next` gives before it is awaited."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING

from hooktypes.catalog import SHIPPED, Catalog, read_entries
from hooktypes.catalog.descriptions import describe
from hooktypes.catalog.names import class_name, pascal
from hooktypes.catalog.pattern import namespaces
from hooktypes.events.classes import Event, glob_class, info_of, name_of, variant_tags
from hooktypes.events.records import merged_fields
from hooktypes.events.unions import matched_results
from hooktypes.matching.parsing import parse
from hooktypes.schemas.schema import branches, field, is_open
from hooktypes.stubgen.dicts import Dicts
from hooktypes.stubgen.layout import parent_of
from hooktypes.stubgen.shapes import CHANGES, COPY_DOC, others_type, required_keys
from hooktypes.stubgen.text import (
    attributes,
    block,
    docstring,
    either,
    function,
    keywords,
    literal,
    overloads,
    with_arguments,
)

if TYPE_CHECKING:
    from hooktypes.schemas.schema import Schema

CLASSIC_GLOB = "classic.*"
_DRAWING = "ui.render"
# The fields whose type depends on the tool: one that hooks read, and two that they give.
OUTPUT, NEW_INPUT, _NEW_OUTPUT = "result", "updatedInput", "updatedToolOutput"
_REPLACING = (NEW_INPUT, _NEW_OUTPUT)
ANY_INPUT = "_b.Fields | _b.Record | _b.Untyped | None"


def glob_name(glob: type[Event]) -> str:
    """The name by which results know a glob. Any is good for one of a project's own events."""
    return name_of(glob) if info_of(glob).catalog.is_the_engines else "*"


def _globs_over(events: list[str]) -> list[str]:
    return [f"{space}.*" for space in namespaces(events)]


@cache
def _shipped_globs() -> dict[str, str]:
    """The name of the result class of each."""
    catalog = Catalog(read_entries(SHIPPED))
    globs = (glob_class(catalog, space) for space in namespaces(catalog.event_names))
    return {name_of(glob): f"{glob.__name__}Result" for glob in globs}


def globs_source() -> str:
    def source(glob: str, name: str) -> str:
        lines = [
            docstring(f"The result of any event that `{glob}` selects."),
            answers(events_and_globs([glob])),
        ]
        return block(f"class {name}(_b.Result)", lines) + "\n" + _pending(name, name)

    return "\n".join(source(glob, name) for glob, name in _shipped_globs().items())


def events_and_globs(events: Iterable[str], but: str = "") -> str:
    """The type of these events' names, and of the globs over them."""
    names = list(events)
    return literal(name for name in (*names, *_globs_over(names), "*") if name != but)


def answers(names: str) -> str:
    """Marks the events that a result is good for."""
    return f"_answers: Final[_b.Takes[_b.Named[{names}]]]"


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


def tool_field(cls: type[Event]) -> str | None:
    """The field of the result whose type depends on the tool, if there is one."""
    if not info_of(cls).catalog.tool_tag(name_of(cls)):
        return None
    declared = merged_fields(result_members(cls))
    return next((key for key in (OUTPUT, NEW_INPUT, _NEW_OUTPUT) if key in declared), None)


class Results:
    """Names and writes the result classes of `parents`.

    `dicts` defines tools' arguments, `spell` names an event class, and `prefix` goes before the
    name of each result class.
    """

    def __init__(
        self,
        dicts: Dicts,
        parents: list[type[Event]],
        spell: Callable[[type[Event]], str],
        prefix: str = "",
    ) -> None:
        self._dicts, self._shapes, self._spell, self._prefix = dicts, dicts.shapes, spell, prefix
        self.parents = {name_of(each): each for each in parents if name_of(each) != _DRAWING}
        self._namesakes = Counter(map(class_name, self.parents))
        self._tagged = {event: tagged_results(each) for event, each in self.parents.items()}
        groups: dict[str, list[str]] = {}
        for event in sorted(self.parents, key=len):
            parent = self.parents[event]
            alone = event if self._tagged[event] else tool_field(parent)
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

    def pending_lines(self, cls: type[Event]) -> list[str]:
        """The marks that give the type of `next(e)`."""
        if name_of(cls) == _DRAWING:
            return ["_pending: Final[_el.PendingElement]"]
        if tool_field(cls) not in _REPLACING:
            return [f"_pending: Final[{self._prefix}Pending{self._specialised(cls)}]"]
        name = self.class_name(name_of(cls))
        pending = f"{self._prefix}Pending{name}"
        alone = f"_pending_alone: Final[_b.Alone[{pending}[Result]]]"
        # For several tools it fits any tool's `Result`, so that a hook on `Edit | Write` may be
        # annotated with either's.
        of_any = f"_pending: Final[{pending}[{self._prefix}{name}[Any, Any]]]"
        return [alone, of_any] if cls is parent_of(cls) else [alone]

    def types_for_glob(self, glob: type[Event]) -> tuple[str, str]:
        """The types of a glob's `Result` and of its `next(e)`."""
        if name := _shipped_globs().get(glob_name(glob)):
            return f"_r.{name}", f"_r.Pending{name}"
        return "_b.Result", "_b.Pending[_b.Result]"

    def _bases(self, group: list[str]) -> str:
        """Each result extends those of the globs over it, always in one order."""
        globs = sorted(_globs_over(group)) if self._shapes.catalog.is_the_engines else []
        known = _shipped_globs()
        return ", ".join(f"_r.{known[glob]}" for glob in globs if glob in known) or "_b.Result"

    def _specialised(self, cls: type[Event]) -> str:
        info, key = info_of(cls), tool_field(cls)
        name, tag = self.class_name(info.pattern), info.tag or ""
        if key is None:
            return name + pascal(tag) if tag in self._tagged[info.pattern] else name
        tool: Schema = info.catalog.entry(f"tool/{tag}") if tag else {"output": True}
        spelt = self._shapes.type_of(tool["output"], key == _NEW_OUTPUT) if key != NEW_INPUT else ""
        # The whole union is the argument, since pyrefly finds no TypedDict in a nested one.
        if key == NEW_INPUT:
            arguments = [*self._arguments(tool["input"]), self._spell(cls)] if tag else []
            spelt = either([*arguments, "_b.Untyped", "None"]) if tag else ANY_INPUT
        elif key == _NEW_OUTPUT:
            spelt = either([spelt, "_b.Untyped", "None"])
        return f"{name}[{spelt}, {self._spell(cls)}]"

    def _arguments(self, schema: Schema | bool) -> list[str]:
        """A tool's whole input, as a dict. Unlike a keyword of `with_`, a key takes no None."""

        def spelt(member: Schema) -> str:
            declared = member.get("properties", {}).items()
            types = {
                k: self._shapes.type_of(each, True) for k, each in declared if each is not False
            }
            name = member["title"].removesuffix("Input") + "Arguments"
            required = member.get("required", ())
            return self._dicts.define(
                ["arguments", name, types], name, lambda: types, required, True
            )

        return [
            "_b.Fields" if is_open(member) or "title" not in member else spelt(member)
            for member in branches(schema, self._shapes.lookup)
        ]

    def source(self) -> str:
        return "\n".join(
            self._tagged_classes(event) if self._tagged[event] else self._classes(event, group)
            for group in self.groups
            for event in group
        )

    def _classes(self, event: str, group: list[str]) -> str:
        parent, name = self.parents[event], self.class_name(event)
        key, lines = tool_field(parent), self._body(event, None, group)
        parameter = "[_T_co, _For_co]" if key else ""
        base = self._bases(group) + (f", Generic{parameter}" if key else "")
        if at := group.index(event):
            base = self.class_name(group[at - 1]) + parameter
            inherited = self._body(group[at - 1], None, group)
            lines[1:] = [line for line in lines[1:] if line not in inherited]
        pending = _pending(name, name + parameter)
        if key in _REPLACING:
            pending = block(f"class Pending{name}(_b.Pending[_T_co], {name}[Any, Any])", [])
        return block(f"class {name}({base})", lines) + "\n" + pending

    def _tagged_classes(self, event: str) -> str:
        """A class for all the results, and a subclass for those that each tag picks out."""
        name, tagged = self.class_name(event), self._tagged[event]

        def maker(member: Schema) -> str:
            made = name + next((pascal(tag) for tag in tagged if member in tagged[tag]), "")
            parameters = self._shapes.constructor_keywords([member], implied_tags=False)
            return function("__new__", ["cls", *parameters], made, f"A result of `{event}`.")

        def classes(own: str, base: str, some: list[Schema], names: list[str]) -> str:
            lines = [line for line in self._body(event, some, names) if "def __init__" not in line]
            lines += overloads([maker(member) for member in some])
            return block(f"class {own}({base})", lines) + "\n" + _pending(own, own)

        whole = classes(name, self._bases([event]), result_members(self.parents[event]), [event])
        parts = (
            classes(name + pascal(t), name, tagged[t], [event, f"{event}:{t}"]) for t in tagged
        )
        return "\n".join([whole, *parts])

    def _body(self, event: str, some: list[Schema] | None, good_for: list[str]) -> list[str]:
        """The class for `some` of an event's results, or all."""
        shapes, parent = self._shapes, self.parents[event]
        members, key = some or result_members(parent), tool_field(parent)
        words = describe(shapes.catalog, "result", event)
        read, given = shapes.read_types(members), shapes.given_types(members)
        # One signature serves all forms. With overloads, checkers would not name a misspelt field.
        made = shapes.constructor_keywords(members)
        if key == OUTPUT:
            read[key] = "_T_co | None"
        elif key:
            given[key] = "_T_co"
            made = keywords(given, required_keys(members))
        summary = words.text or f"What a hook on `{event}` answers."
        changes = [*CHANGES, *keywords(given, rest=others_type(members))]
        return [
            docstring(summary),
            answers(events_and_globs(good_for)),
            f"_for: Final[{'_For_co' if key else self._spell(parent)}]",
            *attributes(read, words.fields),
            *shapes.other_access(members),
            function(
                "__init__", ["self", *made], "None", with_arguments(summary, made, words.fields)
            ),
            function("with_", changes, "Self", COPY_DOC),
        ]


def _pending(name: str, result: str) -> str:
    """It is a result too, so that a plain function annotated with one may return `next(e)`."""
    return block(f"class Pending{name}(_b.Pending[{result}], {result})", [])
