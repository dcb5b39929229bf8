"""Carries a stored value through JavaScript, so that Python reads it back as it was.

JavaScript rounds an integer past 2**53, has no 2.0 apart from 2, and moves keys such as "20" to the
front of an object. A value that it would change is stored as its JSON text, under one key.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

_TEXT_KEY = "$hooktypes.json"
_INDEX = re.compile(r"0|[1-9][0-9]{0,9}")


def in_javascript_order(keys: Iterable[str]) -> list[str]:
    """Keys that could index an array come first, by their value."""
    last = 2**32 - 1
    return sorted(keys, key=lambda key: min(int(key), last) if _INDEX.fullmatch(key) else last)


def sent(call: str, arguments: Sequence[Any]) -> Sequence[Any]:
    """The arguments of a call on `api`, as the engine is to get them."""
    if call not in ("state.set", "store.set") or len(arguments) < 2 or _survives(arguments[1]):
        return arguments
    text = json.dumps(arguments[1], separators=(",", ":"), ensure_ascii=False)
    return [arguments[0], {_TEXT_KEY: text}, *arguments[2:]]


def received(call: str, answer: Any) -> Any:
    """The engine's answer to a call on `api`, as the hook is to get it."""
    if call not in ("state.get", "store.get") or not isinstance(answer, dict):
        return answer
    if answer.keys() == {"value", "version"}:
        return answer | {"value": _unpacked(answer["value"])}
    return _unpacked(answer)


def _unpacked(value: Any) -> Any:
    return json.loads(value[_TEXT_KEY]) if isinstance(value, dict) and _TEXT_KEY in value else value


def _survives(value: object) -> bool:
    if isinstance(value, dict):
        keeps_keys = _TEXT_KEY not in value and in_javascript_order(value) == list(value)
        return keeps_keys and all(map(_survives, value.values()))
    if isinstance(value, list):
        return all(map(_survives, value))
    if isinstance(value, float):
        return not value.is_integer()
    return not isinstance(value, int) or abs(value) <= 2**53
