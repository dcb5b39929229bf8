"""`hooks/hooktypes.json`: what a mod was built from, and the hooks that the engine was told of."""

import json
import os
from collections import Counter
from collections.abc import Collection
from typing import Any

from hooktypes.chain.clauses import Clause
from hooktypes.chain.hook import Hook, Plugin
from hooktypes.loading import LoadError
from hooktypes.matching.fingerprint import fingerprint as matcher_fingerprint

FORMAT = 2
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


def by_id(plugin: Plugin) -> dict[str, Hook]:
    """Ids are places, which stay the same whichever other hooks the options switch on."""
    found, seen = {}, Counter[str]()
    for hook in plugin.hooks:
        place = os.path.basename(hook.place)
        seen[place] += 1
        found[place + f"#{seen[place]}" * (seen[place] > 1)] = hook
    return found


def fingerprint(clause: Clause, varying: Collection[str]) -> str:
    return f"{clause.pattern.text} {matcher_fingerprint(clause.written.without(*varying))}"


def hooks_as_built(plugin: Plugin, record: dict[str, Any]) -> dict[str, Hook]:
    """Raises LoadError for a hook that the engine would not call when it should."""
    hooks = by_id(plugin)
    for id, hook in hooks.items():
        built = record["hooks"].get(id, {"varying": (), "clauses": ()})
        if any(fingerprint(one, built["varying"]) not in built["clauses"] for one in hook.clauses):
            raise LoadError(
                f"{hook.place}: this registration is not as it was when the plugin was built; "
                "run `hooktypes build` again, and let only options decide what is registered"
            )
    return hooks
