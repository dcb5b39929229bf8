"""One event that has happened, and what an answer to it comes to."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from hooktypes.events.frozen import data_of
from hooktypes.events.refusals import verdict_of
from hooktypes.events.returned import REPLACED_PARTS

if TYPE_CHECKING:
    from hooktypes.chain.link import Link
    from hooktypes.events.frozen import JsonObject


Kind = Literal["refused", "asked", "deferred", "changed", "allowed", "passed", "failed"]

_PERMISSIONS: dict[str, Kind] = {"deny": "refused", "ask": "asked", "defer": "deferred"}
_CHANGES = (*REPLACED_PARTS, "displayContent")
_TELLING_FIELDS = ("command", "file_path", "notebook_path", "url", "pattern", "query", "prompt")


class PastVerdict(NamedTuple):
    kind: Kind
    reason: str | None = None
    # What takes the place of the call's input or output.
    replacement: object = None


class PastEvent(NamedTuple):
    payload: JsonObject
    file: Path
    line: int
    time: str
    # What was answered at the time. A log knows, and a transcript does not.
    logged: PastVerdict | None = None

    @property
    def name(self) -> str:
        return str(self.payload["hook_event_name"])

    @property
    def subject(self) -> str:
        """The command, path or prompt by which a person would know the event."""
        arguments = self.payload.get("tool_input")
        fields = arguments if isinstance(arguments, dict) else self.payload
        texts = (fields[key] for key in _TELLING_FIELDS if isinstance(fields.get(key), str))
        return next(texts, None) or (json.dumps(arguments, ensure_ascii=False) if arguments else "")


def decision_in(answer: Mapping[str, object] | None, payload: JsonObject) -> PastVerdict:
    """Reads the JSON that a host sends to the engine. None stands for a host that sent none."""
    if answer is None:
        return PastVerdict("failed")
    own = _object(answer.get("hookSpecificOutput"))
    request = _object(own.get("decision"))  # PermissionRequest keeps its answer one level down.
    permission = str(own.get("permissionDecision") or request.get("behavior"))
    reasons = (own.get("permissionDecisionReason"), request.get("message"), answer.get("reason"))
    reason = next((str(each) for each in (*reasons, answer.get("stopReason")) if each), None)
    replacement = _replacement(own | request, payload)
    if answer.get("decision") == "block" or own.get("action") in ("decline", "cancel"):
        return PastVerdict("refused", reason)
    if permission in _PERMISSIONS:
        return PastVerdict(_PERMISSIONS[permission], reason, replacement)
    if answer.get("continue") is False:
        return PastVerdict("refused", reason)
    if replacement is not None:
        return PastVerdict("changed", reason, replacement)
    return PastVerdict("allowed" if permission == "allow" else "passed", reason)


def own_kind(link: Link, payload: JsonObject) -> Kind:
    """What one hook answered, apart from the others."""
    answer = data_of(link.answer) if link.answer is not None else {}
    beneath = data_of(link.results[-1]) if link.results and link.hook.form == "chain" else {}
    # A hook that adds to the result from beneath does not own the rest of it.
    own = {key: value for key, value in answer.items() if beneath.get(key) != value}
    verdict = verdict_of(own)
    if verdict in _PERMISSIONS:
        return _PERMISSIONS[verdict]
    if own.get("preventContinuation"):
        return "refused"
    is_rewritten = link.passed is not None and data_of(link.passed) != data_of(link.e)
    if is_rewritten or _replacement(own | _object(own.get("decision")), payload) is not None:
        return "changed"
    return "allowed" if verdict == "allow" else "passed"


def _replacement(fields: JsonObject, payload: JsonObject) -> object:
    """What takes the place of the call's input or output, if it differs from that."""
    originals = [payload[key] for key in ("tool_input", "tool_response") if key in payload]
    return next(
        (fields[key] for key in _CHANGES if key in fields and fields[key] not in originals), None
    )


def _object(value: object) -> JsonObject:
    return value if isinstance(value, dict) else {}
