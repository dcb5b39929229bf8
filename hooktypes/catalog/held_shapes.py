"""Finds the shapes that users can meet, which `hooktypes.events.shapes` exports."""

from hooktypes.catalog import Catalog
from hooktypes.catalog.reach import reached
from hooktypes.schemas.schema import DEFS, branches, is_shape


def held_shapes(catalog: Catalog) -> list[str]:
    """The named objects that events, results, chunks and `api` values hold."""
    roots: list[object] = [catalog.entry(f"tool/{tool}") for tool in catalog.tool_names]
    for name in catalog.event_names:
        event = catalog.event(name)
        roots += [branches(event["args"], catalog.lookup), catalog.result_members(name)[0]]
        roots += [event.get("chunk"), event.get("envelope")]
    for call in catalog.entry("api") or ():
        roots += [signature["returns"] for signature in catalog.entry(f"api/{call}")]
    found = reached(roots, catalog.lookup)
    return sorted(ref.removeprefix(DEFS) for ref in found if is_shape(catalog.lookup(ref)))
