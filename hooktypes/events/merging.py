"""Merges the results of separate hooks into one, as the engine does for separate handlers."""

from __future__ import annotations

from hooktypes.events.classes import name_of
from hooktypes.events.frozen import changed_keys, data_of, differ, view_of
from hooktypes.events.refusals import STRONGEST_FIRST, VERDICT_DETAILS, VERDICT_KEYS, verdict_of
from hooktypes.events.returned import REPLACED_PARTS, ResultError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hooktypes.events.classes import Event
    from hooktypes.events.frozen import JsonObject
    from hooktypes.events.results import Result

_LISTS = ("additionalContext", "watchPaths", "updatedPermissions")
_TEXTS = ("block", "systemMessage", "stopReason", "classifierContext")
_ABSENT = object()


def merged(e: Event, first: Result, second: Result) -> Result:
    """One result that says what both say. The stronger verdict wins, and `first` wins a tie.

    Two rewrites of one value cannot both take effect. That raises ResultError, whose `kept` is
    the merge with the winner's rewrite.
    """
    one, other = data_of(first), data_of(second)
    if not one or not other:
        return view_of(e.Result, one or other)
    if _rank(other) < _rank(one):
        one, other = other, one
    if not name_of(e).startswith("classic."):
        return view_of(e.Result, _mod_fields(one, other))
    if verdict_of(one) != verdict_of(other) or _verdict_keys(one) != _verdict_keys(other):
        other = {k: v for k, v in other.items() if k not in (*VERDICT_KEYS, *VERDICT_DETAILS)}
    if verdict_of(one) in ("deny", "defer"):
        one, other = ({k: v for k, v in d.items() if k != "updatedInput"} for d in (one, other))
    clashes: list[str] = []
    result = view_of(e.Result, _classic_fields(e, one, other, clashes))
    if clashes:
        cause = f"two hooks rewrite {' and '.join(clashes)} differently, and only one can count"
        raise ResultError(cause, "make both changes in one hook", result)
    return result


def _rank(data: JsonObject) -> int:
    verdict = verdict_of(data)
    return len(STRONGEST_FIRST) if verdict is None else STRONGEST_FIRST.index(verdict)


def _verdict_keys(data: JsonObject) -> list[str]:
    return [key for key in VERDICT_KEYS if key in data]


def _mod_fields(winner: JsonObject, other: JsonObject) -> JsonObject:
    """A mod's result is one whole answer, so only the contexts of two can be joined."""
    if verdict_of(winner) == "deny" or not isinstance(other.get("context"), list):
        return winner
    return {**winner, "context": [*winner.get("context", ()), *other["context"]]}


def _classic_fields(
    e: Event, winner: JsonObject, other: JsonObject, clashes: list[str]
) -> JsonObject:
    data = {**other, **winner}
    for key in (key for key in winner if key in other):
        mine, theirs = winner[key], other[key]
        if key in _LISTS:
            data[key] = [*mine, *theirs]
        elif not differ(mine, theirs):
            continue
        elif key in _TEXTS:
            data[key] = f"{mine}\n{theirs}"
        elif key == "terminalSequence":
            data[key] = mine + theirs
        elif key == "decision":
            data[key] = _classic_fields(e, mine, theirs, clashes)
        elif key in REPLACED_PARTS:
            from hooktypes.events.tool_shapes import tool_value

            original = tool_value(e, REPLACED_PARTS[key])
            data[key] = _both_changes(original, mine, theirs, key, clashes)
        elif key == "displayContent":
            data[key] = _both_changes(data_of(e).get("delta"), mine, theirs, key, clashes)
    return data


def _both_changes(original: Any, mine: Any, theirs: Any, path: str, clashes: list[str]) -> Any:
    """A three-way merge. Where both changed one value, mine stands and the path is noted."""
    if not differ(original, theirs) or not differ(mine, theirs):
        return mine
    if not differ(original, mine):
        return theirs
    if not all(isinstance(each, dict) for each in (original, mine, theirs)):
        clashes.append(path)
        return mine
    data = dict(mine)
    for key in changed_keys(original, theirs):
        versions = [each.get(key, _ABSENT) for each in (original, mine, theirs)]
        data[key] = _both_changes(versions[0], versions[1], versions[2], f"{path}.{key}", clashes)
    return {key: value for key, value in data.items() if value is not _ABSENT}
