"""The stub of `on`.

A string needs an overload for each event and tool, which is too many for an editor to list, and
slow to read. So `on` is typed as a class, since a call on a class has two steps. The metaclass's
`__call__` has the few signatures that an editor shows, and settles every call that gives a class
or a matcher. For a string it returns an instance, and only then does a checker go on to
`__new__`, which has them all. A checker may skip the first step, as mypy does, and lose only time.
"""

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


BY_CLASS = "Selects events by class or by matcher, as in `on(Bash.where(...))` or `on(Runs(...))`."
_BY_NAME = 'Selects events by name, glob or negation, as in `on("tool.call", {"tool": "Bash"})`.'
_BY_UNION = "Selects the events of several classes, as in `on(Edit | Write)`."
_STREAM = "Selects a streaming event. Put an async generator under `.stream`."
_UNKNOWN = "A string that is no known event, glob or negation is a mistake."
# In a call of two steps ty gives a lambda no types. It alone works this test out.
_UNLESS_TY = 'if not len("skipped by ty")'
# A checker falls back on an instance where a pattern's type is unknown, so that takes anything.
_ANYTHING = (
    function("__call__", ["self", "hook: Any", "/"], "Any"),
    function("__getattr__", ["self", "name: str", "/"], "Any"),
)
_MATCHER = "matcher: _b.AnyMatcher"


@dataclass(frozen=True)
class Signature:
    """One way to call `on`. Only those that an editor shows have a `doc`."""

    parameters: tuple[str, ...]
    returns: str
    doc: str = ""

    def source(self, name: str, receiver: str = "cls") -> str:
        return function(name, [receiver, *self.parameters, "/"], self.returns, self.doc)


@dataclass(frozen=True)
class Forms:
    """The types of one registration: as a decorator, its hook, and once registered."""

    decorator: str
    hook: str
    registered: str

    def signatures(self, *leading: str, doc: str = "") -> list[Signature]:
        return [
            Signature(leading, self.decorator, doc),
            Signature((*leading, f"hook: {self.hook}"), self.registered, doc),
        ]


def plain_forms(event: str) -> Forms:
    return Forms(f"_h.Hooking[{event}]", f"_h.Hook[{event}]", f"_h.Hooked[{event}]")


def stream_forms(event: str) -> Forms:
    types = f"{event}, {event}.Chunk, {event}.Result"
    return Forms(
        f"_h.StreamHooking[{event}]", f"_h.StreamHook[{types}]", f"_h.StreamHooked[{types}]"
    )


def on_source(
    by_name: list[Signature],
    names: list[str],
    unknown: str,
    first: list[Signature],
    extends: str = "",
) -> str:
    """`On`, with the signatures for classes around those for strings.

    `names` are the types of the strings that it knows, and `unknown` what it gives for any other.
    `extends` is the module of the `On` that it must pass for.
    """
    any_event = plain_forms("_E")
    before = [
        *first,
        *any_event.signatures("pattern: _x.Matcher[_E] | type[_E]", doc=BY_CLASS),
        Signature(("pattern: _x.Matcher[_S] | type[_S]",), "_h.StreamHooking[_S]", _STREAM),
        *any_event.signatures("pattern: type[_E]", _MATCHER, doc=BY_CLASS),
    ]
    # A misspelt name ends at these, with a short error in place of a list of every overload.
    misspelt = [
        Signature(("pattern: str", f"{_MATCHER} = ..."), unknown, _UNKNOWN),
        Signature(("pattern: str", "hook: _h.UnknownEventHook"), unknown),
        Signature(("pattern: str", _MATCHER, "hook: _h.UnknownEventHook"), unknown),
    ]
    # TypeForm takes strings too, so these come last.
    after = [
        *any_event.signatures("pattern: TypeForm[_E]", doc=_BY_UNION),
        *any_event.signatures("pattern: TypeForm[_E]", _MATCHER, doc=_BY_UNION),
    ]
    rest = ("matcher: _b.AnyMatcher | _h.AnyHook = ...", "hook: _h.AnyHook = ...")
    onward = [Signature((f"pattern: {each}", *rest), "_Self", _BY_NAME) for each in names]
    shown = [
        *(each.source("__call__") for each in before),
        *(each.source("__call__", "cls: type[_Self]") for each in onward),
        *(each.source("__call__") for each in (misspelt[0], *after)),
    ]
    every = [each.source("__new__") for each in (*before, *by_name, *misspelt, *after)]
    base, metaclass = (f"{extends}._On, ", f"{extends}._OnCall") if extends else ("", "type")
    return "\n".join(
        [
            block(f"class _OnCall({metaclass})", [block(_UNLESS_TY, overloads(shown))]),
            block(f"class _On({base}metaclass=_OnCall)", [_DOC, *overloads(every), *_ANYTHING]),
            f"On: TypeAlias = type[_On]\n{_DOC}\n",
        ]
    )


def names_source(catalog: Catalog) -> str:
    """The strings that select events, in two types, since pyrefly takes a longer one for `str`."""
    globs = [f"{space}.*" for space in namespaces(catalog.event_names)]
    named = [*catalog.event_names, *globs]
    return (
        f"AllOrNegation: TypeAlias = {literal(['*', *(f'!{each}' for each in named)])}\n"
        "OtherPattern: TypeAlias = AllOrNegation | _h.Unnamed\n"
        f"NameOrGlob: TypeAlias = {literal(named)}\n"
    )


def catalog_on(catalog: Catalog, dicts: Dicts, spell: Callable[[type[Event]], str]) -> str:
    """The shipped `On`. `spell` gives the name by which the stub refers to a class."""
    streams, by_name = [], []

    def add(pattern: str, event: str, matcher: str = "") -> None:
        # A checker pays for each overload on every call, so one serves all the call forms.
        second = f"matcher: {matcher or f'_h.Second[{event}] = ...'}"
        parameters = (f"pattern: {pattern}", second, f"hook: _h.Hook[{event}] = ...")
        by_name.append(Signature(parameters, f"_h.EitherForm[{event}]"))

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
        streams += forms.signatures(pattern) + forms.signatures(pattern, _MATCHER)
    globs = [glob_class(catalog, space) for space in namespaces(catalog.event_names)]
    for glob in globs:
        add(literal([name_of(glob)]), spell(glob))
    add("_nm.AllOrNegation | _x.Pattern | _x.Unchecked", spell(glob_class(catalog, "")))
    names = ["_nm.NameOrGlob", "_nm.OtherPattern"]
    return on_source([*streams, *by_name], names, "_h.UnknownEventName", [])


def _tool_matcher(catalog: Catalog, dicts: Dicts, tool: str) -> str:
    cls = variant_class(event_class(catalog, "tool.call"), tool)

    def fields() -> dict[str, str]:
        return dicts.match_fields(info_of(cls).members) | {"tool": literal([tool])}

    return dicts.define(["tool", tool], f"{cls.__name__}Call", fields, ["tool"])
