"""The overloads of `on`."""

from collections.abc import Callable
from dataclasses import dataclass

from hooktypes.catalog import Catalog
from hooktypes.catalog.pattern import namespaces
from hooktypes.events.classes import Event, event_class, glob_class, info_of, name_of, variant_class
from hooktypes.events.refusals import PRE_TOOL_USE
from hooktypes.guards.runs import SHELL_TOOLS
from hooktypes.stubgen.dicts import Dicts
from hooktypes.stubgen.text import block, docstring, either, function, literal, overloads

_DOC = docstring(
    "Registers hooks. A module's `register(on)` receives it.",
    '`on(Bash.where(...))`, `on(Runs(...))` and `on("tool.call", {...})` each select events. '
    "Use what they give as a decorator, or call its `.deny`, `.ask`, `.allow`, `.guard` or "
    "`.observe`. Raises RegistrationError for a hook that could never fire.",
)


def _signature(parameters: list[str], returns: str) -> str:
    return function("__call__", ["self", *parameters, "/"], returns)


@dataclass(frozen=True)
class Forms:
    """The types of one registration: as a decorator, its hook, and once registered."""

    decorator: str
    hook: str
    registered: str

    def signatures(self, *leading: str) -> list[str]:
        return [
            _signature([*leading], self.decorator),
            _signature([*leading, f"hook: {self.hook}"], self.registered),
        ]


def plain_forms(event: str) -> Forms:
    return Forms(f"_h.Hooking[{event}]", f"_h.Hook[{event}]", f"_h.Hooked[{event}]")


def stream_forms(event: str) -> Forms:
    types = f"{event}, {event}.Chunk, {event}.Result"
    return Forms(
        f"_h.StreamHooking[{event}]", f"_h.StreamHook[{types}]", f"_h.StreamHooked[{types}]"
    )


def on_source(
    by_name: list[str], unknown: str, base: str = "", first: list[str] | None = None
) -> str:
    """The class `On`, with the class form's overloads around those for strings.

    `unknown` is the type that it gives for any other string.
    """
    any_event, matcher = plain_forms("_E"), "matcher: _b.AnyMatcher"
    signatures = [
        *(first or ()),
        # Most calls end at these, so they go first and spare a checker the long list.
        *any_event.signatures("pattern: _x.Matcher[_E]"),
        *any_event.signatures("pattern: type[_E]"),
        _signature(["pattern: type[_S] | _x.Matcher[_S]"], "_h.StreamHooking[_S]"),
        *any_event.signatures("pattern: type[_E]", matcher),
        *by_name,
        # A misspelt name ends at these, with a short error in place of a list of every overload.
        _signature(["pattern: str", f"{matcher} = ..."], unknown),
        _signature(["pattern: str", "hook: _h.UnknownEventHook"], unknown),
        _signature(["pattern: str", matcher, "hook: _h.UnknownEventHook"], unknown),
        # These are for `Edit | Write`. TypeForm takes strings too, so they come last.
        *any_event.signatures("pattern: TypeForm[_E]"),
        *any_event.signatures("pattern: TypeForm[_E]", matcher),
    ]
    return block(f"class On{base}", [_DOC, *overloads(signatures)])


def catalog_on(catalog: Catalog, dicts: Dicts, spell: Callable[[type[Event]], str]) -> str:
    """The shipped `On`. `spell` gives the name by which the stub refers to a class."""
    streams, by_name = [], []

    def add(pattern: str, event: str, matcher: str = "") -> None:
        # A checker pays for each overload on every call, so one serves all the call forms.
        second = f"matcher: {matcher or f'_h.Second[{event}] = ...'}"
        parameters = [f"pattern: {pattern}", second, f"hook: _h.Hook[{event}] = ..."]
        by_name.append(_signature(parameters, f"_h.EitherForm[{event}]"))

    def of_tools(event: str, *tools: str) -> str:
        return either(spell(variant_class(event_class(catalog, event), tool)) for tool in tools)

    for event in (PRE_TOOL_USE, "tool.call"):
        for tool in catalog.tool_names:
            add(literal([event]), of_tools(event, tool), _tool_matcher(catalog, dicts, tool))
        runs = f"_x.Matcher[{of_tools(PRE_TOOL_USE, *SHELL_TOOLS)}]"
        add(literal([event]), of_tools(event, *SHELL_TOOLS), runs)
    for event in catalog.event_names:
        name = spell(event_class(catalog, event))
        if "chunk" not in catalog.event(event):
            add(literal([event]), name)
            continue
        pattern = f"pattern: {literal([event])} | type[{name}] | _x.Matcher[{name}]"
        forms = stream_forms(name)
        streams += forms.signatures(pattern) + forms.signatures(pattern, "matcher: _b.AnyMatcher")
    globs = [glob_class(catalog, space) for space in namespaces(catalog.event_names)]
    for glob in globs:
        add(literal([name_of(glob)]), spell(glob))
    negated = [f"!{each}" for each in (*catalog.event_names, *map(name_of, globs))]
    add("_Broad | _x.Pattern | _x.Unchecked", spell(glob_class(catalog, "")))
    broad = f"_Broad: TypeAlias = {literal(['*', *negated])}\n\n"
    return broad + on_source([*streams, *by_name], "_h.UnknownEventName")


def _tool_matcher(catalog: Catalog, dicts: Dicts, tool: str) -> str:
    cls = variant_class(event_class(catalog, "tool.call"), tool)

    def fields() -> dict[str, str]:
        return dicts.match_fields(info_of(cls).members) | {"tool": literal([tool])}

    return dicts.define(["tool", tool], f"{cls.__name__}Call", fields, ["tool"])
