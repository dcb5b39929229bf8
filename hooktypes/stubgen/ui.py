"""The stub of `hooktypes.ui`: a constructor for each element."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hooktypes.catalog.descriptions import describe
from hooktypes.events.classes import event_class
from hooktypes.schemas.schema import branches
from hooktypes.stubgen.dicts import Dicts
from hooktypes.stubgen.layout import TYPES, qualified
from hooktypes.stubgen.shapes import Shapes
from hooktypes.stubgen.text import either, function, keywords, or_none
from hooktypes.ui.elements import constructor_names

if TYPE_CHECKING:
    from hooktypes.schemas.schema import Schema

_CLASSES = ("Child", "Element", "Timer")


def ui_names() -> list[str]:
    return [*_CLASSES, *constructor_names()]


def ui_source(shapes: Shapes, dicts: Dicts) -> str:
    constructors = [_constructor(name, shapes, dicts) + "\n" for name in constructor_names()]
    imports = f"from {TYPES}.elements import {', '.join(_CLASSES)}\n"
    return "\n".join([imports, *constructors])


def _constructor(name: str, shapes: Shapes, dicts: Dicts) -> str:
    element = shapes.catalog.entry(f"element/{name}")
    props = branches(element["props"], shapes.lookup)[0]
    required = set(props.get("required", ()))
    # False leaves out a prop that can only be true.
    types = {
        key: "bool" if each == "Literal[True]" else each
        for key, each in dicts.plain_fields(props).items()
    }
    types.setdefault("key", "str")
    for key, callback in element["callbacks"].items():
        types[key] = _callback_type(callback["params"], shapes)
        required |= {key} if callback["required"] else set()
    types = {key: or_none(each, key not in required) for key, each in types.items()}
    parameters = keywords(types, required)
    if element["children"]:
        parameters[:1] = ["*children: Child"]
    words = describe(shapes.catalog, "element", name)
    listed = "\n".join(f"- `{key}`: {text}" for key, text in words.fields.items() if key in types)
    summary = words.text or f"Makes a {name} element."
    return function(name, parameters, "Element", f"{summary}\n\n{listed}")


def _callback_type(parameters: list[Schema], shapes: Shapes) -> str:
    """A callback gets as many of the engine's arguments as it takes."""
    catalog = shapes.catalog
    events = {
        catalog.event(name)["args"].get("$ref"): qualified(event_class(catalog, name))
        for name in catalog.event_names
        if "$ref" in catalog.event(name)["args"]
    }
    types = [events.get(each.get("$ref")) or shapes.type_of(each) for each in parameters]
    return either(f"Callable[[{', '.join(types[:n])}], object]" for n in range(len(types) + 1))
