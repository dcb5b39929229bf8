"""Every generated file of the package, from the shipped catalogue."""

import re
from collections import defaultdict

from hooktypes.catalog import Catalog
from hooktypes.catalog.held_shapes import held_shapes
from hooktypes.events.classes import Event, info_of, name_of
from hooktypes.events.refusals import PRE_TOOL_USE
from hooktypes.stubgen.api import api_source, nouns_source
from hooktypes.stubgen.dicts import Dicts
from hooktypes.stubgen.events import EventClasses
from hooktypes.stubgen.layout import (
    SHAPES,
    TYPES,
    aliases,
    classes_of,
    home_of,
    parent_of,
    parents_of,
    qualified,
    shape_homes,
)
from hooktypes.stubgen.on import catalog_on, names_source
from hooktypes.stubgen.results import Results, globs_source
from hooktypes.stubgen.shapes import Shapes
from hooktypes.stubgen.text import module, quoted
from hooktypes.stubgen.ui import ui_names, ui_source
from hooktypes.stubgen.verdicts import verdicts_source
from hooktypes.stubgen.where import Where, tool_name_source

COMMAND = "make generate"
STUBS = "stubs/hooktypes-stubs"
_PACKAGES = ("hooktypes.events", "hooktypes.ui")


def shipped_files(catalog: Catalog) -> dict[str, str]:
    """The text of each file, by its path from the project's root."""
    package = _Package(catalog)
    package.add_events()
    package.add_api()
    package.add_shapes()
    return package.stubs() | {
        cls.__module__.replace(".", "/") + ".py": _variants_module(name_of(cls))
        for cls in classes_of(catalog)
        if info_of(cls).tag
    }


class _Package:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog, self._homes, self._modules = catalog, shape_homes(catalog), aliases(catalog)
        self._shapes = Shapes(catalog, lambda name: self._homes.get(name, "_sh") + ".")
        # The pieces of source in each module, and its `__all__`.
        self._parts: dict[str, list[str]] = defaultdict(list)
        self._public: dict[str, list[str]] = defaultdict(list)

    def _add(self, alias: str, *parts: str) -> None:
        self._parts[self._modules[alias]] += parts

    def add_events(self) -> None:
        catalog, shapes = self._catalog, self._shapes
        dicts, arguments = Dicts(shapes, "_m."), Dicts(shapes, "_a.")
        results = Results(arguments, parents_of(catalog), qualified, "_r.")
        where = Where(shapes, dicts, qualified)
        writer = EventClasses(shapes, dicts, where, lambda cls: results, "_w.")
        self._add("_nm", names_source(catalog))
        for cls in sorted(classes_of(catalog), key=_matchers_home):
            dicts.prefix = f"{_matchers_home(cls)}."
            info, parts = info_of(cls), self._parts[self._modules[home_of(cls)]]
            if info.tag and info.tag_key == "tool_name":
                if not any("class _ForTool" in part for part in parts):
                    parts.append(writer.tool_base(parent_of(cls), qualified(parent_of(cls))))
                parts.append(writer.tool_source(cls))
            else:
                parts.append(writer.source(cls, cls.__name__, qualified(cls.__mro__[1])))
            self._public[cls.__module__].append(cls.__name__)
            if (home := self._modules[home_of(cls)]) != cls.__module__:
                self._parts[cls.__module__].append(f"from {home} import {cls.__name__}")
        dicts.prefix = "_mm."
        self._add("_on", catalog_on(catalog, dicts, qualified))
        self._add("_w", tool_name_source(catalog.tool_names), *where.helpers)
        self._add("_r", globs_source(), results.source(), verdicts_source(shapes, results))
        self._add("_a", arguments.source("_a."))
        for alias in ("_m", "_mm", "_mr"):
            self._add(alias, dicts.source(f"{alias}."))

    def add_api(self) -> None:
        self._parts[f"{TYPES}.api"].append(api_source(self._shapes))
        self._add("_n", nouns_source(self._shapes))
        props = Dicts(self._shapes, "_p.")
        self._parts["hooktypes.ui"].append(ui_source(self._shapes, props))
        self._add("_p", props.source("_p."))
        self._public["hooktypes.ui"] = ui_names()

    def add_shapes(self) -> None:
        """Comes last, since the others define shapes as they use them."""
        public = held_shapes(self._catalog)
        for name in public:
            self._shapes.named(name)
        for name, source in self._shapes.defined.items():
            self._add(self._homes.get(name, "_sh"), source)
        self._public[SHAPES] = list(public)
        imports = (
            f"from {self._modules[self._homes.get(name, '_sh')]} import {name}" for name in public
        )
        self._parts[SHAPES].append("\n".join(imports))

    def stubs(self) -> dict[str, str]:
        alias_of = {name: alias for alias, name in self._modules.items()}
        files = {}
        for name, parts in self._parts.items():
            body = "\n".join(parts)
            if name in alias_of:
                body = re.sub(rf"(?<![\w.]){alias_of[name]}\.", "", body)
            files[_stub_path(name)] = module(COMMAND, body, self._modules, self._public[name])
        return files


def _matchers_home(cls: type[Event]) -> str:
    """Most hooks are on PreToolUse, so its matchers stand apart. So do those of responses."""
    if name_of(cls) == PRE_TOOL_USE:
        return "_m"
    return "_mr" if info_of(cls).tag and "tool_response" in info_of(cls).fields else "_mm"


def _stub_path(module_name: str) -> str:
    inside = module_name.removeprefix("hooktypes.").replace(".", "/")
    return f"{STUBS}/{inside}/__init__.pyi" if module_name in _PACKAGES else f"{STUBS}/{inside}.pyi"


def _variants_module(event: str) -> str:
    return (
        f'"""The variants of {event}. Generated by `{COMMAND}`; do not edit."""\n\n'
        "from hooktypes.events.exports import exports\n\n"
        f"__getattr__, __dir__ = exports(__name__, {quoted(event)})\n"
    )
