"""The stub of `api`: a class for each noun."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hooktypes.catalog.descriptions import describe
from hooktypes.catalog.names import pascal
from hooktypes.schemas.schema import branches, is_open
from hooktypes.stubgen.dicts import Dicts
from hooktypes.stubgen.shapes import Shapes
from hooktypes.stubgen.text import (
    attribute,
    attributes,
    block,
    docstring,
    either,
    function,
    keywords,
    or_none,
    overloads,
)

if TYPE_CHECKING:
    from hooktypes.schemas.schema import Schema

_TIMER = (["self", "ms: float", "callback: Callable[[], object]", "/"], "_el.Timer")
# These calls take or give Python objects, which no schema describes.
_OWN_SIGNATURES = {"clock.after": _TIMER, "clock.every": _TIMER}
_OWN_VALUES = {"ui.render": "_el.Element"}
_PLUGIN = block(
    "class PluginInfo",
    attributes(
        {"name": "str", "root": "str | None"},
        {"name": "The plugin's name.", "root": "The plugin's folder, if it came from a file."},
    ),
)


def api_source(shapes: Shapes) -> str:
    """The class `Api`. Its nouns stand in another module, which most hooks never load."""
    calls = [call.partition(".") for call in shapes.catalog.entry("api")]
    types, docs = {"plugin": "_n.PluginInfo"}, {"plugin": "The plugin that this hook belongs to."}
    for noun in dict.fromkeys(noun for noun, _, _ in calls):
        methods = ", ".join(f"`{method}`" for each, _, method in calls if each == noun)
        types[noun], docs[noun] = f"_n.{pascal(noun)}Api", f"The calls {methods}."
    summary = docstring(
        "A hook's way to its host, which TypeScript calls `$`: `api.noun.method(...)`.",
        "A mod serves every call, and the other hosts only a few. The hook's budget is paused "
        "while it waits for one.",
    )
    return block("class Api", [summary, *attributes(types, docs)])


def nouns_source(shapes: Shapes) -> str:
    """The class of each noun, and the TypedDicts of their arguments."""
    dicts = Dicts(shapes)
    nouns: dict[str, list[str]] = {}
    for call in shapes.catalog.entry("api"):
        noun, _, method = call.partition(".")
        doc = describe(shapes.catalog, "api", call).text
        spelt = [
            function(attribute(method) or "", parameters, returns, doc)
            for parameters, returns in _signatures(call, shapes, dicts)
        ]
        nouns.setdefault(noun, []).extend(overloads(spelt))
    classes = [block(f"class {pascal(noun)}Api", lines) for noun, lines in nouns.items()]
    return "\n".join([dicts.source(), _PLUGIN, *classes])


def _signatures(call: str, shapes: Shapes, dicts: Dicts) -> list[tuple[list[str], str]]:
    if call in _OWN_SIGNATURES:
        return [_OWN_SIGNATURES[call]]
    found = []
    for signature in shapes.catalog.entry(f"api/{call}"):
        held = "" if signature["returns"] is False else shapes.type_of(signature["returns"])
        value = _OWN_VALUES.get(call) or or_none(held, signature["nullable"])
        if "chunk" in signature:
            returns = f"_h.HookStream[{shapes.type_of(signature['chunk'])}, {value}]"
        else:
            returns = f"Coroutine[Any, Any, {value}]" if signature["awaited"] else "Awaitable[None]"
        found += [(form, returns) for form in _forms(signature["params"], shapes, dicts)]
    return found


def _forms(parameters: list[Schema], shapes: Shapes, dicts: Dicts) -> list[list[str]]:
    """A call as TypeScript spells it, and with keywords in place of the last object given."""
    spelt = [
        f"{attribute(each['name'])}_: "
        + either(
            [
                *dicts.plain_types(each["schema"]),
                "None" if each["nullable"] > each["optional"] else "",
            ]
        )
        for each in parameters
    ]
    defaults = [" = ..." if each["optional"] else "" for each in parameters]
    forms = [["self", *map(str.__add__, spelt, defaults), "/"]]
    for at, parameter in enumerate(parameters):
        if all(later["optional"] for later in parameters[at + 1 :]):
            forms += [
                ["self", *spelt[:at], "/", *_as_keywords(option, dicts)]
                for option in branches(parameter["schema"], shapes.lookup)
                if option.get("type") == "object"
            ]
    return forms


def _as_keywords(shape: Schema, dicts: Dicts) -> list[str]:
    required = shape.get("required", ())
    types = {
        key: or_none(each, key not in required) for key, each in dicts.plain_fields(shape).items()
    }
    return keywords(types, required, "object" if is_open(shape) else "")
