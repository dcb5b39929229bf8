"""The stub of `where`: the keywords that it takes, and how their values narrow its result.

Overloads would narrow, but a checker then reports a mistake by listing every one of them. So a
`where` that narrows is typed as a union of two callables, and a checker tries a call on both. One
has a single signature, finds the mistakes and returns Never. The other takes anything, and has an
overload for each value that narrows. Its `__call__` is a class, whose `__new__` has the overloads,
so that an editor does not list them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from hooktypes.catalog.names import pascal
from hooktypes.events.classes import Event, info_of, variant_class, variant_tags
from hooktypes.events.records import merged_fields
from hooktypes.schemas.schema import branches, field, is_open, is_shape
from hooktypes.stubgen.dicts import Dicts
from hooktypes.stubgen.layout import events_under, variants
from hooktypes.stubgen.shapes import Shapes
from hooktypes.stubgen.text import (
    attribute,
    block,
    docstring,
    either,
    function,
    keywords,
    literal,
    overloads,
    unused,
    with_arguments,
)
from hooktypes.stubgen.words import field_descriptions

if TYPE_CHECKING:
    from hooktypes.schemas.schema import Schema

MAPPING = ["__mapping: _b.Fields = ...", "/"]
DOC = "A matcher for the events of this class whose fields match. A list means any of its items."
# Past this many keys a glob's `where` takes any; it would list half the catalogue.
_MOST_GLOB_KEYS = 60
# Mypy reads the variants of every event that narrows, in every project. Few hooks use this one.
_NOT_NARROWED = ("tool.run",)
# A type cannot be built from a list's items, so the tools that are often listed together have
# overloads of their own. Each group comes before those that hold it.
_TOOL_GROUPS = (
    ("Edit", "Write"),
    ("Edit", "Write", "NotebookEdit"),
    ("Read", "Edit", "Write"),
    ("Bash", "PowerShell"),
    ("Bash", "Monitor", "PowerShell"),
    ("Glob", "Grep"),
    ("WebFetch", "WebSearch"),
)


def tool_name_source(tools: tuple[str, ...]) -> str:
    """A TypeVar, because checkers leave a bound out of their messages but spell out a Literal."""
    return (
        f"ToolName: TypeAlias = {literal(tools)}\n"
        '_ToolName = TypeVar("_ToolName", bound=ToolName)\n'
    )


class Where:
    """Writes `where` for event classes. `name_of` gives the name by which a stub refers to one."""

    def __init__(self, shapes: Shapes, dicts: Dicts, name_of: Callable[[type[Event]], str]) -> None:
        self._shapes, self._dicts, self._name_of = shapes, dicts, name_of
        # The classes that stand behind each `where` that narrows.
        self.helpers: list[str] = []
        self._narrowed: set[str] = set()

    def match_types(self, cls: type[Event]) -> dict[str, str]:
        """What `where` takes for each key."""
        info = info_of(cls)
        types = self._dicts.match_fields(info.members)
        key = info.tag_key or ""
        if info.tag:
            del types[key]
        elif _is_tool_event(cls):
            types = self._arguments_of_every_tool(cls) | types
            types[key] = "_ToolName | _b.KnownToolName | _b.ToolNames"
        # For a wrong value ty quotes the signature up to its key, so objects and enums go first.
        order = sorted(
            types, key=lambda k: (k != key, "Matcher" not in types[k], "Literal" not in types[k])
        )
        return {key: types[key] for key in order}

    def _arguments_of_every_tool(self, parent: type[Event]) -> dict[str, str]:
        if info_of(parent).tag_key != "tool":
            return {}
        types: dict[str, str] = {}
        for cls in variants(parent):
            for key, each in self._dicts.match_fields(info_of(cls).members).items():
                types[key] = each if types.get(key, each) == each else "_b.MatchAnything"
        return types

    def method(self, cls: type[Event], event: str, parameters: list[str] | None = None) -> str:
        """A `where` that gives a `Matcher[event]`, whatever its values."""
        parameters = parameters or self.parameters(cls)
        doc = with_arguments(DOC, parameters, field_descriptions(cls))
        returns = f"_x.Matcher[{event}]"
        return "@classmethod\n" + function("where", ["cls", *MAPPING, *parameters], returns, doc)

    def parameters(self, cls: type[Event]) -> list[str]:
        """The keywords of `where`."""
        info = info_of(cls)
        if "*" in info.pattern:
            return self._glob_parameters(cls)
        takes_any = any(map(is_open, info.members)) and not _is_tool_event(cls)
        return keywords(self.match_types(cls), rest="_b.MatchAnything" if takes_any else "")

    def _glob_parameters(self, glob: type[Event]) -> list[str]:
        keys = merged_fields([one for cls in events_under(glob) for one in info_of(cls).members])
        if len(keys) > _MOST_GLOB_KEYS:
            return keywords({}, rest="_b.MatchAnything")
        return keywords(self._dicts.match_fields([{"properties": keys}]))

    def narrowing_attribute(self, cls: type[Event], prefix: str, copier: str) -> str | None:
        """The line for a `where` that narrows, or None if no value narrows this class.

        `copier` is the class's `with_`, typed to return Self.
        """
        info, name = info_of(cls), self._name_of(cls)
        stem = ("" if prefix else "_") + pascal(info.pattern) + (cls.__name__ if info.tag else "")
        narrowing = [
            _call(key, value, event)
            for key, value, event in (*self._by_variant(cls), *self._by_field(cls, copier))
        ]
        # A tool event's own class has the helpers in any case, since they alone know `_ToolName`.
        if not narrowing and not _is_tool_event(cls):
            return None
        rest = function(
            "__new__", ["cls", "*_: object", "**__others: object"], f"_x.Matcher[{name}]"
        )
        parameters = self.parameters(cls)
        doc = with_arguments(DOC, parameters, field_descriptions(cls))
        checking = function("__call__", ["self", *MAPPING, *parameters], "Never", doc)
        self.helpers += [
            block(f"class {stem}Where", [checking]),
            block(f"class {stem}ByValue", overloads([*narrowing, rest])),
            block(f"class {stem}Narrowing", [f"__call__: type[{stem}ByValue]"]),
        ]
        return f"where: Final[{prefix}{stem}Where | {prefix}{stem}Narrowing]\n{docstring(DOC)}"

    def _by_variant(self, cls: type[Event]) -> Iterator[tuple[str, str, str]]:
        info = info_of(cls)
        if info.tag or info.is_mcp or not info.tag_key or not attribute(info.tag_key):
            return
        if info.pattern in _NOT_NARROWED:
            return
        names = {tag: self._name_of(variant_class(cls, tag)) for tag in variant_tags(cls)}
        for tag, name in names.items():
            yield info.tag_key, literal([tag]), name
        for group in _TOOL_GROUPS:
            if all(tool in names for tool in group):
                event = either(names[tool] for tool in group)
                yield info.tag_key, f"Sequence[{literal(group)}]", event

    def _by_field(self, cls: type[Event], copier: str) -> Iterator[tuple[str, str, str]]:
        """Narrows a field that holds one of several objects, by the tag that tells them apart."""
        for key, schema in info_of(cls).fields.items():
            options = [each for each in branches(schema, self._shapes.lookup) if is_shape(each)]
            choices = list(self._tagged(options)) if attribute(key) else []
            if not choices:
                continue
            narrowed = unused(f"{cls.__name__}With{pascal(key)}", self._narrowed)
            self._narrowed.add(narrowed)
            lines = [f"{attribute(key)}: Final[_T_co]", copier]
            header = f"class {narrowed}({self._name_of(cls)}, Generic[_T_co])"
            self.helpers.append(block(header, lines))
            for tag, value, kept in choices:
                names = [each["title"] for each in kept]
                matcher = self._dicts.define(
                    ["tagged", names, tag, value],
                    f"{pascal(value)}{pascal(key)}Matcher",
                    partial(self._tagged_fields, kept, tag, value),
                    [tag],
                )
                yield key, matcher, f"{narrowed}[{either(map(self._shapes.named, names))}]"

    def _tagged_fields(self, kept: list[Schema], tag: str, value: str) -> dict[str, str]:
        return self._dicts.match_fields(kept) | {tag: literal([value])}

    def _tagged(self, options: list[Schema]) -> Iterator[tuple[str, str, list[Schema]]]:
        """Each tag that most of the objects have, with a value of it and the objects it keeps."""
        for tag in dict.fromkeys(key for option in options for key in option["properties"]):
            held = [branches(field(option, tag), self._shapes.lookup) for option in options]
            values = [[branch.get("const") for branch in some] for some in held]
            texts = [value for some in values for value in some]
            if 2 * sum(map(bool, held)) < len(options) or not all(type(v) is str for v in texts):
                continue
            for value in dict.fromkeys(map(str, texts)):
                kept = [
                    option for option, some in zip(options, values, strict=True) if value in some
                ]
                if len(kept) < len(options):
                    yield tag, value, kept


def _is_tool_event(cls: type[Event]) -> bool:
    """Whether it is an event with a variant for each tool, and not one of those variants."""
    info = info_of(cls)
    return bool(info.catalog.tool_tag(info.pattern)) and not (info.tag or info.is_mcp)


def _call(key: str, value: str, event: str) -> str:
    parameters = ["cls", "*_: object", f"{attribute(key)}: {value}", "**__others: object"]
    return function("__new__", parameters, f"_x.Matcher[{event}]")
