"""Which stub module holds each class, and the short names under which stubs import each other."""

from hooktypes.catalog import Catalog
from hooktypes.catalog.pattern import namespaces
from hooktypes.catalog.reach import reached
from hooktypes.events.classes import (
    Event,
    event_class,
    glob_class,
    info_of,
    name_of,
    variant_class,
    variant_tags,
)
from hooktypes.schemas.schema import DEFS, branches

TYPES = "hooktypes._types"
SHAPES = "hooktypes.events.shapes"
_PRIVATE_MODULES = {
    "_b": "base",
    "_c": "chain",
    "_h": "hooks",
    "_x": "matching",
    "_on": "on",
    "_nm": "names",
    "_w": "where",
    "_el": "elements",
    "_p": "props",
    "_n": "api_nouns",
    "_r": "event_results",
    "_g": "globs",
    "_a": "arguments",
    "_m": "matchers",
    "_mm": "other_matchers",
    "_mr": "response_matchers",
    "_sh": "held",
    "_sk": "common_shapes",
    "_so": "outputs",
    "_sc": "chunks",
}


def parents_of(catalog: Catalog) -> list[type[Event]]:
    """The class of each event."""
    return [event_class(catalog, name) for name in catalog.event_names]


def parent_of(cls: type[Event]) -> type[Event]:
    """The class of the event that a variant belongs to."""
    return event_class(info_of(cls).catalog, name_of(cls))


def variants(parent: type[Event]) -> list[type[Event]]:
    """The classes of an event's variants, the open MCP one first."""
    open_variant = [None] if info_of(parent).catalog.tool_tag(name_of(parent)) else []
    return [variant_class(parent, tag) for tag in [*open_variant, *variant_tags(parent)]]


def events_under(glob: type[Event]) -> list[type[Event]]:
    prefix = name_of(glob).removesuffix("*")
    return [cls for cls in parents_of(info_of(glob).catalog) if name_of(cls).startswith(prefix)]


def classes_of(catalog: Catalog) -> list[type[Event]]:
    """Every glob, event and variant, each after its base."""
    globs = [glob_class(catalog, space) for space in ("", *namespaces(catalog.event_names))]
    return [*globs, *(cls for parent in parents_of(catalog) for cls in (parent, *variants(parent)))]


def alias_of(module_name: str) -> str:
    return "_" + module_name.rpartition(".")[2]


def home_of(cls: type[Event]) -> str:
    """The alias of a class's stub. Globs stand apart from the large stub of mods' events."""
    return "_g" if "*" in name_of(cls) else alias_of(cls.__module__)


def qualified(cls: type[Event]) -> str:
    """How a stub refers to a shipped class."""
    return "_b.Event" if cls is Event else f"{home_of(cls)}.{cls.__name__}"


def aliases(catalog: Catalog) -> dict[str, str]:
    """The modules that a stub may use, by the short name that it imports them under."""
    private = {alias: f"{TYPES}.{name}" for alias, name in _PRIVATE_MODULES.items()}
    homes = sorted({cls.__module__ for cls in classes_of(catalog)})
    return private | {alias_of(home): home for home in homes}


def shape_homes(catalog: Catalog) -> dict[str, str]:
    """The module of each shape that is not in `held`, by its alias.

    Pyright reads only the modules in use, so the few shapes that most hooks need stand apart.
    """

    def held_by(schemas: list[object]) -> set[str]:
        return {ref.removeprefix(DEFS) for ref in reached(schemas, catalog.lookup)}

    events = {name: catalog.event(name) for name in catalog.event_names}
    tools = [catalog.entry(f"tool/{name}") for name in catalog.tool_names]
    outputs = held_by([tool["output"] for tool in tools])
    outputs -= held_by([*events.values(), *(tool["input"] for tool in tools)])
    chunks = held_by([event.get("chunk") for event in events.values()])
    classic = [event for name, event in events.items() if name.startswith("classic.")]
    roots = [tool["input"] for tool in tools]
    roots += [event[part] for event in classic for part in ("args", "result")]
    common = held_by([branches(root, catalog.lookup) for root in roots])
    common |= held_by([event.get("envelope") for event in classic])
    homes = {"_sk": common, "_so": outputs, "_sc": chunks}
    return {name: alias for alias, names in homes.items() for name in names}
