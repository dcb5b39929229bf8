"""Reads the engine's recorded verdicts from `tests/data/`."""

import json
from pathlib import Path


def rows(name):
    # Not splitlines(): some strings hold a raw U+2028.
    text = (Path(__file__).parent / "data" / f"{name}.jsonl").read_text(encoding="utf-8")
    return [json.loads(line) for line in text.split("\n") if line]
