"""`hooks/hooktypes.json`: what a mod was built from, and the hooks that the engine was told of."""

from __future__ import annotations

import json
import os
import re
from collections import Counter
from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from hooktypes.loading import LoadError
from hooktypes.matching import nodes

if TYPE_CHECKING:
    from hooktypes.chain.registration import Plugin, Registration
    from hooktypes.chain.selection import Clause

FORMAT = 1
RECORD = "hooks/hooktypes.json"


def read_record(root: str) -> dict[str, Any] | None:
    path = os.path.join(root, RECORD)
    try:
        with open(path, "rb") as file:
            record: dict[str, Any] = json.load(file)
        if record["format"] > FORMAT:
            raise LoadError(f"{path}: written in format {record['format']}; upgrade hooktypes")
    except (OSError, ValueError, LookupError, TypeError):
        return None
    return record


def by_id(plugin: Plugin) -> dict[str, Registration]:
    """Ids are places, which stay the same whichever other hooks the options switch on."""
    found, seen = {}, Counter[str]()
    for hook in plugin.hooks:
        place = os.path.basename(hook._place)
        seen[place] += 1
        found[place + f"#{seen[place]}" * (seen[place] > 1)] = hook
    return found


def _plain(regex: Any) -> object:
    is_python = isinstance(regex, re.Pattern)
    return {"$regex": regex.pattern if is_python else regex.source, "$flags": regex.flags}


def fingerprint(clause: Clause, varying: Collection[str]) -> str:
    fields = {key: _spelt(node) for key, node in clause.written[1] if key not in varying}
    return f"{clause.pattern.text} {json.dumps(fields, sort_keys=True)}"


def _spelt(node: nodes.Node) -> object:
    options = [
        {key: _spelt(inner) for key, inner in value}
        if kind == nodes.OBJECT
        else _plain(value)
        if kind == nodes.REGEX
        else value
        for kind, value in nodes.leaves(node)
    ]
    # A list that was made from a set has another order in each process.
    return sorted(options, key=lambda one: json.dumps(one, sort_keys=True))


def hooks_as_built(plugin: Plugin, record: dict[str, Any]) -> dict[str, Registration]:
    """Raises LoadError for a hook that the engine would not call when it should."""
    hooks = by_id(plugin)
    for id, hook in hooks.items():
        built = record["hooks"].get(id, {"varying": (), "clauses": ()})
        if any(fingerprint(one, built["varying"]) not in built["clauses"] for one in hook._clauses):
            raise LoadError(
                f"{hook._place}: this registration is not as it was when the plugin was built; "
                "run `hooktypes build` again, and let only options decide what is registered"
            )
    return hooks
