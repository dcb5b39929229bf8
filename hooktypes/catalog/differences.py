"""What one catalogue has that another has not."""

from collections.abc import Iterator

from hooktypes.catalog import Catalog
from hooktypes.schemas.schema import branches, items

# Drawing trees hold themselves, and would multiply out without end.
_DEEPEST = 8


def differences(old: Catalog, new: Catalog) -> Iterator[str]:
    """Lines such as `+ tool Newer` and `~ event turn.start: args.text`."""
    sections = (
        ("event", old.event_names, new.event_names),
        ("tool", old.tool_names, new.tool_names),
    )
    for kind, was, now in sections:
        yield from (f"+ {kind} {name}" for name in now if name not in was)
        yield from (f"- {kind} {name}" for name in was if name not in now)
        for name in (name for name in now if name in was):
            before, after = old.entry(f"{kind}/{name}"), new.entry(f"{kind}/{name}")
            for part in ("args", "envelope", "result", "chunk", "input", "output", "structured"):
                one, other = (
                    _outline(c, e.get(part, False), part) for c, e in ((old, before), (new, after))
                )
                for path in sorted(one.keys() | other.keys()):
                    if one.get(path) != other.get(path):
                        sign = "+" if path not in one else "-" if path not in other else "~"
                        yield f"{sign} {kind} {name}: {path}"


def _outline(catalog: Catalog, schema: object, root: str) -> dict[str, set[str]]:
    """What may stand at each path. Names of definitions play no part."""
    found: dict[str, set[str]] = {}

    def visit(part: object, path: str, above: tuple[int, ...]) -> None:
        for branch in branches(part, catalog.lookup) if isinstance(part, dict | bool) else ():
            found.setdefault(path, set()).add(repr((branch.get("type"), branch.get("const"))))
            if id(branch) in above or len(above) > _DEEPEST:
                continue
            inner = (*above, id(branch))
            if branch.get("type") == "array":
                visit(items(branch), f"{path}[]", inner)
            for key, declared in branch.get("properties", {}).items():
                visit(declared, f"{path}.{key}", inner)
                if key in branch.get("required", ()):
                    found.setdefault(f"{path}.{key}", set()).add("required")

    visit(schema, root, ())
    return found
