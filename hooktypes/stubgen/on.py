"""The overloads of `on`."""

from collections.abc import Callable
from dataclasses import dataclass

from hooktypes.catalog import Catalog
from hooktypes.events.classes import Event, event_class, glob_class, variant_class
from hooktypes.matching.pattern import namespaces
from hooktypes.stubgen.dicts import Dicts
from hooktypes.stubgen.text import block, literal, overloads

_TYPE_VARIABLES = """\
_E = TypeVar("_E", bound=_b.NotStreaming)
_S = TypeVar("_S", bound=_b.Streaming)
"""


@dataclass(frozen=True)
class Forms:
    """The types of one registration: as a decorator, its hook, and once registered."""

    decorator: str
    hook: str
    registered: str

    def signatures(self, *leading: str) -> list[str]:
        first = ", ".join(("self", *leading))
        return [
            f"def __call__({first}, /) -> {self.decorator}: ...",
            f"def __call__({first}, hook: {self.hook}, /) -> {self.registered}: ...",
        ]


def plain_forms(event: str) -> Forms:
    return Forms(f"_h.Hooking[{event}]", f"_h.Hook[{event}]", f"_h.Hooked[{event}]")


def stream_forms(event: str) -> Forms:
    types = f"{event}, {event}.Chunk, {event}.Result"
    return Forms(
        f"_h.StreamHooking[{event}]", f"_h.StreamHook[{types}]", f"_h.StreamHooked[{types}]"
    )


def on_source(by_name: list[str], base: str = "", unknown: str = "UnknownEventName") -> str:
    """The class `On`, with the class form's overloads around those for strings."""
    # Most calls end at these, so they go first and spare a checker the long list.
    signatures = [
        *plain_forms("_E").signatures("pattern: _x.Matcher[_E]"),
        *plain_forms("_E").signatures("pattern: type[_E]"),
        "def __call__(self, pattern: type[_S] | _x.Matcher[_S], /) -> _h.StreamHooking[_S]: ...",
        *plain_forms("_E").signatures("pattern: type[_E]", "matcher: _b.AnyMatcher"),
        *by_name,
        *(each.replace("UnknownEventName", unknown) for each in _UNKNOWN_NAME),
        # For `Edit | Write`. It takes strings too, so it must come after them all.
        *plain_forms("_E").signatures("pattern: TypeForm[_E]"),
    ]
    summary = '"""Registers hooks: `on(pattern[, matcher], hook)`, or as a decorator."""'
    return f"{_TYPE_VARIABLES}\n" + block(f"class On{base}", [summary, *overloads(signatures)])


# A misspelt name ends at one of these, with a short error in place of a list of every overload.
_UNKNOWN_NAME = [
    "def __call__(self, pattern: str, matcher: _b.AnyMatcher = ..., /) -> _h.UnknownEventName: ...",
    *(
        f"def __call__(self, pattern: str, {matcher}hook: _h.UnknownEventHook, /)"
        " -> _h.UnknownEventName: ..."
        for matcher in ("", "matcher: _b.AnyMatcher, ")
    ),
]


def catalog_on(catalog: Catalog, dicts: Dicts, name_of: Callable[[type[Event]], str]) -> str:
    """A checker pays for each overload on every call, so one here serves all the call forms."""
    streams, by_name = [], []

    def add(pattern: str, event: str, matcher: str = "") -> None:
        second = matcher or f"_h.Second[{event}] = ..."
        by_name.append(
            f"def __call__(self, pattern: {pattern}, matcher: {second}, "
            f"hook: _h.Hook[{event}] = ..., /) -> _h.EitherForm[{event}]: ..."
        )

    for event in ("classic.PreToolUse", "tool.call"):
        for tool in catalog.tool_names:
            variant = variant_class(event_class(catalog, event), tool)
            add(literal([event]), name_of(variant), _tool_matcher(catalog, dicts, tool))
    for event in catalog.event_names:
        name = name_of(event_class(catalog, event))
        if "chunk" not in catalog.event(event):
            add(literal([event]), name)
            continue
        pattern = f"pattern: {literal([event])} | type[{name}] | _x.Matcher[{name}]"
        forms = stream_forms(name)
        streams += forms.signatures(pattern) + forms.signatures(pattern, "matcher: _b.AnyMatcher")
    globs = [glob_class(catalog, space) for space in namespaces(catalog.event_names)]
    for glob in globs:
        add(literal([glob._pattern]), name_of(glob))
    negated = [f"!{each}" for each in (*catalog.event_names, *(glob._pattern for glob in globs))]
    add("_Broad | _x.Pattern | _x.Unchecked", name_of(glob_class(catalog, "")))
    broad = f"_Broad: TypeAlias = {literal(['*', *negated])}\n"
    return broad + on_source([*streams, *by_name])


def _tool_matcher(catalog: Catalog, dicts: Dicts, tool: str) -> str:
    cls = variant_class(event_class(catalog, "tool.call"), tool)

    def fields() -> dict[str, str]:
        return dicts.match_fields(cls._members) | {"tool": literal([tool])}

    return dicts.define(["tool", tool], f"{cls.__name__}Call", fields, ["tool"])
