"""`types/index.d.ts`: a plugin's state as TypeScript, from the atoms' Python types."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING

from hooktypes.catalog.reach import local_lookup
from hooktypes.schemas.schema import branches, is_open, items

if TYPE_CHECKING:
    from hooktypes.schemas.schema import Lookup, Schema
    from hooktypes.state.atoms import Atom

_SCALARS = {
    "string": "string",
    "number": "number",
    "integer": "number",
    "boolean": "boolean",
    "null": "null",
}


def contract(plugin: str, atoms: Iterable[Atom], other_keys: Iterable[str]) -> str:
    """`other_keys` are those used through `api.state` itself, which have no type."""
    types = dict.fromkeys(other_keys, "unknown") | {atom.key: _stored(atom) for atom in atoms}
    lines = [
        "// Written by `hooktypes build` from the plugin's atoms; do not edit.",
        'declare module "claude-code" {',
        "  interface PluginState {",
        f"    {json.dumps(plugin)}: {{",
        *(f"      {json.dumps(key)}: {types[key]}" for key in sorted(types)),
        "    }",
        "  }",
        "}",
    ]
    return "\n".join(lines) + "\n"


def _stored(atom: Atom) -> str:
    value = _type(atom.schema, local_lookup(atom.schema), ())
    stored = value if atom.shape is None else f"{{ shape: string; value: {value} }}"
    return f"StateFamily<{stored}>" if atom.keyed else stored


def _type(schema: Schema | bool, lookup: Lookup, within: tuple[Schema, ...]) -> str:
    options = (_branch(option, lookup, within) for option in branches(schema, lookup))
    return " | ".join(dict.fromkeys(options)) or "never"


def _branch(branch: Schema, lookup: Lookup, within: tuple[Schema, ...]) -> str:
    kind = branch.get("type")
    if "const" in branch:
        return json.dumps(branch["const"])
    # A type that holds itself is spelt out once.
    if branch in within or kind not in ("array", "object"):
        return _SCALARS.get(kind or "", "unknown")
    within = (*within, branch)
    if kind == "array":
        return f"({_type(items(branch), lookup, within)})[]"
    required = branch.get("required", ())
    fields = [
        f"{json.dumps(key)}{'' if key in required else '?'}: {_type(inner, lookup, within)}"
        for key, inner in branch.get("properties", {}).items()
    ]
    if not fields and is_open(branch):
        fields = [
            f"[key: string]: {_type(branch.get('additionalProperties', True), lookup, within)}"
        ]
    return f"{{ {'; '.join(fields)} }}"
