"""`Deny`, `Ask`, `Allow` and `Block`: subclasses of every result that they can stand for."""

from __future__ import annotations

from dataclasses import dataclass

from hooktypes.catalog import Catalog
from hooktypes.catalog.descriptions import describe
from hooktypes.events.classes import Event, info_of, name_of
from hooktypes.events.records import merged_fields
from hooktypes.events.refusals import PRE_TOOL_USE, allowing, asking
from hooktypes.schemas.schema import field
from hooktypes.stubgen.results import (
    ANY_INPUT,
    CLASSIC_GLOB,
    NEW_INPUT,
    OUTPUT,
    Results,
    answers,
    events_and_globs,
    result_members,
    tool_field,
)
from hooktypes.stubgen.shapes import Shapes
from hooktypes.stubgen.text import (
    attribute,
    attributes,
    block,
    docstring,
    function,
    keywords,
    with_arguments,
)

_VERDICT_KEYS = ("deny", "ask", "allow", "defer", "block", "behavior", "message")


@dataclass(frozen=True)
class _Verdict:
    name: str
    reason: str
    held: str
    doc: str

    @property
    def key(self) -> str:
        return self.name.lower()


_VERDICTS = (
    _Verdict(
        "Deny",
        "reason: str",
        "str",
        "Refuses a tool call, a permission request or a call on `api`. The model is told the "
        "reason.\n\nOther classic events are refused with `Block`. `interrupt` is only for "
        "PermissionRequest.",
    ),
    _Verdict(
        "Ask",
        "reason: str",
        "str",
        "Has the user confirm a tool call, and shows them the reason.",
    ),
    _Verdict(
        "Allow",
        "reason: str | None = ...",
        "Literal[True] | str",
        "Lets a tool call run without a permission prompt.\n\n`updatedInput` replaces all of the "
        "tool's arguments. `updatedPermissions` is only for PermissionRequest, which takes no "
        "reason.",
    ),
    _Verdict(
        "Block",
        "reason: str",
        "str",
        "Blocks a classic event other than PreToolUse. On Stop, the model goes on working with "
        "the reason as its instruction.",
    ),
)


def verdicts_of(event: type[Event]) -> list[str]:
    """The names of those that an event takes."""
    catalog, name = info_of(event).catalog, name_of(event)
    return [each.name for each in _VERDICTS if _takes(catalog, name, each.key)]


def verdicts_source(shapes: Shapes, results: Results) -> str:
    return "\n".join(_class(verdict, shapes, results) for verdict in _VERDICTS)


def _class(verdict: _Verdict, shapes: Shapes, results: Results) -> str:
    groups = [group for group in results.groups if _takes(shapes.catalog, group[0], verdict.key)]
    events = [event for group in groups for event in group]
    # The last class of a group extends all the others.
    parents = [results.parents[group[-1]] for group in groups]
    bases = [
        results.class_name(name_of(parent)) + ("[Never]" if tool_field(parent) == OUTPUT else "")
        for parent in parents
    ]
    given = _other_fields(verdict.key, events, shapes)
    unset = {
        key: "None"
        for parent in parents
        for key in merged_fields(result_members(parent))
        if key not in given and attribute(key) == key
    }
    first = PRE_TOOL_USE if PRE_TOOL_USE in events else events[0]
    words, made = describe(shapes.catalog, "result", first).fields, keywords(given)
    held = shapes.read_types(result_members(results.parents[first]))
    own = {verdict.key: verdict.held} | {key: held[key] for key in given if key in held}
    doc = with_arguments(verdict.doc, made, words)
    lines = [
        docstring(verdict.doc),
        answers(f"{verdict.name}Events"),
        "_for: Final[object]",
        *attributes(own, words),
        function("__init__", ["self", verdict.reason, *made], "None", doc),
    ]
    # The fields of other events stand in a base, so that an editor lists them after its own.
    base = f"_{verdict.name}Base"
    others = block(f"class {base}({', '.join(bases)})", attributes(unset, {}))
    # PreToolUse's verdicts fail on every other classic event. The alias keeps messages short.
    names = events_and_globs(events, but=CLASSIC_GLOB if PRE_TOOL_USE in events else "")
    alias = f"{verdict.name}Events: TypeAlias = {names}\n"
    return "\n".join([alias, others, block(f"class {verdict.name}({base})", lines)])


def _takes(catalog: Catalog, event: str, key: str) -> bool:
    if any(field(member, key) for member in catalog.result_members(event)[0]):
        return True
    # An event that spells these verdicts in its own way takes the classes too.
    if key == "ask":
        return asking(catalog, event, "") is not None
    return key != "block" and allowing(catalog, event) is not None


def _other_fields(key: str, events: list[str], shapes: Shapes) -> dict[str, str]:
    """The fields that may go with a verdict."""
    catalog = shapes.catalog
    if key == "block":
        each = [shapes.given_types(catalog.result_members(event)[0]) for event in events]
        given = {name: held for name, held in each[0].items() if all(name in one for one in each)}
    else:
        decision = catalog.entry(f"def/PermissionRequestDecision{key.title()}")
        given = shapes.given_types([decision] if decision else [])
        given |= shapes.given_types(catalog.result_members(PRE_TOOL_USE)[0])
        given[NEW_INPUT] = ANY_INPUT
    return {name: held for name, held in given.items() if name not in _VERDICT_KEYS}
