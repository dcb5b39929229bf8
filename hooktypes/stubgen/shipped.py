"""Every generated file of the package, from the shipped catalogue."""

from hooktypes.catalog import Catalog
from hooktypes.catalog.reach import held_shapes, reached
from hooktypes.events.classes import Event, event_class, glob_class
from hooktypes.matching.pattern import namespaces
from hooktypes.narrowing.schema import DEFS
from hooktypes.stubgen.api import api_source
from hooktypes.stubgen.dicts import Dicts
from hooktypes.stubgen.events import EventClasses, variants
from hooktypes.stubgen.on import catalog_on
from hooktypes.stubgen.results import Results
from hooktypes.stubgen.shapes import Shapes
from hooktypes.stubgen.text import module, quoted

COMMAND = "make generate"
TYPES = "hooktypes._types"
SHAPES = "hooktypes.events.shapes"


def alias_of(module_name: str) -> str:
    return "_" + module_name.rpartition(".")[2]


def qualified(cls: type[Event]) -> str:
    return "_b.Event" if cls is Event else f"{alias_of(cls.__module__)}.{cls.__name__}"


def parents_of(catalog: Catalog) -> list[type[Event]]:
    return [event_class(catalog, name) for name in catalog.event_names]


def classes_of(catalog: Catalog) -> list[type[Event]]:
    globs = [glob_class(catalog, space) for space in ("", *namespaces(catalog.event_names))]
    return [*globs, *(cls for parent in parents_of(catalog) for cls in (parent, *variants(parent)))]


def aliases(catalog: Catalog) -> dict[str, str]:
    """The modules that a stub may use, by the short name that it imports them under."""
    short = {"_b": "base", "_h": "hooks", "_x": "matching", "_r": "results", "_c": "chain"}
    short |= {"_m": "matchers", "_mr": "response_matchers"}
    short |= {"_sh": "held", "_so": "outputs", "_sc": "chunks"}
    homes = sorted({cls.__module__ for cls in classes_of(catalog)})
    return {
        **{alias: f"{TYPES}.{name}" for alias, name in short.items()},
        **{"_s": SHAPES, **{alias_of(home): home for home in homes}},
    }


def shipped_files(catalog: Catalog) -> dict[str, str]:
    """The text of each file, by its path from the project's root."""
    homes = shape_homes(catalog)
    shapes = Shapes(catalog, lambda name: homes.get(name, "_sh") + ".")
    dicts, results = Dicts(shapes, "_m."), Results(shapes, parents_of(catalog), "_r.")
    writer = EventClasses(shapes, dicts, results.type_for)
    bodies = {f"{TYPES}.on": catalog_on(catalog, dicts, qualified)}
    public: dict[str, list[str]] = {}
    files = {}
    # Matchers for tools' responses go in a module that only their users load.
    for cls in sorted(classes_of(catalog), key=_matches_responses):
        dicts.prefix = "_mr." if _matches_responses(cls) else "_m."
        source = writer.source(cls, cls.__name__, qualified(cls.__mro__[1]))
        bodies[cls.__module__] = bodies.get(cls.__module__, "") + source + "\n"
        public.setdefault(cls.__module__, []).append(cls.__name__)
        if cls._tag:
            files[_path(cls.__module__, "py")] = _variants_module(cls._pattern)
    arguments = Dicts(shapes)
    bodies[f"{TYPES}.api"] = api_source(shapes, arguments) + "\n" + arguments.source()
    bodies[f"{TYPES}.results"] = results.source() + "\n" + results.common_source()
    bodies[f"{TYPES}.matchers"] = dicts.source("_m.")
    bodies[f"{TYPES}.response_matchers"] = dicts.source("_mr.")
    public[SHAPES] = held_shapes(catalog)
    for name in public[SHAPES]:
        shapes.named(name)
    known = aliases(catalog)
    bodies[SHAPES] = ""
    for name, source in sorted(shapes.defined.items()):
        home = known[homes.get(name, "_sh")]
        bodies[home] = bodies.get(home, "") + source + "\n"
        bodies[SHAPES] += f"from {home} import {name}\n" * (name in public[SHAPES])
    for name, body in bodies.items():
        own = next((alias for alias in known if known[alias] == name), "_")
        local = body.replace(f" {own}.", " ").replace(f"[{own}.", "[").replace(f"({own}.", "(")
        local = local.replace(f'"{own}.', '"')
        files[_path(name, "pyi")] = module(COMMAND, local, known, public.get(name, ()))
    return files


def shape_homes(catalog: Catalog) -> dict[str, str]:
    """Shapes are split by who needs them, since pyright reads only the modules in use."""

    def held_by(schemas: list[object]) -> set[str]:
        return {ref.removeprefix(DEFS) for ref in reached(schemas, catalog.lookup)}

    events = [catalog.event(name) for name in catalog.event_names]
    tools = [catalog.entry(f"tool/{name}") for name in catalog.tool_names]
    outputs = held_by([tool["output"] for tool in tools])
    outputs -= held_by([*events, *(tool["input"] for tool in tools)])
    chunks = held_by([event.get("chunk") for event in events])
    return dict.fromkeys(outputs, "_so") | dict.fromkeys(chunks, "_sc")


def _matches_responses(cls: type[Event]) -> bool:
    return cls._tag is not None and "tool_response" in cls._fields


def _path(module_name: str, suffix: str) -> str:
    package = "/__init__" if module_name == "hooktypes.events" else ""
    return f"{module_name.replace('.', '/')}{package}.{suffix}"


def _variants_module(event: str) -> str:
    return (
        f'"""The variants of {event}. Generated by `{COMMAND}`; do not edit."""\n\n'
        "from hooktypes.events.exports import exports\n\n"
        f"__getattr__, __dir__ = exports(__name__, {quoted(event)})\n"
    )
