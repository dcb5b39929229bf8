"""Gives the modules of `hooktypes.events` their classes, each when it is first asked for."""

from __future__ import annotations

from hooktypes.catalog import current, names
from hooktypes.catalog.pattern import namespaces
from hooktypes.events.classes import event_class, glob_class, variant_class, variant_tags
from hooktypes.events.records import shape_class
from hooktypes.schemas.schema import is_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from hooktypes.catalog import Catalog

    # Each public name of a module, with the function and the arguments that make its class.
    Listing = Iterator[tuple[str, Callable[..., type], tuple[object, ...]]]


def events_in(catalog: Catalog, module: str | None) -> Listing:
    """The classes of the events and globs that live in `module`; of all for None."""
    for event in catalog.event_names:
        if module in (None, names.home_module(event)):
            yield names.class_name(event), event_class, (catalog, event)
    if module != "hooktypes.events.classic":
        for namespace in ("", *namespaces(catalog.event_names)):
            yield names.glob_name(namespace), glob_class, (catalog, namespace)


def variants_of(catalog: Catalog, event: str, asked: str = "") -> Listing:
    """The classes of an event's variants. The one `asked` for comes first if it can."""
    parent = event_class(catalog, event)
    tags = variant_tags(parent)
    # Most classes are named as their tag is, which saves spelling out all the others.
    if asked in tags and names.pascal(asked) == asked:
        yield asked, variant_class, (parent, asked)
    for tag in tags:
        yield names.pascal(tag), variant_class, (parent, tag)
    if catalog.tool_tag(event):
        yield "Mcp", variant_class, (parent, None)


def _listing(module: str, event: str | None, asked: str) -> Listing:
    catalog = current()
    if event:
        yield from variants_of(catalog, event, asked)
    elif module != "hooktypes.events.shapes":
        yield from events_in(catalog, module)
    else:
        yield from _shapes(catalog, asked)


def _shapes(catalog: Catalog, asked: str) -> Listing:
    """Each shape, starting with the one that was asked for, since listing them all is slow."""
    if is_shape(catalog.entry(f"def/{asked}")):
        yield asked, shape_class, (catalog, asked)
    from hooktypes.catalog.held_shapes import held_shapes

    yield from ((name, shape_class, (catalog, name)) for name in held_shapes(catalog))


def exports(
    module: str, event: str | None = None
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """A module's `__getattr__` and `__dir__`."""

    def public_names() -> list[str]:
        return [name for name, _, _ in _listing(module, event, "")]

    def find(asked: str) -> object:
        if asked == "__all__":
            return public_names()
        if not asked[:1].isupper():
            raise AttributeError(f"module {module!r} has no attribute {asked!r}")
        for name, make, arguments in _listing(module, event, asked):
            if name == asked:
                return make(*arguments)
        from hooktypes.matching.suggest import hint

        raise AttributeError(f"{module} has no {asked!r}.{hint(asked, public_names())}")

    return find, public_names
