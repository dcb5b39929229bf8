"""The classes that a project's stub has beyond the shipped ones, or in their place."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

from hooktypes.catalog import SHIPPED, Catalog, read_entries
from hooktypes.catalog.reach import reached, refs
from hooktypes.events.classes import Event, info_of, name_of
from hooktypes.schemas.schema import DEFS
from hooktypes.stubgen.dicts import Dicts
from hooktypes.stubgen.events import EventClasses
from hooktypes.stubgen.layout import classes_of, parents_of, qualified, shape_homes
from hooktypes.stubgen.results import Results
from hooktypes.stubgen.shapes import Shapes
from hooktypes.stubgen.text import block, docstring, overloads
from hooktypes.stubgen.where import Where, tool_name_source
from hooktypes.stubgen.words import description

_FLAT = "hooktypes.events"


def _schemas(cls: type[Event]) -> object:
    """All that a class's stub is made from."""
    info = info_of(cls)
    entry = info.catalog.event(info.pattern)
    is_tool = info.tag and info.catalog.tool_tag(info.pattern)
    tool = is_tool and info.catalog.entry(f"tool/{info.tag}")
    return [info.members, entry["result"], entry.get("chunk"), tool]


def _base(cls: type[Event]) -> type[Event]:
    # Not the open MCP variant, from which a typed tool would inherit every attribute.
    bases = (base for base in cls.__mro__[1:] if issubclass(base, Event))
    return next(base for base in bases if base is Event or not info_of(base).is_mcp)


def _local_name(cls: type[Event]) -> str:
    return cls.__name__ if cls.__module__ == _FLAT else qualified(cls).replace(".", "_")


class OwnClasses:
    """Finds the classes of a project's catalogue that differ from the shipped ones."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.shipped = shipped = Catalog(read_entries(SHIPPED))
        is_engine = catalog.is_the_engines
        self._twins = {qualified(cls): cls for cls in classes_of(shipped)} if is_engine else {}
        homes = shape_homes(shipped)
        self._is_shipped = is_shipped = cache(self._is_defined_as_shipped)

        def prefix(name: str) -> str:
            return homes.get(name, "_sh") + "." if is_shipped(name) else ""

        self.shapes = Shapes(catalog, prefix, is_shipped)
        self.dicts = Dicts(self.shapes)
        self._own = {cls for cls in classes_of(catalog) if self._differs(cls)}
        changed = [cls for cls in parents_of(catalog) if self._has_own_result(cls)]
        self._results = Results(self.dicts, changed, self.name_of)
        self._shipped_results = Results(self.dicts, parents_of(shipped), self.name_of, "_r.")

    def _is_defined_as_shipped(self, name: str) -> bool:
        """Whether a definition, and all that it refers to, is as in the shipped catalogue."""
        every = reached({"$ref": DEFS + name}, self.catalog.lookup)
        is_equal = all(self.catalog.lookup(ref) == self.shipped.lookup(ref) for ref in every)
        return bool(self._twins) and is_equal

    def _is_same(self, mine: object, theirs: object) -> bool:
        names = (ref.removeprefix(DEFS) for ref in refs(mine))
        return mine == theirs and all(map(self._is_shipped, names))

    def _differs(self, cls: type[Event]) -> bool:
        twin = self._twins.get(qualified(cls))
        if twin is None or "*" in name_of(cls):
            return twin is None
        return not self._is_same(_schemas(cls), _schemas(twin))

    def _has_own_result(self, cls: type[Event]) -> bool:
        if qualified(cls) not in self._twins:
            return True
        mine, theirs = (each.event(name_of(cls))["result"] for each in (self.catalog, self.shipped))
        return not self._is_same(mine, theirs)

    def name_of(self, cls: type[Event]) -> str:
        """How the project's stub refers to a class."""
        return _local_name(cls) if cls in self._own else qualified(cls)

    def results_of(self, cls: type[Event]) -> Results:
        return self._results if name_of(cls) in self._results.parents else self._shipped_results

    def source(self, exact: Mapping[type[Event], list[str]]) -> str:
        """`exact` has the overloads for each class on which the project calls `where`."""
        where = Where(self.shapes, self.dicts, self.name_of)
        writer = EventClasses(self.shapes, self.dicts, where, self.results_of)
        written: dict[type[Event], str] = {}
        for cls in classes_of(self.catalog):
            name, narrowing = _local_name(cls), ""
            if exact.get(cls):
                as_declared = where.method(cls, self.name_of(cls))
                narrowing = "\n".join(overloads([*exact[cls], as_declared]))
            if cls in self._own:
                # A changed class extends the shipped one, so that hooks annotated with that fit.
                base = qualified(cls) if qualified(cls) in self._twins else self.name_of(_base(cls))
                written[cls] = writer.source(cls, name, base, narrowing)
            elif narrowing:
                lines = [docstring(description(cls)), narrowing]
                written[cls] = block(f"class {name}({qualified(cls)})", lines)
            elif cls in exact and cls.__module__ == _FLAT:
                written[cls] = f"{name}: TypeAlias = {qualified(cls)}\n"
        modules = {cls.__module__ for cls in (*written, *exact)} - {_FLAT}
        namespaces = [self._namespace(module, written) for module in sorted(modules)]
        text = "\n".join([*written.values(), *namespaces, *where.helpers, self._results.source()])
        return tool_name_source(self.catalog.tool_names) + text if "_ToolName" in text else text

    def _namespace(self, module: str, written: Mapping[type[Event], str]) -> str:
        """A class that stands for one of the modules of `hooktypes.events`."""
        lines = [
            f"{cls.__name__}: TypeAlias = {_local_name(cls) if cls in written else qualified(cls)}"
            for cls in classes_of(self.catalog)
            if cls.__module__ == module
        ]
        return block(f"class {module.rpartition('.')[2]}", lines)
