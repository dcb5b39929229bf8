"""What a module written by `hooktypes stubs` holds at run time.

Such modules are stored in users' projects, so `project_names` must keep its signature.
"""

from __future__ import annotations

import sys
from types import SimpleNamespace

import hooktypes
from hooktypes.catalog import Catalog, current, names
from hooktypes.events.classes import glob_class
from hooktypes.events.exports import events_in, variants_of
from hooktypes.events.records import shape_class
from hooktypes.schemas.schema import is_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hooktypes.events.exports import Listing

FORMAT = 1
_SAME_AS = {"On": "On", "Options": "PluginOptions", "Next": "Next", "Matcher": "Matcher"}


def declared_in(module: object) -> Catalog:
    found = {value for value in vars(module).values() if isinstance(value, Catalog)}
    if len(found) != 1:
        raise ImportError(f"{module} must hold exactly one `Catalog.declare(...)` at its top level")
    return found.pop()


def _namespace(listing: Listing) -> SimpleNamespace:
    return SimpleNamespace(**{name: make(*arguments) for name, make, arguments in listing})


def project_names(version: int, module: str, events: str | None = None) -> Callable[[str], object]:
    """The module's `__getattr__`. `events` names the neighbour that declares its own catalogue."""
    if version > FORMAT:
        raise ImportError(f"{module} was written by a newer hooktypes; upgrade, or write it again")

    def catalog() -> Catalog:
        if events is None:
            return current()
        from importlib import import_module

        package = sys.modules[module].__package__
        return declared_in(import_module(f"{package}.{events}" if package else events))

    def find(asked: str) -> object:
        if asked in _SAME_AS:
            return getattr(hooktypes, _SAME_AS[asked])
        if asked.startswith("_"):
            raise AttributeError(asked)
        own = catalog()
        if asked == "classic":
            return _namespace(events_in(own, "hooktypes.events.classic"))
        for event in own.event_names if asked.islower() else ():
            if names.variants_module(event) == f"hooktypes.events.{asked}":
                return _namespace(variants_of(own, event))
        for name, make, arguments in events_in(own, "hooktypes.events"):
            if name == asked:
                return make(*arguments)
        if is_shape(own.entry(f"def/{asked}")):
            return shape_class(own, asked)
        # A hook's own `e` and `next` types exist for annotations only.
        if asked.endswith("Event"):
            return glob_class(own, "")
        if asked.endswith("Next"):
            from hooktypes.chain.next import AnyNext

            return AnyNext
        raise AttributeError(f"{module} has no {asked!r}; run `hooktypes stubs` again")

    return find
