"""A project that asserts the narrowings which were recorded from the engine's own types."""

import json

from hooktypes import Catalog, Chain, RegistrationError
from tests.conformance import revive, rows


def spelt(matcher):
    if isinstance(matcher, list):
        return f"[{', '.join(map(spelt, matcher))}]"
    if not isinstance(matcher, dict):
        return repr(matcher)
    if "$regex" in matcher:
        return f"RegExp({matcher['$regex']!r})"
    return "{" + ", ".join(f"{key!r}: {spelt(value)}" for key, value in matcher.items()) + "}"


def scalar_type(schema, is_required):
    """The Python type that a recorded schema stands for; None if it holds a container."""
    options = schema.get("anyOf", [schema])
    names = {"string": "str", "number": "float", "boolean": "bool"}
    if not all("const" in each or each.get("type") in names for each in options):
        return None
    types = [names.get(each.get("type")) or f"Literal[{each['const']!r}]" for each in options]
    types = [each.replace("Literal[None]", "None") for each in types] + ["None"] * (not is_required)
    # The typing rules have no Literal for a float.
    return None if any(isinstance(o.get("const"), float) for o in options) else " | ".join(types)


def assertions(schema, path):
    """An `assert_type` for each scalar that can be reached without narrowing."""
    for key, field in schema["properties"].items():
        is_required = key in schema["required"]
        if expected := scalar_type(field, is_required):
            yield f"assert_type({path}.{key}, {expected})"
        elif is_required and "properties" in field:
            yield from assertions(field, f"{path}.{key}")


def write_recorded_project(folder):
    sample = rows("narrowing")[::4]
    events = {
        f"e{n}.x": {"args": {"anyOf": r["members"]}, "result": {}} for n, r in enumerate(sample)
    }
    catalog, lines = Catalog.declare(events), []
    for name, row in zip(events, sample, strict=True):
        for case in row["cases"][:6]:
            kept = [schema for schema in case["narrowed"] if schema]
            try:
                Chain(catalog=catalog).load(
                    lambda on, name=name, case=case: on(name, revive(case["matcher"]))
                )
            except RegistrationError:
                continue  # It, or one of its alternatives, can never match.
            kinds = ", ".join(repr(schema["properties"]["kind"]["const"]) for schema in kept)
            checks = [f"assert_type(e.kind, Literal[{kinds}])"]
            checks += assertions(kept[0], "e") if len(kept) == 1 else []
            body = f"({', '.join(checks)}, n(e))[-1]"
            lines.append(f"    on({name!r}, {spelt(case['matcher'])})(lambda a, e, n: {body})")
    assert len(lines) > 50
    declared = "import json\nfrom hooktypes import Catalog\n"
    declared += f"catalog = Catalog.declare(json.loads({json.dumps(events)!r}))\n"
    (folder / "declared.py").write_text(declared)
    head = ["from typing import Literal, assert_type", "from hooktypes import RegExp"]
    head += ["from _hooks import On", "def register(on: On) -> None:"]
    (folder / "hooks.py").write_text("\n".join(head + lines) + "\n")
