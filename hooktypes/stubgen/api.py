"""The stub of `api`: a class for each noun."""

from typing import Any

from hooktypes.catalog.names import pascal
from hooktypes.stubgen.dicts import Dicts
from hooktypes.stubgen.shapes import Shapes
from hooktypes.stubgen.text import attribute, block, either, overloads

# Drawing is not served by any host.
_LEFT_OUT = ("ui.render",)
_PLUGIN = block("class _Plugin", ["name: Final[str]", "root: Final[str | None]"])


def api_source(shapes: Shapes, dicts: Dicts) -> str:
    nouns: dict[str, list[str]] = {}
    for call in shapes.catalog.entry("api"):
        noun, _, method = call.partition(".")
        if call not in _LEFT_OUT:
            spelt = [
                line
                for signature in shapes.catalog.entry(f"api/{call}")
                for line in _spellings(attribute(method) or "", signature, shapes, dicts)
            ]
            nouns.setdefault(noun, []).extend(overloads(spelt))
    classes = [block(f"class _{pascal(noun)}", lines) for noun, lines in nouns.items()]
    summary = '"""A hook\'s way to its host: the engine\'s `$`."""'
    fields = [f"{noun}: Final[_{pascal(noun)}]" for noun in ("plugin", *nouns)]
    return "\n".join([_PLUGIN, *classes, block("class Api", [summary, *fields])])


def _spellings(method: str, signature: dict[str, Any], shapes: Shapes, dicts: Dicts) -> list[str]:
    """A call as TypeScript spells it, and with its last object as keywords."""
    held = "" if signature["returns"] is False else shapes.type_of(signature["returns"])
    value = either([held, "None" * signature["nullable"]])
    returns = f"Coroutine[Any, Any, {value}]" if signature["awaited"] else "Awaitable[None]"
    parameters, last = ["self"], []
    for parameter in signature["params"]:
        last = dicts.plain_types(parameter["schema"])
        takes_none = parameter["nullable"] and not parameter["optional"]
        given = either([*last, "None" * takes_none]) + " = ..." * parameter["optional"]
        parameters.append(f"{attribute(parameter['name'])}_: {given}")
    forms = [[*parameters, "/"]]
    forms += [
        [*parameters[:-1], "/", f"**fields: Unpack[{one}]"] for one in last if one.endswith("Dict")
    ]
    return [f"def {method}({', '.join(form)}) -> {returns}: ..." for form in forms]
