"""Reads the engine's recorded verdicts from `tests/data/`."""

import json
from pathlib import Path


def rows(name):
    # Not splitlines(): some strings hold a raw U+2028.
    text = (Path(__file__).parent / "data" / f"{name}.jsonl").read_text(encoding="utf-8")
    return [json.loads(line) for line in text.split("\n") if line]


def revive(matcher):
    """Turns each recorded `{"$regex": …}` into a RegExp."""
    from hooktypes import RegExp

    if isinstance(matcher, list):
        return [revive(one) for one in matcher]
    if not isinstance(matcher, dict):
        return matcher
    if "$regex" in matcher:
        return RegExp(matcher["$regex"], matcher["$flags"])
    return {key: revive(value) for key, value in matcher.items()}
