"""Elements, and their constructors, which are made from the catalogue.

An element is a view of the engine's own JSON for it. The one difference is that its Python
functions stand under "callbacks" until the tree leaves its hook; `drawings.py` then takes them out.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from hooktypes.catalog import SHIPPED, Catalog, current, read_entries
from hooktypes.events.frozen import data_of, freeze, thaw, view_of
from hooktypes.events.results import Result
from hooktypes.matching.errors import brief
from hooktypes.matching.suggest import hint
from hooktypes.ui.props import Props
from hooktypes.ui.rules import Node, TreeError, check_text, complete

# Each names a JavaScript or shader file, which the engine finds by reading the plugin's source.
_NEED_OWN_CODE = ("Client", "Shader")


class Element(Result):
    """A drawn element, with its `type`, `props` and `children`. It cannot be changed."""

    @classmethod
    def _has_shape(cls, data: Node) -> bool:
        return isinstance(data.get("type"), str)

    # It stands for the result of every component, so it has no schema of its own.
    def __getitem__(self, key: str) -> object:
        return freeze(self._data[key])

    def _attribute(self, name: str) -> object:
        return getattr(freeze(self._data), name)

    def _known_names(self) -> list[str]:
        return list(self._data)

    @property
    def props(self) -> object:
        return freeze(data_of(self).get("props", {}))

    @property
    def children(self) -> tuple[Element | str, ...]:
        nodes = data_of(self).get("children", ())
        return tuple(node if isinstance(node, str) else view_of(Element, node) for node in nodes)


Child = Element | str | int | float | bool | None | Iterable["Child"]


def _catalog() -> Catalog:
    # A project's catalogue from an earlier release has no elements.
    return current() if current().entry("elements") else Catalog(read_entries(SHIPPED))


def constructor_names() -> list[str]:
    return [name for name in _catalog().entry("elements") if name not in _NEED_OWN_CODE]


def constructor(name: str) -> Callable[..., Element]:
    """Raises AttributeError for a name that is no element, as a module's `__getattr__` must."""
    if name in _NEED_OWN_CODE:
        raise ImportError(
            f"{name} runs a module of its own inside the engine, so a Python mod cannot draw it; "
            "write that part as a TypeScript mod"
        )
    if name not in constructor_names():
        raise AttributeError(f"hooktypes.ui has no {name!r}.{hint(name, constructor_names())}")
    catalog = _catalog()
    entry = catalog.entry(f"element/{name}")
    props = Props(name, entry, catalog.lookup)

    def construct(*children: object, **given: object) -> Element:
        if children and not entry["children"]:
            raise TreeError(f"{name} takes no children; give it {props.spell_required()}")
        node = props.node(given)
        if entry["children"]:
            node["children"] = _flattened(children, name, [])
        complete(node)
        return view_of(Element, node)

    construct.__name__ = construct.__qualname__ = name
    construct.__module__ = "hooktypes.ui"
    return construct


def _flattened(
    children: Iterable[object], parent: str, found: list[Node | str]
) -> list[Node | str]:
    for child in children:
        if isinstance(child, str):
            found.append(check_text(child, f"a text in {parent}"))
        elif type(child) is Element:
            found.append(data_of(child))
        elif child is None or isinstance(child, bool):
            pass
        elif isinstance(child, int | float):
            found.append(str(child))
        elif isinstance(child, Mapping) and "type" in child:  # What `next` drew.
            found.append(thaw(child))
        elif isinstance(child, Iterable) and not isinstance(child, Mapping | bytes):
            _flattened(child, parent, found)
        else:
            fix = "await it" if hasattr(child, "__await__") else "give elements, texts or numbers"
            raise TreeError(f"{brief(child)} cannot be a child of {parent}; {fix}")
    return found
