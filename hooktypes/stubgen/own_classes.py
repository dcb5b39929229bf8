"""The classes that a project's catalogue has beyond the shipped one, or in place of its own."""

from __future__ import annotations

from functools import cache

from hooktypes.catalog import SHIPPED, Catalog, read_entries
from hooktypes.catalog.reach import standalone
from hooktypes.events.classes import Event
from hooktypes.narrowing.schema import DEFS
from hooktypes.stubgen.dicts import Dicts
from hooktypes.stubgen.events import EventClasses
from hooktypes.stubgen.results import Results
from hooktypes.stubgen.shapes import Shapes
from hooktypes.stubgen.shipped import classes_of, parents_of, qualified, shape_homes
from hooktypes.stubgen.text import block

_FLAT = "hooktypes.events"


def _same(one: Catalog, mine: object, other: Catalog, theirs: object) -> bool:
    return standalone({"it": mine}, one.lookup) == standalone({"it": theirs}, other.lookup)


def _answer(cls: type[Event]) -> object:
    entry = cls._catalog.event(cls._pattern)
    output = (
        cls._tag and cls._catalog.tool_tag(cls._pattern) and cls._catalog.entry(f"tool/{cls._tag}")
    )
    return [entry["result"], entry.get("chunk"), output]


def _base(cls: type[Event]) -> type[Event]:
    # Not the open MCP variant, from which a typed tool would inherit every attribute.
    return next(base for base in cls.__mro__[1:] if issubclass(base, Event) and not base._is_mcp)


class OwnClasses:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.shipped = shipped = Catalog(read_entries(SHIPPED))
        is_engine = catalog.entry("engine") != "none"
        self._twins = {qualified(cls): cls for cls in classes_of(shipped)} if is_engine else {}
        homes = shape_homes(shipped)

        @cache
        def is_shipped(name: str) -> bool:
            ref = {"$ref": DEFS + name}
            return bool(is_engine and shipped.entry(f"def/{name}")) and _same(
                catalog, ref, shipped, ref
            )

        def prefix(name: str) -> str:
            return homes.get(name, "_sh") + "." if is_shipped(name) else ""

        self.shapes = Shapes(catalog, prefix, is_shipped)
        self.dicts = Dicts(self.shapes)
        self._own = [cls for cls in classes_of(catalog) if self._differs(cls)]
        changed = [cls for cls in parents_of(catalog) if self._has_own_result(cls)]
        self._results = Results(self.shapes, changed)
        self._shipped_results = Results(self.shapes, parents_of(shipped), "_r.")

    def _differs(self, cls: type[Event]) -> bool:
        twin = self._twins.get(qualified(cls))
        if twin is None or "*" in cls._pattern:
            return twin is None
        mine, theirs = [cls._members, _answer(cls)], [twin._members, _answer(twin)]
        return not _same(self.catalog, mine, self.shipped, theirs)

    def _has_own_result(self, cls: type[Event]) -> bool:
        if qualified(cls) not in self._twins:
            return True
        mine, theirs = (each.event(cls._pattern)["result"] for each in (self.catalog, self.shipped))
        return not _same(self.catalog, mine, self.shipped, theirs)

    def name_of(self, cls: type[Event]) -> str:
        if cls not in self._own:
            return qualified(cls)
        return cls.__name__ if cls.__module__ == _FLAT else qualified(cls).replace(".", "_")

    def result_type(self, cls: type[Event]) -> str:
        return (self._results if cls._pattern in self._results else self._shipped_results).type_for(
            cls
        )

    def source(self) -> str:
        writer = EventClasses(self.shapes, self.dicts, self.result_type)
        classes: list[str] = []
        spaces: dict[str, list[str]] = {}
        for cls in self._own:
            # A changed class extends the shipped one, so that hooks annotated with that still fit.
            base = qualified(cls) if qualified(cls) in self._twins else self.name_of(_base(cls))
            classes.append(writer.source(cls, self.name_of(cls), base))
            if cls.__module__ != _FLAT:
                alias = f"{cls.__name__}: TypeAlias = {self.name_of(cls)}"
                spaces.setdefault(cls.__module__.rpartition(".")[2], []).append(alias)
        classes += [block(f"class {space}", lines) for space, lines in spaces.items()]
        return "\n".join([*classes, self._results.source()])
